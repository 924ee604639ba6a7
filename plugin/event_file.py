"""The file that `serve --events` appends to."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import orjson

from denylog.errors import DenylogError
from denylog.terminal import say, terminal_safe_json


class EventFile:
    """A full disk costs events, never counts. A file that is rotated away is started anew."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.lost = 0
        self._failing = False
        try:
            self._file = sys.stdout.fileno() if name == "-" else self._open()
        except OSError as error:
            raise DenylogError(f"cannot write events to {name}: {error.strerror}") from None

    def write(self, events: list[dict[str, str]]) -> None:
        data = terminal_safe_json(b"".join(orjson.dumps(event) + b"\n" for event in events))
        try:
            if self._rotated():
                old, self._file = self._file, self._open()
                os.close(old)
            while data:
                data = data[os.write(self._file, data) :]
        except OSError as error:
            if not self._failing:
                say(f"cannot write events to {self.name}: {error.strerror}; counting goes on")
            self.lost += data.count(b"\n")
            self._failing = True
        else:
            self._failing = False

    def _open(self) -> int:
        """Events name who uses what, so other users cannot read a new file."""
        return os.open(self.name, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o640)

    def _rotated(self) -> bool:
        with suppress(FileNotFoundError):
            return self.name != "-" and not os.path.samestat(
                Path(self.name).stat(), os.fstat(self._file)
            )
        return True
