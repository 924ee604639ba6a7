"""One description of a pipeline, written in either of Fluent Bit's two syntaxes."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from denylog.errors import DenylogError
from denylog.generators.yaml_text import yaml_string

Value = str | int | Sequence[str]
"""A sequence is a property that is given several times."""


@dataclass(frozen=True)
class Section:
    kind: Literal["input", "filter", "output"]
    comment: str
    properties: dict[str, Value]


def as_yaml(header: str, sections: Sequence[Section]) -> str:
    lines = [*_comment(header, ""), "pipeline:"]
    for kind in ("input", "filter", "output"):
        lines.append(f"  {kind}s:")
        for section in (section for section in sections if section.kind == kind):
            lines += _comment(section.comment, "    ")
            for number, (key, value) in enumerate(section.properties.items()):
                lines.append(f"    {' ' if number else '-'} {key}: {yaml_value(value)}")
            lines.append("")
    return "\n".join(lines)


def as_classic(header: str, sections: Sequence[Section]) -> str:
    """A value is the rest of its line, so it needs no quotes."""
    lines = list(_comment(header, ""))
    for section in sections:
        lines += ["", *_comment(section.comment, ""), f"[{section.kind.upper()}]"]
        width = max(map(len, section.properties))
        for key, value in section.properties.items():
            values = [value] if isinstance(value, str | int) else value
            lines += (f"    {key:<{width}} {one}" for one in values)
    return "\n".join(lines) + "\n"


def tag_regex(globs: Sequence[str]) -> str:
    """In hex, `$`, `#` and spaces mean nothing to either syntax."""

    def piece(char: str) -> str:
        safe = char.isalnum() or char in "_-" or not char.isascii()
        return char if safe else {"*": ".*", ".": r"\."}.get(char, f"\\x{ord(char):02X}")

    return f"^(?:{'|'.join(''.join(map(piece, glob)) for glob in globs)})$"


def path_list(globs: Sequence[str]) -> str:
    """tail splits its paths at commas, trims spaces, and expands `${`; glob(3) takes `\\`."""
    for glob in globs:
        if "**" in glob:
            raise DenylogError(f"Fluent Bit has no **; give {glob!r} one * for each folder")
    escapes = {"\\": "\\\\", "${": "[$]{", ",": "[+--]", " ": "[ ]"}
    return ",".join(re.sub(r"\\|\$\{|,| $", lambda m: escapes[m[0]], glob) for glob in globs)


def file_name(path: Path) -> str:
    if "${" in str(path) or not str(path).isprintable():
        raise DenylogError(f"Fluent Bit cannot be given the path {str(path)!r}; choose another")
    return str(path)


def yaml_value(value: Value) -> str:
    if not isinstance(value, str | int):
        return f"[{', '.join(map(yaml_value, value))}]"
    plain = re.fullmatch(r"[\w/][\w./-]*", str(value), re.ASCII)
    return str(value) if plain else yaml_string(str(value))


def _comment(text: str, indent: str) -> Iterator[str]:
    for paragraph in text.splitlines():
        for line in textwrap.wrap(paragraph, 98 - len(indent)):
            yield f"{indent}# {line}"
