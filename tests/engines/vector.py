"""The generated transforms on Vector itself, whose VRL is older than the crate's."""

import json
import subprocess

from tests.engines import vrl
from tests.support import need

PARSING = [f"denylog_{name}" for name in ("suspects", "common", "rare", "events", "tally")]


def run(plan, inputs, folder):
    program = need("vector", real_agent=True)
    ours = vrl.transforms(plan, inputs)

    def remap(source, text):
        return {"type": "remap", "inputs": [source], "source": text}

    config = {
        "data_dir": str(folder),
        "sources": {"packed": {"type": "stdin", "decoding": {"codec": "json"}}},
        "transforms": {
            "denylog_wanted": remap("packed", f"%number = .number\n{vrl.UNPACK}"),
            **{name: ours[name] for name in PARSING},
            "events": remap("denylog_events", '. = {"number": %number, "event": .}'),
            "series": remap("denylog_tally", '. = {"number": %number, "series": [.name, %labels]}'),
        },
        "sinks": {
            "out": {
                "type": "console",
                "inputs": ["events", "series"],
                "encoding": {"codec": "json"},
            }
        },
    }
    (folder / "vector.json").write_text(json.dumps(config))
    command = [program, "--quiet", "--config", folder / "vector.json"]
    done = subprocess.run(command, input=vrl.packed(inputs).encode(), capture_output=True)
    assert (done.returncode, done.stderr.decode()) == (0, "")
    found = [{} for _ in inputs]
    for row in map(json.loads, done.stdout.splitlines()):
        found[row["number"]] |= row
    return [vrl.result(plan, row.get("event"), *row.get("series", (None, None))) for row in found]
