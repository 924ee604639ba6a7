"""A capture: logs and a ledger, with this machine and its tokens taken out."""

import json
import re
import socket
from pathlib import Path

from tests.lab.logs import write
from tests.lab.maven import CACHE

TOKEN = re.compile(r"eyJ[\w-]+\.[\w-]+\.[\w-]*")
# ZooKeeper's client describes the whole machine when it starts.
ENVIRONMENT = re.compile(
    r'(environment:(?:java\.[a-z.]*(?:path|home)|user\.\w+|os\.version)=)[^\n"]*?(?= \(| \{|"|\n)'
)


def scrub(text, home, stock_home):
    """Leaves every line where it was, since the ledger points at lines."""
    text = ENVIRONMENT.sub(r"\1scrubbed", TOKEN.sub("TOKEN", text))
    text = re.sub(rf"{re.escape(str(CACHE))}[\w./-]*/", f"{stock_home}/lib/", text)
    text = text.replace(str(home), stock_home)
    text = re.sub(rf"(?<![\w.-]){re.escape(str(Path.home()))}(?=/)", stock_home, text)
    for name in (socket.getfqdn(), socket.gethostname()):
        # Only where a host can stand: the machine may be called `broker` or `pulsar`.
        before = r"(?:(?<=://)|(?<=@)|(?<=host\.name=))"
        pattern = rf"{before}{re.escape(name)}(?![\w/.-])|(?<![\w.-]){re.escape(name)}(?=[/:]\d\d)"
        text = re.sub(pattern, "localhost", text)
    return text


class Capture:
    """With `from_start` the broker's start-up is part of it; without, it begins now."""

    def __init__(self, cluster, from_start=False):
        self.cluster = cluster
        self.logs = cluster.logs if from_start else cluster.logs.since(cluster.logs.mark())
        self.ledger = []
        self.attachments = {}  # other files: text by name

    def save(self, folder):
        ledger = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in self.ledger)
        texts = self.logs.texts() | self.attachments | {"ledger.jsonl": ledger}
        home, stock_home = self.cluster.home, self.cluster.stock_home
        write({name: scrub(text, home, stock_home) for name, text in texts.items()}, folder)
        return folder
