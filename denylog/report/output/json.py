"""The report for programs: every finding, one a line, in constant memory."""

from collections.abc import Iterator
from typing import Any

import orjson

from denylog.report.build import Report
from denylog.report.model import Finding
from denylog.report.shell import exact
from denylog.terminal import terminal_safe_json


def write(report: Report, limit: int | None) -> Iterator[str]:
    yield '{"findings": ['
    for number, finding in enumerate(report.worst(limit)):
        yield f"{',' if number else ''}\n  {_dumps(_fields(finding))}"
    totals = [total._asdict() for total in report.findings.totals]
    yield f'\n],\n"totals": {_dumps(totals)},\n"warnings": {_dumps(report.warnings)}}}\n'


def _dumps(value: object) -> str:
    return terminal_safe_json(orjson.dumps(value)).decode()


def _fields(finding: Finding) -> dict[str, Any]:
    what = finding.what
    fields: dict[str, Any] = {
        "system": what.system,
        "cause": what.cause,
        "role": what.role or None,
        "operation": what.operation or None,
        "resource": what.resource or None,
        "count": finding.count,
        "first_seen": finding.first_seen or None,
        "last_seen": finding.last_seen or None,
        "clients": finding.clients,
        "commands": [exact(step.words) for step in finding.advice.steps],
        "command_notes": [step.label for step in finding.advice.steps],
        "explanation": finding.advice.explanation,
    }
    optional = {
        "resource_type": what.resource_type,
        "subscription": what.subscription,
        "reason": what.reason,
        "requests": finding.requests,
        "proxies": finding.proxies,
        "proxy_roles": finding.proxy_roles,
        "distinct_resources": finding.distinct_resources if finding.targets else 0,
        "targets": [
            {"role": role or None, "operation": operation, "resource": resource, "count": count}
            for role, operation, resource, count in finding.targets
        ],
    }
    return fields | {name: value for name, value in optional.items() if value}
