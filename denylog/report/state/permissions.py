"""Read Pulsar's grants from what pulsar-admin prints, or from the admin API's JSON."""

import json
import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, NamedTuple

from denylog.errors import DenylogError
from denylog.report.names import namespace_of
from denylog.report.state.files import text_of
from denylog.report.state.grants import Grants, Roles

Guess = Callable[[str, Collection[str]], str]
"""From a file's name and the roles in it, the namespace that it is taken to be about."""

_PLACE = r"(?:(?:non-)?persistent://)?[-=:.\w]+/[-=:.\w]+(?:/[^\s'\"]+)?"
_NAMED = re.compile(rf"({_PLACE})=(.+)")
_PROMPT = re.compile(
    rf"^.*\b(?:namespaces|topics) +(permissions|policies|subscription-permission)"
    rf" +['\"]?({_PLACE}).*$"
    r"|^.*/admin/v2/namespaces/([-=:.\w]+/[-=:.\w]+).*$",
    re.MULTILINE,
)
_ROW = re.compile(r"(.*?\S)\s+\[([^\[\]]*)\]")
_JSON = re.compile(r"^\s*\{\s*[\"}]", re.MULTILINE)
_ACTIONS = {"produce", "consume", "functions", "sources", "sinks", "packages", "null"}


class Section(NamedTuple):
    """The output of one command."""

    file: str
    place: str
    """The namespace or topic that it is about, if the user said."""
    value: Any
    command: str = ""


def read(argument: str) -> list[Section]:
    """`argument` is FILE, NAMESPACE=FILE or TOPIC=FILE. A pasted command names its place too."""
    named = None if Path(argument).exists() else _NAMED.fullmatch(argument)
    place, name = named.groups() if named else ("", argument)
    first, *rest = _PROMPT.split(text_of(name))
    parts = [rest[i : i + 4] for i in range(0, len(rest), 4)] or [["", place, "", first]]
    try:
        sections = [
            Section(name, _full(in_command or in_url), _parsed(text), command)
            for command, in_command, in_url, text in parts
        ]
        for section in sections:
            add(section, Grants(), lambda *_: "")
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise DenylogError(
            f"{name} is not the output of pulsar-admin namespaces policies or permissions"
        ) from None
    return sections


def add(section: Section, grants: Grants, guess: Guess) -> None:
    file, place, value, command = section
    if "auth_policies" in value:
        found = Grants()
        add_policies("", value, found)
        place = place or next((namespace_of(topic) for topic in found.on if topic), "")
        guessed = "" if place else guess(file, found.on[""])
        add_policies(place or guessed, value, grants)
    elif value and all(isinstance(its, dict) for its in value.values()):
        guessed = ""
        for key, its in value.items():
            if not re.fullmatch(_PLACE, key):
                raise ValueError
            add(Section(file, _full(key), its), grants, guess)
    else:
        roles = _roles(value)
        guessed = "" if place else guess(file, roles)
        if command == "subscription-permission" or any(r - _ACTIONS for r in roles.values()):
            grants.subscriptions[place or guessed] = roles
        else:
            grants.on[place or guessed] = {role: its - {"null"} for role, its in roles.items()}
    # An export that failed is empty too, so an empty one is not trusted with a grant.
    if guessed := guessed or ("" if value else namespace_of(place)):
        grants.guessed.add(guessed)
        grants.whole.discard(guessed)
    # The logs name no namespace that the file could be about.
    grants.on.pop("", None)


def add_policies(namespace: str, policies: dict[str, Any], grants: Grants) -> None:
    auth = policies["auth_policies"] or {}
    grants.on[namespace] = _roles(auth.get("namespace_auth"))
    grants.on |= {topic: _roles(its) for topic, its in (auth.get("destination_auth") or {}).items()}
    grants.subscriptions[namespace] = _roles(auth.get("subscription_auth_roles"))
    grants.whole.add(namespace)
    if policies.get("subscription_auth_mode") == "None":
        grants.open_subscriptions.add(namespace)


def _full(place: str) -> str:
    return f"persistent://{place}" if place.count("/") > 1 and "://" not in place else place


def _parsed(text: str) -> Any:
    if start := _JSON.search(text):
        return json.JSONDecoder().raw_decode(text[start.start() :].lstrip())[0]
    # Older releases put each row in quotes.
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    lines = [line[1:-1] if line.startswith('"') and line.endswith(']"') else line for line in lines]
    rows = [row for line in lines if line.endswith("]") and (row := _ROW.fullmatch(line))]
    if not rows and not all(line.endswith(("$", "#", "%", ">")) for line in lines):
        raise ValueError
    return {row[1]: [word.strip() for word in row[2].split(",") if word.strip()] for row in rows}


def _roles(value: Any) -> Roles:
    """An action that is not one, such as lookup, is stored as null."""
    if not all(isinstance(words, list) for words in (value or {}).values()):
        raise ValueError
    return {name: frozenset(map(str, filter(None, its))) for name, its in (value or {}).items()}
