"""Stock clients, which send several commands for one call, and retry."""

import time
from functools import partial

import pulsar

from tests.lab.pulsar.stage import ALLOWED, DENIED, DISCONNECTED, LOGIN_FAILED, NAMESPACE
from tests.lab.pulsar.tap import tapped

RETRY_SECONDS = 4
# scenario, outcome, the role's actions, call
PYTHON_CALLS = [
    ("no grant", DENIED, [], "create_producer"),
    ("no grant", DENIED, [], "subscribe"),
    ("consume grant only", DENIED, ["consume"], "create_producer"),
    ("granted", ALLOWED, ["produce"], "create_producer"),
]
JAVA_CALLS = [
    ("no grant", DENIED, [], "produce"),
    ("no grant", DENIED, [], "subscribe"),
    ("no grant", DENIED, [], "pattern"),
    ("consume grant only", DENIED, ["consume"], "produce"),
    ("produce grant only", DENIED, ["produce"], "subscribe"),
    ("expired token", LOGIN_FAILED, [], "produce"),
    ("grant revoked while connected", DISCONNECTED, ["produce"], "produce"),
    ("grant revoked while connected", DISCONNECTED, ["consume"], "subscribe"),
]


def _python_call(cluster, via, role, call, topic):
    logger = pulsar.FileLogger(pulsar.LoggerLevel.Error, str(cluster.home / "python-client.txt"))
    login = pulsar.AuthenticationToken(cluster.token(role))
    client = pulsar.Client(cluster.service_url(via), login, logger=logger)
    try:
        getattr(client, call)(topic, *["sub"] * (call == "subscribe"))
    except pulsar.PulsarException as error:
        return str(error)
    finally:
        client.close()
    return None


def python_client(stage):
    for via in stage.routes:
        for scenario, outcome, actions, call in PYTHON_CALLS:
            role, topic = stage.role("app", *actions), stage.topic()
            act = partial(_python_call, stage.cluster, via, role, call, topic)
            sent = {"role": role, "request": call, "resource": topic}
            stage.record(f"{scenario}, stock client", outcome, via, act, **sent)


def _java_call(cluster, program, outcome, role, call, topic):
    token = cluster.token(role or "late", lifetime=3600 if role else -3600)
    with tapped(cluster.ports["broker"]) as tap:
        seen = program.ask(f"{call} {tap.url} {token} {topic}") or None
        if outcome == DISCONNECTED:
            cluster.revoke(role, NAMESPACE)
            time.sleep(RETRY_SECONDS)
        program.ask("close")
    return {"client_saw": seen, "requests": [{"role": role} | each for each in tap.refusals]}


def java_client(stage):
    """A tap lists every refused attempt, since the client itself reports at most one."""
    with stage.cluster.java.start("java-client", "PulsarCalls") as program:
        for scenario, outcome, actions, call in JAVA_CALLS:
            role = None if outcome == LOGIN_FAILED else stage.role("java", *actions)
            topic = stage.topic("orders-.*" if call == "pattern" else None)
            act = partial(_java_call, stage.cluster, program, outcome, role, call, topic)
            sent = {"role": role, "request": call, "resource": topic}
            stage.record(f"{scenario}, Java client", outcome, "direct", act, **sent)
