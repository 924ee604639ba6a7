"""Find jars in what a user names: jars, folders, tar files and saved container images."""

import io
import json
import os
import sys
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, cast

from denylog.drift.jars import Jar, JarReader
from denylog.errors import DenylogError

LARGEST_JAR = 1 << 30

Layer = dict[PurePosixPath, Jar | None]
"""The jars of a tar file, and the marks by which an image's layer deletes those below it."""


def find_jars(name: str, reader: JarReader) -> list[Jar]:
    """Those with a broker's classes."""
    try:
        if name == "-":
            if sys.stdin.isatty():
                raise DenylogError("- reads a tar stream or a jar from a pipe, not a terminal")
            found = _stream("stdin", cast(io.BufferedReader, sys.stdin.buffer), reader)
        elif Path(name).is_dir():
            found = _folder(Path(name), reader)
        else:
            found = _file(Path(name), reader)
        return [jar for jar in found if jar]
    except OSError as error:
        raise DenylogError(f"cannot read {error.filename or name}: {error.strerror}") from None


def _is_jar(name: str) -> bool:
    """macOS keeps a file's attributes in a hidden file with the same ending."""
    return name.lower().endswith(".jar") and not name.startswith(".")


def _file(path: Path, reader: JarReader) -> Iterator[Jar | None]:
    with path.open("rb") as file:
        yield from _stream(str(path), file, reader)


def _folder(folder: Path, reader: JarReader) -> Iterator[Jar | None]:
    def fail(error: OSError) -> None:
        raise error

    unpacked: dict[str, Path] = {}
    seen = set()
    for parent, folders, files in os.walk(folder, onerror=fail, followlinks=True):
        # Packages link one lib folder under several names, sometimes in a circle.
        if (real := Path(parent).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders.sort()
        for path in (Path(parent, name) for name in sorted(files)):
            if _is_jar(path.name) and path.is_file():
                yield from _file(path, reader)
            elif path.suffix in (".class", ".properties", ".MF"):
                unpacked[path.relative_to(folder).as_posix()] = path
    yield reader.classes(str(folder), unpacked, lambda name: unpacked[name].read_bytes())


def _stream(name: str, file: io.BufferedReader, reader: JarReader) -> Iterator[Jar | None]:
    start = file.peek(4)
    if _is_jar(Path(name).name) or start.startswith(b"PK\x03\x04"):
        yield _jar(name, file, reader)
        return
    if not start:
        raise DenylogError(f"{name} is empty")
    try:
        archive = _open(name, file)
    except tarfile.TarError:
        raise DenylogError(f"{name} is neither a jar nor a tar file") from None
    try:
        yield from _tar(name, archive, reader, image=True).values()
    except (tarfile.TarError, zlib.error, EOFError) as error:
        raise DenylogError(f"{name} is a damaged tar file: {error}") from None


def _jar(path: str, file: IO[bytes], reader: JarReader) -> Jar | None:
    data = file.read(LARGEST_JAR + 1)
    if len(data) > LARGEST_JAR:
        raise DenylogError(f"{path} is larger than the 1 GiB that a jar may be")
    return reader.jar(path, data)


def _open(name: str, file: io.BufferedReader) -> tarfile.TarFile:
    if file.peek(4).startswith(b"\x28\xb5\x2f\xfd"):
        raise DenylogError(f"{name} is compressed with zstd; unpack it, or use `docker export`")
    return tarfile.open(fileobj=file, mode="r|*", bufsize=1 << 16)


def _tar(name: str, archive: tarfile.TarFile, reader: JarReader, *, image: bool) -> Layer:
    found: Layer = {}
    layers: dict[PurePosixPath, Layer] = {}
    order = None
    for member in archive:
        path = PurePosixPath(member.name)
        if path.name.startswith(".wh."):
            found[path] = None
        if not member.isfile():
            continue
        file = cast(io.BufferedReader, archive.extractfile(member))
        if _is_jar(path.name):
            found[path] = _jar(f"{name}:{path}", file, reader)
        elif image and str(path) == "manifest.json":
            order = _layer_order(file.read(1 << 20))
        elif image and _is_layer(path) and file.peek(1)[:1] not in (b"{", b""):
            layers[path] = _tar(name, _open(f"{name}:{path}", file), reader, image=False)
    # tarfile takes a stream that breaks off between two files for a whole one.
    if image and archive.fileobj.tell() < archive.offset + tarfile.BLOCKSIZE:
        raise tarfile.ReadError("it is cut short")
    for layer in (layers[path] for path in order or layers if path in layers):
        found = {path: jar for path, jar in found.items() if not _deleted(path, layer)} | layer
    return found


def _is_layer(path: PurePosixPath) -> bool:
    """As `docker save` and `podman save` name them. JSON documents lie among the blobs."""
    return path.parts[:1] == ("blobs",) or (path.suffix == ".tar" and len(path.parts) <= 2)


def _layer_order(manifest: bytes) -> list[PurePosixPath]:
    try:
        return [PurePosixPath(layer) for image in json.loads(manifest) for layer in image["Layers"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        return []  # Some other file of that name.


def _deleted(path: PurePosixPath, layer: Layer) -> bool:
    return any(
        place.parent / mark in layer
        for place in (path, *path.parents)
        for mark in (f".wh.{place.name}", ".wh..wh..opq")
    )
