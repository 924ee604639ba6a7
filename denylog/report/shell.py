"""Write commands for a shell. A name in one is never code, an option or a terminal escape."""

import shlex
from collections.abc import Iterable
from functools import lru_cache

_quoted = lru_cache(maxsize=256)(shlex.quote)
"""Most words are the same from command to command."""


def option(flag: str, value: str) -> tuple[str, ...]:
    """pulsar-admin reads a word that starts with @ as a file of arguments."""
    return (f"{flag}={value}",) if value.startswith(("-", "@")) else (flag, value)


def operand(value: str, *options: str) -> tuple[str, ...]:
    return (*options, "--", value) if value.startswith(("-", "@")) else (value, *options)


def exact(words: Iterable[str]) -> str:
    """For any POSIX shell, with every character as it is."""
    return " ".join(map(_quoted, words))


def visible(word: str) -> str:
    """For a screen: what cannot be seen is spelled in the $'...' quotes of bash, ksh and zsh."""
    if word.isprintable():
        return _quoted(word)
    return f"$'{''.join(map(_spelled, word))}'"


def wrapped(words: Iterable[str], width: int) -> list[str]:
    """Lines that a shell reads as one command. A flag stays beside its value."""
    pieces: list[str] = []
    takes_value = False
    for word in words:
        if takes_value and not word.startswith("-"):
            pieces[-1] += f" {visible(word)}"
        else:
            pieces.append(visible(word))
        takes_value = word.startswith("--") and "=" not in word
    lines = pieces[:1]
    for number, piece in enumerate(pieces[1:], 2):
        room = width if number == len(pieces) else width - len(" \\")
        if len(lines[-1]) + 1 + len(piece) <= room:
            lines[-1] += f" {piece}"
        else:
            lines[-1] += " \\"
            lines.append(f"  {piece}")
    return lines


def _spelled(char: str) -> str:
    if char.isprintable() and char not in "\\'!":
        return char
    return "".join(f"\\{byte:03o}" for byte in char.encode())
