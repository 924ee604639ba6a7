"""Recording rules and alerts for Prometheus, as a rule file or a PrometheusRule."""

from denylog.generators.prometheus_rules.promql import HERE, Queries
from denylog.generators.prometheus_rules.runbooks import RUNBOOKS, annotations
from denylog.generators.settings import Output, Settings
from denylog.generators.templates import render, stamp
from denylog.plan import PACK_INFO, Plan
from denylog.plan.counters import OTHER
from denylog.report import probing

FILE = "denylog-rules.yaml"


def generate(plan: Plan, settings: Settings) -> Output:
    rules = render(
        HERE / "rules.yaml",
        q=Queries(plan, settings),
        runbook=lambda alert: annotations(alert, plan, settings),
        pack_info=PACK_INFO[0],
        other=OTHER,
        probing=probing.RESOURCES,
    )
    if settings.kubernetes:
        text = render(HERE / "prometheusrule.yaml", rules=rules)
        advice = (
            "Give it the labels that your Prometheus selects rules by, and run:\n"
            f"  kubectl apply -f {{folder}}/{FILE}"
        )
    else:
        text = rules
        advice = f"List {{folder}}/{FILE} under `rule_files` in prometheus.yml, and reload it."
    if lacking := [alert for alert in RUNBOOKS if f"alert: {alert}\n" not in rules]:
        advice += f"\nLeft out, for want of a label or a system: {', '.join(lacking)}."
    return Output({FILE: f"# {stamp(plan)}\n{text}"}, advice)
