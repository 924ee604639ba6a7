"""The PromQL that the rules and the dashboard share, fitted to the labels that counters have."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from textwrap import indent

from denylog.errors import DenylogError
from denylog.generators.kubernetes import CLUSTER_LABEL, NAMESPACE_LABEL
from denylog.generators.settings import Settings
from denylog.generators.templates import render
from denylog.plan import SAMPLED, Plan
from denylog.plan.counters import OTHER

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Queries:
    """A counter goes by its kind; `sampled` is the sample of the input."""

    plan: Plan
    settings: Settings
    filtered: tuple[str, ...] = ()
    """Labels that a dashboard's variables of the same names narrow."""

    @property
    def scope(self) -> tuple[str, ...]:
        """What tells one cluster from another. To group by a label that is absent does no harm."""
        return tuple(dict.fromkeys([CLUSTER_LABEL, NAMESPACE_LABEL, *dict(self.settings.labels)]))

    def labels(self, kind: str) -> tuple[str, ...]:
        """The counter's own."""
        return next((c.labels for c in self.plan.counters if c.kind == kind), ("result",))

    def has(self, kind: str, *labels: str) -> bool:
        """Whether the pack can count this kind, with all these labels."""
        counts = kind == "unrecognized" or bool(self._systems(kind))
        return counts and set(labels) <= set(self.labels(kind))

    def name(self, kind: str) -> str:
        return next((c.name for c in self.plan.counters if c.kind == kind), SAMPLED[0])

    def series(self, kind: str, *matchers: str) -> str:
        narrowed = (n for n in self.filtered if n in (*self.scope, *self.labels(kind)))
        inner = ", ".join([*matchers, *(f'{name}=~"${name}"' for name in narrowed)])
        return self.name(kind) + (f"{{{inner}}}" if inner else "")

    def own(self, kind: str, *labels: str) -> tuple[str, ...]:
        """Those of the labels that the counter has."""
        return tuple(name for name in labels if name in self.labels(kind))

    def by(self, kind: str, *labels: str) -> tuple[str, ...]:
        return (*self.scope, *self.own(kind, *labels))

    def rise(self, series: str, window: str, by: Iterable[str] = ()) -> str:
        """How far the series rose in the window, summed."""
        labels = ", ".join(by)
        each = _each().format(series=series, window=window)
        return f"sum{f' by ({labels}) ' if labels else ''}(\n{indent(each, '  ')})"

    def refusal_series(self) -> list[str]:
        """One count for each refusal: requests where a system logs them, else permissions."""
        with_requests = self._systems("request")
        others = sorted(self._systems("permission") - with_requests)
        if not (with_requests and others):
            return [self.series("request" if with_requests else "permission")]
        if "system" not in self.labels("permission"):
            raise DenylogError(
                "without the label `system`, Pulsar's refusals would count twice; "
                "keep it, or name the one system with --system"
            )
        matcher = f'system="{others[0]}"' if len(others) == 1 else f'system=~"{"|".join(others)}"'
        return [self.series("request"), self.series("permission", matcher)]

    def refusals(self, window: str, by: Iterable[str]) -> str:
        """`by` must hold `system` if there is one, or `or` would drop one system's refusals."""
        labels = tuple(by)
        return "\nor\n".join(self.rise(each, window, labels) for each in self.refusal_series())

    @property
    def has_http_refusals(self) -> bool:
        return self.has("http", "component") and self.has("login", "component", "protocol")

    def http_refusals(self, window: str, by: Iterable[str] = ()) -> str:
        """The request log's 401s include failed logins, and the proxy's repeats the broker's."""
        labels = tuple(by)
        answers = self.rise(self.series("http", 'component="broker"'), window, labels)
        logins = self.series("login", 'component="broker"', 'protocol="http"')
        less = f"{answers}\n-\n{self.rise(logins, window, labels)}"
        return f"clamp_min(\n{indent(less, '  ')},\n  0\n)\nor\n{answers}"

    def folded_series(self) -> dict[str, str]:
        """For each counter with a cap, the series past it: all share the first label to fold."""
        return {
            counter.name: self.series(counter.kind, f'{labels[0]}="{OTHER}"')
            for counter in self.plan.counters
            if (labels := next(filter(None, counter.folds), ())) and self.has(counter.kind)
        }

    def _systems(self, kind: str) -> set[str]:
        return {rule.system for rule in self.plan.pack.rules if rule.kind == kind}


@cache
def _each() -> str:
    """Rendered once, since compiling a template costs more than all the rest of a query."""
    return render(HERE / "increase.promql", series="{series}", window="{window}")
