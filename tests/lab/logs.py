"""A running broker's log files: what was written when, and copies fit to publish."""

import json
import re
import socket
import time
from pathlib import Path

from tests.lab.maven import CACHE

QUIET_SECONDS = 0.2
TOKEN = re.compile(r"eyJ[\w-]+\.[\w-]+\.[\w-]*")
# ZooKeeper's client describes the whole machine when it starts.
ENVIRONMENT = re.compile(
    r"(environment:(?:java\.[a-z.]*(?:path|home)|user\.\w+|os\.version)=)[^\s\"]*"
)


class Logs:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()

    def __getitem__(self, name):
        return self.folder / name

    def mark(self):
        """Waits for a pause, since a broker logs after it answers; then each file's line count."""
        deadline = time.monotonic() + 25 * QUIET_SECONDS
        before = None
        while (sizes := [path.stat().st_size for path in self.paths()]) != before:
            if time.monotonic() > deadline:
                break
            before = sizes
            time.sleep(QUIET_SECONDS)
        return {path.name: path.read_bytes().count(b"\n") for path in self.paths()}

    def paths(self):
        return sorted(self.folder.iterdir())

    def ranges(self, mark):
        """For each file that has grown since `mark`, its first and last new line, from 1."""
        return {
            name: [mark[name] + 1, end] for name, end in self.mark().items() if end > mark[name]
        }

    def lines(self, name, start=0, end=None):
        return [line.decode() for line in self[name].read_bytes().split(b"\n")[:-1][start:end]]

    def copy(self, mark, folder):
        """Writes what each file has gained since `mark` into `folder`; returns the paths by name."""
        folder.mkdir(parents=True, exist_ok=True)
        copies = {}
        for name, end in self.mark().items():
            copies[name] = folder / name
            copies[name].write_text(_joined(self.lines(name, mark[name], end)), encoding="utf-8")
        return copies


def _joined(lines):
    return "".join(f"{line}\n" for line in lines)


def scrub(text, home, stock_home):
    """Takes this machine and its tokens out of `text`, and leaves every line where it was."""
    text = ENVIRONMENT.sub(r"\1scrubbed", TOKEN.sub("TOKEN", text))
    text = re.sub(rf"{re.escape(str(CACHE))}[\w./-]*/", f"{stock_home}/lib/", text)
    text = text.replace(str(home), stock_home)
    text = re.sub(rf"{re.escape(str(Path.home()))}(?=/)", stock_home, text)
    for name in {socket.getfqdn(), socket.gethostname()}:
        text = re.sub(rf"(?<![\w.-]){re.escape(name)}(?![\w-])", "localhost", text)
    return text


def save(cluster, ledger, folder, others=None):
    """Writes a capture: the cluster's logs, the ledger, and any other texts by file name."""
    logs = cluster.logs
    texts = {name: _joined(logs.lines(name, 0, end)) for name, end in logs.mark().items()}
    texts["ledger.jsonl"] = _joined(json.dumps(row, ensure_ascii=False) for row in ledger)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in (texts | (others or {})).items():
        (folder / name).write_text(scrub(text, cluster.home, cluster.stock_home), encoding="utf-8")
