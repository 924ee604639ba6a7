"""Print a plan's program in another language. A target fills in the few nodes."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar, assert_never

from denylog.plan.program import (
    Apply,
    Block,
    Branch,
    Choice,
    Either,
    Is,
    Match,
    Not,
    Open,
    Read,
    Repeat,
    Set,
    Statement,
    Test,
)


class Printer(ABC):
    """Walks the program and indents. The class variables are the language's punctuation."""

    INDENT: ClassVar[str] = "  "
    IF: ClassVar[str]
    """With {} for the condition, as in `if {} then`."""
    ELSE_IF: ClassVar[str]
    ELSE: ClassVar[str]
    END: ClassVar[str]
    """Empty where indentation ends a block."""
    AND: ClassVar[str]
    OR: ClassVar[str]
    NOT: ClassVar[str]
    """With {} for the test, as in `!({})`."""
    COMMENT: ClassVar[str]

    @abstractmethod
    def compare(self, test: Is) -> str:
        """An expression that binds tighter than AND."""

    @abstractmethod
    def match(self, test: Match) -> str:
        """An expression that binds tighter than AND, and keeps the groups if there are any."""

    @abstractmethod
    def simple(self, statement: Set | Apply | Open | Read) -> str:
        """One line, or several with line breaks between."""

    @abstractmethod
    def repeat(self, statement: Repeat) -> Iterator[str]:
        """Lines; `self.nested(statement.body)` gives the body."""

    def comment(self, text: str) -> str:
        """Comments quote rule ids and users' layouts, so they keep to harmless characters."""
        safe = (c if " " <= c <= "~" and c not in "$\\" else "?" for c in text)
        return f"{self.COMMENT} {''.join(safe)}"

    def text(self, block: Block, depth: int = 0) -> str:
        return "\n".join(self.INDENT * depth + line for line in self.block(block))

    def block(self, block: Block) -> Iterator[str]:
        for statement in block:
            yield from self.statement(statement)

    def nested(self, block: Block) -> Iterator[str]:
        return (self.INDENT + line for line in self.block(block))

    def statement(self, statement: Statement) -> Iterator[str]:
        if isinstance(statement, Choice):
            yield from self.choice(statement.branches, statement.otherwise)
        elif isinstance(statement, Repeat):
            yield from self.repeat(statement)
        else:
            yield from self.simple(statement).split("\n")

    def choice(self, branches: tuple[Branch, ...], otherwise: Block) -> Iterator[str]:
        for number, branch in enumerate(branches):
            remark = [self.comment(branch.comment)] if branch.comment else []
            if not branch.tests and number == 0:
                yield from (*remark, *self.block(branch.body))
                return
            condition = f" {self.AND} ".join(map(self.test, branch.tests))
            yield (
                (self.ELSE_IF if number else self.IF).replace("{}", condition)
                if condition
                else self.ELSE
            )
            yield from (self.INDENT + line for line in remark)
            yield from self.nested(branch.body)
            if not condition:
                otherwise = ()
                break
        if otherwise:
            yield self.ELSE
            yield from self.nested(otherwise)
        if self.END:
            yield self.END

    def test(self, test: Test) -> str:
        match test:
            case Is():
                return self.compare(test)
            case Match():
                return self.match(test)
            case Not():
                return self.NOT.replace("{}", self.test(test.test))
            case Either():
                return f"({f' {self.OR} '.join(map(self.test, test.tests))})"
            case _:
                assert_never(test)
