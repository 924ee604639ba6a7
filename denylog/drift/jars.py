"""Take a broker's classes, and its release, out of one jar."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Collection
from dataclasses import dataclass

from ahocorasick_rs import BytesAhoCorasick

from denylog.drift.known import Known
from denylog.errors import DenylogError

LARGEST_CLASS = 16 << 20

_VERSION = r"[0-9]{1,6}\.[0-9]{1,6}\.[0-9]{1,6}[0-9A-Za-z.+-]{0,40}?"
_VERSION_FILES = (
    r"META-INF/maven/org\.apache\.(?:pulsar|kafka)/[^/]+/pom\.properties",
    r"kafka/kafka-version\.properties",
    r"META-INF/MANIFEST\.MF",
)
# Confluent Platform numbers its builds of Kafka in its own way: 7.6.0-ccs is Kafka 3.6.
_CONFLUENT = {5: (2, 0), 6: (2, 6), 7: (3, 0), 8: (4, 0)}


@dataclass(frozen=True, slots=True)
class Jar:
    path: str
    version: str
    """Empty if the jar does not say."""
    names: frozenset[str]
    """All of its broker classes, less the inner ones."""
    classes: dict[str, bytes]
    """By their paths, those that the rules name or that hold the words of a refusal."""


def outer_name(path: str) -> str:
    """An inner class or a lambda logs in the name of the class around it."""
    return path.removesuffix(".class").partition("$")[0].replace("/", ".")


class JarReader:
    def __init__(self, known: Known) -> None:
        self._known = known
        self.folders = known.folders
        words = [word.encode() for word in (*known.refusals, *known.loggers)]
        self._find = BytesAhoCorasick([word.lower() for word in words]).find_matches_as_indexes

    def jar(self, path: str, data: bytes) -> Jar | None:
        """None for a jar with no class of a broker."""
        try:
            if not zipfile.is_zipfile(io.BytesIO(data)):
                raise zipfile.BadZipFile("it is cut short, or is no zip file")
            # Names are stored plain. Listing those of every library would take most of the time.
            directory = _directory(data)
            if not any(folder.encode() in directory for folder in self.folders):
                return None
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                return self.classes(path, archive.namelist(), lambda n: _unzip(archive, n))
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
            raise DenylogError(f"{path} is a damaged jar: {error or 'it is cut short'}") from None

    def classes(
        self, path: str, entries: Collection[str], read: Callable[[str], bytes]
    ) -> Jar | None:
        names = [n for n in entries if n.startswith(self.folders) and n.endswith(".class")]
        if not names:
            return None
        classes = {}
        for name in names:
            data = read(name)
            if outer_name(name) in self._known.classes or self._find(data.lower()):
                classes[name] = data
        return Jar(path, _version(path, entries, read), frozenset(map(outer_name, names)), classes)


def _directory(data: bytes) -> bytes:
    """A zip file's end, from its list of entries on. Zip64 puts up to 76 bytes after that list."""
    end = data.rindex(b"PK\x05\x06")
    size = int.from_bytes(data[end + 12 : end + 16], "little")
    return data[max(0, end - size - 76) :]


def _unzip(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > LARGEST_CLASS:
        raise ValueError(f"{name} is larger than the {LARGEST_CLASS >> 20} MiB that a class may be")
    return archive.read(name)


def _version(path: str, entries: Collection[str], read: Callable[[str], bytes]) -> str:
    others = [name for name in entries if not name.endswith(".class")]
    texts = (
        read(name).decode(errors="replace")
        for wanted in _VERSION_FILES
        for name in others
        if re.fullmatch(wanted, name)
    )
    stated = (
        re.search(rf"(?m)^(?:version=|Implementation-Version: )({_VERSION})\s*$", t) for t in texts
    )
    # Most of Kafka's jars have it only in their names, after Scala's: kafka_2.13-3.9.1.jar.
    found = next(filter(None, stated), None) or re.search(rf"-({_VERSION})\.jar$", path)
    version = found[1] if found else ""
    confluent = re.fullmatch(r"([5-8])\.([0-9]+)\..*-c(?:cs|e)", version)
    if confluent:
        major, minor = _CONFLUENT[int(confluent[1])]
        return f"{major}.{minor + int(confluent[2])}"
    return version
