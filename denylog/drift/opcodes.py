"""The JVM's instructions, reduced to what they do to the stack (JVM specification, chapter 6).

Sizes are in slots, of which a long or a double takes two.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from struct import unpack_from
from typing import Any, NamedTuple

Instruction = tuple[int, str, int, int, Any]
"""Its place, its action, the slots that it pops and pushes, and its operand."""


class _Opcode(NamedTuple):
    action: str
    length: int
    pops: int
    pushes: int
    operand: Any = None


def _table() -> dict[int, _Opcode]:
    table: dict[int, _Opcode] = {}

    def add(first: int, length: int, effects: str, action: str = "other") -> None:
        for code, (pops, pushes) in enumerate(map(list, effects.split()), first):
            table[code] = _Opcode(action, length, int(pops), int(pushes))

    add(0x00, 1, "00 01 01 01 01 01 01 01 01 02 02 01 01 01 02 02")  # nop, constants
    add(0x01, 1, "01", "null")
    add(0x10, 2, "01")  # bipush
    add(0x11, 3, "01 01 01 02")  # sipush to ldc2_w
    add(0x12, 2, "01", "constant")
    add(0x13, 3, "01", "constant")
    add(0x15, 2, "01 02 01 02")  # loads of numbers
    add(0x1A, 1, "01 " * 4 + "02 " * 4 + "01 " * 4 + "02 " * 4)
    add(0x19, 2, "01", "load")
    add(0x2E, 1, "21 22 21 22 21 21 21 21")  # loads from arrays
    add(0x36, 2, "10 20 10 20")  # stores of numbers
    add(0x3B, 1, "10 " * 4 + "20 " * 4 + "10 " * 4 + "20 " * 4)
    add(0x3A, 2, "10", "store")
    add(0x4F, 1, "30 40 30 40 30 30 30 30 10 20")  # stores into arrays, pop, pop2
    add(0x53, 1, "30", "element")
    add(0x60, 1, "21 42 " * 10 + "11 22 " * 2 + "21 32 " * 3 + "21 42 " * 3)  # arithmetic
    add(0x84, 3, "00")  # iinc
    add(0x85, 1, "12 11 12 21 21 22 11 12 12 21 22 21 11 11 11 41 21 21 41 41")  # casts, compares
    add(0x99, 3, "10 " * 6 + "20 " * 8, "branch")
    add(0xA7, 3, "00", "goto")
    add(0xA8, 3, "00")  # jsr and ret are from before Java 6
    add(0xA9, 2, "00", "exit")
    add(0xAA, 0, "10 10", "switch")
    add(0xAC, 1, "10 20 10 20 10 00", "exit")
    add(0xB0, 1, "10", "return")
    add(0xBB, 3, "01", "new")
    add(0xBC, 2, "11")  # newarray
    add(0xBD, 3, "11", "array")
    add(0xBE, 1, "11 10 00 11 10 10")  # arraylength to monitorexit
    add(0xBF, 1, "10", "exit")
    add(0xC0, 3, "00 11")  # checkcast, instanceof
    add(0xC5, 4, "01", "arrays")
    add(0xC6, 3, "10 10", "branch")
    add(0xC8, 5, "00", "goto")
    add(0xC9, 5, "00")  # jsr_w
    for slot in range(4):
        table[0x2A + slot] = _Opcode("load", 1, 0, 1, slot)
        table[0x4B + slot] = _Opcode("store", 1, 1, 0, slot)
    # dup to swap: the popped slots, in the order in which they come back.
    for code, order in enumerate(("00", "101", "2012", "0101", "12012", "230123", "10"), 0x59):
        table[code] = _Opcode("copy", 1, len(set(order)), len(order), tuple(map(int, order)))
    for code, action in enumerate(("get", "put") * 2, 0xB2):
        table[code] = _Opcode(action, 3, code > 0xB3, 0)
    for code, action in enumerate(("call",) * 4 + ("dynamic",), 0xB6):
        table[code] = _Opcode(action, 3 if code < 0xB9 else 5, code not in (0xB8, 0xBA), 0)
    return table


_OPCODES = _table()
_WIDE, _TABLESWITCH = 0xC4, 0xAA


def instructions(code: bytes) -> Iterator[Instruction]:
    """For a field or a call, `pops` counts only the object; the descriptor gives the rest."""
    at = 0
    while at < len(code):
        wide = code[at] == _WIDE
        action, length, pops, pushes, operand = _OPCODES[code[at + wide]]
        length <<= wide
        if action in ("branch", "goto"):
            operand = [at + int.from_bytes(code[at + 1 : at + length], signed=True)]
        elif action == "switch":
            length, operand = _switch(code, at)
        elif action == "arrays":
            pops = code[at + 3]
        elif length > 1:
            operand = int.from_bytes(code[at + 1 + wide : at + min(length, 3 + wide)])
        yield at, action, pops, pushes, operand
        at += length


def _switch(code: bytes, at: int) -> tuple[int, list[int]]:
    start = (at + 4) & ~3
    default, low = unpack_from(">ii", code, start)
    if code[at] == _TABLESWITCH:
        words = 3 + unpack_from(">i", code, start + 8)[0] - low + 1
        offsets = unpack_from(f">{words}i", code, start)[3:]
    else:
        words = 2 + 2 * low
        offsets = unpack_from(f">{words}i", code, start)[3::2]
    return start + 4 * words - at, [at + offset for offset in (default, *offsets)]


@lru_cache(maxsize=4096)
def slots(descriptor: str) -> tuple[tuple[int, ...], int]:
    """The size of each argument and of the result. A field has no arguments."""
    arguments, _, result = descriptor.rpartition(")")
    sizes = {"J": 2, "D": 2, "V": 0}
    types = re.findall(r"\[*(?:L[^;]*;|[A-Z])", arguments)
    return tuple(sizes.get(name, 1) for name in types), sizes.get(result, 1)
