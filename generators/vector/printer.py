"""Print a plan's program as VRL.

Two habits of VRL shape the output. It copies a whole variable to read one of its fields, but reads
the event's metadata in place: so groups are in `%m`, and the open document is in `%document`.
And its compiler checks a block once more for each `if` around it, but never looks back into a
closure: so long blocks are closures that run once, which lets Vector start several times sooner.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path

from denylog.generators.vector import escaping
from denylog.generators.vector.escaping import RUST, any_of, path, regex, string
from denylog.patterns import names
from denylog.plan.printer import Printer
from denylog.plan.program import (
    Apply,
    Block,
    Branch,
    Choice,
    Group,
    Is,
    Match,
    Not,
    Open,
    Read,
    Repeat,
    Set,
    Test,
    Value,
    Var,
)

LONG_BLOCK, LONG_CHAIN = 14, 8


@cache
def _steps() -> dict[str, str]:
    text = (Path(__file__).parent / "vrl/steps.vrl").read_text(encoding="utf-8")
    return dict(re.findall(r"^## (\w+)\n(.*?)\n(?:\n|\Z)", text, re.M | re.S))


def step(name: str, variable: str) -> str:
    return _steps()[name].replace("VALUE", variable)


def shared(name: str) -> str:
    """Where a variable is kept between stages. Null is empty."""
    return f"%denylog.{name}"


def once(lines: Iterable[str]) -> list[str]:
    return ["for_each([0]) -> |_, _| {", *(Printer.INDENT + line for line in lines), "}"]


class VrlPrinter(Printer):
    IF, ELSE_IF, ELSE, END = "if {} {", "} else if {} {", "} else {", "}"
    AND, OR, NOT = "&&", "||", "!({})"
    COMMENT = "#"

    def __init__(self, local: Collection[str], keys: tuple[str, ...]) -> None:
        """Variables that are not `local` are `shared`. `Open` picks `keys` out of a document."""
        self.local, self.keys = local, keys

    def value(self, value: Value | str) -> str:
        if isinstance(value, str):
            return string(value)
        if isinstance(value, Group):
            return f"to_string(%m.{value.name})"
        return value.name if value.name in self.local else f"to_string!({shared(value.name)})"

    def comment(self, text: str) -> str:
        return escaping.comment(super().comment(text))

    def test(self, test: Test) -> str:
        match test:
            case Not(Is(value, "equal", (text,))):
                return f"{self.value(value)} != {string(text)}"
        return super().test(test)

    def compare(self, test: Is) -> str:
        value, texts = self.value(test.value), test.texts
        if test.how == "equal":
            return escaping.one_of(value, [string(text) for text in texts])
        if len(texts) == 1 and string(texts[0]).startswith('"'):
            function = "contains" if test.how == "contains" else f"{test.how}_with"
            return f"{function}({value}, {string(texts[0])})"
        around = {"contains": "{}", "starts": r"\A(?:{})", "ends": r"(?:{})\z"}[test.how]
        return f"match({value}, {regex(around.format(any_of(texts)))})"

    def match(self, test: Match) -> str:
        arguments = f"{self.value(test.value)}, {regex(RUST.pattern(test.pattern))}"
        if names(test.pattern):
            return f"(%m = parse_regex({arguments}) ?? null) != null"
        return f"match({arguments})"

    def simple(self, statement: Set | Apply | Open | Read) -> str:
        match statement:
            case Set(name, (Group(_, group),)) if name not in self.local:
                return f"{shared(name)} = %m.{group}"
            case Set(name, parts):
                return f"{self._target(name)} = {' + '.join(map(self.value, parts))}"
            case Apply(name, its, value):
                copy = "" if value == Var(name) else f"{name} = {self.value(value)}\n"
                return copy + step(its, name)
            case Open(value):
                return "\n".join(once(self._open(value).split("\n")))
            case Read(name, key):
                return f"{self._target(name)} = to_string!({path('document', key, root='%')})"

    def _target(self, name: str) -> str:
        return name if name in self.local else shared(name)

    def _open(self, text: Var | None) -> str:
        if text:
            return step("open_text", self.value(text)).replace("KEYS", any_of(self.keys))
        nested = (f"{string(key)}: {path(*key.split('.'))}" for key in self.keys if "." in key)
        return step("open_record", "").replace("NESTED", f"{{{', '.join(nested)}}}")

    def choice(self, branches: tuple[Branch, ...], otherwise: Block) -> Iterator[str]:
        """Each `else if` is one more level to the compiler, so a long chain is cut in pieces."""
        if len(branches) > LONG_CHAIN + 1:
            rest = Choice(branches[LONG_CHAIN:], otherwise)
            branches, otherwise = branches[:LONG_CHAIN], (rest,)
        return super().choice(branches, otherwise)

    def nested(self, block: Block) -> Iterator[str]:
        lines = list(self.block(block)) or ["null"]
        return (self.INDENT + line for line in (once(lines) if len(lines) > LONG_BLOCK else lines))

    def repeat(self, statement: Repeat) -> Iterator[str]:
        unfinished = Branch((Is(Var(statement.until), "equal", ("",)),), statement.body)
        yield f"for_each({list(range(statement.times))}) -> |_, _| {{"
        yield from (self.INDENT + line for line in self.choice((unfinished,), ()))
        yield "}"
