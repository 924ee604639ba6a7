"""The immutable model of what rule files say."""

from collections.abc import Iterator
from dataclasses import dataclass

from denylog.patterns import Pattern
from denylog.versions import Versions

COUNTED_KINDS = ("permission", "request", "login", "http", "revocation", "proxy")
KINDS = (*COUNTED_KINDS, "detail", "context", "ignore")
"""`context` lines are ordinary traffic that only the report reads. `ignore` lines give no event:
they are known look-alikes, which would otherwise be `unrecognized`."""

OPEN_FIELDS = (
    "role",
    "proxy_role",
    "request",
    "operation",
    "resource_type",
    "resource",
    "subscription",
    "client",
    "method",
    "policy",
    "acl",
)
"""Fields whose values are read from the line."""
CLOSED_FIELDS = ("component", "protocol", "reason", "status")
"""Fields whose values are spelled out in the rules."""
EVENT_FIELDS = ("system", "kind", "rule", "time", *CLOSED_FIELDS, *OPEN_FIELDS)
ENVELOPE_FIELDS = ("thread", "level", "cause")
"""What a rule can test besides its own fields. `cause` is the exception logged with the line."""

Constants = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Wording:
    """One way to read a template: each of its alternatives is decided."""

    pattern: Pattern
    constants: Constants = ()
    addresses: tuple[str, ...] = ()
    """The fields that end in a port."""


@dataclass(frozen=True)
class Template:
    text: str
    wordings: tuple[Wording, ...]


@dataclass(frozen=True)
class Attribute:
    """A named value beside a Pulsar 5 message."""

    key: str
    field: str
    type: str
    choices: tuple[str, ...]
    optional: bool


Tests = tuple[tuple[str, Template], ...]


@dataclass(frozen=True)
class Variant:
    versions: Versions
    message: Template
    attributes: tuple[Attribute, ...] | None
    """None where the values stand in the message itself."""
    constants: Constants
    when: Tests
    unless: Tests
    refine: Tests
    maps: tuple[str, ...]
    decided_by: str
    needs_logger: bool
    place: str
    """File and line."""


@dataclass(frozen=True)
class Rule:
    id: str
    system: str
    kind: str
    loggers: tuple[str, ...]
    watched: bool
    """Whether other refusals from its loggers count as `unrecognized`."""
    about: str
    variants: tuple[Variant, ...]
    common: bool = False
    """A storm is made of its lines, so a target may give it a shorter way."""
    own: bool = False
    """A user's rule, which is tried before the built-in ones."""


@dataclass(frozen=True)
class ValueMap:
    """Sets `field` to the first value that has one of its words in the text.

    The text is the first of `sources` that is not empty.
    """

    name: str
    sources: tuple[str, ...]
    field: str
    values: tuple[tuple[str, tuple[str, ...]], ...]


@dataclass(frozen=True)
class System:
    name: str
    prefilter: tuple[str, ...] = ()
    broad_words: tuple[str, ...] = ()
    vocabulary: tuple[str, ...] = ()
    log_files: tuple[str, ...] = ()
    proxy_threads: tuple[str, ...] = ()
    topic_label: tuple[Template, ...] = ()
    echoes: tuple[str, ...] = ()
    broker_line: tuple[str, ...] = ()


@dataclass(frozen=True)
class TextLayout:
    name: str
    source: str
    patterns: tuple[Pattern, ...]
    cut_patterns: tuple[Pattern, ...]
    """For a line that ends inside its message, where more should follow."""
    trailing_map: bool
    date: Pattern
    """How to read the stamp, where the Log4j pattern's own format is known to hold."""


@dataclass(frozen=True)
class JsonLayout:
    name: str
    keys: tuple[tuple[str, tuple[str, ...]], ...]
    """For each of logger, message, stamp, level, thread and cause: the keys to try."""


@dataclass(frozen=True)
class Wrapper:
    name: str
    template: Template
    loose: bool
    """It could be the first words of a message, so it only holds if a layout follows."""


@dataclass(frozen=True)
class Layouts:
    text: tuple[TextLayout, ...]
    json: tuple[JsonLayout, ...]
    parsed: JsonLayout
    """The fields of a record that an agent has parsed, or of a JSON wrapper."""
    wrappers: tuple[Wrapper, ...]
    traces: tuple[str, ...]


@dataclass(frozen=True)
class Metric:
    name: str
    kind: str
    help: str
    labels: tuple[str, ...]


@dataclass(frozen=True)
class Pack:
    version: str
    digest: str
    systems: tuple[System, ...]
    rules: tuple[Rule, ...]
    maps: tuple[ValueMap, ...]
    layouts: Layouts
    metrics: tuple[Metric, ...]

    def variants(self) -> Iterator[tuple[Rule, Variant]]:
        return ((rule, variant) for rule in self.rules for variant in rule.variants)
