"""What the report is made of: lines, the refusals that they add up to, and findings."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Line(NamedTuple):
    """An event, with what else its record says. Exported events have none of the last five."""

    system: str
    kind: str
    rule: str
    time: str
    component: str
    protocol: str
    role: str
    proxy_role: str
    request: str
    operation: str
    resource_type: str
    resource: str
    client: str
    reason: str
    status: str
    method: str
    policy: str
    acl: str
    subscription: str
    at: float
    """Seconds since 1970, or since midnight where the stamp has no date."""
    thread: str = ""
    address: str = ""
    """The client with its port, which names one connection."""
    message: str = ""
    cause: str = ""
    layout: str = ""


class Refusal(NamedTuple):
    """One refused request, however many lines it wrote. The first nine fields name its finding."""

    system: str
    cause: str
    role: str
    operation: str = ""
    resource_type: str = ""
    resource: str = ""
    subscription: str = ""
    reason: str = ""
    detail: str = ""
    """What else the advice turns on: a Kafka Deny, a Pulsar policy, or a constant below."""
    request: str = ""
    proxy_role: str = ""
    client: str = ""
    proxy: str = ""
    """The address that the broker saw, if it is a proxy's."""
    call: str = ""
    """An HTTP call, in words that are the same in the broker's log and the proxy's."""


KEY = Refusal._fields[:9]

ANY_TOPIC = "any topic"
"""An idempotent Kafka producer starts by asking whether it may write to any topic at all."""
CUT_SHORT = "cut short"
INITIAL_SUBSCRIPTION = "initial subscription"
PROXY_TOO = "proxy too"
"""The proxy's role failed the check as well as the client's."""
PROXY_MAYBE = "proxy maybe"
"""One of the two roles failed, and the line does not say which."""


class Step(NamedTuple):
    """One command, and when to run it."""

    label: str
    words: tuple[str, ...]


class Advice(NamedTuple):
    explanation: str
    steps: tuple[Step, ...] = ()


class Target(NamedTuple):
    """What one role was refused during a probe."""

    role: str
    operation: str
    resource: str
    refusals: int


@dataclass(slots=True)
class Finding:
    what: Refusal
    """Only the fields of `KEY` are set, and for a probing address `client`."""
    count: int
    first_seen: str
    last_seen: str
    clients: list[str]
    proxies: list[str]
    proxy_roles: list[str]
    requests: list[str]
    targets: list[Target] = field(default_factory=list)
    distinct_resources: int = 1
    advice: Advice = Advice("")  # noqa: RUF009


class Total(NamedTuple):
    cause: str
    findings: int
    refusals: int
