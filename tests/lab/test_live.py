"""Plays the scenarios on real brokers, and checks their fresh logs against the fresh ledger."""

import re
import subprocess

import pytest

from tests import ledgers
from tests.lab.kafka import scenarios
from tests.lab.pulsar import setups

pytestmark = pytest.mark.live


def test_a_live_pulsar_is_counted_as_its_clients_saw_it(live_pulsar, tmp_path):
    stage = setups.play(live_pulsar)
    assert stage.surprises() == []
    assert {row["via"] for row in stage.ledger} >= set(stage.routes)
    ledgers.check(stage.save(tmp_path / f"pulsar-{live_pulsar.version}"))


def test_a_live_kafka_is_counted_as_its_clients_saw_it(live_kafka, tmp_path):
    stage = scenarios.play(live_kafka, fixes=False)
    assert stage.surprises() == []
    assert any(row["authorizer_log_range"] for row in stage.ledger)
    assert any(row["failed_authentication_total"] for row in stage.ledger)
    ledgers.check(stage.save(tmp_path))


def test_pulsar_admin_grants_what_a_client_was_refused(live_pulsar, tmp_path):
    topic = "persistent://lab/admin/orders"
    live_pulsar.create_namespace("lab/admin")
    mark = live_pulsar.logs.mark()
    assert live_pulsar.ask("lab-cart", "produce", topic).startswith("AuthorizationError")
    written = live_pulsar.logs.copy(mark, tmp_path)["broker.log"].read_text()
    assert "lab-cart" in written
    assert "Starting BK" not in written

    grant = ["grant-permission", "lab/admin", "--role", "lab-cart", "--actions", "produce"]
    assert live_pulsar.admin("namespaces", *grant).returncode == 0
    assert live_pulsar.ask("lab-cart", "produce", topic) is None


def test_kafka_acls_grants_what_a_client_was_refused(live_kafka):
    live_kafka.create_topics("lab-orders")
    assert "TopicAuthorizationException" in live_kafka.produce("User:lab-cart", "lab-orders")
    grant = ["--allow-principal", "User:lab-cart", "--operation", "Write", "--topic", "lab-orders"]
    assert live_kafka.acls("--add", *grant).returncode == 0
    assert live_kafka.produce("User:lab-cart", "lab-orders") is None


@pytest.mark.parametrize("fixture", ["live_pulsar", "live_kafka"])
def test_nothing_listens_beyond_loopback(fixture, request):
    pids = {program.process.pid for program in request.getfixturevalue(fixture).programs.values()}
    table = subprocess.run(["ss", "-Hltnp"], capture_output=True, text=True, check=True).stdout
    hosts = {
        row.split()[3].rpartition(":")[0]
        for row in table.splitlines()
        if pids & set(map(int, re.findall(r"pid=(\d+)", row)))
    }
    assert hosts == {"127.0.0.1"}
