"""The Ruby files of plugin/."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from denylog.generators import forwarding
from denylog.generators.fluentd.ruby import RubyPrinter, any_of, quote, quote_all
from denylog.generators.settings import Settings
from denylog.generators.templates import render, stamp
from denylog.model import EVENT_FIELDS
from denylog.plan import LONGEST_RECORD, PACK_INFO, SAMPLE_RESULTS, SAMPLED, Plan
from denylog.plan.counters import MOST_ROLES, OTHER
from denylog.plan.program import variables
from denylog.plugin.steps import LONGEST_LABEL

_TEMPLATES = Path(__file__).parent / "plugin"
_SHORT = 8
"""Ruby looks for a text of up to so many bytes with memmem, and for a longer one more slowly."""


def plugin_files(plan: Plan, settings: Settings) -> dict[str, str]:
    names = ["filter_denylog", "denylog_records", "denylog_prefilter", "denylog_steps"]
    if not settings.via_plugin:
        names += ["denylog_rules", "denylog_counters", "in_denylog_metrics"]
    words = forwarding.broad_words(plan) if settings.via_plugin else plan.prefilter.literals
    values = {
        "plan": plan,
        "settings": settings,
        "stamp": stamp(plan),
        "quote": quote,
        "quote_all": quote_all,
        "program": RubyPrinter().text,
        "variables": _variables(plan),
        "short_words": dict.fromkeys(word[-_SHORT:] for word in words),
        "searches": list(_searches(words)),
        "counts_clients": any("client" in counter.labels for counter in plan.counters),
        "forwarding": forwarding,
        "EVENT_FIELDS": EVENT_FIELDS,
        "LONGEST_LABEL": LONGEST_LABEL,
        "LONGEST_RECORD": LONGEST_RECORD,
        "MOST_ROLES": MOST_ROLES,
        "OTHER": OTHER,
        "PACK_INFO": PACK_INFO,
        "SAMPLED": SAMPLED,
        "SAMPLE_RESULTS": SAMPLE_RESULTS,
    }
    return {f"plugin/{name}.rb": render(_TEMPLATES / f"{name}.rb", **values) for name in names}


def _variables(plan: Plan) -> list[str]:
    """Lines of `a = b = `, for every variable but the inputs."""
    stages = (plan.envelope, plan.sample, plan.dispatch, plan.fields, plan.client, plan.time)
    found = {name for stage in (*stages, plan.labels) for name in variables(stage)}
    found |= {*EVENT_FIELDS, *(name for counter in plan.counters for name in counter.variables)}
    lines = textwrap.wrap(" ".join(sorted(found - {"text", "origin"})), 70)
    return [line.replace(" ", " = ") for line in lines]


def _searches(words: Sequence[str]) -> Iterator[str]:
    """Tests of `text`, one of which holds if it has one of the words.

    Each search has a fixed cost, and an alternation costs five times as much as all of them
    together. So words that share a stem wait behind one search for it.
    """
    rest = list(words)
    while rest:
        first = rest[0]
        stems = (first[i : i + n] for n in range(_SHORT, 2, -1) for i in range(len(first) - n + 1))
        shares = Counter({stem: sum(stem in word for word in rest) for stem in stems})
        [(stem, sharing)] = shares.most_common(1) or [(first, 1)]
        group = [word for word in rest if stem in word] if sharing > 2 else [first]
        stem = stem if sharing > 2 else first[-_SHORT:]
        tests = [f"text.include?({quote(word)})" for word in group]
        guard = f"text.include?({quote(stem)})"
        yield guard if stem in group else f"{guard} && {any_of(tests)}"
        rest = [word for word in rest if word not in group]
