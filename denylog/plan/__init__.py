"""The plan: everything that an engine needs, worked out once from the pack and the options."""

from dataclasses import dataclass

from denylog.model import Pack
from denylog.plan.counters import Counter
from denylog.plan.prefilter import Prefilter
from denylog.plan.program import Block

LONGEST_RECORD = 65_536
"""An engine reads this many bytes of a record: 8 KiB of message, however it is escaped."""

PACK_INFO = "denylog_pack_info", "The version and digest of the rules in use."
SAMPLED = "denylog_sampled_records_total", "A thin sample of all input, by whether it can be read."
SAMPLE_RESULTS = ("ok", "no_field", "no_layout")


@dataclass(frozen=True)
class Plan:
    """An engine runs the stages in this order, over one set of variables.

    The inputs are `text` and `origin`; see `denylog.plan.envelope`. After `dispatch` there is an
    event if `kind` is not empty. After `time`, the event is the variables of
    `denylog.model.EVENT_FIELDS` that are not empty. After `labels`, it counts once in the counter
    of its kind, if there is one.
    """

    pack: Pack
    prefilter: Prefilter
    envelope: Block
    dispatch: Block
    fields: Block
    client: Block
    time: Block
    labels: Block
    sample: Block
    """Run after `envelope` alone, on a thin sample of the records that have not been filtered."""
    counters: tuple[Counter, ...]
    max_series: int
