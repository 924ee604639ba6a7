"""Refused and allowed requests on a broker with token authentication, and through its proxy."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from tests.lab.pulsar.cluster import COORDINATOR
from tests.lab.pulsar.settings import ADMIN, EDGE_PROXY
from tests.lab.pulsar.stage import ALLOWED, DENIED, DEPENDS, DISCONNECTED, NAMESPACE, PROXY_ERROR

# scenario, outcome, the role's actions on the namespace, requests
GRANTS = [
    ("no grant", DENIED, "", "lookup partition_metadata produce subscribe"),
    ("no grant", DENIED, "", "produce_initial_subscription list_topics watch_topics"),
    ("no grant, schema", DEPENDS, "", "get_schema create_schema"),
    ("consume grant only", DENIED, "consume", "produce"),
    ("produce grant only", DENIED, "produce", "subscribe"),
    ("produce grant, initial subscription", DENIED, "produce", "produce_initial_subscription"),
    ("granted", ALLOWED, "produce consume", "lookup produce subscribe"),
]
AWKWARD_ROLES = [
    ("CN=pay api,OU=EU,O=Acme Ltd", "produce"),
    ("system:serviceaccount:shop:cart", "subscribe"),
    ("zoë+東京@example.org", "subscribe"),
    ('a"b\\c', "subscribe"),
    ("$HOME${x}%s{{y}}", "produce"),
    ("https://id.example.org/clients/7|m2m", "subscribe"),
]
AWKWARD_TOPICS = [
    "daily orders, eu",
    "événements-注文",
    "t-partition-12",
    "a{b}c=d",
    "x on topic y",
    "two\nlines",
]
OTHER_TOPICS = [
    ("non-persistent topic", DENIED, f"non-persistent://{NAMESPACE}/{{}}"),
    ("short topic name", DENIED, "{}"),
    ("namespace that does not exist", DEPENDS, "persistent://initech/absent/{}"),
    ("tenant that does not exist", DEPENDS, "persistent://absent/absent/{}"),
]
REFUSED_CALLS = [
    "GET /admin/v2/tenants",
    "PUT /admin/v2/namespaces/initech/mine",
    "GET /admin/v2/namespaces/{namespace}/retention",
    "POST /admin/v2/namespaces/{namespace}/permissions/me",
    "GET /admin/v2/persistent/{namespace}",
    "GET /admin/v2/persistent/{namespace}/{topic}/stats",
    "DELETE /admin/v2/persistent/{namespace}/{topic}",
    "PUT /admin/v2/persistent/{namespace}/{topic}/partitions",
    "GET /admin/v2/schemas/{namespace}/{topic}/schema",
    "GET /admin/v2/brokers/configuration/runtime",
    "GET /lookup/v2/topic/persistent/{namespace}/{topic}",
]
BODIES = {"mine": {}, "me": ["produce"], "partitions": 2}  # by the end of the path


def grants(stage):
    for via in stage.routes:
        for scenario, outcome, actions, requests in GRANTS:
            for request in requests.split():
                stage.ask(scenario, outcome, stage.role("svc", *actions.split()), request, via=via)
        reserved = stage.name("sub")
        stage.cluster.manage(
            f"POST namespaces/{NAMESPACE}/permissions/subscription/{reserved}", ["x"]
        )
        scenario, role = "subscription reserved for other roles", stage.role("reader", "consume")
        stage.ask(scenario, DENIED, role, "subscribe", via=via, subscription=reserved)
        scenario, role = "transaction coordinator lookup", stage.role("txn", "produce")
        stage.ask(scenario, DENIED, role, "partition_metadata", COORDINATOR, via)


def rest_calls(stage):
    for via in stage.routes:
        for call in REFUSED_CALLS:
            request = call.format(namespace=NAMESPACE, topic=stage.name("t"))
            body = BODIES.get(request.rsplit("/", 1)[1])
            stage.rest("no grant, REST", DENIED, stage.role("ops"), request, via, json=body)
        stage.rest("granted, REST", ALLOWED, ADMIN, "GET /admin/v2/tenants", via)
        stage.rest("not found, REST", ALLOWED, ADMIN, "GET /admin/v2/tenants/401", via)


def names(stage):
    for role, request in AWKWARD_ROLES:
        stage.ask("awkward role", DENIED, role, request)
    for name in AWKWARD_TOPICS:
        stage.ask("awkward topic", DENIED, stage.role("svc"), "lookup", stage.topic(name))
    for scenario, outcome, topic in OTHER_TOPICS:
        stage.ask(scenario, outcome, stage.role("svc"), "lookup", topic.format(stage.name("t")))
    topic = stage.topic("Client is not authorized to Produce with role admin")
    role = stage.role("ok", "produce")
    stage.ask("allowed, topic quotes a denial", ALLOWED, role, "produce", topic)


def policies(stage):
    cluster = stage.cluster
    for pattern in ("team-*-x", "fleet.*"):
        cluster.grant(pattern, NAMESPACE, "produce")
    stage.ask("wildcard in the middle", DENIED, "team-a-x", "lookup")
    stage.ask("wildcard at the end", ALLOWED, "fleet.van7", "lookup")

    prefixed, role = "initech/prefixed", stage.role("reader")
    cluster.create_namespace(prefixed)
    cluster.manage(f"POST namespaces/{prefixed}/subscriptionAuthMode", "Prefix")
    cluster.grant(role, prefixed, "consume")
    topic = f"persistent://{prefixed}/{stage.name('t')}"
    stage.ask("prefix subscription mode", DENIED, role, "subscribe", topic)

    transaction, role = cluster.transaction(stage.role("owner")), stage.role("other")
    act = partial(cluster.ask, role, "end_txn", transaction)
    scenario = "ends another role's transaction"
    stage.record(scenario, DENIED, "direct", act, role=role, request="end_txn")


def role_pairs(stage):
    cluster, untrusted = stage.cluster, "proxy role not in proxyRoles"
    misused, facts = "proxy role used by a client", {"proxy_role": stage.role("gateway")}
    user, token = stage.role("user"), cluster.token(facts["proxy_role"])
    stage.ask(
        untrusted, DENIED, user, "connect", facts=facts, original_principal=user, auth_data=token
    )
    stage.ask(misused, DENIED, EDGE_PROXY, "connect")
    for request in ("lookup", "produce", "list_topics"):
        granted = stage.role("user", "produce", "consume")
        stage.ask("proxy role lacks the grant", DENIED, granted, request, via=EDGE_PROXY)
        stage.ask("both roles lack the grant", DENIED, stage.role("user"), request, via=EDGE_PROXY)
    for path in ("tenants", f"namespaces/{NAMESPACE}/retention", f"persistent/{NAMESPACE}"):
        call, user = f"GET /admin/v2/{path}", stage.role("user", "consume")
        headers = {"X-Original-Principal": user, "Authorization": f"Bearer {token}"}
        stage.rest(f"{untrusted}, REST", DENIED, user, call, facts=facts, headers=headers)
        stage.rest(f"{misused}, REST", DENIED, EDGE_PROXY, call)
    stage.rest("proxy role lacks the grant, REST", DENIED, user, call, via=EDGE_PROXY)


def revocations(stage):
    for request, action in (("produce", "produce"), ("subscribe", "consume")):
        role, topic = stage.role("gone", action), stage.topic()
        stage.cluster.load(topic)
        with stage.cluster.connect(role) as client:
            assert client.ask(request, topic) is None

            def act(role=role, client=client):
                stage.cluster.revoke(role, NAMESPACE)
                return client.receive()

            sent = {"role": role, "request": request, "resource": topic}
            stage.record("grant revoked while connected", DISCONNECTED, "direct", act, **sent)


def crowd(stage):
    requests = ("partition_metadata", "produce", "subscribe", "lookup", "produce")
    plans = {stage.role("crowd"): [(each, stage.topic()) for each in requests] for _ in range(8)}
    stage.cluster.load(stage.topic())

    def client(role):
        with stage.cluster.connect(role) as connection:
            return [
                {"role": role, "request": request, "resource": topic}
                | {"client_saw": connection.ask(request, topic)}
                for request, topic in plans[role]
            ]

    def act():
        with ThreadPoolExecutor(len(plans)) as pool:
            return {"requests": [each for sent in pool.map(client, plans) for each in sent]}

    stage.record("eight clients at once", DENIED, "direct", act)


def proxy_errors(stage):
    if "proxy" in stage.routes:
        for scenario, port in (
            ("target port not allowed", "forbidden"),
            ("target broker is down", "down"),
        ):
            target = stage.cluster.address(port)
            stage.ask(scenario, PROXY_ERROR, "app", "connect", via="proxy", proxy_to_broker=target)
