"""HTTP: join a 401 or 403 in a request log to the line that names its role, or its failed login."""

import re
from collections import deque
from dataclasses import dataclass
from urllib.parse import unquote

from denylog.report.model import Line, Refusal
from denylog.report.names import whole_topic
from denylog.report.store import AT_PROXY, Store

SECONDS_APART = 5
MOMENT = 0.1
MOST_WAITING = 64

_COMPONENT = re.compile(r"/admin/v\d/(functions|sinks|sources)/([^/]+/[^/]+)")
_REFUSED = ("nauthorized", "not authorized", "super-user", "Don't have permission", "HTTP 40")
_NOT_REFUSED = ("HTTP 400", "HTTP 404", "HTTP 405", "HTTP 406", "HTTP 409")


@dataclass(slots=True)
class _Clue:
    line: Line
    certain: bool
    """It is a refusal even if no request log says so. An admin call also fails in other ways."""
    call: str = ""
    """The call that it was joined to."""


class Calls:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._clues: deque[_Clue] = deque()
        self._nameless: deque[Line] = deque()

    def login(self, line: Line) -> None:
        self._keep(_Clue(line, certain=True))

    def detail(self, line: Line) -> None:
        certain = line.rule != "pulsar.admin.denied" or _says_refused(line)
        if line.cause and not certain:
            return
        for clue in self._clues:
            if not clue.call and _repeats(line, clue.line):
                if certain and not clue.certain:
                    clue.line, clue.certain = line, True
                return
        # Some endpoints answer first, and log afterwards.
        for answer in self._nameless if certain and line.resource else ():
            close = abs(line.at - answer.at) < MOMENT and line.component == answer.component
            if close and _in_path(line, answer):
                self._nameless.remove(answer)
                self._add(answer, line)
                self._keep(_Clue(line, certain, _call(answer)))
                return
        self._keep(_Clue(line, certain))

    def answer(self, line: Line) -> None:
        call = _call(line)
        clues = [c for c in self._clues if c.call in ("", call) and _may_explain(c, line)]
        if not clues:
            self._nameless.append(line)
            if len(self._nameless) > MOST_WAITING:
                self._add(self._nameless.popleft(), None)
            return
        best = max(clues, key=lambda clue: _fit(clue, line))
        best.call = call
        self._add(line, best.line)

    def finish(self) -> None:
        while self._nameless:
            self._add(self._nameless.popleft(), None)
        while self._clues:
            self._drop()

    def _keep(self, clue: _Clue) -> None:
        clues = self._clues
        clues.append(clue)
        while len(clues) > MOST_WAITING or (clues[0].call and clue.line.at - clues[0].line.at > 1):
            self._drop()

    def _drop(self) -> None:
        """A request log can be switched off, or left out of an export."""
        clue = self._clues.popleft()
        if clue.certain and not clue.call:
            self._add(clue.line, clue.line)

    def _add(self, answer: Line, clue: Line | None) -> None:
        path = _path(answer) if answer.kind == "http" else ""
        refusal = Refusal(
            answer.system,
            "admin_denied",
            "",
            answer.method.lower(),
            "path" if path else "",
            path,
            request=f"{answer.method} {path}" if path else "",
            client=answer.client,
        )
        if clue and clue.kind == "login":
            refusal = failed_login(clue)
        elif clue:
            refusal = _explained(refusal, clue)
        elif answer.component == "proxy":
            refusal = refusal._replace(detail=AT_PROXY)
        # What the proxy refused by itself never reached a broker.
        if path and not (clue and answer.component == "proxy"):
            refusal = refusal._replace(call=_call(answer))
        self._store.add(refusal, answer)


def failed_login(line: Line) -> Refusal:
    return Refusal(
        line.system,
        "login_failed",
        line.role,
        "login",
        reason=line.reason,
        request=line.protocol,
        client=line.client,
    )


def _explained(refusal: Refusal, clue: Line) -> Refusal:
    refusal = refusal._replace(role=clue.role, proxy_role=clue.proxy_role, detail=clue.policy)
    if clue.rule == "pulsar.http.role_pair":
        return refusal._replace(cause=clue.reason)
    if component := _COMPONENT.match(refusal.resource):
        action, namespace = component.groups()
        return refusal._replace(operation=action, resource_type="namespace", resource=namespace)
    if clue.resource and clue.resource_type:
        refusal = refusal._replace(resource_type=clue.resource_type, resource=clue.resource)
    if clue.rule == "pulsar.websocket.denied":
        kind = refusal.request.split("/")[1:4]
        operation = "produce" if "producer" in kind else "consume" if kind else "lookup"
        return refusal._replace(cause="missing_grant", operation=operation)
    looks_up = "lookup" if clue.rule == "pulsar.admin.lookup" else ""
    return refusal._replace(operation=clue.operation or looks_up or refusal.operation)


def _path(answer: Line) -> str:
    """Without its query or parameters, which can hold a token."""
    return answer.resource.partition("?")[0].partition(";")[0]


def _call(answer: Line) -> str:
    return f"{answer.status} {answer.method} {_path(answer)}"


def _says_refused(line: Line) -> bool:
    said = line.cause or line.message
    words = any(w in said for w in _REFUSED) and not any(w in said for w in _NOT_REFUSED)
    return words or bool(line.operation)


def _repeats(line: Line, first: Line) -> bool:
    """Some endpoints log one refusal twice, in different words. An export has no words."""
    if first.rule == "pulsar.http.role_pair" and abs(line.at - first.at) < MOMENT:
        # The call then fails, under the role that logged in.
        if line.rule != first.rule:
            return line.role == (first.proxy_role or first.role)
        return (line.role, line.address) == (first.role, first.address)
    same = (first.role, first.thread) == (line.role, line.thread) and first.kind == "detail"
    same = same and first.resource in ("", line.resource) and abs(line.at - first.at) < MOMENT
    return same and (first.message != line.message or not line.message)


def _may_explain(clue: _Clue, answer: Line) -> bool:
    line = clue.line
    if line.component != answer.component or not -1 < answer.at - line.at < SECONDS_APART:
        return False
    if line.kind == "login":
        same_thread = bool(line.thread) and line.thread == answer.thread
        same = same_thread or line.client == answer.client
        return same and answer.status == "401" and not clue.call
    # A clue that is spent may still serve a twin call, whose own was taken for a repeat.
    return (not clue.call or abs(answer.at - line.at) < MOMENT) and _in_path(line, answer)


def _fit(clue: _Clue, answer: Line) -> tuple[bool, bool, int]:
    """Of clues that fit equally, the oldest is taken."""
    return not clue.call, clue.line.thread == answer.thread, len(clue.line.resource)


def _in_path(clue: Line, answer: Line) -> bool:
    if clue.resource_type not in ("topic", "namespace", "tenant"):
        return True
    name = whole_topic(clue.resource.split("://")[-1])
    path = "/".join(map(whole_topic, unquote(answer.resource).split("/"))) + "/"
    return f"/{name}/" in path or f"/{name}/" in path.replace("+", " ")
