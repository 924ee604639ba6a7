"""The fields of a user's records: where they are, which records to count, and their labels."""

import re

from denylog.generators.kubernetes import (
    CLUSTER_KEYS,
    CLUSTER_LABEL,
    NAMESPACE_LABEL,
    POD_KINDS,
    PodKind,
)
from denylog.generators.records import glob_regex, globs_by_field, key_paths
from denylog.generators.settings import Settings
from denylog.generators.vector.escaping import RUST, one_of, path, regex, string

TAILED_FIELDS = ("message", "file", "host")

_KEY = r'"[^"]+"|[^."]+'


def field(name: str) -> str:
    """A key, a dotted path, or a path as Vector writes it: `.a."b.c"`, or `%a.b` for metadata."""
    root, rest = (name[0], name[1:]) if name[0] in ".%" else (".", name)
    if not re.fullmatch(rf"(?:{_KEY})(?:\.(?:{_KEY}))*", rest):
        return path(name)
    keys = [key.strip('"') for key in re.findall(_KEY, rest)]
    if name[0] in ".%" or '"' in rest:
        return path(*keys, root=root)
    return _first([path(*its) for its in reversed(key_paths(name))])


def kubernetes(*keys: str) -> str:
    """With `log_namespace`, the source puts what it knows of a pod in the metadata."""
    return _first([path("kubernetes", *keys), path("kubernetes_logs", *keys, root="%")])


def as_text(value: str) -> list[str]:
    """Lines that put the text of a field, a number's too, in the variable `value`."""
    return [f"value = {value}", untyped("value"), 'value = to_string(value) ?? ""']


def untyped(variable: str) -> str:
    """With `schema.enabled`, VRL refuses to handle an error that it can prove will not come."""
    return f'if false {{ {variable} = [] }} else if false {{ {variable} = "" }}'


def selection(settings: Settings) -> str:
    """A VRL test for the records to count. Empty if that is all of them."""
    globs = globs_by_field(settings)
    if globs or not settings.kubernetes:
        return " &&\n".join(_fits(field(name), its) for name, its in globs.items())
    return " ||\n".join(f"({_is_pod(kind)})" for kind in POD_KINDS)


def labels(settings: Settings) -> dict[str, str]:
    """Each label, with a VRL expression for its field."""
    own = {name: field(its) for name, its in settings.labels}
    if not settings.kubernetes:
        return own
    cluster = _first([kubernetes("pod_labels", name) for name in CLUSTER_KEYS])
    return {CLUSTER_LABEL: cluster, NAMESPACE_LABEL: kubernetes("pod_namespace"), **own}


def _first(values: list[str]) -> str:
    return values[0] if len(values) == 1 else f"({' || '.join(values)})"


def _is_pod(kind: PodKind) -> str:
    return " &&\n  ".join(_fits(kubernetes("pod_labels", k), list(its)) for k, its in kind.labels)


def _fits(value: str, globs: list[str]) -> str:
    """A missing field fits no glob."""
    if not any(re.search(r"[*?]|\A(?:[-0-9.]+|true|false)\Z", glob) for glob in globs):
        return one_of(value, [string(glob) for glob in globs])
    fits = f"match(value, {regex(glob_regex(globs, RUST))})"
    return f"({value} != null && {{ {'; '.join(as_text(value))}; {fits} }})"
