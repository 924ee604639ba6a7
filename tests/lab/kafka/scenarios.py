"""Plays scenarios.yaml: sets the scene, tries each call, then tries again after each fix."""

import re
import shlex
import socket
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from tests.lab.jvm import HOST, numbers
from tests.lab.kafka import librdkafka
from tests.lab.kafka.cluster import Kafka
from tests.lab.kafka.settings import PASSWORD, SCRAM
from tests.lab.kafka.stage import Stage

CALLS = {
    "produce": Kafka.produce,
    "consume": Kafka.consume,
    "librdkafka_produce": librdkafka.produce,
    "librdkafka_consume": librdkafka.consume,
    "connect_and_close": lambda cluster, *_: socket.create_connection(
        (HOST, cluster.ports["client"])
    ).close(),
}
FEATURES = {
    None: lambda release, mode: True,
    "consumer protocol": lambda release, mode: release >= (4,),
    "SCRAM": lambda release, mode: mode == "zk" or release >= (3, 5),
    "own controller": lambda release, mode: mode == "kraft",
}


@dataclass
class Scenario:
    name: str
    who: str | None = None
    wants: str = ""
    call: str = "list_topics"
    topic: str | None = None
    absent: bool = False
    arguments: dict = field(default_factory=dict)
    has: tuple = ()
    acls: tuple = ()
    fixes: tuple = ()
    fails: bool = True
    needs: str | None = None

    def __post_init__(self):
        self.principal = self.who and f"User:{self.who}"
        words = self.wants.split(" ", 2) if self.wants else []
        self.operation, self.resource_type, self.resource = [*words, None, None, None][:3]
        self.topic = self.topic or self.resource
        if self.call.endswith("consume"):
            self.arguments = {"group": self.resource} | self.arguments

    def act(self, cluster):
        name = self.who if self.call == "change_own_password" else self.topic or ""
        if self.call in CALLS:
            return CALLS[self.call](cluster, self.principal, name, **self.arguments)
        return cluster.call(self.principal, self.call, name, **self.arguments)

    def fix_command(self, fix):
        if fix.startswith("--"):
            return fix
        option = "--" + re.sub(r"(?<=.)(?=[A-Z])", "-", self.resource_type).lower()
        target = [option] if option == "--cluster" else [option, self.resource]
        return shlex.join(
            ["--add", "--allow-principal", self.principal, "--operation", fix, *target]
        )

    def record(self, stage, name, fails, **extra):
        intent = (self.principal, self.operation, self.resource_type, self.resource)
        stage.record(name, intent, lambda: self.act(stage.cluster), fails, **extra)


def load():
    table = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    return [Scenario(name, arguments=row.pop("with", {}), **row) for name, row in table.items()]


def _set_the_scene(stage, scenarios):
    cluster = stage.cluster
    topics = {
        each.topic: each.arguments.get("partitions", 1)
        for each in scenarios
        if each.topic and not each.absent
    }
    for names, partitions in topics.items():
        cluster.create_topics(*names.split(","), partitions=partitions)
    for each in scenarios:
        if each.arguments.get("login", {}).get("login") == SCRAM and each.who != "ghost":
            cluster.manage("set_password", each.who, new_password=PASSWORD)
        for acl in each.has:
            cluster.allow(
                each.principal, *(acl.split(" ", 2) if " " in acl else (acl, "Topic", each.topic))
            )
        for command in each.acls:
            stage.acls(command)


def play(cluster, from_start=False, fixes=True):
    """The fixes take most of the time: each starts a JVM."""
    stage = Stage(cluster, from_start)
    release = numbers(cluster.version)
    scenarios = [each for each in load() if FEATURES[each.needs](release, cluster.mode)]
    _set_the_scene(stage, scenarios)
    stage.list_acls("acls.txt")
    for each in scenarios:
        each.record(stage, each.name, each.fails)
    if fixes:
        for each in scenarios:
            for number, fix in enumerate(each.fixes, 1):
                command = stage.acls(each.fix_command(fix))
                fails = number < len(each.fixes)
                each.record(stage, f"{each.name}/fix{number}", fails, after_command=command)
        stage.list_acls("acls-after-fixes.txt")
    return stage
