"""Pulsar's names, and names that no command should be given."""

import re
from functools import lru_cache

from denylog.report.model import ANY_TOPIC, CUT_SHORT, Refusal

COORDINATOR = "persistent://pulsar/system/transaction_coordinator_assign"
TOKEN = "[token]"

_PARTITION = re.compile(r"-partition-\d+\Z")
_JWT = re.compile(r"eyJ(?<![\w-]...)[\w-]++\.[\w-]++\.[\w-]*+")
_NOT_A_NAME = re.compile(rf"{re.escape(TOKEN)}|[\ufffd\0]")
_ANONYMIZED = ("[REDACTED]", "SHA-256:", "MD5:")


def whole_topic(name: str) -> str:
    """A grant on a topic covers its partitions."""
    return _PARTITION.sub("", name) if "-partition-" in name else name


@lru_cache(maxsize=1024)
def namespace_of(resource: str) -> str:
    """Of a topic, or of a namespace itself."""
    return "/".join(resource.split("://", 1)[-1].split("/", 2)[:2])


def tenant_of(resource: str) -> str:
    return namespace_of(resource).partition("/")[0]


def without_tokens(name: str) -> str:
    """A client that is set up wrongly sends its token as a name, or in a path."""
    return _JWT.sub(TOKEN, name) if "eyJ" in name else name


def is_anonymized(role: str) -> bool:
    return role.startswith(_ANONYMIZED)


def unusable(refusal: Refusal) -> str:
    """Why a grant with these names would reach something else than what was refused, if so."""
    role, resource = refusal.role, refusal.resource
    if not role or is_anonymized(role):
        return "The log hides the role"
    if refusal.detail == CUT_SHORT:
        return "The line is cut short, perhaps by a line break in a name"
    if _NOT_A_NAME.search(f"{role} {resource}"):
        return "A name holds a token, or bytes that are not text"
    if refusal.system != "kafka":
        return "The role would be read as a wildcard" if "*" in (role[0], role[-1]) else ""
    if resource == "*" or role.partition(":")[2] == "*":
        return "The name * would be read as a wildcard"
    unnamed = not resource and refusal.reason != ANY_TOPIC
    if unnamed or resource != resource.strip() or role != role.strip():
        return "kafka-acls cannot take a name that is empty or has a space at either end"
    return ""
