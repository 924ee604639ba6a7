"""Pulsar's refusals that no grant on a topic or a namespace ends."""

from collections.abc import Iterator

from denylog.report.fixes.wording import say
from denylog.report.model import PROXY_TOO, Advice, Finding, Step
from denylog.report.names import namespace_of, tenant_of, unusable
from denylog.report.shell import operand, option
from denylog.report.state import State

_NAMESPACES = ("pulsar-admin", "namespaces")
_TENANTS = ("pulsar-admin", "tenants")
_MANAGEMENT = ("unload", "compact", "offload", "terminate", "trim_topic", "subscribe")
_MANAGEMENT_PATHS = ("unload", "compaction", "offload", "trim", "properties", "property")


def advise(finding: Finding, state: State) -> Advice:
    what = finding.what
    if what.cause == "subscription_reserved":
        return _reserved(finding, state)
    text = say(what.cause, role=what.role, proxy_role=", ".join(finding.proxy_roles))
    if what.cause == "not_found" and what.resource:
        namespace = operand(namespace_of(what.resource))
        tenant = operand(tenant_of(what.resource))
        steps: tuple[Step, ...] = (
            Step("look for the name that was meant", (*_TENANTS, "list")),
            Step("if the tenant should exist, and does not", (*_TENANTS, "create", *tenant)),
            Step("if the namespace should exist", (*_NAMESPACES, "create", *namespace)),
        )
        if tenant_of(what.resource) in state.grants.tenant_admins:
            steps = (Step(steps[0].label, (*_NAMESPACES, "list", *tenant)), steps[2])
        return Advice(text, steps)
    return Advice(text)


def _reserved(finding: Finding, state: State) -> Advice:
    """The command replaces the subscription's roles, so it is given only when they are known."""
    what, grants = finding.what, state.grants
    namespace = namespace_of(what.resource)
    wanted = {what.role, *(finding.proxy_roles if what.detail == PROXY_TOO else ())}
    text = say(what.cause, subscription=what.subscription)
    present = grants.subscriptions.get(namespace, {}).get(what.subscription)
    look = Step(
        "see who may use it", (*_NAMESPACES, "subscription-permission", *operand(namespace))
    )
    # The list is split at commas, and has no way to quote one.
    if not present or unusable(what) or any("," in role for role in present | wanted):
        advice = say("subscription_reserved.unknown", role=", ".join(sorted(wanted)))
        return Advice(f"{text} {advice}", (look,))
    flags = (
        *option("--subscription", what.subscription),
        *option("--roles", ",".join(sorted(present | wanted))),
    )
    words = (*_NAMESPACES, "grant-subscription-permission", *operand(namespace, *flags))
    grant = Step("if the role may share it", words)
    return Advice(text, (look, grant) if namespace in grants.guessed else (grant,))


def needs_admin(finding: Finding, state: State) -> Advice:
    what = finding.what
    in_tenant = what.resource_type in ("tenant", "namespace", "topic")
    if not what.role:
        key = "admin.nameless"
    elif what.resource_type == "function":
        key = "admin.function"
    else:
        key = "admin.tenant" if in_tenant else "admin.super_user"
    text = " ".join([say(key), *tightened(finding)])
    if key != "admin.tenant":
        return Advice(text)
    tenant = tenant_of(what.resource)
    admins = state.grants.tenant_admins.get(tenant)
    if admins is None or unusable(what) or any("," in role for role in {*admins, what.role}):
        return Advice(text, (Step("see who its admins are", (*_TENANTS, "get", *operand(tenant))),))
    roles = option("--admin-roles", ",".join(sorted({*admins, what.role})))
    words = (*_TENANTS, "update", *operand(tenant, *roles))
    return Advice(text, (Step("only if the role is to run the whole tenant", words),))


def tightened(finding: Finding) -> Iterator[str]:
    """The security fix, if any, since which this call needs more than it did."""
    what = finding.what
    if what.cause != "admin_denied":
        return
    ends = {end for call in finding.requests for end in call.split("/")[6:]}
    if what.resource_type == "topic" and what.detail:
        yield say("admin.cve_policies")
    elif what.operation in _MANAGEMENT or ends.intersection(_MANAGEMENT_PATHS):
        yield say("admin.cve_management")
