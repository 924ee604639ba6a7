"""The values for Fluent Bit's official chart, rendered by Helm and run on real Fluent Bit."""

import json
import re

import pytest
import yaml

from denylog.generators.fluent_bit import tags
from denylog.generators.settings import Settings
from denylog.plan.load import load_plan
from tests.agents import fluent_bit
from tests.agents.test_agents import Rig, refusals
from tests.engines.luajit import Filter
from tests.support import denylog, need, settle
from tests.targets import pods
from tests.targets.test_fluent_bit import refusal_series


def record(line, labels):
    """As the kubernetes filter gives it, with Merge_Log On and Keep_Log Off."""
    pod = {"pod_name": "pod-0", "namespace_name": "prod", "labels": labels}
    fields = json.loads(line) if line.startswith('{"') else {"log": line}
    return {"stream": "stdout", "_p": "F", **fields, "kubernetes": pod}


def rendered(*values):
    """The chart's objects, by kind."""
    return pods.objects(pods.helm("fluent-bit", *(f"--values={path}" for path in values)))


def test_a_release_gains_the_counters_and_keeps_all_it_had(tmp_path):
    need(fluent_bit.PROGRAM, real_agent=True)
    rig = Rig(fluent_bit, tmp_path)
    records = pods.records_of(pods.PODS, record)
    rig.log.write_text("".join(json.dumps(one) + "\n" for one in records))
    rig.delivered.mkdir()
    own = tmp_path / "own.yaml"
    config = {
        "service": "[SERVICE]\n    Grace 1\n    Parsers_File custom_parsers.conf\n",
        "customParsers": "[PARSER]\n    Name json\n    Format json\n",
        "inputs": f"[INPUT]\n    Name tail\n    Tag kube.*\n    Path {rig.log}\n"
        "    Parser json\n    Read_From_Head On\n",
        "filters": "[FILTER]\n    Name modify\n    Match *\n    Add region north\n",
        "outputs": f"[OUTPUT]\n    Name file\n    Match kube.*\n    Path {rig.delivered}\n"
        "    Format plain",
        "upstream": {"upstream.conf": "[UPSTREAM]\n    Name mine\n"},
        "extraFiles": {"mine.conf": "# mine\n"},
    }
    port = {"name": "mine", "port": 5170, "containerPort": 5170, "protocol": "TCP"}
    lists = {"extraPorts": [port], "env": [{"name": "MINE", "value": "1"}]}
    own.write_text(json.dumps({"config": config, **lists}))
    rig.generate("--kubernetes", "--layout", "{{ .Values }} %p %c %m%n")

    before, after = rendered(own), rendered(own, rig.config / "values.yaml")
    specs = [release["DaemonSet"]["spec"]["template"]["spec"] for release in (before, after)]
    assert specs[0] == specs[1]
    had, files = before["ConfigMap"]["data"], after["ConfigMap"]["data"]
    included = had["fluent-bit.conf"] + "@INCLUDE denylog.conf\n"
    assert {name: files[name] for name in had} == had | {"fluent-bit.conf": included}
    assert files["denylog.lua"].strip() == (rig.config / "denylog.lua").read_text().strip()

    mounted = tmp_path / "conf"
    mounted.mkdir()
    for name, text in files.items():
        (mounted / name).write_text(text)
    wanted = refusal_series(pods.series_of(pods.PODS))
    with rig.started([fluent_bit.PROGRAM, "--config", mounted / "fluent-bit.conf"]):
        assert settle(lambda: refusal_series(rig.series()), wanted.__eq__) == wanted
    assert fluent_bit.delivered(rig.delivered) == [one | {"region": "north"} for one in records]


def test_the_pod_monitor_finds_the_charts_pods_and_our_port(tmp_path):
    done = denylog("generate-config", "--target=fluent-bit", "--kubernetes", "--output", tmp_path)
    assert "listens on the pod's address" in done.stderr
    release = rendered(tmp_path / "values.yaml")
    pod = release["DaemonSet"]["spec"]["template"]
    monitor = yaml.safe_load((tmp_path / "podmonitor.yaml").read_text())
    assert pods.scraped_at(monitor, pod, "10.1.2.3") == ["10.1.2.3:19714"]
    assert pods.scraped_at(monitor, pod, "fd00::3") == ["[fd00::3]:19714"]
    assert re.search(r"host +0.0.0.0\n +port +19714", release["ConfigMap"]["data"]["denylog.conf"])


@pytest.mark.parametrize(
    ("choices", "wanted"),
    [
        ({}, [("bus", "prod", "pod-0")]),
        (
            {"select": (("kubernetes.labels.strimzi.io/name", "*-kafka"),)},
            [("bus", "prod", "pod-0")],
        ),
        ({"labels": (("pod", "stream"),)}, [("bus", "prod", "stdout")]),
        ({"labels": (("cluster", "stream"),)}, [("stdout", "prod", "pod-0")]),
        (
            {"select": (("kubernetes.labels.app.kubernetes.io/name", "mq"),)},
            [("own", "prod", "pod-0")],
        ),
    ],
)
def test_events_carry_the_pod_and_flags_override_the_defaults(choices, wanted):
    script = Filter(load_plan(), Settings(kubernetes=True, **choices))
    own = {"app.kubernetes.io/name": "mq", "cluster": "own"}
    for labels in (pods.strimzi("bus"), pods.EXPORTER, own):
        script.call(record(refusals("ann"), labels))
    events = script.tick(tags.EVENTS)
    assert [(e["cluster"], e["k8s_namespace"], e["pod"]) for e in events] == wanted
