"""Write log records as brokers, container runtimes and agents do. None of it uses the grammar."""

import json
import re
from dataclasses import dataclass, field

STAMP = "2027-01-02T10:00:00,123+0000"
NANOS = "2027-01-02T10:00:00.123456789Z"


@dataclass(frozen=True)
class Entry:
    """What a broker hands to Log4j."""

    logger: str
    message: str
    attributes: dict = field(default_factory=dict)
    level: str = "WARN"
    thread: str = "pulsar-io-4-1"

    @property
    def map(self):
        return (
            "{"
            + ", ".join(f"{key}={value}" for key, value in sorted(self.attributes.items()))
            + "}"
        )

    @property
    def text(self):
        return f"{self.message} {self.map}" if self.attributes else self.message

    @property
    def class_name(self):
        return self.logger.rpartition(".")[2]

    @property
    def initials(self):
        return re.sub(r"(\w)\w*\.", r"\1.", self.logger)

    @property
    def ecs(self):
        return {
            "@timestamp": "2027-01-02T10:00:00.123Z",
            "log.level": self.level,
            "message": self.message,
            "process.thread.name": self.thread,
            "log.logger": self.logger,
        }

    @property
    def opentelemetry(self):
        own = {"thread.name": self.thread, "thread.id": 0, "code.namespace": self.logger}
        head = {"Timestamp": "2027-01-02T10:00:00.123Z", "SeverityText": self.level}
        return {**head, "Body": self.message, "Attributes": own | self.attributes}


def compact(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _ecs(entry):
    """An attribute named `message` repeats the key."""
    rest = compact(entry.attributes)[1:]
    return compact(entry.ecs)[:-1] + ("," if entry.attributes else "") + rest


LAYOUTS = {
    "pulsar": lambda e: f"{STAMP} [{e.thread}] {e.level:5} {e.logger} - {e.text}",
    "pulsar with map": lambda e: (
        f"{STAMP} [{e.thread}] {e.level:5} {e.logger} - {e.message} {e.map}"
    ),
    "time only": lambda e: f"10:00:00.123 [{e.thread}] {e.level} {e.initials} - {e.text}",
    "named zone": lambda e: (
        f"02 Jan 2027 10:00:00,123 CET [{e.thread}] {e.level} {e.class_name} - {e.text}"
    ),
    "kafka": lambda e: f"[2027-01-02 10:00:00,123] {e.level} {e.text} ({e.logger})",
    "strimzi": lambda e: (
        f"2027-01-02 10:00:00 {e.level:5} [{e.thread}] {e.class_name}:312 - {e.text}"
    ),
    "older strimzi": lambda e: (
        f"2027-01-02 10:00:00,123 {e.level} {e.text} ({e.logger}) [{e.thread}]"
    ),
    "ecs": _ecs,
    "opentelemetry": lambda e: json.dumps(e.opentelemetry),
}


def _docker(line):
    """Go's encoder also escapes the characters of HTML."""
    record = compact({"log": line + "\n", "stream": "stdout", "time": NANOS})
    return record.replace("<", r"\u003c").replace(">", r"\u003e").replace("&", r"\u0026")


WRAPPERS = {
    "cri": lambda line: f"{NANOS} stdout F {line}",
    "docker": _docker,
    "journald": lambda line: f"Jan 02 10:00:00 node-1 pulsar[812]: {line}",
    "journald iso": lambda line: f"2027-01-02T10:00:00+0100 node-1 pulsar[812]: {line}",
    "journald json": lambda line: json.dumps({"_PID": "812", "MESSAGE": line, "PRIORITY": "6"}),
    "syslog": lambda line: f"<14>Jan  2 10:00:00 node-1 pulsar: {line}",
    "syslog 5424": lambda line: f'<14>1 {NANOS} node-1 pulsar 812 - [a b="c"] \ufeff{line}',
    "compose": lambda line: f"\x1b[36mbroker-1  | \x1b[0m{line}",
    "kubectl": lambda line: f"[pod/pulsar-broker-0/pulsar-broker] {NANOS} {line}",
    "stern": lambda line: f"pulsar-broker-0 pulsar-broker {line}",
    "colour": lambda line: re.sub(r" (WARN|INFO|ERROR) ", " \x1b[1;33m\\1\x1b[m ", line, count=1),
    "filebeat": lambda line: json.dumps(
        {"@timestamp": NANOS, "log": {"offset": 7}, "message": line}
    ),
    "carriage return": lambda line: line + "\r",
}
