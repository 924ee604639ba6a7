"""Real brokers for tests marked `live`, each started once a run. docs/lab.md has their methods."""

import os

import pytest

# The imports are inside the fixtures so that a run without live tests does not pay for them.


@pytest.fixture(scope="session")
def live_pulsar(tmp_path_factory):
    from tests.lab.pulsar.cluster import running

    version = os.environ.get("DENYLOG_LAB_PULSAR", "4.0.7")
    with running(version, tmp_path_factory.mktemp("pulsar")) as cluster:
        yield cluster


@pytest.fixture(scope="session")
def live_kafka(tmp_path_factory):
    from tests.lab.kafka.cluster import running

    version = os.environ.get("DENYLOG_LAB_KAFKA", "4.4.0")
    with running(version, tmp_path_factory.mktemp("kafka")) as cluster:
        yield cluster
