"""Find a role, or an address, that was refused on many resources in a burst."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from denylog.report.proxies import is_loopback
from denylog.report.store import Store

RESOURCES = 50
SECONDS = 300

_TRIES = """suspect = '' AND cause IN (
    'missing_grant', 'wrong_namespace', 'not_found', 'admin_denied', 'missing_acl', 'explicit_deny',
    'subscription_reserved', 'subscription_prefix', 'transaction_coordinator', 'unusable_name'
)"""
"""The other causes show that somebody meant to give the access."""


def mark(store: Store, resources: int) -> None:
    """Give a probe's rows the cause `probing`, and the role or the address as `suspect`."""
    # A role that probes gets no grant at all. An address may be shared, so only its burst counts,
    # less the clients that were being refused there already.
    store.db.executemany(
        f"""UPDATE refusals SET cause = 'probing', suspect = 'role ' || role
        WHERE system = ? AND role = ? AND {_TRIES}""",
        {b[:2] for b in _bursts(store, "role", resources) if b[1] not in store.proxy_roles},
    )
    # Loopback is what a broker sees of every client behind a sidecar or a tunnel.
    blamed = [
        burst
        for burst in _bursts(store, "client", resources)
        if burst[1] not in store.proxies and not is_loopback(burst[1])
    ]
    if blamed:
        store.db.execute("CREATE INDEX by_client ON refusals(client, first_at)")
    store.db.executemany(
        f"""UPDATE refusals SET cause = 'probing', suspect = 'client ' || client
        WHERE system = ?1 AND client = ?2 AND first_at BETWEEN ?3 AND ?4 AND {_TRIES}
          AND (role, resource) NOT IN (
            SELECT role, resource FROM refusals
            WHERE system = ?1 AND client = ?2 AND first_at < ?3 AND suspect = ''
          )""",
        blamed,
    )


def _bursts(store: Store, who: str, resources: int) -> Iterator[tuple[str, str, float, float]]:
    """System, name, start and end. A resource counts when it is first tried, so retries do not.

    A scan asks one thing of each resource, so each operation is counted by itself: an application
    with many topics spreads its refusals over several.
    """
    rows = store.db.execute(
        f"""
        WITH firsts AS (
            SELECT system, {who} AS name, operation, min(first_at) AS at FROM refusals
            WHERE {_TRIES} AND resource != '' AND {who} IN (
                SELECT {who} FROM refusals WHERE {who} != ''
                GROUP BY {who} HAVING count(*) >= :resources
            )
            GROUP BY system, {who}, operation, resource
        ), spans AS (
            SELECT *, lag(at, :resources - 1)
                OVER (PARTITION BY system, name, operation ORDER BY at) AS start
            FROM firsts
        )
        SELECT system, name, start, at FROM spans WHERE at - start <= {SECONDS}
        ORDER BY system, name, start
        """,
        {"resources": resources},
    )
    for (system, name), spans in groupby(rows, itemgetter(0, 1)):
        (_, _, start, end), *later = spans
        for _, _, later_start, later_end in later:
            if later_start > end + SECONDS:
                yield system, name, start, end + SECONDS
                start = later_start
            end = max(end, later_end)
        yield system, name, start, end + SECONDS
