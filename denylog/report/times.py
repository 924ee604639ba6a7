"""The times of events, and the window that --since and --until set."""

import re
import time
from dataclasses import dataclass
from datetime import datetime

from denylog.errors import DenylogError

_CLOCK = re.compile(r"(\d\d):(\d\d):(\d\d)(?:[.,](\d+))?")
_AGO = re.compile(r"-?(\d{1,9}) ?([smhdw])")
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def seconds(iso: str, stamp: str = "") -> float:
    """A time without a zone is local. A stamp without a date still orders lines."""
    try:
        return datetime.fromisoformat(iso).timestamp()
    except (ValueError, OverflowError):
        clock = _CLOCK.search(stamp)
        if not clock:
            return 0.0
        return int(clock[1]) * 3600 + int(clock[2]) * 60 + float(f"{clock[3]}.{clock[4] or 0}")


def moment(text: str, flag: str) -> datetime:
    """An ISO 8601 time, a log's own stamp, or an age such as 15m."""
    text = text.strip()
    try:
        if ago := _AGO.fullmatch(text):
            return datetime.fromtimestamp(time.time() - int(ago[1]) * _UNITS[ago[2]]).astimezone()
        return datetime.fromisoformat(text)
    except (ValueError, OverflowError):
        raise DenylogError(
            f"{flag} takes a time such as 2027-01-02T06:30 or an age such as 15m, not {text!r}"
        ) from None


@dataclass(frozen=True, slots=True)
class Window:
    """A bound without a zone is read on the log's own clock, whatever zone that is in."""

    since: datetime | None = None
    until: datetime | None = None

    def __post_init__(self) -> None:
        if self.since and self.until and not _in_order(self.since, self.until):
            raise DenylogError("--since is later than --until")

    def __bool__(self) -> bool:
        return bool(self.since or self.until)

    def holds(self, iso: str) -> bool:
        """What has no date is kept."""
        try:
            when = datetime.fromisoformat(iso)
        except ValueError:
            return True
        if self.since and not _in_order(self.since, _like(self.since, when)):
            return False
        return not self.until or _in_order(_like(self.until, when), self.until)


def _like(bound: datetime, when: datetime) -> datetime:
    return when if bound.tzinfo else when.replace(tzinfo=None)


def _in_order(first: datetime, second: datetime) -> bool:
    if (first.tzinfo is None) == (second.tzinfo is None):
        return first <= second
    return first.timestamp() <= second.timestamp()
