"""Filebeat's conditions, as lines of YAML. They run in Go, far faster than any script."""

import re
from collections.abc import Iterable, Sequence

import yaml

from denylog.plan.regex import Dialect

Condition = list[str]

GO = Dialect(start="(?s)^", end=r"\z")


def quoted(text: str) -> str:
    """A value for filebeat.yml. Its loader expands `${..}` and reads `$$` as one dollar."""
    return _scalar(text.replace("$", "$$"))


def _scalar(text: str) -> str:
    return yaml.safe_dump(text, default_style='"', width=float("inf")).rstrip("\n")


def compare(how: str, field: str, text: str) -> Condition:
    """`how` is equals, contains or regexp. The loader expands nothing in a key."""
    return [f"{how}: {{{_scalar(field)}: {quoted(text)}}}"]


def fits(field: str, glob: str) -> Condition:
    if not re.search(r"[*?]", glob):
        return compare("equals", field, glob)
    body = "".join({"*": ".*", "?": "."}.get(char) or GO.literal(char) for char in glob)
    return compare("regexp", field, GO.start + body + GO.end)


def negated(condition: Condition) -> Condition:
    return ["not:", *(f"  {line}" for line in condition)]


def any_of(conditions: Iterable[Condition]) -> Condition:
    return _joined("or", list(conditions))


def all_of(conditions: Iterable[Condition]) -> Condition:
    return _joined("and", [condition for condition in conditions if condition])


def _joined(word: str, conditions: Sequence[Condition]) -> Condition:
    if len(conditions) <= 1:
        return conditions[0] if conditions else []
    items = (("    " if n else "  - ") + line for c in conditions for n, line in enumerate(c))
    return [f"{word}:", *items]
