"""A values file for Fluent Bit's official chart."""

import textwrap
from pathlib import Path

from denylog.generators.templates import render

_FOLDER = Path(__file__).parent


def values(stamp: str, classic: str, yaml: str, script: str) -> str:
    files = {"classic": classic, "yaml": yaml, "script": script}
    return render(
        _FOLDER / "values.yaml", stamp=stamp, **{name: _block(text) for name, text in files.items()}
    )


def _block(text: str) -> str:
    """The chart runs each file through Helm's `tpl`."""
    return textwrap.indent(text.replace("{{", '{{ "{{" }}'), " " * 6).rstrip("\n")
