"""The parts of a class file that hold text and code (JVM specification, chapter 4)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from struct import unpack_from
from typing import Any, NamedTuple

_UTF8, _LONG, _DOUBLE, _CLASS, _STRING, _HANDLE = 1, 5, 6, 7, 8, 15
_PAIRS = (9, 10, 11, 12, 17, 18)
_SINGLES = (_CLASS, _STRING, 16, 19, 20)
_PRIVATE, _STATIC = 0x2, 0x8


class Member(NamedTuple):
    owner: str
    name: str
    descriptor: str


@dataclass(frozen=True, slots=True)
class Method:
    private: bool
    static: bool
    code: bytes
    handlers: tuple[tuple[int, int], ...]
    """Where each `try` starts, and where its `catch` does."""


class ClassFile:
    """Damaged bytes raise ValueError, LookupError, TypeError or struct.error, now or on use."""

    def __init__(self, data: bytes) -> None:
        if not data.startswith(b"\xca\xfe\xba\xbe"):
            raise ValueError("not a class file")
        self._data, self._at = data, 8
        self._pool = self._read_pool()
        self.member = cache(self._member)
        _, this, _, interfaces = self._take(4)
        self._take(interfaces)
        self.name = self._utf8(self._pool[this][1])
        self.fields = {name for _, name, _, _ in self._members()}
        self.methods = {
            Member(self.name, name, descriptor): _method(flags, attributes["Code"])
            for flags, name, descriptor, attributes in self._members()
            if "Code" in attributes
        }
        self._bootstraps = list(_bootstraps(self._attributes().get("BootstrapMethods", b"\0\0")))

    def strings(self) -> list[str]:
        return [self._utf8(value) for tag, value in self._pool if tag == _STRING]

    def string(self, index: int) -> str | None:
        tag, value = self._pool[index]
        return self._utf8(value) if tag == _STRING else None

    def _member(self, index: int) -> Member:
        owner, name_and_type = self._pool[index][1]
        return Member(
            self._utf8(self._pool[owner][1]), *map(self._utf8, self._pool[name_and_type][1])
        )

    def call_site(self, index: int) -> tuple[Member, list[str | Member | None]]:
        """What an `invokedynamic` calls, and the constants that it was made with."""
        number, name_and_type = self._pool[index][1]
        arguments = [
            self.member(self._pool[i][1]) if self._pool[i][0] == _HANDLE else self.string(i)
            for i in self._bootstraps[number]
        ]
        return Member("", *map(self._utf8, self._pool[name_and_type][1])), arguments

    def _utf8(self, index: int) -> str:
        return str(self._pool[index][1], errors="replace")

    def _take(self, count: int) -> tuple[int, ...]:
        self._at += 2 * count
        return unpack_from(f">{count}H", self._data, self._at - 2 * count)

    def _read_pool(self) -> list[tuple[int, Any]]:
        (count,) = self._take(1)
        data, at = self._data, self._at
        pool: list[tuple[int, Any]] = [(0, None)]
        while len(pool) < count:
            tag, first = data[at], data[at + 1] << 8 | data[at + 2]
            value: Any = first
            if tag == _UTF8:
                value, size = data[at + 3 : at + 3 + first], 3 + first
            elif tag in _PAIRS:
                value, size = (first, data[at + 3] << 8 | data[at + 4]), 5
            elif tag in _SINGLES:
                size = 3
            elif tag == _HANDLE:
                value, size = data[at + 2] << 8 | data[at + 3], 4
            else:
                size = {3: 5, 4: 5, _LONG: 9, _DOUBLE: 9}[tag]
            # A long or a double takes two places.
            pool += [(tag, value)] * (2 if size == 9 and tag != _UTF8 else 1)
            at += size
        self._at = at
        return pool

    def _members(self) -> Iterator[tuple[int, str, str, dict[str, bytes]]]:
        for _ in range(self._take(1)[0]):
            flags, name, descriptor = self._take(3)
            yield flags, self._utf8(name), self._utf8(descriptor), self._attributes()

    def _attributes(self) -> dict[str, bytes]:
        found = {}
        for _ in range(self._take(1)[0]):
            name, high, low = self._take(3)
            start, self._at = self._at, self._at + (high << 16 | low)
            if self._at > len(self._data):
                raise ValueError("cut short")
            found[self._utf8(name)] = self._data[start : self._at]
        return found


def _method(flags: int, attribute: bytes) -> Method:
    (size,) = unpack_from(">I", attribute, 4)
    (count,) = unpack_from(">H", attribute, 8 + size)
    table = unpack_from(f">{4 * count}H", attribute, 10 + size)
    handlers = tuple(zip(table[::4], table[2::4], strict=True))
    return Method(bool(flags & _PRIVATE), bool(flags & _STATIC), attribute[8 : 8 + size], handlers)


def _bootstraps(attribute: bytes) -> Iterator[tuple[int, ...]]:
    words = unpack_from(f">{len(attribute) // 2}H", attribute)
    at = 1
    for _ in range(words[0]):
        start, at = at + 2, at + 2 + words[at + 1]
        yield words[start:at]
