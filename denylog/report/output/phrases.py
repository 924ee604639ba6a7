"""The phrases that the text and the page share."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import jinja2

from denylog.report.build import Report
from denylog.report.model import Finding
from denylog.terminal import printable

LONGEST_NAME = 200


def template(file: str, **filters: object) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=jinja2.select_autoescape(),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    shared = (name, counted, who, action, target, summary, origin, seen, footnotes, printable)
    environment.filters |= {function.__name__: function for function in shared} | filters
    return environment.get_template(file)


def name(text: str) -> str:
    text = printable(text[: LONGEST_NAME + 1])
    return text if len(text) <= LONGEST_NAME else f"{text[: LONGEST_NAME - 1]}…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def headline(report: Report) -> str:
    totals = report.findings.totals
    refusals = counted(sum(total.refusals for total in totals), "refusal")
    findings = counted(sum(total.findings for total in totals), "finding")
    return f"{refusals} in {findings}" if totals else "No refusals"


def period(first: str, last: str) -> str:
    """On the log's own clock, and with the second date only if it differs."""
    if not first:
        return ""
    start, end = datetime.fromisoformat(first), datetime.fromisoformat(last)
    if start.tzinfo and end.tzinfo:
        end = end.astimezone(start.tzinfo)
    begins, ends = (f"{moment:%Y-%m-%d %H:%M:%S}" for moment in (start, end))
    span = begins if begins == ends else f"{begins} to {ends.removeprefix(begins[:11])}"
    return f"{span} {start:%Z}".rstrip()


def seen(finding: Finding) -> str:
    return period(finding.first_seen, finding.last_seen)


def who(finding: Finding) -> str:
    return name(finding.what.role or finding.what.client) or "-"


def action(finding: Finding) -> str:
    what = finding.what
    if what.cause == "probing":
        return _some(list(dict.fromkeys(target.operation for target in finding.targets)))
    if what.cause in ("login_failed", "proxy_error"):
        return name(f"{what.operation} ({what.reason})")
    policy = f"{what.detail} policy" if what.cause == "admin_denied" and what.detail else ""
    return name(f"{what.operation} {policy}".strip()) or "a call"


def target(finding: Finding) -> str:
    what = finding.what
    if what.cause == "probing":
        return counted(finding.distinct_resources, "resource")
    bare = what.resource_type in ("path", "") or "://" in what.resource or not what.resource
    return name(
        what.resource if bare else f"{what.resource_type.replace('_', ' ')} {what.resource}"
    )


def summary(finding: Finding) -> str:
    """The finding in one sentence."""
    what = finding.what
    subject = who(finding) if what.role or what.client else "A client"
    if what.cause == "login_failed":
        return f"{subject} failed to log in: {name(what.reason)}"
    if what.cause == "proxy_error":
        return f"The proxy failed to reach {target(finding) or 'a broker'}: {name(what.reason)}"
    verb = "lost" if what.cause == "revoked" else "was refused"
    return f"{subject} {verb} {action(finding)}{' on ' if target(finding) else ''}{target(finding)}"


def origin(finding: Finding) -> str:
    clients = _some(finding.clients)
    if finding.proxies and not clients.count(" (proxy)"):
        return f"{clients} via proxy {_some(finding.proxies)}".strip()
    return clients


def footnotes(findings: Sequence[Finding]) -> list[str]:
    """What holds for all the commands shown, and is said once."""
    starts = {step.words[:3] for finding in findings for step in finding.advice.steps}
    notes = ["Run a command only if the access is intended."] if starts else []
    if ("pulsar-admin", "topics", "grant-permission") in starts:
        notes.append("A Pulsar grant replaces the role's actions there, and its topic must exist.")
    if any(words[0] == "kafka-acls" for words in starts):
        notes.append("Add your --bootstrap-server and --command-config to kafka-acls.")
    return notes


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - 3:,} more" if len(names) > 3 else ""
    return ", ".join(map(name, names[:3])) + more
