"""A plan cut down to the common lines, for a small remap in front of the whole one.

Vector copies a remap's program for every batch, however small, which costs more than running it.
The short program is the same as the whole one up to where it gives up, so it gives the same event
or none: it then sets `rule` to `RARE`, and the whole one starts afresh.
"""

from dataclasses import replace
from itertools import takewhile

from denylog.plan import Plan
from denylog.plan.program import (
    Block,
    Branch,
    Choice,
    Is,
    Match,
    Repeat,
    Set,
    Statement,
    Var,
    let,
    walk,
)

RARE = "?"
LONGEST_CHOICE = 12
"""The envelope's one longer choice is of unusual stamps and wrappers, after CRI and traces."""


def shortened(plan: Plan) -> Plan:
    common = {rule.id for rule in plan.pack.rules if rule.common}
    return replace(
        plan,
        envelope=tuple(map(_usual_forms, plan.envelope)),
        dispatch=_common_rules(plan.dispatch, common),
        fields=tuple(s for s in plan.fields if not _for_other_rules(s, common)),
    )


def _usual_forms(statement: Statement) -> Statement:
    def within(block: Block) -> Block:
        return tuple(map(_usual_forms, block))

    match statement:
        case Repeat():
            return replace(statement, body=within(statement.body))
        case Choice(branches) if len(branches) > LONGEST_CHOICE:
            return Choice(branches[:2], (let("rule", RARE), let("done", "yes")))
        case Choice(branches, otherwise):
            kept = (replace(branch, body=within(branch.body)) for branch in branches)
            return Choice(tuple(kept), within(otherwise))
    return statement


def _common_rules(block: Block, common: set[str]) -> Block:
    def shorter(branch: Branch) -> Branch:
        sets = (n for n in walk(branch.body) if isinstance(n, Set) and n.name == "rule")
        rules = {node.parts[0] for node in sets}
        if not rules or not all(isinstance(rule, str) for rule in rules) or rules & common:
            return replace(branch, body=_common_rules(branch.body, common))
        # Giving up more often than need be is safe, so a guard will do without its pattern.
        guards = tuple(takewhile(lambda test: not isinstance(test, Match), branch.tests))
        return Branch(guards or branch.tests[:1], (let("rule", RARE), let("kind", "")))

    return tuple(
        Choice(tuple(dict.fromkeys(map(shorter, s.branches))), _common_rules(s.otherwise, common))
        if isinstance(s, Choice)
        else s
        for s in block
    )


def _for_other_rules(statement: Statement, common: set[str]) -> bool:
    """Such as the table of reasons for a failed login."""
    match statement:
        case Choice((Branch((Is(Var("rule"), "equal", rules),)),), ()):
            return not common.intersection(rules)
    return False
