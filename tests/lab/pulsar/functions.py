"""The functions worker, which runs inside the broker and checks permissions by itself."""

import yaml

from tests.lab.pulsar.settings import ADMIN, EDGE_PROXY
from tests.lab.pulsar.stage import ALLOWED, DENIED, NAMESPACE

PACKAGE = "org.apache.pulsar.functions"
WORKER = {
    "pulsarFunctionsNamespace": "public/functions",
    "functionMetadataTopicName": "metadata",
    "functionAssignmentTopicName": "assignments",
    "clusterCoordinationTopicName": "coordinate",
    "numFunctionPackageReplicas": 1,
    "schedulerClassName": f"{PACKAGE}.worker.scheduler.RoundRobinScheduler",
    "functionRuntimeFactoryClassName": f"{PACKAGE}.runtime.thread.ThreadRuntimeFactory",
    "functionRuntimeFactoryConfigs": {"threadGroupName": "functions"},
    "downloadDirectory": "download",
    "failureCheckFreqMs": 30_000,
    "instanceLivenessCheckFreqMs": 30_000,
    "rescheduleTimeoutMs": 60_000,
    "topicCompactionFrequencySec": 1800,
}
FUNCTIONS = f"/admin/v3/functions/{NAMESPACE}"
# scenario, outcome, the role's actions, request
CALLS = [
    ("no grant", DENIED, [], f"GET {FUNCTIONS}"),
    ("no grant", DENIED, [], f"GET {FUNCTIONS}/enrich"),
    ("no grant", DENIED, [], f"GET {FUNCTIONS}/enrich/status"),
    ("no grant", DENIED, [], f"POST {FUNCTIONS}/enrich/restart"),
    ("no grant", DENIED, [], f"DELETE {FUNCTIONS}/enrich"),
    ("no grant", DENIED, [], f"GET /admin/v3/sinks/{NAMESPACE}"),
    ("no grant", DENIED, [], f"GET /admin/v3/sources/{NAMESPACE}"),
    ("no grant", DENIED, [], "GET /admin/v2/worker/cluster"),
    ("no grant", DENIED, [], "GET /admin/v2/worker/assignments"),
    ("no grant", DENIED, [], "GET /admin/v2/worker-stats/functionsmetrics"),
    ("functions grant only", DENIED, ["functions"], f"GET /admin/v3/sinks/{NAMESPACE}"),
    ("granted", ALLOWED, ["functions"], f"GET {FUNCTIONS}"),
]


def configure(cluster, _):
    path = cluster.home / "functions_worker.yml"
    path.write_text(yaml.safe_dump(WORKER))
    cluster.arguments = ["--functions-worker-conf", path]
    cluster.proxy_settings["functionWorkerWebServiceURL"] = cluster.http_url()


def worker(stage):
    cluster = stage.cluster
    cluster.programs["broker"].wait_until(lambda: cluster.rest(ADMIN, f"GET {FUNCTIONS}").ok)
    for via in stage.routes:
        for scenario, outcome, actions, request in CALLS:
            stage.rest(f"{scenario}, functions", outcome, stage.role("fn", *actions), request, via)
    scenario, role = "proxy role lacks the grant, functions", stage.role("fn", "functions")
    stage.rest(scenario, DENIED, role, f"GET {FUNCTIONS}", EDGE_PROXY)
