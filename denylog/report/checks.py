"""Pulsar's binary protocol: join a refused request to the checks that failed just before it.

The request's line has the client, and for produce and subscribe no topic. The checks' lines have
the topic, and before Pulsar 5 no client. One thread writes both, one after the other.
"""

from collections import OrderedDict

from denylog.report.model import INITIAL_SUBSCRIPTION, PROXY_MAYBE, PROXY_TOO, Line, Refusal
from denylog.report.names import COORDINATOR, is_anonymized
from denylog.report.store import Store

SECONDS_APART = 5
AT_ONCE = 0.005
ALWAYS_WAITING = 16
"""So many wait however old they seem: several brokers' lines may come mixed, and out of step."""
MOST_WAITING = 512
MOST_CONNECTIONS = 100_000

_OPERATIONS = {
    "partition_metadata": ("lookup",),
    "produce": ("produce", "subscribe"),
    "subscribe": ("consume",),
    "list_topics": ("get_topics",),
    "watch_topics": ("get_topics",),
    "watch_scalable_topics": ("get_topics",),
    "scalable_topic_lookup": ("lookup",),
    "scalable_topic_subscribe": ("consume",),
}
"""What is checked for a request, where the two names differ."""
_OWN_CAUSES = ("untrusted_proxy", "proxy_role_misused", "not_owner", "not_found")


class Checks:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._waiting: list[Line] = []
        self._proxied: OrderedDict[tuple[str, str], str] = OrderedDict()
        self._proxy_roles = store.proxy_roles

    def connection(self, line: Line) -> None:
        self._proxy_roles.add(line.proxy_role)
        self._proxied[line.client, line.role] = line.proxy_role
        if len(self._proxied) > MOST_CONNECTIONS:
            self._proxied.popitem(last=False)

    def check(self, line: Line) -> None:
        waiting = self._waiting
        waiting.append(line)
        while len(waiting) > MOST_WAITING or (
            len(waiting) > ALWAYS_WAITING and abs(line.at - waiting[0].at) > SECONDS_APART
        ):
            self._alone(waiting.pop(0))

    def request(self, line: Line) -> None:
        if line.reason in ("no_permission", ""):
            checks = self._take(line)
            refusal = self._joined(line, checks)
        else:
            checks, refusal = [], _other(line)
        # A check's line shows whether there was a proxy, if not always which.
        direct = checks and not refusal.proxy
        self._store.add(refusal if direct else self.placed(refusal, line), line)

    def finish(self) -> None:
        for line in self._waiting:
            self._alone(line)
        self._waiting.clear()

    def placed(self, refusal: Refusal, line: Line) -> Refusal:
        """With the client's address marked as a proxy's, if one connected from it for the role."""
        proxy_role = self._proxied.get((line.client, refusal.role))
        if not proxy_role or refusal.proxy_role:
            return refusal
        return refusal._replace(client="", proxy=line.client, proxy_role=proxy_role)

    def _alone(self, check: Line) -> None:
        """A refused schema request has no line of its own."""
        if check.kind == "permission":
            self._store.add(self._joined(check, [check]), check)

    def _take(self, request: Line) -> list[Line]:
        """Remove and return the request's checks: one for each role and operation at most."""
        wanted = _OPERATIONS.get(request.request) or (request.request,)
        near = [
            check
            for check in self._waiting
            if check.operation in wanted
            and -SECONDS_APART < request.at - check.at < SECONDS_APART
            and (not check.client or _same_client(check, request))
            and (not request.resource or check.resource.startswith(request.resource))
        ]
        main = self._main(request, near)
        if main is None:
            return []
        taken = {(main.kind, main.role, main.operation): main}
        for check in reversed(near) if len(near) > 1 else ():
            if self._goes_with(check, main, request):
                taken.setdefault((check.kind, check.role, check.operation), check)
        for check in taken.values():
            self._waiting.remove(check)
        return list(taken.values())

    def _main(self, request: Line, near: list[Line]) -> Line | None:
        checks = [
            c for c in near if c.kind == "permission" and request.resource in ("", c.resource)
        ]
        own = [check for check in checks if check.role == request.role]
        if not request.thread and not own:
            proxies = [check for check in checks if check.role in self._proxy_roles]
            return next(reversed(proxies or checks), None)
        if not request.thread:
            return own[0]
        for check in reversed(own or checks):
            if check.thread == request.thread:
                return check
        return own[0] if own else None

    def _goes_with(self, check: Line, main: Line, request: Line) -> bool:
        if check.kind == "detail":
            return check.role in (main.role, main.proxy_role) and bool(_subscription(check, main))
        if check.resource != main.resource or check.thread != main.thread:
            return False
        if check.thread or check.role == request.role or check.role in self._proxy_roles:
            return True
        # An export has no threads, so a hidden role is known only by its moment.
        return is_anonymized(check.role) and abs(check.at - main.at) < AT_ONCE

    def _joined(self, line: Line, checks: list[Line]) -> Refusal:
        main = checks[0] if checks else line
        operation = main.operation or _OPERATIONS.get(line.request, (line.request,))[0]
        # authenticationRoleLoggingAnonymizer hides the role in some lines only.
        role = main.role if is_anonymized(line.role) else line.role
        cause = "transaction_coordinator" if COORDINATOR in main.resource else "missing_grant"
        proxy_role, subscription = main.proxy_role, ""
        detail, proxied, own = PROXY_MAYBE if proxy_role else "", bool(proxy_role), False
        for check in checks:
            proxied = proxied or check.message.startswith("OriginalRole")
            if check.role == role or is_anonymized(check.role):
                own = True
            else:
                proxy_role, proxied, detail = check.role, True, PROXY_TOO
                self._proxy_roles.add(proxy_role)
        if checks and not own:
            cause, detail = "proxy_lacks_grant", ""
        reason = ""
        for check in checks:
            if check.kind == "detail":
                cause, subscription = "subscription_reserved", _subscription(check, main)
                detail = "" if check.role == role else PROXY_TOO
            elif check.operation == "subscribe":
                operation, reason = "produce", INITIAL_SUBSCRIPTION
        client, proxy = ("", line.client) if proxied else (line.client, "")
        return Refusal(
            line.system,
            cause,
            role,
            operation,
            main.resource_type,
            main.resource,
            subscription,
            reason,
            detail,
            line.request,
            proxy_role,
            client,
            proxy,
        )


