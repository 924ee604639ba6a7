"""Where Pulsar's scenarios are played: it invents names, and keeps the ledger."""

import itertools
import random

from tests.lab.capture import Capture
from tests.lab.pulsar.cluster import NEEDS_OWNER

NAMESPACE = "initech/stage_2"
ALLOWED, DENIED, LOGIN_FAILED = "allowed", "denied", "login failed"
DEPENDS, DISCONNECTED, PROXY_ERROR = "depends on version", "disconnected", "proxy error"
TEAMS = ("audit", "billing", "chat", "crm", "fleet", "fraud", "geo", "mail", "orders", "risk")
SUBSCRIBES = {"subscribe", "produce_initial_subscription"}


class Stage(Capture):
    def __init__(self, cluster, setup=None, from_start=False):
        super().__init__(cluster, from_start)
        self.setup = setup
        self.random, self.serials = random.Random(f"{cluster.version} {setup}"), itertools.count(1)
        self.routes = ["direct", "proxy"] if "proxy" in cluster.programs else ["direct"]
        cluster.create_namespace(NAMESPACE)

    def name(self, kind):
        """Never the same twice, so that a name ties a log line to its ledger row."""
        return f"{self.random.choice(TEAMS)}-{kind}{next(self.serials)}"

    def role(self, kind, *actions):
        role = self.name(kind)
        if actions:
            self.cluster.grant(role, NAMESPACE, *actions)
        return role

    def topic(self, name=None):
        return f"persistent://{NAMESPACE}/{name or self.name('t')}"

    def resource_for(self, request):
        if request == "connect":
            return None
        return NAMESPACE if request in ("list_topics", "watch_topics") else self.topic()

    def record(self, scenario, outcome, via, act, **sent):
        """Runs `act`, which returns what the client saw, or a dict of fields for the row."""
        mark = self.logs.mark()
        seen = act()
        row = {"scenario": scenario, "outcome": outcome, "via": via}
        row |= {"setup": self.setup} if self.setup else {}
        row |= {key: value for key, value in sent.items() if value is not None or key == "role"}
        row |= seen if isinstance(seen, dict) else {"client_saw": seen}
        self.ledger.append(row | {"lines": self.logs.ranges(mark)})

    def ask(self, scenario, outcome, role, request, resource=None, via="direct", **options):
        """One binary command. `options` are `subscription`, `facts` for the row, and the login."""
        resource = resource or self.resource_for(request)
        sent = {"role": role, "request": request, "resource": resource, **options.pop("facts", {})}
        if request in SUBSCRIBES:
            sent["subscription"] = options.get("subscription", "sub")
        if request in NEEDS_OWNER:
            self.cluster.load(resource)

        def act():
            return self.cluster.send(role, request, resource, via, **options)

        self.record(scenario, outcome, via, act, **sent)

    def rest(self, scenario, outcome, role, request, via="direct", facts=None, **options):
        def act():
            return self.cluster.rest(role, request, via, **options).status_code

        self.record(scenario, outcome, via, act, role=role, request=request, **facts or {})

    def surprises(self):
        """The rows in which the client did not see what the scenario was set up to cause."""
        return [row for row in self.ledger if _surprising(row)]


def _surprising(row):
    if row["outcome"] == DEPENDS:
        return False
    seen = [request["client_saw"] for request in row.get("requests", [row])]
    if all(isinstance(status, int) for status in seen):
        refused = [status in (401, 403) for status in seen]
    else:
        refused = [error is not None for error in seen]
    return set(refused) != {row["outcome"] != ALLOWED}
