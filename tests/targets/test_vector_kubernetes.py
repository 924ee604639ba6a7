"""The values for Vector's official chart, rendered by Helm and run on real Vector."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.agents import vector
from tests.agents.test_agents import Rig, refusals
from tests.support import LOGS, counted, need, settle
from tests.targets.test_vector import attach, complaints, events_sink, generated, lines_of

PULSAR = {"app": "pulsar", "component": "broker"}
STRIMZI = {"strimzi.io/kind": "Kafka", "strimzi.io/name": "bus-kafka", "strimzi.io/cluster": "bus"}
PODS = [
    ("east", PULSAR | {"cluster": "east"}, "pulsar-4.0.7/broker.log"),
    ("west", PULSAR | {"cluster": "west"}, "pulsar-5.0.2/broker.otel.json"),
    ("bus", STRIMZI | {"cluster": "theirs"}, "kafka-4.4.0-kraft/kafka-authorizer.log"),
    ("", {"app": "shop", "component": "broker"}, "pulsar-3.0.0/broker.log"),
    ("", STRIMZI | {"strimzi.io/name": "bus-kafka-exporter"}, "kafka-3.9.1-zk/server.log"),
]
"""The cluster that a pod's log counts in, its labels, and the log."""


def record(line, labels):
    """As kubernetes_logs gives it."""
    pod = {"pod_name": "pod-0", "pod_namespace": "prod", "pod_labels": labels}
    return {"message": line, "stream": "stdout", "kubernetes": pod}


def helm(*values):
    chart = Path(os.environ.get("DENYLOG_CHARTS", "")) / "vector"
    if not (chart / "Chart.yaml").exists():
        pytest.skip("the chart is not at $DENYLOG_CHARTS/vector")
    command = [need("helm", real_agent=True), "template", "logs", chart, "--set=role=Agent"]
    command += ["--kube-version=1.33.0", *(f"--values={path}" for path in values)]
    return subprocess.run(command, capture_output=True, text=True)


def rendered(*values):
    """The release's pod, and its config."""
    done = helm(*values)
    assert done.returncode == 0, done.stderr
    objects = {one["kind"]: one for one in yaml.load_all(done.stdout, yaml.CSafeLoader) if one}
    return objects["DaemonSet"]["spec"]["template"], objects["ConfigMap"]["data"]["vector.yaml"]


def own_values(folder, config):
    path = folder / "own.yaml"
    path.write_text(json.dumps({"customConfig": config, "env": [{"name": "MINE", "value": "1"}]}))
    return path


@pytest.fixture
def rig(tmp_path):
    need(vector.PROGRAM, real_agent=True)
    return Rig(vector, tmp_path)


def test_a_release_gains_the_counters_and_keeps_all_it_had(rig):
    records = [record(line, labels) for _, labels, log in PODS for line in lines_of(LOGS / log)]
    rig.log.write_text("".join(json.dumps(one) + "\n" for one in records))
    config = vector.own_config(rig.log, rig.delivered)
    config["transforms"]["kubernetes_logs"] = config["transforms"].pop("app")
    config["sinks"]["out"]["inputs"] = ["kubernetes_logs"]
    own = own_values(rig.folder, config)
    rig.generate("--kubernetes", "--layout", "{{ .Values }} %p %c %m%n")

    (before, _), (after, text) = rendered(own), rendered(own, rig.config / "values.yaml")
    port = {"name": "denylog-metrics", "containerPort": rig.port, "protocol": "TCP"}
    before["spec"]["containers"][0]["ports"] = [port]
    assert after["spec"] == before["spec"]
    (rig.folder / "rendered.yaml").write_text(text)

    wanted = {
        (name, labels | {("cluster", cluster), ("k8s_namespace", "prod")}): n
        for cluster, _, log in PODS
        if cluster
        for (name, labels), n in counted(LOGS / log).items()
        if name != "denylog_pack_info"
    }
    wanted |= {key: n for key, n in counted("-").items() if key[0] == "denylog_pack_info"}
    with rig.started([vector.PROGRAM, "--config", rig.folder / "rendered.yaml"]):
        rig.reaches(wanted)
        got = settle(lambda: vector.delivered(rig.delivered), lambda got: len(got) >= len(records))
    assert got == records
    assert complaints(rig) == []


@pytest.mark.parametrize("via", ["agent", "plugin"])
def test_helm_refuses_to_replace_the_charts_stock_config(tmp_path, via):
    generated("--kubernetes", "--via", via, "--output", tmp_path)
    done = helm(tmp_path / "values.yaml")
    assert done.returncode == 1
    assert "copy the config that it runs into customConfig first" in done.stderr


def test_the_pod_monitor_finds_the_charts_pods_and_our_port(tmp_path):
    assert "on the pod's address" in generated("--kubernetes", "--output", tmp_path).stderr
    own = own_values(tmp_path, {"sources": {"kubernetes_logs": {"type": "kubernetes_logs"}}})
    pod, text = rendered(own, tmp_path / "values.yaml")
    assert yaml.safe_load(text)["sinks"]["denylog_metrics"]["address"] == "0.0.0.0:19714"

    monitor = yaml.safe_load((tmp_path / "podmonitor.yaml").read_text())["spec"]
    assert monitor["selector"]["matchLabels"].items() <= pod["metadata"]["labels"].items()
    keep, *rules = monitor["podMetricsEndpoints"][0]["relabelings"]
    assert keep["regex"] == pod["spec"]["containers"][0]["name"]
    for ip, address in [("10.1.2.3", "10.1.2.3:19714"), ("fd00::7", "[fd00::7]:19714")]:
        fitting = (rule["replacement"] for rule in rules if re.fullmatch(rule["regex"], ip))
        assert [replacement.replace("$1", ip) for replacement in fitting] == [address]


IN_METADATA = """
record = parse_json!(.)
%kubernetes_logs = record.kubernetes
. = record.message
"""


@pytest.mark.parametrize(
    ("flags", "log_namespace", "cluster"),
    [
        ([], True, "bus"),
        (["--label", "cluster=stream"], False, "stdout"),
        (["--select", "kubernetes.pod_labels.app.kubernetes.io/name=mq"], False, "own"),
    ],
)
def test_events_carry_the_pod_and_flags_override_the_defaults(rig, flags, log_namespace, cluster):
    events = rig.folder / "events.jsonl"

    def change(config):
        config["sinks"] |= events_sink(events)
        if log_namespace:
            config["schema"] = {"log_namespace": True}
            config["transforms"]["app"]["source"] = IN_METADATA

    pods = [STRIMZI, {"app.kubernetes.io/name": "mq", "cluster": "own"}]
    rig.generate("--kubernetes", "--input", "app", *flags)
    with attach(rig, [record(refusals("ann"), labels) for labels in pods], change):
        rig.counts(1, cluster=cluster, k8s_namespace="prod")
    found = [(e["cluster"], e["k8s_namespace"], e["pod"]) for e in vector.delivered(events)]
    assert found == [(cluster, "prod", "pod-0")]
