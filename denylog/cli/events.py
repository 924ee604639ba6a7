"""denylog events"""

import os
import sys
from argparse import ArgumentParser, Namespace
from typing import Any

import orjson
import stringzilla

from denylog.cli import flags
from denylog.logs import read_logs
from denylog.plan.load import load_plan
from denylog.plugin.matcher import Matcher
from denylog.terminal import terminal_safe_json


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_logs(parser)
    flags.add_rule_flags(parser)


def run(args: Namespace) -> int:
    matcher = Matcher(load_plan(flags.options(args)))
    match, newlines, dumps = matcher.event, stringzilla.count, orjson.dumps
    for name, blocks in read_logs(args.logs, matcher):
        file, number = os.fsencode(name).decode(errors="replace"), 1
        for block in blocks:
            counted, out = 0, []
            for offset, line in matcher.candidates(block):
                event: dict[str, Any] | None = match(line.decode(errors="replace"))
                if event:
                    number += newlines(block, b"\n", counted, offset)
                    counted = offset
                    event["file"], event["line"] = file, number
                    out.append(dumps(event))
            number += newlines(block, b"\n", counted)
            if out:
                sys.stdout.buffer.write(terminal_safe_json(b"\n".join(out)) + b"\n")
                sys.stdout.buffer.flush()
    return 0
