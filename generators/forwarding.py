"""`--via plugin`: the contract between an agent's config and the sidecar, `denylog serve`.

**Where.** POST to `ingest_url(settings)`: JSON lines (`application/x-ndjson` or
`application/json`) or one JSON array, gzipped or not, 64 MiB at most. A 2xx answer means that the
batch is counted, and any other that none of it is. Filebeat writes the same records to `--stdin`.

**What.** Each record is a JSON object with flat keys, in any order:

    {"denylog_origin": "file", "denylog_text": "2027-01-02T06:16:41,994+0000 [pulsar-io-2] ..."}
    {"denylog_origin": "record", "denylog_text": "Client is not authorized to Lookup",
     "denylog_label_cluster": "east", "denylog_pod": "broker-0", "log.logger": "...", ...}

- `ORIGIN_KEY` is the plan's `origin`: `file` for a raw line, which needs a layout, and `record`
  for an agent's record, which may be a bare message or parsed fields. A `record` keeps its own
  fields beside these keys, nested as they were. A `file` needs no others.
- `TEXT_KEY` is the plan's `text`: the message field, or empty if that is missing or not text.
  Leave the key out, and the sidecar takes the first of `Body`, `message`, `log`, `MESSAGE`, `msg`.
- `LABEL_PREFIX` + NAME is the value of `--label NAME=FIELD`, or of Kubernetes' `cluster` and
  `k8s_namespace`, as the record has it: the sidecar cleans it and puts it on events and counters.
  It needs no flag for that. It admits the first `MOST_LABEL_NAMES` names and ignores later ones;
  after `MOST_LABEL_SETS` sets of values, a new set reads `__other__`.
- `POD_KEY` goes on events alone.
- An object without `ORIGIN_KEY` is read as `denylog count` would read it in a file.

**Which.** After `--select`, send a record, once, if any of these holds:

- `settings.prefilter` is off.
- Its text holds one of `broad_words(plan)`.
- Its origin is `record`, and its text is one of `plan.prefilter.headlines` (the empty one too).
  The agent may narrow these to records with a broad word anywhere in their fields.
- It falls in the agent's thin sample of all input, so that a wrong field or layout reaches the
  sidecar. It needs no mark: the sidecar samples what it is sent.

**Token.** If `needs_token(settings)`, send the value of the environment variable `TOKEN_VARIABLE`
as `Authorization: Bearer TOKEN`, or as the password of basic authentication with any user name.
The sidecar reads the same variable. A generated file never holds the token itself.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from denylog.address import DEFAULT_ADDRESS, Address
from denylog.generators.settings import Settings
from denylog.model import Pack, Rule
from denylog.plan import Plan
from denylog.plan.load import EVENT_KINDS
from denylog.plan.prefilter import Prefilter, prefilter
from denylog.sources import RULES

INGEST_PATH = "/ingest"
ORIGIN_KEY, TEXT_KEY, POD_KEY = "denylog_origin", "denylog_text", "denylog_pod"
LABEL_PREFIX = "denylog_label_"
MOST_LABEL_NAMES, MOST_LABEL_SETS = 8, 1000
TOKEN_VARIABLE = "DENYLOG_TOKEN"


def sidecar(settings: Settings) -> Address:
    """Where to connect. A sidecar that listens on every address is reached on loopback."""
    host, port = settings.listen
    return Address({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port)


def ingest_url(settings: Settings) -> str:
    return f"http://{sidecar(settings)}{INGEST_PATH}"


def needs_token(settings: Settings) -> bool:
    return not settings.listen.is_loopback


def serve_command(settings: Settings) -> str:
    """How to start the sidecar, for a target's advice."""
    listen = "" if settings.listen == DEFAULT_ADDRESS else f" --listen {settings.listen}"
    return f"denylog serve{listen}"


def broad_words(plan: Plan) -> tuple[str, ...]:
    """The pack's broad vocabulary, then a literal for each wording that it does not cover."""
    stems = _stems(plan.pack)
    return (*stems, *_uncovered(replace(plan.pack, rules=_with_events(plan.pack)), stems))


def starvation_warnings(plan: Plan) -> Iterator[str]:
    """One for each rule whose lines an agent would hold back, unless generated with that rule."""
    pack, stems = plan.pack, _stems(plan.pack)
    systems = tuple(replace(system, vocabulary=()) for system in pack.systems)
    # An agent sends a parsed record for its headline only if it was generated with that headline.
    built_in = [
        replace(rule, variants=(variant,))
        for rule, variant in pack.variants()
        if Path(variant.place).is_relative_to(RULES)
    ]
    known = _broad(replace(pack, rules=tuple(built_in)), stems).headlines
    for rule in _with_events(pack):
        alone = replace(pack, rules=(rule,), systems=systems)
        new_headlines = [text for text in _broad(alone, stems).headlines if text not in known]
        if missing := _uncovered(alone, stems) + new_headlines:
            yield (
                f"an agent's prefilter may starve the rule {rule.id}, as {missing[0]!r} holds none "
                "of the broad words; add a word of it to `broad_words` in its rule file, and "
                "generate the agent's config again with the same --rules"
            )


def _stems(pack: Pack) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word for system in pack.systems for word in system.broad_words))


def _with_events(pack: Pack) -> tuple[Rule, ...]:
    return tuple(rule for rule in pack.rules if rule.kind in EVENT_KINDS)


def _broad(pack: Pack, stems: tuple[str, ...]) -> Prefilter:
    """The prefilter takes an offered word wherever one fits, and else a literal of its own."""
    systems = tuple(replace(system, prefilter=stems) for system in pack.systems)
    return prefilter(replace(pack, systems=systems))


def _uncovered(pack: Pack, stems: tuple[str, ...]) -> list[str]:
    return [text for text in _broad(pack, stems).literals if not any(s in text for s in stems)]
