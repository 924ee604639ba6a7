"""Run `denylog serve` and talk to it."""

import http.client
import json
import re
import socket
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import Popen

from tests.support import running, scrape, series_in, settle, total, without_samples

NDJSON = {"Content-Type": "application/x-ndjson"}
REQUESTS = "denylog_denied_requests_total"
START = (
    "2027-01-02T06:16:41,994+0000 [pulsar-io-3-1] WARN  org.apache.pulsar.broker.service.ServerCnx"
)


def message(role="alice"):
    return (
        f"[/10.0.0.7:4100] Client is not authorized to Lookup with role {role} "
        "on topic persistent://acme/prod/orders"
    )


def refusal(role="alice"):
    return f"{START} - {message(role)}"


def forwarded(text, origin="file", **others):
    return {"denylog_origin": origin, "denylog_text": text, **others}


def json_lines(records):
    return b"".join(json.dumps(record).encode() + b"\n" for record in records)


def without_own(series):
    """The series that `denylog count` has too."""
    return {k: n for k, n in without_samples(series).items() if "_sidecar_" not in k[0]}


@dataclass
class Sidecar:
    process: Popen
    port: int
    log: Path

    def post(self, body, headers=NDJSON):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request("POST", "/ingest", body, headers)
            answer = connection.getresponse()
            return answer.status, json.loads(answer.read())
        finally:
            connection.close()

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=20)

    def series(self):
        return series_in(scrape(self.port))

    def total(self, name, **labels):
        return total(self.series(), name, **labels)

    def own(self, name, **labels):
        return self.total(f"denylog_sidecar_{name}_total", **labels)

    def memory(self, key="VmHWM"):
        """In MB: the peak so far, or with VmRSS the present."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(rf"{key}:\s*(\d+)", status)[1]) * 1024 / 1e6


@contextmanager
def serving(folder, *flags, **options):
    log = folder / "serve.log"
    command = [sys.executable, "-m", "denylog", "serve", "--listen", "127.0.0.1:0", *flags]
    with running(command, log, **options) as process:
        said = settle(log.read_text, lambda text: "listening" in text or process.poll() is not None)
        yield Sidecar(process, int(re.search(r"://127.0.0.1:(\d+)", said)[1]), log)
    assert "Traceback" not in log.read_text()
