"""What a user can choose about the rules and the counters, on every command and in the library."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Options:
    rules: Sequence[str | Path] = ()
    """Folders or files with a user's own rules."""
    systems: Sequence[str] = ()
    """Only these systems' rules; by default all."""
    broker_version: str | None = None
    """Only the wordings of this release; by default those of all."""
    layouts: Sequence[str | Path] = ()
    """Log4j patterns or configuration files, tried before the built-in layouts."""
    add_labels: Sequence[str] = ()
    drop_labels: Sequence[str] = ()
    max_series: int = 5000

    def __post_init__(self) -> None:
        """One name alone is a list of one, not of its characters."""
        for name in ("rules", "systems", "layouts", "add_labels", "drop_labels"):
            value = getattr(self, name)
            object.__setattr__(self, name, (value,) if isinstance(value, str | Path) else (*value,))
