"""The report for a terminal: the worst findings in full, and the next ones a line each."""

import os
import shutil
import sys
import textwrap
from collections.abc import Iterator

from denylog.report.build import Report
from denylog.report.output import phrases
from denylog.report.shell import wrapped
from denylog.terminal import printable

IN_FULL = 8
IN_BRIEF = 12
NARROWEST, WIDEST = 60, 110

_STYLES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}


def write(report: Report, limit: int | None) -> Iterator[str]:
    width = min(max(shutil.get_terminal_size().columns, NARROWEST), WIDEST)
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")

    def style(text: str, name: str) -> str:
        return f"\x1b[{_STYLES[name]}m{text}\x1b[0m" if coloured else text

    def fill(text: str, first: str = "", later: str = "") -> str:
        wrapper = textwrap.TextWrapper(width, first, later or first, break_on_hyphens=False)
        return wrapper.fill(printable(text))

    def command(words: tuple[str, ...], indent: str) -> str:
        return "\n".join(indent + line for line in wrapped(words, width - len(indent)))

    def fit(text: str, room: int) -> str:
        """A resource's end says more than its start."""
        return text if len(text) <= room else f"…{text[len(text) - room + 1 :]}"

    in_full = limit or IN_FULL
    findings = list(report.worst(limit or IN_FULL + IN_BRIEF))
    totals = report.findings.totals
    # A rare cause, such as an untrusted proxy, must not drown among common ones.
    unseen = {total.cause for total in totals} - {finding.what.cause for finding in findings}
    for total in () if limit else totals:
        findings += report.worst(1, total.cause) if total.cause in unseen else ()
    page = phrases.template("report.txt", style=style, fill=fill, command=command, fit=fit)
    return page.generate(
        headline=phrases.headline(report),
        period=phrases.period(*report.findings.span()),
        totals=totals,
        tally=", ".join(f"{total.refusals:,}={total.cause}" for total in totals),
        full=findings[:in_full],
        every_target=bool(limit),
        brief=findings[in_full:],
        unlisted=sum(total.findings for total in totals) - len(findings),
        warnings=report.warnings,
        width=width,
    )
