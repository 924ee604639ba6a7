"""The report as one page, which loads nothing and runs only its own script."""

import hashlib
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from denylog import __version__
from denylog.report import times
from denylog.report.build import Report
from denylog.report.model import Finding, Refusal
from denylog.report.output import phrases
from denylog.report.shell import visible

LISTED = 1000
MOST_BARS = 120

_STEPS = (1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 43_200, 86_400)


def write(report: Report, limit: int | None) -> Iterator[str]:
    findings = list(report.worst(limit or LISTED))
    totals = report.findings.totals
    script, style = (
        Path(__file__).with_name(f"report.{end}").read_text("utf-8") for end in ("js", "css")
    )
    page = phrases.template("report.html", command=_command, seconds=times.seconds)
    return page.generate(
        headline=phrases.headline(report),
        period=phrases.period(*report.findings.span()),
        totals=totals,
        findings=findings,
        unlisted=sum(total.findings for total in totals) - len(findings),
        warnings=report.warnings,
        timeline=_timeline(report, findings),
        script=script,
        script_digest=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=style,
        version=__version__,
    )


def _timeline(report: Report, findings: list[Finding]) -> dict[str, object] | None:
    """Refusals by bar: for each listed finding, and by cause for the rest."""
    first, last = report.findings.span()
    if not first:
        return None
    begins, ends = (datetime.fromisoformat(time) for time in (first, last))
    seconds = ends.timestamp() - begins.timestamp()
    days = 86_400 * (1 + int(seconds / MOST_BARS / 86_400))
    step = next((step for step in _STEPS if seconds / step < MOST_BARS), days)
    # The axis reads like the log's own clock.
    offset = (begins if begins.tzinfo else begins.astimezone()).utcoffset()
    shift = offset.total_seconds() if offset else 0
    start = (begins.timestamp() + shift) // step * step
    listed: dict[Refusal, Counter[int]] = {finding.what: Counter() for finding in findings}
    rest: dict[str, Counter[int]] = {total.cause: Counter() for total in report.findings.totals}
    for what, at, count in report.findings.moments():
        listed.get(what, rest[what.cause])[int((at + shift - start) // step)] += count
    return {
        "start": start,
        "step": step,
        "bars": int((ends.timestamp() + shift - start) // step) + 1,
        "listed": [list(listed[finding.what].items()) for finding in findings],
        "rest": {cause: list(bars.items()) for cause, bars in rest.items() if bars},
    }


def _command(words: tuple[str, ...]) -> str:
    return " ".join(map(visible, words))
