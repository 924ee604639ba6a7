"""Narrow a pack to the options, and work out its plan."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from denylog.errors import DenylogError
from denylog.grammar.log4j import compile_layout
from denylog.model import OPEN_FIELDS, Pack, TextLayout
from denylog.options import Options
from denylog.patterns import Gap
from denylog.plan import Plan, cleanup
from denylog.plan.counters import counters
from denylog.plan.dispatch import dispatch
from denylog.plan.envelope import envelope, sample
from denylog.plan.prefilter import prefilter
from denylog.versions import parse_release


def build_plan(
    pack: Pack, options: Options, kinds: Collection[str], layout_files: Mapping[str, bytes]
) -> Plan:
    if options.max_series < 1:
        raise DenylogError("the series cap must be at least 1")
    own = _own_layouts(options, layout_files)
    framed = [layout for layout in own if layout.patterns != ((Gap("message"),),)]
    pack = _narrowed(pack, options)
    pack = replace(pack, layouts=replace(pack.layouts, text=(*framed, *pack.layouts.text)))
    wanted = replace(pack, rules=tuple(rule for rule in pack.rules if rule.kind in kinds))
    literals = prefilter(wanted)
    # Rules that are not wanted still keep their lines from being `unrecognized`.
    muted = [r if r.kind in kinds else replace(r, kind="ignore") for r in pack.rules]
    metrics = counters(pack, options.add_labels, options.drop_labels)
    open_labels = [name for name in OPEN_FIELDS if any(name in c.labels for c in metrics)]
    return Plan(
        pack=pack,
        prefilter=literals,
        envelope=envelope(pack.layouts, bare_lines=len(framed) < len(own)),
        dispatch=dispatch(replace(pack, rules=tuple(muted)), literals.literals),
        fields=cleanup.fields(wanted),
        client=cleanup.client(),
        time=cleanup.time(pack.layouts.text),
        labels=cleanup.labels(pack, open_labels),
        sample=sample(),
        counters=metrics,
        max_series=options.max_series,
    )


def _own_layouts(options: Options, files: Mapping[str, bytes]) -> list[TextLayout]:
    patterns: list[str] = []
    for layout in map(str, options.layouts):
        if layout in files:
            from denylog.grammar.log4j_files import patterns_in

            patterns += patterns_in(Path(layout), files[layout])
        else:
            patterns.append(layout)
    return [compile_layout("custom", pattern) for pattern in dict.fromkeys(patterns)]


def _narrowed(pack: Pack, options: Options) -> Pack:
    known = [system.name for system in pack.systems]
    for name in options.systems:
        if name not in known:
            raise DenylogError(f"unknown system {name!r}; use one of {', '.join(known)}")
    try:
        release = parse_release(options.broker_version) if options.broker_version else ()
    except ValueError as error:
        raise DenylogError(str(error)) from None
    chosen = options.systems or known
    rules = [
        replace(rule, variants=tuple(v for v in rule.variants if release in v.versions))
        for rule in pack.rules
        if rule.system in chosen
    ]
    if not any(rule.variants for rule in rules if rule.kind != "ignore"):
        raise DenylogError(f"no rule is for {' or '.join(chosen)} {options.broker_version}")
    return replace(
        pack,
        rules=tuple(rule for rule in rules if rule.variants),
        systems=tuple(system for system in pack.systems if system.name in chosen),
    )
