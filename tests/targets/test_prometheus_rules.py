"""The alerts under `promtool test rules`, and the recorded rates on a real Prometheus."""

import json
import re
import subprocess
import sys
from collections import Counter
from urllib.request import urlopen

import pytest
import yaml

from denylog.generators.prometheus_rules.runbooks import RUNBOOKS
from denylog.generators.templates import STAMP
from tests.ledgers import rows_of
from tests.support import LOGS, ROOT, denylog, need, settle
from tests.targets import prometheus

HEADLINE = "cluster_role:denylog_refusals:rate5m"
HTTP_RATE = "cluster:denylog_http_refusals:rate5m"
SUSTAINED, FIRST = "DenylogSustainedRefusals", "DenylogRoleFirstRefused"


def generated(*flags):
    return denylog("generate-config", "--target", "prometheus-rules", *flags).stdout


def rules_in(document):
    return [rule for group in document["groups"] for rule in group["rules"]]


@pytest.fixture(scope="module")
def rule_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("rules") / "rules.yaml"
    file.write_text(generated())
    return file


def promtool(*args):
    done = subprocess.run([need("promtool"), *map(str, args)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def series(name, instance="a", **labels):
    labels = {"job": "agents", "instance": instance, "cluster": "east", **labels}
    return f"{name}{{{','.join(f'{key}={json.dumps(value)}' for key, value in labels.items())}}}"


def request(instance="a", role="cart", **labels):
    own = {"system": "pulsar", "role": role, "request": "produce", **labels}
    return series("denylog_denied_requests_total", instance, **own)


def permission(system="pulsar", resource="orders", role="cart"):
    return series("denylog_denied_permissions_total", system=system, role=role, resource=resource)


def login(protocol="binary"):
    own = {"system": "pulsar", "component": "broker", "protocol": protocol}
    return series("denylog_failed_logins_total", **own)


def http(component="broker"):
    return series("denylog_denied_http_requests_total", system="pulsar", component=component)


def sampled(result, instance="a"):
    return series("denylog_sampled_records_total", instance, result=result)


PROXY = series("denylog_proxy_errors_total", system="pulsar", reason="connect_failed")
UNRECOGNIZED = series("denylog_unrecognized_lines_total", system="pulsar")
PACK, UP = series("denylog_pack_info"), series("up")
HEALTHY = {PACK: "1x300", UP: "1x300", sampled("ok"): "20+1x300"}


@pytest.fixture
def check(rule_file, tmp_path):
    """Samples are a minute apart. Each expectation is a query, a minute, and {labels: value}."""

    def check(inputs, *expectations):
        test = {
            "interval": "1m",
            "input_series": [{"series": s, "values": v} for s, v in inputs.items() if v],
            "promql_expr_test": [
                {
                    "expr": query,
                    "eval_time": f"{minute}m",
                    "exp_samples": [{"labels": k, "value": v} for k, v in wanted.items()],
                }
                for query, minute, wanted in expectations
            ],
        }
        file = tmp_path / "test.yaml"
        file.write_text(yaml.safe_dump({"rule_files": [str(rule_file)], "tests": [test]}))
        promtool("test", "rules", file)

    return check


def firing(minute, *alerts, since=None):
    """Exactly these fire at that minute, or have fired at any time since another."""
    active = 'ALERTS{alertstate="firing"}'
    if since is not None:
        active = f"last_over_time({active}[{minute - since}m])"
    wanted = {f'{{alertname="{alert}"}}': n for alert, n in Counter(alerts).items()}
    return f"count by (alertname) ({active})", minute, wanted


def refusals(minute, count):
    return f"round(sum({HEADLINE}) * 300)", minute, {"{}": count}


def test_one_stray_refusal_is_seen_and_gives_a_ticket_alone(check):
    check(
        {**HEALTHY, request(): "_x30 1x90", permission(): "_x30 2x90"},
        firing(29, since=0),
        refusals(30, 1),
        refusals(34, 1),
        refusals(36, 0),
        firing(30, FIRST),
        firing(120, FIRST, since=0),
        firing(120, since=47),
    )


def test_one_stray_of_each_other_kind_is_quiet(check):
    strays = dict.fromkeys([login(), http(), PROXY, sampled("no_layout")], "0x30 1x60")
    check({**HEALTHY, **strays}, firing(90, since=0))


def test_sustained_refusals_fire_and_end(check):
    check(
        {**HEALTHY, request(): "_x10 1+2x39 79x30"},
        firing(24, FIRST),
        firing(27, SUSTAINED),
        refusals(30, 10),
        firing(56),
    )


def test_kafka_counts_by_permission_and_clusters_stay_apart(check):
    inputs = {permission("kafka"): "1+3x30", request(): "1+1x30", request(cluster="west"): "1+2x30"}
    wanted = {
        '{cluster="east", role="cart", system="kafka"}': 15,
        '{cluster="east", role="cart", system="pulsar"}': 5,
        '{cluster="west", role="cart", system="pulsar"}': 10,
    }
    check(
        {**HEALTHY, **inputs},
        (f"round({HEADLINE} * 300)", 20, wanted),
        firing(20, *[SUSTAINED] * 3),
    )


@pytest.mark.parametrize(
    "inputs",
    [
        pytest.param({request(): "1+2x39 stale _ 1+2x40"}, id="an agent restarts"),
        pytest.param(
            {request(): "1+2x39 stale", request("b"): "_x42 1+2x40"}, id="a pod is replaced"
        ),
        pytest.param({request(): "1+2x39 79x42", request("b"): "_x42 1+2x40"}, id="a broker moves"),
    ],
)
def test_a_sustained_alert_holds_and_no_new_one_comes(check, inputs):
    unbroken = f'count_over_time(ALERTS{{alertname="{SUSTAINED}", alertstate="firing"}}[3570s])'
    check(
        {**HEALTHY, **inputs},
        (f"sum({unbroken})", 80, {"{}": 60}),
        firing(80, SUSTAINED, since=20),
        (f"max_over_time(sum({HEADLINE})[60m:1m]) * 300 <= bool 12", 80, {"{}": 1}),
    )


@pytest.mark.parametrize("instance", ["a", "b"])
def test_a_role_is_not_new_again_after_a_restart_or_a_move(check, instance):
    inputs = {request(): "5x29 stale", request(instance): "_x200 1x20"}
    if instance == "a":
        inputs = {request(): "5x29 stale _x169 1x20"}
    check({**HEALTHY, **inputs}, refusals(201, 1), firing(220, since=20))


def test_a_gap_in_the_scrapes_is_no_burst(check):
    inputs = dict.fromkeys([request(), login(), PROXY, UNRECOGNIZED], "900x40 stale _x19 900x30")
    check({**HEALTHY, **inputs}, refusals(62, 0), firing(90, since=35))


def test_http_refusals_are_the_brokers_less_its_logins(check):
    inputs = {http(): "0+3x40", http("proxy"): "0+3x40", login(): "0+1x40"}
    check(
        {**HEALTHY, **inputs, login("http"): "0+1x40"},
        (f"round(sum({HTTP_RATE}) * 300)", 20, {"{}": 10}),
        firing(20, "DenylogSustainedHttpRefusals"),
    )
    check({**HEALTHY, http(): "0+3x40", login("http"): "0+3x40"}, firing(40, since=0))


@pytest.mark.parametrize(("resources", "alerts"), [(49, []), (50, ["DenylogProbing"])])
def test_probing(check, resources, alerts):
    inputs = {permission(resource=f"topic-{n}"): "_x10 1x30" for n in range(resources)}
    check({**HEALTHY, **inputs}, firing(11, *alerts), firing(16))


@pytest.mark.parametrize(
    ("alert", "inputs", "quiet", "fires"),
    [
        ("DenylogFailedLogins", {login(): "0x29 25x30"}, 29, 30),
        ("DenylogFailedLogins", {login(): "_x30 25x30"}, 29, 30),
        ("DenylogProxyErrors", {PROXY: "0x29 2+2x30"}, 32, 35),
        ("DenylogUnrecognizedLines", {UNRECOGNIZED: "0x29 1x30"}, 29, 30),
        ("DenylogUnreadableInput", {sampled("no_field", "b"): "20x99"}, 9, 99),
        (
            "DenylogUnreadableInput",
            {sampled("ok"): "20+1x30 50x60", sampled("no_layout"): "0+1x90"},
            60,
            75,
        ),
        ("DenylogNoInput", {sampled("ok"): "0x30"}, 14, 15),
        ("DenylogNoInput", {sampled("ok"): "20+1x30 50x270"}, 200, 230),
        ("DenylogNotScraped", {PACK: "", sampled("ok"): ""}, 9, 10),
        (
            "DenylogNotScraped",
            {series("up", "b"): "1x9 0x30", PACK.replace('"a"', '"b"'): "1x9"},
            19,
            20,
        ),
        ("DenylogSeriesCapReached", {permission(resource="__other__"): "_x30 1x9"}, 29, 30),
        ("DenylogSeriesCapReached", {request(role="__other__"): "_x30 1x9"}, 29, 30),
    ],
)
def test_each_other_alert(check, alert, inputs, quiet, fires):
    check({**HEALTHY, **inputs}, firing(quiet, since=0), firing(fires, alert))


def test_an_agent_that_a_broker_has_left_is_not_short_of_input(check):
    moved = {sampled("ok"): "20+1x30 50x270", sampled("ok", "b"): "0x30 1+1x270"}
    check({**HEALTHY, **moved, series("up", "unrelated"): "0x300"}, firing(290, since=0))


def from_ledger(name):
    """Refusals by role, and HTTP refusals, as the clients saw them."""
    roles, http_refusals = Counter(), 0
    for row in rows_of(LOGS / name):
        saw = row.get("client_saw")
        if "principal" in row:
            roles[row["principal"]] += row["lines"] - len(row["server_log_lines"])
        elif "requests" in row:
            roles.update(each["role"] for each in row["requests"])
        elif isinstance(saw, int):
            http_refusals += saw in (401, 403) and row["outcome"] != "login failed"
        elif row["outcome"] in ("denied", "depends on version") and "schema" not in row["request"]:
            roles[row["role"]] += 1
    return +roles, http_refusals


def test_on_a_real_prometheus_the_rates_are_the_ledgers(tmp_path):
    file = tmp_path / "rules.yaml"
    file.write_text(yaml.safe_dump(yaml.safe_load(generated("--kubernetes"))["spec"]))
    wanted = {name: from_ledger(name) for name in prometheus.CLUSTERS}
    with prometheus.scraping(tmp_path, [file]) as query:

        def recorded(name):
            counts = [query(f'round({r}{{cluster="{name}"}} * 300)') for r in (HEADLINE, HTTP_RATE)]
            return {its["role"]: n for its, n in counts[0]}, sum(n for _, n in counts[1])

        assert settle(lambda: {n: recorded(n) for n in wanted}, wanted.__eq__, 20) == wanted

        def runbooks():
            with urlopen(f"http://127.0.0.1:{query.port}/api/v1/alerts") as answer:
                alerts = json.load(answer)["data"]["alerts"]
            return {
                (a["labels"]["alertname"], a["labels"].get("cluster")): a["annotations"]["runbook"]
                for a in alerts
            }

        last = FIRST, "kafka-3.9.1-zk"
        books = settle(
            runbooks, lambda found: last in found and (FIRST, "pulsar-4.0.7") in found, 20
        )
    tail = " --prefix --tail=-1 --since=1h | denylog report -"
    assert books[last].endswith(
        "\nkubectl logs -l 'strimzi.io/kind=Kafka,strimzi.io/cluster=kafka-3.9.1-zk'" + tail
    )
    assert books[FIRST, "pulsar-4.0.7"].endswith(
        "\nkubectl logs -l 'component in (broker,proxy,standalone),cluster=pulsar-4.0.7'" + tail
    )


@pytest.mark.parametrize(
    ("flags", "left_out"),
    [
        (["--add-label", "client", "--label", "site=host"], []),
        (["--drop-label", "resource"], ["DenylogProbing"]),
        (["--drop-label", "role"], [FIRST, "DenylogProbing"]),
        (["--drop-label", "component"], ["DenylogSustainedHttpRefusals"]),
        (["--system", "pulsar", "--drop-label", "system"], []),
        (["--system", "kafka"], ["DenylogSustainedHttpRefusals", "DenylogProxyErrors"]),
    ],
)
def test_the_rules_follow_the_labels_and_systems(tmp_path, flags, left_out):
    done = denylog("generate-config", "--target", "prometheus-rules", "--output", tmp_path, *flags)
    file = tmp_path / "denylog-rules.yaml"
    promtool("check", "rules", "--lint-fatal", file)
    rules = rules_in(yaml.safe_load(file.read_text()))
    assert set(RUNBOOKS) - {rule.get("alert") for rule in rules} == set(left_out)
    assert all(alert in done.stderr for alert in left_out)
    queries = " ".join(rule["expr"] for rule in rules)
    assert ("site" in queries) == ("--label" in flags)
    if "--drop-label" in flags:
        assert not re.search(rf"\b{flags[-1]}\b", queries)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--drop-label", "system"], "count twice"),
        (["--runbook-url", "wiki/alerts"], "http or https"),
        (["--runbook-url", "https://wiki.example/{{ x }}"], "http or https"),
    ],
)
def test_what_would_mislead_is_refused(flags, words):
    done = denylog("generate-config", "--target", "prometheus-rules", *flags, status=2)
    assert words in done.stderr


