"""Group the stored refusals into findings, worst first."""

import json
from collections.abc import Collection, Iterator
from functools import lru_cache

import orjson

from denylog.report.model import KEY, Finding, Refusal, Target, Total
from denylog.report.store import Store

MOST_TARGETS = 1000
MOST_ADDRESSES = 1000

_KEY = ", ".join(KEY)
_PROBE_KEY = "system, cause, iif(suspect LIKE 'role %', role, '')" + ", ''" * (len(KEY) - 3)
_LISTS = ", ".join(
    f"json_group_array(DISTINCT {name})" for name in ("client", "proxy", "proxy_role", "request")
)
# A stamp's text does not sort by time across zones, so its number goes before it.
_FACTS = f"""
    sum(count),
    substr(min(iif(first_seen = '', NULL, printf('%017.3f', first_at) || first_seen)), 18),
    substr(max(iif(last_seen = '', NULL, printf('%017.3f', last_at) || last_seen)), 18),
    max(proxy != '' AND client = ''), {_LISTS}, suspect, max(last_at)
"""
# At equal counts, a role goes before a caller who may be anybody, and each role gets a turn.
_WORST_FIRST = """
    cause != 'probing', cause = 'already_fixed', count DESC, role = '',
    row_number() OVER (PARTITION BY role, count ORDER BY last_at DESC), last_at DESC, rowid
"""


class Findings:
    def __init__(self, store: Store, roles: Collection[str]) -> None:
        self._db = db = store.db
        self.siblings = lru_cache(maxsize=4096)(self._siblings)
        if roles:
            names = json.dumps([*roles, *(f"User:{role}" for role in roles)])
            among = "IN (SELECT value FROM json_each(?1))"
            db.execute(
                f"DELETE FROM refusals WHERE NOT (role {among} OR proxy_role {among})", (names,)
            )
        db.executescript(f"""
            CREATE TABLE findings({_KEY}, count, first_seen, last_seen, unplaced,
                                  clients, proxies, proxy_roles, requests, suspect, last_at);
            INSERT INTO findings SELECT {_PROBE_KEY}, {_FACTS} FROM refusals
                WHERE suspect != '' GROUP BY system, suspect;
            INSERT INTO findings SELECT {_KEY}, {_FACTS} FROM refusals
                WHERE suspect = '' GROUP BY {_KEY};
            CREATE INDEX by_suspect ON refusals(suspect) WHERE suspect != '';
            CREATE INDEX by_proxy_role ON refusals(proxy_role, resource) WHERE proxy_role != '';
        """)
        self.totals = [
            Total(*row)
            for row in db.execute(
                "SELECT cause, count(*), sum(count) FROM findings GROUP BY 1 ORDER BY 3 DESC, 1"
            )
        ]

    def span(self) -> tuple[str, str]:
        """The first and last time, or nothing where no refusal has a date."""
        first, last = (
            self._db.execute(
                f"SELECT {end}_seen, {pick}({end}_at) FROM refusals WHERE {end}_seen != ''"
            ).fetchone()[0]
            for end, pick in (("first", "min"), ("last", "max"))
        )
        return first or "", last or ""

    def worst(self, limit: int | None, cause: str = "") -> Iterator[Finding]:
        """Of all causes, or of one."""
        rows = self._db.execute(
            f"SELECT rowid FROM findings WHERE ? IN ('', cause) ORDER BY {_WORST_FIRST} LIMIT ?",
            (cause, -1 if limit is None else min(limit, 1 << 62)),
        )
        return (self._finding(rowid) for (rowid,) in rows)

    def names_a_topic(self, principal: str, operation: str) -> bool:
        """Whether a Kafka principal was refused the operation on a topic that the log names."""
        rows = self._db.execute(
            """SELECT 1 FROM refusals WHERE role = ? AND operation = ? AND resource != ''
            AND resource_type = 'topic' AND cause != 'already_fixed' LIMIT 1""",
            (principal, operation),
        )
        return bool(rows.fetchall())

    def _siblings(self, role: str, resource: str) -> list[Refusal]:
        """What else the role was refused on the resource, as a client or as a proxy."""
        kinds = "SELECT system, cause, ?1, operation, resource_type, ?2, '', reason FROM refusals"
        rows = self._db.execute(
            f"""{kinds} WHERE role = ?1 AND resource = ?2 UNION
            {kinds} WHERE proxy_role = ?1 AND resource = ?2 AND proxy_role != ''
            """,
            (role, resource),
        )
        return [Refusal(*row) for row in rows]

    def moments(self) -> Iterator[tuple[Refusal, float, int]]:
        """Each dated row: the `what` of its finding, its time and its count."""
        rows = self._db.execute(
            f"SELECT {_KEY}, suspect, first_at, count FROM refusals WHERE first_seen != ''"
        )
        for *key, suspect, at, count in rows:
            yield _what(key, suspect), at, count

    def _finding(self, rowid: int) -> Finding:
        row = self._db.execute("SELECT * FROM findings WHERE rowid = ?", (rowid,)).fetchone()
        count, first, last, unplaced, *lists, suspect, _ = row[len(KEY) :]
        clients, proxies, proxy_roles, requests = (_names(names) for names in lists)
        what = _what(row[: len(KEY)], suspect)
        if unplaced:
            found = self._db.execute(
                "SELECT client FROM logins WHERE role = ? LIMIT ?", (what.role, MOST_ADDRESSES)
            )
            behind = [client for (client,) in found] or [f"{proxy} (proxy)" for proxy in proxies]
            clients = sorted({*clients, *behind})
        finding = Finding(
            what, count, first or "", last or "", clients, proxies, proxy_roles, requests
        )
        if suspect:
            self._add_targets(finding, suspect)
        return finding

    def _add_targets(self, finding: Finding, suspect: str) -> None:
        rows = "FROM refusals WHERE suspect = ? AND system = ? AND suspect != ''"
        which = suspect, finding.what.system
        targets = self._db.execute(
            f"""SELECT role, operation, resource, sum(count) {rows}
            GROUP BY 1, 2, 3 ORDER BY 4 DESC, min(first_at) LIMIT {MOST_TARGETS}""",
            which,
        )
        finding.targets = [Target(*target) for target in targets]
        (finding.distinct_resources,) = self._db.execute(
            f"SELECT count(DISTINCT resource) {rows}", which
        ).fetchone()


def _what(key: Collection[str], suspect: str) -> Refusal:
    what = Refusal(*key)
    if not suspect:
        return what
    field, _, name = suspect.partition(" ")
    return Refusal(what.system, "probing", "")._replace(**{field: name})


def _names(array: str) -> list[str]:
    return [] if array == '[""]' else sorted(filter(None, orjson.loads(array)))[:MOST_ADDRESSES]
