"""The fields of a user's records: where they are, which records to count, and their labels."""

import re

from denylog.errors import DenylogError
from denylog.generators.kubernetes import (
    CLUSTER_LABEL,
    NAMESPACE_LABEL,
    POD_KINDS,
    PodKind,
)
from denylog.generators.settings import Settings
from denylog.generators.vector.escaping import RUST, one_of, path, regex, string

TAILED_FIELDS = ("file", "host", "message")

_KEY = r'"[^"]+"|[^."]+'


def field(name: str) -> str:
    """A key, a dotted path, or a path as Vector writes it: `.a."b.c"`, or `%a.b` for metadata."""
    root, rest = (name[0], name[1:]) if name[0] in ".%" else (".", name)
    if not re.fullmatch(rf"(?:{_KEY})(?:\.(?:{_KEY}))*", rest):
        return path(name)
    keys = [key.strip('"') for key in re.findall(_KEY, rest)]
    if name[0] in ".%" or '"' in rest:
        return path(*keys, root=root)
    # The last key may have dots of its own, as Kubernetes labels do.
    return _first([path(*keys[:n], ".".join(keys[n:])) for n in reversed(range(len(keys)))])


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
    globs: dict[str, list[str]] = {}
    for name, glob in settings.select:
        globs.setdefault(name, []).append(glob)
    if globs or not settings.kubernetes:
        return " &&\n".join(_fits(field(name), its) for name, its in globs.items())
    return " ||\n".join(f"({_is_pod(kind)})" for kind in POD_KINDS)


def labels(settings: Settings) -> dict[str, str]:
    """Each label, with a VRL expression for its field."""
    own = {name: field(its) for name, its in settings.labels}
    if not settings.kubernetes:
        return own
    # Any pod may have a label named `cluster`, so one with its maker's prefix is the surer.
    names = sorted((kind.cluster for kind in POD_KINDS), key=lambda name: "/" not in name)
    cluster = _first([kubernetes("pod_labels", name) for name in names])
    return {CLUSTER_LABEL: cluster, NAMESPACE_LABEL: kubernetes("pod_namespace"), **own}


def check_tailed(settings: Settings) -> None:
    """Any other field would be missing from every line, and nothing would count."""
    named = [name for name, _ in settings.select] + [its for _, its in settings.labels]
    if settings.field not in (None, "message", ".message"):
        raise DenylogError("--field is for --input; a whole config reads lines")
    for name in named:
        if name.removeprefix(".") not in TAILED_FIELDS:
            raise DenylogError(
                f"a line that Vector tails has the fields {', '.join(TAILED_FIELDS)}, and no "
                f"{name!r}; use --input to attach to records that have it"
            )


def _first(values: list[str]) -> str:
    return values[0] if len(values) == 1 else f"({' || '.join(values)})"


def _is_pod(kind: PodKind) -> str:
    return " &&\n  ".join(_fits(kubernetes("pod_labels", k), list(its)) for k, its in kind.labels)


def _fits(value: str, globs: list[str]) -> str:
    """A missing field fits no glob."""
    if not any(re.search(r"[*?]|\A(?:[-0-9.]+|true|false)\Z", glob) for glob in globs):
        return one_of(value, [string(glob) for glob in globs])
    wild = {"*": ".*", "?": "."}
    options = ("".join(wild.get(char) or RUST.literal(char) for char in glob) for glob in globs)
    fits = f"match(value, {regex(RUST.start + '(?:' + '|'.join(options) + ')' + RUST.end)})"
    return f"({value} != null && {{ {'; '.join(as_text(value))}; {fits} }})"
