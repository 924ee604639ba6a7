"""The generated VRL on the `vrl` crate's own command, which needs no Vector."""

import base64
import json
import subprocess

import yaml

from denylog.generators import generate
from denylog.generators.settings import Settings
from tests.engines import Result
from tests.support import need

# JSON cannot carry invalid bytes, so a line travels in base64.
UNPACK = '. = if exists(.line) { {"message": decode_base64!(.line)} } else { object!(.record) }'


def transforms(plan, inputs):
    """Those of a whole config for lines, and of an attached piece for records."""
    attached = any(isinstance(item, dict) for item in inputs)
    settings = Settings(inputs=("yours",)) if attached else Settings(paths=("/broker.log",))
    return yaml.safe_load(generate("vector", plan, settings).files["vector.yaml"])["transforms"]


def packed(inputs):
    items = (
        {"record": item} if isinstance(item, dict) else {"line": base64.b64encode(item).decode()}
        for item in inputs
    )
    return "".join(json.dumps({"number": n, **item}) + "\n" for n, item in enumerate(items))


def result(plan, event, name, labels):
    order = {counter.name: counter.labels for counter in plan.counters}
    assert name is None or set(labels) == set(order[name])
    return Result(event or None, name and (name, *(labels[label] for label in order[name])))


def evaluate(program, objects, folder):
    """What the program gives for each object of a text of JSON lines."""
    (folder / "program.vrl").write_text(f"encode_base64(encode_json({{\n{program}\n}}))")
    (folder / "input.jsonl").write_text(objects)
    command = [need("vrl"), "--program", folder / "program.vrl", "--input", folder / "input.jsonl"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(base64.b64decode(line.strip('"'))) for line in done.stdout.split()]


def run(plan, inputs, folder):
    parts = transforms(plan, inputs)
    # To the compiler, a closure keeps the programs as far apart as Vector's components do.
    program = f"""
        %found = {{}}
        for_each([0]) -> |_, _| {{ {UNPACK} }}
        if {{ {parts["denylog_suspects"]["condition"]} }} {{
          for_each([0]) -> |_, _| {{ {parts["denylog_events"]["source"]} }}
          if is_object(.) {{
            %found.event = .
            for_each([0]) -> |_, _| {{ {parts["denylog_tally"]["source"]} }}
          }}
        }}
        [%found.event, if exists(%found.event) {{ .name }}, %labels]
    """
    return [result(plan, *found) for found in evaluate(program, packed(inputs), folder)]
