"""Where a record has its message, and which records are read, with which labels."""

import re
from dataclasses import dataclass

from denylog.generators import records
from denylog.generators.kubernetes import CLUSTER_KEYS, CLUSTER_LABEL, NAMESPACE_LABEL, POD_KINDS
from denylog.generators.settings import Settings

Field = tuple[tuple[str, ...], ...]
"""The places to try, each a path of keys."""

PATH_KEY = "file"
"""The one field that a tailed line has besides its text."""
POD_NAME: Field = (("kubernetes", "pod_name"),)
_NAMESPACE: Field = (("kubernetes", "namespace_name"),)
# The tail input writes `log`, and the stock cri parser `message`.
_USUAL_TEXT: Field = (("log",), ("message",))


@dataclass(frozen=True)
class Source:
    about: str
    tests: tuple[tuple[Field, tuple[str, ...]], ...]
    """Each field must fit one of its globs."""
    labels: dict[str, Field]


def field(name: str) -> Field:
    """A key, a dotted path whose last key may hold dots, or Fluent Bit's own `$a['b']`."""
    if accessor := re.fullmatch(r"\$([\w.-]+)((?:\['[^']*'\])*)", name):
        return (accessor[1], *re.findall(r"\['([^']*)'\]", accessor[2])), (name,)
    return records.key_paths(name)


def text_field(settings: Settings) -> Field:
    return field(settings.field) if settings.field else _USUAL_TEXT


def sources(settings: Settings) -> list[Source]:
    """All have the same label names, in the same order."""
    records.check_tailed(settings, "Fluent Bit", ("log", PATH_KEY))
    globs = records.globs_by_field(settings)
    tests = tuple((field(name), tuple(its)) for name, its in globs.items())
    given = {name: field(its) for name, its in settings.labels}
    about = "--select" if tests else "Every record"
    if not settings.kubernetes:
        return [Source(about, tests, given)]

    labels = {CLUSTER_LABEL: _pod_labels(*CLUSTER_KEYS), NAMESPACE_LABEL: _NAMESPACE} | given
    if tests:
        return [Source(about, tests, labels)]
    return [
        Source(kind.name, tuple((_pod_labels(key), its) for key, its in kind.labels), labels)
        for kind in POD_KINDS
    ]


def _pod_labels(*keys: str) -> Field:
    return tuple(("kubernetes", "labels", key) for key in keys)
