"""The conversion patterns in a broker's own Log4j configuration: YAML, JSON, XML or properties."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import javaproperties
import yaml

from denylog.errors import DenylogError
from denylog.grammar.nodes import DEEPEST, Node, read_yaml

Settings = list[tuple[str, str]]
"""Each value with its path, as in `appenders.console.patternlayout.pattern`."""

_PATTERN_KEY = re.compile(r"(?i)(?:layout|patternmatch)\.(?:conversion)?pattern$|defaultpattern$")
_LOOKUP = re.compile(r"(?<!\$)\$\{(?:sys:|env:)?([\w.-]+)(?::-([^{}]*(?:\{[^{}]*\}[^{}]*)*))?\}")
MOST_SETTINGS = 20_000


def patterns_in(path: Path, content: bytes) -> list[str]:
    """Empty if the file names only JSON layouts, which need no pattern."""
    settings = _settings(path, content)
    properties = _properties(settings)

    def resolve(lookup: re.Match[str]) -> str:
        return properties.get(lookup[1], lookup[2] or lookup[0])

    patterns = [
        _LOOKUP.sub(resolve, _LOOKUP.sub(resolve, value)).strip("\n")
        for key, value in settings
        if _PATTERN_KEY.search(key)
    ]
    if not patterns and not re.search(r"(?i)(ecs|json\w*)layout", str(settings)):
        raise DenylogError(f"there is no PatternLayout in {path}")
    return list(dict.fromkeys(patterns))


def _settings(path: Path, content: bytes) -> Settings:
    suffix = path.suffix.lower()
    if suffix in (".yaml", ".yml", ".json"):
        settings: Settings = []
        for setting in _from_yaml(read_yaml(path, content), ""):
            settings.append(setting)
            if len(settings) > MOST_SETTINGS:
                raise DenylogError(f"{path} is too large for a Log4j configuration")
        return settings
    try:
        if suffix == ".xml":
            return list(_from_xml(ElementTree.fromstring(content), ""))
        return list(
            javaproperties.load(io.StringIO(content.decode("utf-8-sig", "replace"))).items()
        )
    except (ElementTree.ParseError, ValueError, LookupError, RecursionError) as error:
        raise DenylogError(f"cannot read {path} as a Log4j configuration: {error}") from None


def _from_yaml(node: Node, path: str, depth: int = 0) -> Iterator[tuple[str, str]]:
    if depth > DEEPEST:
        raise node.error("too large for a Log4j configuration: an alias holds itself")
    yield path, node.text() if isinstance(node.node, yaml.ScalarNode) else ""
    if isinstance(node.node, yaml.SequenceNode):
        for item in node.items():
            yield from _from_yaml(item, path, depth + 1)
    elif isinstance(node.node, yaml.MappingNode):
        # Log4j takes a key twice, as in two appenders of one type.
        for key, value in node.node.value:
            yield from _from_yaml(Node(node.file, value), f"{path}.{key.value}", depth + 1)


def _from_xml(element: ElementTree.Element, parent: str) -> Iterator[tuple[str, str]]:
    tag = element.tag.rpartition("}")[2]
    # Log4j 1 writes <param name="ConversionPattern" value="..."/>.
    if tag == "param":
        yield f"{parent}.{element.get('name')}", element.get("value", "")
        return
    path = f"{parent}.{tag}"
    yield from ((f"{path}.{key}", value) for key, value in sorted(element.items()))
    text = (element.text or "").strip()
    is_value = tag.lower() == "property" and "value" not in element.attrib
    yield f"{path}.value" if is_value else path, text
    for child in element:
        yield from _from_xml(child, path)


def _properties(settings: Settings) -> dict[str, str]:
    found = {key.removeprefix("property."): value for key, value in settings}
    names = [value for key, value in settings if key.lower().endswith(".property.name")]
    values = [value for key, value in settings if key.lower().endswith(".property.value")]
    return found | dict(zip(names, values, strict=False))