def test_kubernetes_wraps_the_same_rules(rule_file):
    text = generated("--kubernetes")
    resource = yaml.safe_load(text)
    assert (resource["apiVersion"], resource["kind"]) == (
        "monitoring.coreos.com/v1",
        "PrometheusRule",
    )
    plain = rules_in(yaml.safe_load(rule_file.read_text()))
    assert [rule["expr"] for rule in rules_in(resource["spec"])] == [r["expr"] for r in plain]
    assert STAMP.search(text)
    assert STAMP.search(rule_file.read_text())


def test_each_alert_links_to_its_runbook_in_the_docs():
    url = "https://wiki.example/denylog/alerts.md"
    sections = dict(
        re.findall(
            r"^### (\w+)\n(.*?)(?=^#|\Z)", (ROOT / "docs/alerts.md").read_text(), re.M | re.S
        )
    )
    rules = rules_in(yaml.safe_load(generated("--system", "pulsar", "--runbook-url", url)))
    alerts = {rule["alert"]: rule["annotations"] for rule in rules if "alert" in rule}
    assert set(alerts) == set(sections)
    for name, annotations in alerts.items():
        assert annotations["runbook_url"] == f"{url}#{name.lower()}"
        assert re.sub("```(sh)?", "", sections[name]).split() == annotations["runbook"].split()


def test_the_runbooks_commands_work(tmp_path):
    log = tmp_path / "proxy.log"
    log.write_text((LOGS / "pulsar-4.0.7/proxy.log").read_text() + prometheus.UNRECOGNIZED)
    rules = rules_in(yaml.safe_load(generated("--system", "pulsar")))
    commands = {r["annotations"]["runbook"].splitlines()[-1] for r in rules if "alert" in r}
    on_logs = [command for command in commands if "/pulsar/logs/" in command]
    assert len(on_logs) == len(commands) - 1
    for command in on_logs:
        script = 'denylog() { "$0" -m denylog "$@"; }; ' + command.replace("/pulsar/logs/", "")
        shell = ["bash", "-c", script, sys.executable]
        done = subprocess.run(shell, cwd=tmp_path, capture_output=True)
        assert done.stdout and not done.stderr, done
