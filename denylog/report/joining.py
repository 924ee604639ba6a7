"""Join the lines that one refusal wrote, so that it counts once and has all its facts."""

from collections.abc import Iterable

from denylog.report.calls import Calls, failed_login
from denylog.report.checks import Checks
from denylog.report.model import ANY_TOPIC, CUT_SHORT, Line, Refusal
from denylog.report.store import Store

_NO_TOPIC = ("NONE", "")


class Joiner:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.unrecognized = self.echoes = self.requests = 0
        self._checks, self._calls = Checks(store), Calls(store)
        self._revocations: dict[tuple[str, str, str], Line] = {}

    def read(self, lines: Iterable[Line]) -> None:
        handlers = {
            "permission": self._permission,
            "request": self._request,
            "login": self._login,
            "http": self._calls.answer,
            "revocation": self._revocation,
            "proxy": self._proxy_error,
            "detail": self._detail,
            "context": self._connection,
        }
        for line in lines:
            if handler := handlers.get(line.kind):
                handler(line)
            else:
                self.unrecognized += line.kind == "unrecognized"
        self._checks.finish()
        self._calls.finish()

    def _permission(self, line: Line) -> None:
        if line.system != "kafka":
            self._checks.check(line)
            return
        # The rule's name follows the words "based on rule", and ZooKeeper's authorizer gives none.
        denied = line.acl.startswith("MatchingAcl")
        refusal = Refusal(
            "kafka",
            "explicit_deny" if denied else "missing_acl",
            line.role,
            line.operation,
            line.resource_type,
            line.resource,
            detail=CUT_SHORT if line.layout == "cut" and not line.request else line.acl,
            request=line.request,
            client=line.client,
        )
        # An export may have left the request out.
        asks_any = line.request == "init_producer_id" or (line.resource, line.request) == _NO_TOPIC
        if asks_any and (line.operation, line.resource_type) == ("write", "topic"):
            refusal = refusal._replace(resource="", reason=ANY_TOPIC)
        self.store.add(refusal, line)

    def _request(self, line: Line) -> None:
        self.requests += 1
        self._checks.request(line)

    def _detail(self, line: Line) -> None:
        if line.rule == "pulsar.subscription.reserved":
            self._checks.check(line)
        elif line.rule in ("pulsar.proxy.echo", "pulsar.client.echo"):
            self.echoes += "not authorized" in line.message
        elif line.protocol != "binary":
            self._calls.detail(line)

    def _login(self, line: Line) -> None:
        if line.protocol == "http":
            self._calls.login(line)
        else:
            self.store.add(self._checks.placed(failed_login(line), line), line)

    def _revocation(self, line: Line) -> None:
        # Pulsar 3.0.0 tells each of its listeners on a new thread, and so writes the line twice.
        if line.thread.startswith("Thread-"):
            key = line.role, line.operation, line.resource
            first = self._revocations.setdefault(key, line)
            if abs(line.at - first.at) >= 1:
                self._revocations[key] = line
            elif line.thread != first.thread:
                return
        refusal = Refusal(
            line.system, "revoked", line.role, line.operation, line.resource_type, line.resource
        )
        self.store.add(refusal, line)

    def _proxy_error(self, line: Line) -> None:
        refusal = Refusal(
            line.system,
            "proxy_error",
            line.role,
            "connect",
            "broker" if line.resource else "",
            line.resource,
            reason=line.reason,
            client=line.client,
        )
        self.store.add(refusal, line)

    def _connection(self, line: Line) -> None:
        if line.component == "proxy":
            self.store.add_login(line.role, line.client)
        elif line.proxy_role:
            self.store.proxies.add(line.client)
            self._checks.connection(line)
