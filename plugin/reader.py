"""Run the matcher over lines, an agent's records and forwarded records, into a tally."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import stringzilla

from denylog.generators.forwarding import LABEL_PREFIX, ORIGIN_KEY, POD_KEY, TEXT_KEY
from denylog.generators.kubernetes import POD_FIELD
from denylog.plan import LONGEST_RECORD, SAMPLED, Plan
from denylog.plugin.labels import as_text, extra
from denylog.plugin.matcher import Matcher, Origin
from denylog.plugin.metrics import Tally
from denylog.plugin.records import decode
from denylog.plugin.steps import read

SAMPLED_FIRST, SAMPLED_EVERY = 100, 1000
"""The first records are all sampled, so that a wrong field or layout shows at once."""

_FORWARDED = f'"{ORIGIN_KEY}"'.encode()


class Input(NamedTuple):
    """One record, as the matcher takes it."""

    text: str
    origin: Origin = "file"
    record: Mapping[str, Any] | None = None
    labels: Mapping[str, str] = {}


class Reader:
    """Holds no state between records, so threads can share one."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.matcher = Matcher(plan)
        self._message_keys = dict(plan.pack.layouts.parsed.keys)["message"]

    def message(self, record: Mapping[str, Any], field: str | None = None) -> str:
        keys = (field,) if field else self._message_keys
        return next(filter(None, (read(record, key) for key in keys)), "")[:LONGEST_RECORD]

    def passes(self, given: Input) -> bool:
        """The prefilter, for one record."""
        if given.origin == "record" and given.text in ("", *self.plan.prefilter.headlines):
            return True
        return any(self.matcher.candidates(given.text.encode(errors="replace")))

    def candidates(self, block: bytes) -> Iterator[bytes]:
        """The lines that pass the prefilter. A forwarded record is of no use unless whole."""
        for start, line in self.matcher.candidates(block):
            if len(line) == LONGEST_RECORD:
                end = block.find(b"\n", start)
                line = block[start:] if end < 0 else block[start:end]
            yield line

    def count(self, block: bytes, tally: Tally) -> None:
        if not stringzilla.contains(block, _FORWARDED):
            tally.series.update(self.matcher.tally(block))
            return
        for given in self._inputs(block, tally):
            self._count(given, tally)

    def events(self, block: bytes, tally: Tally) -> list[tuple[dict[str, str], dict[str, str]]]:
        """Count a block, and give the fields and the labels of each event in it."""
        return [
            (fields, {**_pod(given), **given.labels})
            for given in self._inputs(block, tally)
            if (fields := self.event(given, tally))
        ]

    def event(self, given: Input, tally: Tally) -> dict[str, str] | None:
        fields = self.matcher.event(given.text, given.origin, given.record)
        if fields:
            self._count(given, tally)
        return fields

    def sample(self, given: Input, tally: Tally) -> None:
        result = self.matcher.sample(given.text, given.origin, given.record)
        tally.series[(SAMPLED[0], result, *extra(given.labels))] += 1

    def sample_block(self, block: bytes, before: int, tally: Tally) -> None:
        """Sample the first line at least. `before` is how many records came earlier."""
        start = 0
        for _ in range(max(1, SAMPLED_FIRST - before)):
            end = block.find(b"\n", start)
            line, start = (block[start:], len(block)) if end < 0 else (block[start:end], end + 1)
            if line.strip() and (given := self._input(line)):
                self.sample(given, tally)

    def _count(self, given: Input, tally: Tally) -> None:
        text, origin, record, labels = given
        if series := self.matcher.series(text, origin, record):
            tally.series[series + extra(labels) if labels else series] += 1

    def _inputs(self, block: bytes, tally: Tally) -> Iterator[Input]:
        for line in self.candidates(block):
            if given := self._input(line):
                yield given
            else:
                tally.malformed += 1

    def _input(self, line: bytes) -> Input | None:
        """None for a forwarded record that is malformed."""
        if line.startswith(b"{") and _FORWARDED in line:
            record = decode(line)
            if record is None:
                return None
            if ORIGIN_KEY in record:
                return self._forwarded(record)
        return Input(line[:LONGEST_RECORD].decode(errors="replace"))

    def _forwarded(self, record: dict[str, Any]) -> Input:
        text = record[TEXT_KEY] if TEXT_KEY in record else self.message(record)
        cut = len(LABEL_PREFIX)
        labels = {key[cut:]: record[key] for key in record if key.startswith(LABEL_PREFIX)}
        return Input(
            text[:LONGEST_RECORD] if isinstance(text, str) else "",
            "file" if record[ORIGIN_KEY] == "file" else "record",
            record,
            as_text(labels) if labels else labels,
        )


def _pod(given: Input) -> dict[str, str]:
    pod = read(given.record, POD_KEY)
    return {POD_FIELD: pod} if pod else {}
