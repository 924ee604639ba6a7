"""Sharpen the cause that the log gives, by the cluster's state."""

from denylog.report.model import PROXY_MAYBE, PROXY_TOO, Refusal
from denylog.report.names import namespace_of, unusable
from denylog.report.state import State
from denylog.report.state.acls import Acls
from denylog.report.state.grants import is_wildcard_for, ways

WANTS_GRANT = (
    "missing_grant",
    "transaction_coordinator",
    "proxy_lacks_grant",
    "revoked",
    "admin_denied",
    "wildcard_mismatch",
    "wildcards_disabled",
    "wrong_namespace",
)


def sharpened(refusal: Refusal, state: State | None) -> str:
    if state is None:
        cause = refusal.cause
    elif refusal.cause in ("missing_acl", "explicit_deny"):
        cause = _by_acls(refusal, state.acls) if state.acls else refusal.cause
    else:
        cause = _by_grants(refusal, state)
    if cause in ("missing_grant", "missing_acl") and unusable(refusal):
        return "unusable_name"
    return cause


def is_allowed(role: str, refusal: Refusal, state: State) -> bool:
    if role in (state.settings.super_users or ()):
        return True
    if refusal.resource_type != "path" and state.grants.is_admin(role, refusal.resource):
        return True
    held = state.grants.held(role, refusal.resource, state.settings.wildcards)
    return any(way <= held for way in ways(refusal))


def near_wildcards(refusal: Refusal, state: State) -> list[str]:
    """Patterns that look as if they gave the role what it was refused."""
    patterns = state.grants.patterns(refusal.role, refusal.resource)
    return [name for name, held in patterns if any(way <= held for way in ways(refusal))]


def _by_acls(refusal: Refusal, acls: Acls) -> str:
    if acls.matching(refusal, "deny"):
        return "explicit_deny"
    if acls.matching(refusal, "allow"):
        return "already_fixed"
    part = min((part for part, _ in acls.near_misses(refusal)), default="")
    return f"{part}_mismatch" if part else "missing_acl"


def _by_grants(refusal: Refusal, state: State) -> str:
    cause, grants, namespace = refusal.cause, state.grants, namespace_of(refusal.resource)
    if cause == "untrusted_proxy":
        fixed = refusal.proxy_role in (state.settings.proxy_roles or ())
    elif cause == "subscription_prefix":
        fixed = namespace in grants.open_subscriptions - grants.guessed
    elif cause == "subscription_reserved" and namespace in grants.subscriptions:
        holder = refusal.proxy_role if refusal.detail == PROXY_TOO else refusal.role
        roles = grants.subscriptions[namespace].get(refusal.subscription)
        fixed = holder in roles if roles else namespace not in grants.guessed
    elif cause in WANTS_GRANT:
        return "not_found" if namespace in grants.absent else _for_want_of_grant(refusal, state)
    else:
        fixed = False
    return "already_fixed" if fixed else cause


def _for_want_of_grant(refusal: Refusal, state: State) -> str:
    cause = refusal.cause
    if cause == "proxy_lacks_grant" or is_allowed(refusal.role, refusal, state):
        in_doubt = cause == "proxy_lacks_grant" or refusal.detail in (PROXY_MAYBE, PROXY_TOO)
        if in_doubt and not is_allowed(refusal.proxy_role, refusal, state):
            return "proxy_lacks_grant"
        return "already_fixed"
    if cause != "missing_grant":
        return cause
    if patterns := near_wildcards(refusal, state):
        usable = any(is_wildcard_for(pattern, refusal.role) for pattern in patterns)
        return "wildcards_disabled" if usable else "wildcard_mismatch"
    if refusal.resource and state.grants.elsewhere(refusal.role, refusal.resource, ways(refusal)):
        return "wrong_namespace"
    return cause
