"""The least Kafka ACL that lets a client through.

Each is literal. Under allow.everyone.if.no.acl.found a resource that denies has ACLs already, so
one more locks nobody out, as a prefixed one could.
"""

from collections.abc import Iterator

from denylog.report.findings import Findings
from denylog.report.fixes.wording import say
from denylog.report.model import ANY_TOPIC, Advice, Finding, Refusal, Step
from denylog.report.names import unusable
from denylog.report.shell import option
from denylog.report.state.acls import ANYONE, Acl, Acls, camel, logged_deny

Choices = list[tuple[str, str]]
"""Labels and operations."""

_INTENDED = "if the access is intended"
_CREATE_ANY = ("create", "cluster")
_FLAGS = {
    "topic": "--topic",
    "group": "--group",
    "transactional_id": "--transactional-id",
    "delegation_token": "--delegation-token",
    "user": "--user-principal",
}
_AFTER_DESCRIBE = {
    ("group", "find_coordinator"): "read",
    ("transactional_id", "find_coordinator"): "write",
    ("topic", "delete_topics"): "delete",
}
"""A client is refused Describe first. The request tells what it came for."""


def advise(finding: Finding, acls: Acls | None, others: Findings) -> Advice:
    what = finding.what
    tries = [what._replace(client=client) for client in finding.clients or [""]]
    choices, notes = _choices(finding, others)
    hosts = ["*"]
    before: list[Step] = []
    after: list[Step] = []
    if what.cause == "explicit_deny":
        denies = _denies(tries, acls)
        sentences = [say(what.cause, acl=str(deny)) for deny in denies]
        sentences += [say("note.deny_for_all") for deny in denies if deny.principal == ANYONE]
        sentences += [say("note.deny_wider") for deny in denies if _is_wide(deny)]
        after = [Step("if the Deny is a mistake", _removal(deny)) for deny in denies]
        if acls and all(acls.matching(attempt, "allow") for attempt in tries):
            choices, notes = [], []
    elif acls and what.cause.endswith("_mismatch"):
        part = what.cause.removesuffix("_mismatch")
        meant = [acl for its, acl in acls.near_misses(tries[0]) if its == part]
        sentences = [say(what.cause, acl=str(acl)) for acl in meant[:1]]
        if any(acl.has_in_range(tries[0].client) for acl in meant):
            sentences.append(say("note.range"))
        if meant and all(acl.host != "*" for acl in meant):
            hosts = finding.clients or hosts
        operations = sorted({acl.operation for acl in meant} - {"all", what.operation})
        if what.operation == "describe" and operations:
            choices, notes = [(_INTENDED, operation) for operation in operations], []
    else:
        sentences = [say("missing_acl")]
        if what.resource and not (acls or what.detail):
            sentences.append(say("note.maybe_deny"))
            place = _resource(what.resource_type, what.resource)
            words = ("kafka-acls", "--list", *place, "--resource-pattern-type", "match")
            before = [Step("look for a Deny first", words)]
    if why := unusable(what):
        choices, notes = [], [say("note.unusable", why=why)]
    allows = [Step(label, _allow(what, operation, hosts)) for label, operation in choices]
    return Advice(" ".join(dict.fromkeys(sentences + notes)), (*before, *allows, *after))


def acls_of(principal: str) -> Step:
    words = ("kafka-acls", "--list", *option("--principal", principal))
    return Step("see what it can reach", words)


def _choices(finding: Finding, others: Findings) -> tuple[Choices, list[str]]:
    what = finding.what
    # Kafka takes an ACL on one topic for either, and that topic's own finding gives it.
    broad = what.reason == ANY_TOPIC or (what.operation, what.resource_type) == _CREATE_ANY
    if broad and others.names_a_topic(what.role, what.operation):
        return [], [say("note.see_topic", operation=camel(what.operation))]
    if what.reason == ANY_TOPIC:
        return [("with its topic for TOPIC, " + _INTENDED, "write")], [say("note.any_topic")]
    if what.operation != "describe":
        powerful = what.resource_type == "cluster" and what.operation.startswith(("alter", "clu"))
        return [(_INTENDED, what.operation)], [say("note.cluster")] if powerful else []
    keys = [(what.resource_type, request) for request in finding.requests]
    following = {_AFTER_DESCRIBE[key] for key in keys if key in _AFTER_DESCRIBE}
    following |= {
        other.operation
        for other in others.siblings(what.role, what.resource)
        if other.resource_type == what.resource_type and other.operation in ("read", "write")
    }
    if following:
        names = " and ".join(map(camel, sorted(following)))
        label = "if it consumes; a monitor needs only Describe"
        label = label if what.resource_type == "group" else _INTENDED
        return [(label, name) for name in sorted(following)], [say("note.follows", operation=names)]
    # Old releases do not name the request.
    if what.resource_type == "topic" and "metadata" in (finding.requests or ["metadata"]):
        choices = [("if it produces", "write"), ("if it consumes", "read")]
        return choices, [say("note.kafka_either"), say("note.group")]
    return [(_INTENDED, "describe")], []


def _denies(tries: list[Refusal], acls: Acls | None) -> list[Acl]:
    if acls:
        return list(dict.fromkeys(acl for one in tries for acl in acls.matching(one, "deny")))
    return [deny] if (deny := logged_deny(tries[0])) else []


def _is_wide(deny: Acl) -> bool:
    return deny.operation == "all" or deny.pattern == "prefixed" or deny.name == "*"


def _resource(resource_type: str, name: str) -> tuple[str, ...]:
    return option(_FLAGS[resource_type], name) if resource_type in _FLAGS else ("--cluster",)


def _hosts(flag: str, hosts: list[str]) -> Iterator[str]:
    for host in hosts:
        yield from option(flag, host) if host != "*" else ()


def _allow(what: Refusal, operation: str, hosts: list[str]) -> tuple[str, ...]:
    return (
        *("kafka-acls", "--add", *option("--allow-principal", what.role)),
        *_hosts("--allow-host", hosts),
        *("--operation", camel(operation)),
        *_resource(what.resource_type, what.resource or "TOPIC"),
    )


def _removal(deny: Acl) -> tuple[str, ...]:
    """Without the right pattern type and host, the command succeeds and removes nothing."""
    return (
        *("kafka-acls", "--remove", "--force", *option("--deny-principal", deny.principal)),
        *_hosts("--deny-host", [deny.host]),
        *("--operation", camel(deny.operation), *_resource(deny.resource_type, deny.name)),
        *("--resource-pattern-type", deny.pattern),
    )
