"""Print a plan's stages one after another, each with as few VRL variables as it can have.

VRL's compiler copies the type of every variable in scope at every expression. So a variable is
local only to a stage that both sets and reads it, and is otherwise in the event's metadata.
"""

from collections.abc import Collection, Iterator

from denylog.generators.vector.printer import VrlPrinter, once, shared
from denylog.plan.program import (
    Apply,
    Block,
    Choice,
    Read,
    Repeat,
    Set,
    Statement,
    Test,
    Var,
    walk,
    when,
)


def stages(blocks: dict[str, Block], given: Collection[str], wanted: Collection[str]) -> list[str]:
    """VRL for each block, under its title. `given` are shared before, and `wanted` after."""
    every = [statement for block in blocks.values() for statement in block]
    keys = tuple(sorted({node.key for node in walk(tuple(every)) if isinstance(node, Read)}))
    earlier, texts = set(given), []
    for title, block in blocks.items():
        del every[: len(block)]
        local = _written(block) & _read(block)
        loaded, stored = local & earlier, local & {*wanted, *_read(tuple(every))}
        blank = local & {*stored, *_read_unset(block, frozenset())} - loaded
        lines = [
            *(f"{name} = to_string!({shared(name)})" for name in sorted(loaded)),
            *(f'{name} = ""' for name in sorted(blank)),
            *VrlPrinter(local, keys).block(block),
            *(f"{shared(name)} = {name}" for name in sorted(stored)),
        ]
        texts.append("\n".join([f"# {title}", *once(lines or ["null"])]))
        earlier |= _written(block)
    return texts


def _written(block: Block) -> set[str]:
    return {node.name for node in walk(block) if isinstance(node, Set | Apply | Read)}


def _read(block: Block) -> set[str]:
    """A step works on its variable in place, and so reads it."""
    nodes = list(walk(block))
    applied = {node.name for node in nodes if isinstance(node, Apply)}
    return applied.union(*map(_operands, nodes))


def _operands(node: Statement | Test) -> set[str]:
    if isinstance(node, Repeat):
        return {node.until}
    values = node.parts if isinstance(node, Set) else (getattr(node, "value", None),)
    return {value.name for value in values if isinstance(value, Var)}


def _read_unset(block: Block, scope: frozenset[str]) -> Iterator[str]:
    """The variables that are read where VRL's scopes would not know them."""
    for statement in block:
        yield from _operands(statement) - scope
        if isinstance(statement, Choice):
            for branch in statement.branches:
                yield from _read((when(branch.tests),)) - scope
                yield from _read_unset(branch.body, scope)
            yield from _read_unset(statement.otherwise, scope)
        elif isinstance(statement, Repeat):
            yield from _read_unset(statement.body, scope)
        else:
            scope |= _written((statement,))
