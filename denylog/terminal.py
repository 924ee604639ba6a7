"""Messages for a person. Whatever a log holds stays text on their terminal."""

import re
import sys


def printable(text: str) -> str:
    """With escapes, line breaks and invisible marks spelled out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def terminal_safe_json(data: bytes) -> bytes:
    """JSON may hold C1 controls and U+2028 raw, which terminals and line splitters act on."""
    if data.isascii():
        return data
    return re.sub(
        rb"\xc2[\x80-\x9f]|\xe2\x80[\xa8\xa9]", lambda m: b"\\u%04x" % ord(m[0].decode()), data
    )


def say(message: str) -> None:
    print(f"denylog: {printable(message)}", file=sys.stderr)
