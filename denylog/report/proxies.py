"""Put what a proxy saw beside what the broker saw, once all logs are read."""

import json
from collections.abc import Iterator
from ipaddress import ip_address
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from denylog.report.store import AT_PROXY, Store

SECONDS_APART = (0.05, 0.5, 5)
"""Close pairs are made first. The widest allows for clocks that differ."""


class _Call(NamedTuple):
    at: float
    row: int
    client: str
    at_proxy: bool


def resolve(store: Store) -> None:
    db = store.db
    db.execute("CREATE TABLE twins(at_broker INTEGER PRIMARY KEY, at_proxy, origin)")
    twins = ((broker.row, proxy.row, proxy.client) for broker, proxy in _twins(store))
    db.executemany("INSERT INTO twins VALUES (?, ?, ?)", twins)
    db.executescript("""
        UPDATE refusals
        SET proxy = client, client = (SELECT origin FROM twins WHERE at_broker = refusals.rowid)
        WHERE rowid IN (SELECT at_broker FROM twins);
        DELETE FROM refusals WHERE outside OR rowid IN (SELECT at_proxy FROM twins);
    """)
    db.execute("UPDATE refusals SET detail = '' WHERE detail = ?", (AT_PROXY,))
    found = db.execute("""
        SELECT DISTINCT proxy FROM refusals
        WHERE proxy NOT IN ('', client) AND cause != 'untrusted_proxy'
    """)
    store.proxies.update(address for (address,) in found)
    # No line tells whether an HTTP call came through a proxy, but its address does.
    db.execute(
        """
        UPDATE refusals SET proxy = client, client = ''
        WHERE call != '' AND proxy = '' AND client IN (SELECT value FROM json_each(?))
        """,
        (json.dumps([address for address in store.proxies if not is_loopback(address)]),),
    )
    # Where a role reached the proxy from one address only, each of its refusals came from there.
    db.execute("""
        UPDATE refusals SET client = (SELECT client FROM logins WHERE role = refusals.role)
        WHERE proxy != '' AND client = ''
          AND role IN (SELECT role FROM logins GROUP BY role HAVING count(*) = 1)
    """)


def is_loopback(address: str) -> bool:
    try:
        return ip_address(address).is_loopback
    except ValueError:
        return address == "localhost"


def _twins(store: Store) -> Iterator[tuple[_Call, _Call]]:
    """A proxied call is in both request logs. Gives the broker's row and the proxy's."""
    rows = store.db.execute(
        """
        SELECT call, first_at, rowid, client, detail = :mark FROM refusals
        WHERE call IN (SELECT call FROM refusals WHERE detail = :mark) ORDER BY call, first_at
        """,
        {"mark": AT_PROXY},
    )
    for _, same in groupby(rows, itemgetter(0)):
        calls = [_Call(*row[1:]) for row in same]
        for apart in SECONDS_APART:
            single: list[_Call] = []
            for call in calls:
                last = single[-1] if single else None
                if last and last.at_proxy != call.at_proxy and call.at - last.at <= apart:
                    yield (single.pop(), call) if call.at_proxy else (call, single.pop())
                else:
                    single.append(call)
            calls = single
