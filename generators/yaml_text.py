"""Text as YAML. What an agent expands after reading the YAML is its target's to escape."""

import yaml


def yaml_string(text: str) -> str:
    """On one line. In single quotes where it can be, which leave a regex's backslashes alone."""
    style = "'" if text.isprintable() else '"'
    dumped = yaml.safe_dump(text, default_style=style, allow_unicode=True, width=float("inf"))
    return dumped.rstrip("\n")
