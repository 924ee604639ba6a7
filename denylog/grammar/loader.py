"""Read the built-in rule files and a user's own into one pack."""

from collections.abc import Iterable
from dataclasses import replace

from denylog.grammar.log4j import compile_layout
from denylog.grammar.nodes import Node, read_yaml
from denylog.grammar.rules import name_of, read_map, read_rule
from denylog.grammar.templates import parse_template
from denylog.model import JsonLayout, Layouts, Metric, Pack, Rule, System, ValueMap, Wrapper
from denylog.sources import RULES, RuleFiles, digest

FORMAT = "1"
_WORD_LISTS = (
    "prefilter",
    "broad_words",
    "vocabulary",
    "log_files",
    "proxy_threads",
    "echoes",
    "broker_line",
)


def load_pack(files: RuleFiles) -> Pack:
    """`files` holds the built-in files first, as `denylog.sources.rule_files` gives them."""
    documents = {
        path: read_yaml(path, content).of_format(FORMAT) for path, content in files.items()
    }
    catalogue = documents.pop(RULES / "metrics.yaml").keys(("format", "version", "metrics"))
    layouts = _read_layouts(documents.pop(RULES / "layouts.yaml"))
    optional = ("rules", "maps", "topic_label", *_WORD_LISTS)
    contents = {path: doc.keys(("format", "system"), optional) for path, doc in documents.items()}

    maps: dict[str, ValueMap] = {}
    for keys in contents.values():
        for name, node in keys["maps"].pairs() if "maps" in keys else ():
            new = read_map(name, node)
            if old := maps.get(new.name):
                if new.field != old.field:
                    raise node.error(f"the map {new.name} already sets {old.field}")
                sources = tuple(dict.fromkeys(old.sources + new.sources))
                new = replace(new, sources=sources, values=new.values + old.values)
            maps[new.name] = new

    rules: dict[str, Rule] = {}
    for path, keys in contents.items():
        for node in keys["rules"].items() if "rules" in keys else ():
            rule = read_rule(node, name_of(keys["system"]), rules, maps)
            is_own = rule.id not in rules and RULES not in path.parents
            rules[rule.id] = replace(rule, own=rule.own or is_own)

    return Pack(
        version=catalogue["version"].text(),
        digest=digest(files),
        systems=_read_systems(contents.values()),
        rules=tuple(sorted(rules.values(), key=lambda rule: not rule.own)),
        maps=tuple(maps.values()),
        layouts=layouts,
        metrics=tuple(map(_read_metric, catalogue["metrics"].items())),
    )


def _read_systems(contents: Iterable[dict[str, Node]]) -> tuple[System, ...]:
    by_name: dict[str, list[dict[str, Node]]] = {}
    for keys in contents:
        by_name.setdefault(name_of(keys["system"]), []).append(keys)
    return tuple(
        System(
            name,
            topic_label=tuple(
                keys["topic_label"].parsed(parse_template)
                for keys in parts
                if "topic_label" in keys
            ),
            **{
                key: tuple(word for keys in parts if key in keys for word in keys[key].texts())
                for key in _WORD_LISTS
            },
        )
        for name, parts in by_name.items()
    )


def _read_metric(node: Node) -> Metric:
    keys = node.keys(("name", "kind", "help", "labels"))
    return Metric(
        keys["name"].text(), keys["kind"].text(), keys["help"].text(), keys["labels"].texts()
    )


def _read_layouts(root: Node) -> Layouts:
    keys = root.keys(("format", "text", "json", "parsed", "wrappers", "loose_wrappers", "traces"))

    def json_layout(name: str, node: Node) -> JsonLayout:
        return JsonLayout(name, tuple((key.text(), value.texts()) for key, value in node.pairs()))

    return Layouts(
        text=tuple(
            compile_layout(name.text(), pattern.text(), any_date=True)
            for name, pattern in keys["text"].pairs()
        ),
        json=tuple(json_layout(name.text(), node) for name, node in keys["json"].pairs()),
        parsed=json_layout("parsed", keys["parsed"]),
        wrappers=tuple(
            Wrapper(name.text(), template.parsed(parse_template), loose=key == "loose_wrappers")
            for key in ("wrappers", "loose_wrappers")
            for name, templates in keys[key].pairs()
            for template in templates.items()
        ),
        traces=keys["traces"].texts(),
    )
