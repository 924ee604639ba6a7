"""The report's sentences, which are kept in wording.yaml."""

from functools import cache
from pathlib import Path

import yaml


@cache
def _sentences() -> dict[str, str]:
    text = Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")
    sentences: dict[str, str] = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return sentences


def say(key: str, otherwise: str = "", /, **values: str) -> str:
    sentences = _sentences()
    return sentences[key if key in sentences else otherwise].format_map(values)
