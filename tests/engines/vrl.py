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
    """The string that the program gives for each object of a text of JSON lines."""
    (folder / "program.vrl").write_text(program)
    (folder / "input.jsonl").write_text(objects)
    command = [need("vrl"), "--program", folder / "program.vrl", "--input", folder / "input.jsonl"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr[:3000]
    # The command's own quoting is not JSON's, so programs answer in base64.
    return [base64.b64decode(line.strip('"')).decode() for line in done.stdout.split()]


def run(plan, inputs, folder):
    """As in Vector, what the short program gives up on goes to the whole one."""
    parts = transforms(plan, inputs)
    found = _through(parts, "denylog_common", inputs, folder)
    rare = [item for item, answer in zip(inputs, found, strict=True) if answer is None]
    later = iter(_through(parts, "denylog_rare", rare, folder) if rare else ())
    return [result(plan, *(answer or next(later))) for answer in found]


def _through(parts, remap, inputs, folder):
    nothing = 'return encode_base64("[null, null, null]")'
    program = f"""
        {UNPACK}
        suspect = {{ {parts["denylog_suspects"]["condition"]} }}
        if !suspect {{ {nothing} }}
        {parts[remap]["source"].replace("{ abort }", '{ return encode_base64("null") }')}
        if . == [] {{ {nothing} }}
        event = .
        {parts["denylog_tally"]["source"]}
        encode_base64(encode_json([event, .name, %labels]))
    """
    return [json.loads(text) for text in evaluate(program, packed(inputs), folder)]
