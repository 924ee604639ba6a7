"""Logins that fail, at once or when a token runs out."""

from functools import partial

import jwt

from tests.lab.pulsar.settings import EDGE_PROXY
from tests.lab.pulsar.stage import DENIED, LOGIN_FAILED

TENANTS = "GET /admin/v2/tenants"
BAD_TOKEN = {"Authorization": "Bearer not-a-token"}
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "ZGVueWxvZy1sYWItMDAwMA==",
}
LIFETIME = 3
# how the client answers the call for new credentials: can it, and with which token
EXPIRIES = [
    ("client cannot refresh", False, None),
    ("refreshed with the same token", True, "same"),
    ("refreshed as another role", True, "other"),
    ("no answer", True, None),
]


def bad_tokens(stage):
    tokens = {
        "malformed token": "not-a-token",
        "bad signature": jwt.encode({"sub": "mallory"}, b"another key".ljust(32)),
        "expired token": stage.cluster.token("late", lifetime=-3600),
    }
    for via in stage.routes:
        for scenario, token in tokens.items():
            login = {"auth_method": "token", "auth_data": token}
            stage.ask(scenario, LOGIN_FAILED, None, "connect", via=via, **login)
        stage.rest("bad token", LOGIN_FAILED, None, TENANTS, via, headers=BAD_TOKEN)


def no_credentials(stage):
    for via in stage.routes:
        stage.ask("no credentials", LOGIN_FAILED, None, "connect", via=via)
        stage.rest("no token", LOGIN_FAILED, None, TENANTS, via)
        request = f"{TENANTS}?token=s3cr3t-in-query"
        stage.rest("token in the query string", LOGIN_FAILED, None, request, via)


def websockets(stage):
    def upgrade(role, topic, headers):
        request = f"GET /ws/v2/producer/{topic.replace('://', '/')}"
        return stage.cluster.rest(role, request, headers=UPGRADE | headers).status_code

    for scenario, outcome, role, headers in (
        ("no grant, WebSocket", DENIED, stage.role("web"), {}),
        ("bad token, WebSocket", LOGIN_FAILED, None, BAD_TOKEN),
    ):
        topic = stage.topic()
        act = partial(upgrade, role, topic, headers)
        stage.record(
            scenario, outcome, "direct", act, role=role, request="websocket", resource=topic
        )


def _outlive(stage, scenario, via, can_refresh=True, answer=None, tunnel=False, holder=None):
    cluster, role = stage.cluster, stage.role("brief")

    def act():
        token = cluster.token(holder or role, lifetime=LIFETIME)
        features = {"supports_auth_refresh": can_refresh}
        with cluster.connect(role, via, tunnel, auth_data=token, features=features) as client:
            assert client.refusal is None, "the token ran out before the login"
            answers = {"same": token, "other": cluster.token(stage.role("other"))}
            return client.await_expiry(answers.get(answer))

    stage.record(scenario, LOGIN_FAILED, via, act, role=role, request="refresh")


def expiries(stage):
    for via in stage.routes:
        for how, can_refresh, answer in EXPIRIES:
            # The proxy lets a lookup connection change its role.
            if (via, answer) != ("proxy", "other"):
                _outlive(stage, f"token expires, {how}", via, can_refresh, answer)
    _outlive(stage, "the proxy's own token expires", EDGE_PROXY, holder=EDGE_PROXY)


def tunnel_expiries(stage):
    """Only a broker with authenticateOriginalAuthData notices these."""
    for how, can_refresh, answer in EXPIRIES:
        _outlive(stage, f"token expires in a tunnel, {how}", "proxy", can_refresh, answer, True)
