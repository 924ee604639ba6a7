"""The least Pulsar grant that ends a refusal, and takes nothing away.

A grant replaces the role's actions on its topic or namespace. One on the topic is the narrowest,
and leaves the namespace's alone.
"""

from collections.abc import Iterator
from urllib.parse import quote

from denylog.report.causes import WANTS_GRANT, is_allowed, near_wildcards
from denylog.report.findings import Findings
from denylog.report.fixes import pulsar
from denylog.report.fixes.wording import say
from denylog.report.model import (
    INITIAL_SUBSCRIPTION,
    PROXY_MAYBE,
    PROXY_TOO,
    Advice,
    Finding,
    Refusal,
    Step,
)
from denylog.report.names import namespace_of, unusable
from denylog.report.shell import operand, option
from denylog.report.state import State
from denylog.report.state.grants import EITHER, RUNS_CODE, ways

UNKNOWN_TOPIC = "persistent://TENANT/NAMESPACE/TOPIC"

_ALTERNATIVES = (
    ("if it produces", frozenset({"produce"})),
    ("if it consumes", frozenset({"consume"})),
    ("if it does both", frozenset(EITHER)),
)


def advise_grant(finding: Finding, state: State, others: Findings) -> Advice:
    what = finding.what
    if what.cause == "admin_denied" and not (what.role and what.resource and ways(what)):
        return pulsar.needs_admin(finding, state)
    sentences = [_opening(finding, state), *pulsar.tightened(finding)]
    steps: list[Step] = []
    for role in _holders(finding, state):
        if why := unusable(what._replace(role=role)):
            sentences.append(say("note.unusable", why=why))
            continue
        choices, note = _choices(what, role, others)
        sentences += [note, *_caveats(what, role, state)]
        steps += _steps(what, role, choices, state)
    proxy_role = ", ".join(finding.proxy_roles)
    if what.detail == PROXY_TOO and what.cause != "proxy_lacks_grant":
        sentences.append(say("note.proxy_too", proxy_role=proxy_role))
    elif what.detail == PROXY_MAYBE and state.settings.super_users is None:
        lacks = what.cause == "proxy_lacks_grant"
        note = "note.super_user_unknown" if lacks else "note.proxy_maybe"
        sentences.append(say(note, proxy_role=proxy_role))
    text = " ".join(dict.fromkeys(filter(None, sentences)))
    return Advice(text, tuple(dict.fromkeys(steps)))


def _opening(finding: Finding, state: State) -> str:
    what = finding.what
    if what.cause == "wrong_namespace":
        others = ", ".join(state.grants.elsewhere(what.role, what.resource, ways(what))[:3])
        return say(what.cause, others=others, namespace=namespace_of(what.resource))
    if what.cause.startswith("wildcard"):
        text = say(what.cause, pattern=", ".join(near_wildcards(what, state)[:3]))
        unsure = what.cause == "wildcards_disabled" and state.settings.wildcards is None
        return f"{text} {say('note.wildcards_unknown')}" if unsure else text
    return say(what.cause, proxy_role=", ".join(finding.proxy_roles))


def _holders(finding: Finding, state: State) -> list[str]:
    """The roles that lack the grant."""
    what = finding.what
    if what.cause == "proxy_lacks_grant":
        return finding.proxy_roles
    known = state.settings.super_users is not None
    if what.detail == PROXY_TOO or (what.detail == PROXY_MAYBE and known):
        return [what.role, *(r for r in finding.proxy_roles if not is_allowed(r, what, state))]
    return [what.role]


def _choices(
    what: Refusal, role: str, others: Findings
) -> tuple[tuple[tuple[str, frozenset[str]], ...], str]:
    """Labelled sets of actions, and a sentence on them. No finding's grant may undo another's."""
    own = ways(what) or [frozenset({"consume"})]
    also = [ways(s) for s in others.siblings(role, what.resource) if s.cause in WANTS_GRANT]
    certain = frozenset().union(*(its[0] for its in (own, *also) if len(its) == 1))
    if not certain:
        return _ALTERNATIVES, say("note.either")
    if what.reason == INITIAL_SUBSCRIPTION:
        note = say("note.initial_subscription")
    else:
        note = "" if certain in own else say("note.together")
    return (("if the access is intended", certain),), note


def _caveats(what: Refusal, role: str, state: State) -> Iterator[str]:
    if role == what.role and role in state.proxy_roles:
        yield say("note.as_proxy")
    if role == "anonymous":
        yield say("note.anonymous")
    if what.operation in RUNS_CODE:
        yield say("note.runs_code")
    if kept := state.grants.own(role, what.resource):
        yield say("note.kept", actions=", ".join(sorted(kept)))
    if not what.resource:
        yield say("note.no_topic")
    elif " " in role:
        place = what.resource.replace("://", "/")
        place = f"namespaces/{place}" if what.resource_type == "namespace" else place
        yield say("note.space", path=f"/admin/v2/{quote(place)}/permissions/{quote(role, safe='')}")


def _steps(
    what: Refusal, role: str, choices: tuple[tuple[str, frozenset[str]], ...], state: State
) -> Iterator[Step]:
    grants, place = state.grants, what.resource or UNKNOWN_TOPIC
    tool = "pulsar-admin", "namespaces" if what.resource_type == "namespace" else "topics"
    existing = grants.topics.get(namespace_of(place))
    if place.startswith("persistent://") and existing is not None and place not in existing:
        yield Step("the topic does not exist, and a grant needs it", (*tool, "create", place))
    if not grants.knows(place):
        label = "look first, and keep in --actions what the role has now"
        yield Step(label, (*tool, "permissions", *operand(place)))
    for label, actions in choices:
        listed = ",".join(sorted(actions | grants.own(role, place), key=_produce_first))
        flags = (*option("--role", role), "--actions", listed)
        whose = "" if role == what.role else "for the proxy, "
        yield Step(whose + label, (*tool, "grant-permission", *operand(place, *flags)))


def _produce_first(action: str) -> tuple[bool, str]:
    return action != "produce", action
