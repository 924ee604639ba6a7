"""Where a record has its message, and which records are read, with which labels."""

import re
from dataclasses import dataclass

from denylog.errors import DenylogError
from denylog.generators.kubernetes import CLUSTER_LABEL, NAMESPACE_LABEL, POD_KINDS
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
    keys = name.split(".")
    return tuple((*keys[:depth], ".".join(keys[depth:])) for depth in range(len(keys)))


def text_field(settings: Settings) -> Field:
    if settings.field and not settings.attached:
        raise DenylogError("--field goes with --input or --kubernetes")
    return field(settings.field) if settings.field else _USUAL_TEXT


def sources(settings: Settings) -> list[Source]:
    """All have the same label names, in the same order."""
    globs: dict[str, tuple[str, ...]] = {}
    for name, glob in settings.select:
        globs[name] = (*globs.get(name, ()), glob)
    if not settings.attached and {*globs, *dict(settings.labels).values()} - {PATH_KEY}:
        raise DenylogError(f"without --input, --select and --label have only the field {PATH_KEY}")
    tests = tuple((field(name), its) for name, its in globs.items())
    given = {name: field(its) for name, its in settings.labels}
    about = "--select" if tests else "Every record"
    if not settings.kubernetes:
        return [Source(about, tests, given)]

    def labels(*clusters: str) -> dict[str, Field]:
        return {CLUSTER_LABEL: _pod_labels(*clusters), NAMESPACE_LABEL: _NAMESPACE} | given

    if tests:
        return [Source(about, tests, labels(*(kind.cluster for kind in POD_KINDS)))]
    return [
        Source(
            kind.name,
            tuple((_pod_labels(key), its) for key, its in kind.labels),
            labels(kind.cluster),
        )
        for kind in POD_KINDS
    ]


def _pod_labels(*keys: str) -> Field:
    return tuple(("kubernetes", "labels", key) for key in keys)
