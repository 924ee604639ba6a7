"""Refusals, counted exactly. They wait in a temporary database, so memory stays flat."""

import sqlite3
from collections.abc import Iterator
from typing import Any

from denylog.report.model import Line, Refusal
from denylog.report.names import whole_topic, without_tokens
from denylog.report.times import Window

MOST_IN_MEMORY = 20_000
AT_PROXY = "at proxy"
"""The detail of a proxy's 401 or 403 that no line of the proxy explains: it passed one on."""

_COLUMNS = (*Refusal._fields, "count", "first_at", "first_seen", "last_at", "last_seen", "outside")


class Store:
    """`refusals` has a row for each refusal and second. `logins` has who reached a proxy whence."""

    def __init__(self, window: Window) -> None:
        self.proxies: set[str] = set()
        self.proxy_roles: set[str] = set()
        self.undated = 0
        self._window = window or None
        self._rows: dict[tuple[Refusal, float], list[Any]] = {}
        self._logins: set[tuple[str, str]] = set()
        self.db = sqlite3.connect("")
        self.db.executescript(f"""
            PRAGMA journal_mode = OFF;
            PRAGMA cache_size = -32000;
            CREATE TABLE refusals({", ".join(_COLUMNS)}, suspect DEFAULT '');
            CREATE TABLE logins(role, client, PRIMARY KEY (role, client)) WITHOUT ROWID;
        """)

    def add(self, refusal: Refusal, line: Line) -> None:
        at, time, outside = line.at, line.time, False
        if self._window:
            inside = self._window.holds(time, at)
            self.undated += inside is None
            outside = inside is False
            # A call just outside may be the twin, in another log, of one inside.
            if outside and not refusal.call:
                return
        key = refusal, at if refusal.call else at // 1
        row = None if refusal.call else self._rows.get(key)
        if row is None:
            if key in self._rows or len(self._rows) >= MOST_IN_MEMORY:
                self.flush()
            self._rows[key] = [1, at, time, at, time, outside]
            return
        row[0] += 1
        if at >= row[3]:
            row[3], row[4] = at, time
        elif at < row[1]:
            row[1], row[2] = at, time

    def add_login(self, role: str, client: str) -> None:
        self._logins.add((role, client))
        if len(self._logins) >= MOST_IN_MEMORY:
            self.flush()

    def flush(self) -> None:
        marks = ", ".join("?" * len(_COLUMNS))
        self.db.executemany(f"INSERT INTO refusals VALUES ({marks}, '')", self._cleaned())
        self.db.executemany("INSERT OR IGNORE INTO logins VALUES (?, ?)", self._logins)
        self._rows.clear()
        self._logins.clear()

    def _cleaned(self) -> Iterator[tuple[Any, ...]]:
        for (refusal, _), row in self._rows.items():
            names = "".join(refusal)
            if "eyJ" in names:
                refusal = Refusal(*map(without_tokens, refusal))
            is_topic = (refusal.system, refusal.resource_type) == ("pulsar", "topic")
            if is_topic and "-partition-" in names:
                refusal = refusal._replace(resource=whole_topic(refusal.resource))
            yield *refusal, *row
