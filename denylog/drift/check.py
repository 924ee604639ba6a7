"""From the paths that a user names to a verdict on each of a broker's jars."""

from collections.abc import Sequence

from denylog.drift.findings import Verdict
from denylog.drift.jars import JarReader
from denylog.drift.judge import judge
from denylog.drift.known import Known
from denylog.drift.sources import find_jars
from denylog.errors import DenylogError
from denylog.model import Pack


def check(paths: Sequence[str], pack: Pack, version: str | None = None) -> list[Verdict]:
    """`version` is taken for that of every jar."""
    known = Known(pack)
    reader = JarReader(known)
    verdicts: dict[str, Verdict] = {}
    for jar in (jar for path in dict.fromkeys(paths) for jar in find_jars(path, reader)):
        verdicts[jar.path] = judge(jar, known, version or jar.version)
    if not verdicts:
        systems = " or ".join(system.name for system in known.pack.systems)
        raise DenylogError(
            f"found no {systems} broker classes in {', '.join(paths)}; "
            "give the broker's lib folder, or a jar such as pulsar-broker or kafka-metadata"
        )
    return list(verdicts.values())