def _same_client(check: Line, request: Line) -> bool:
    return check.client == request.client and check.address == request.address


def _subscription(reserved: Line, check: Line) -> str:
    """Before Pulsar 5 it follows the topic and a hyphen, so only the check's line parts them."""
    if reserved.subscription:
        return reserved.subscription if reserved.resource == check.resource else ""
    rest = reserved.resource.removeprefix(f"{check.resource}-")
    return rest if rest != reserved.resource else ""


def _other(line: Line) -> Refusal:
    """A request that was refused for something else than a failed check."""
    cause = line.reason if line.reason in _OWN_CAUSES else _why_it_threw(line)
    proxy_role = line.proxy_role
    client, proxy = ("", line.client) if proxy_role else (line.client, "")
    return Refusal(
        line.system,
        cause,
        line.role,
        _OPERATIONS.get(line.request, (line.request,))[0],
        line.resource_type,
        line.resource,
        request=line.request,
        proxy_role=proxy_role,
        client=client,
        proxy=proxy,
    )


def _why_it_threw(line: Line) -> str:
    said = line.cause or line.message.partition(", reason=")[2]
    if "needs to be prefixed" in said:
        return "subscription_prefix"
    if any(words in said for words in ("does not exist", "not found", "Not Found")):
        return "not_found"
    # Without the exception, the prefix rule is what throws on a subscribe.
    return "subscription_prefix" if not said and line.request == "subscribe" else "check_failed"
