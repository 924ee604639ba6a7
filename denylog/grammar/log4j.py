"""Compile a Log4j conversion pattern into patterns."""

import re
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from string import ascii_letters, ascii_uppercase, digits

import pyparsing as pp

from denylog.errors import DenylogError
from denylog.grammar.dates import ANY_STAMP, date_pattern
from denylog.model import TextLayout
from denylog.patterns import NUMBER, SPACES, TOKEN, Gap, Pattern, Piece, Run, Typed, join

LONGEST_PATTERN = 2000
MOST_READINGS = 64

_NAME = Run(ascii_letters + digits + "_$.~*")
# Tight enough that a time zone's name is not taken for a level.
_LEVEL = (*(Run(chars, many=False) for chars in ("DEFITW", "AENR", "ABFRT")), Run(ascii_uppercase))
_SPELLINGS: dict[str, Pattern] = {
    "t thread tn threadName": (Gap("thread"),),
    "c logger": (Typed("logger", (_NAME,)),),
    "m msg message": (Gap("message"),),
    "C class": (Typed("class", (_NAME,)),),
    "L line": (Run(digits + "?-", optional=True),),
    "T tid threadId tp threadPriority r relative N nano sn sequenceNumber": (NUMBER,),
    "F file M method l location pid processId u uuid fqcn endOfBatch": (TOKEN,),
    "x NDC marker markerSimpleName K map MAP": (Gap(),),
    "n ex exception throwable xEx xException xThrowable rEx rException rThrowable": (),
}
_SIMPLE = {name: pieces for spellings, pieces in _SPELLINGS.items() for name in spellings.split()}
_CONTEXT = ("X", "mdc", "MDC")
_OPTIONAL = ("notEmpty", "varsNotEmpty", "variablesNotEmpty", "equals", "equalsIgnoreCase")
_COLOURS = ("black", "blue", "cyan", "green", "magenta", "red", "white", "yellow")
_TRANSPARENT = ("highlight", "style", "maxLen", "maxLength", *_COLOURS)
_REWRITING = ("enc", "encode", "replace")
_KNOWN = (*_SIMPLE, *_CONTEXT, *_OPTIONAL, *_TRANSPARENT, *_REWRITING, "d", "date", "p", "level")


@dataclass(frozen=True)
class _Conversion:
    name: str
    width: str
    options: list[str]


def _grammar() -> pp.ParserElement:
    braces = pp.Forward()
    braces <<= pp.Combine("{" + pp.ZeroOrMore(pp.CharsNotIn("{}") | braces) + "}")
    conversion = pp.Regex(r"%(?P<width>-?\d*(?:\.-?\d+)?)(?P<word>[A-Za-z]+)") + pp.ZeroOrMore(
        braces
    )
    conversion.set_parse_action(
        lambda found: _Conversion(found["word"], found["width"], [o[1:-1] for o in found[1:]])
    )
    lookup = (pp.Regex(r"\$+") + braces).set_parse_action(lambda: _Conversion("x", "", []))
    percent = pp.Literal("%%").set_parse_action(lambda: "%")
    text = pp.Regex(r"[^%$]+|\$")
    return pp.ZeroOrMore(percent | conversion | lookup | text).leave_whitespace().parse_with_tabs()


_PATTERN = _grammar()
_TRAILING_MAP = re.compile(
    r"(%(?:m|msg|message)(?:\{\w*\})?)(?: %(?:X|mdc|MDC)|%(?:equals|notEmpty)\{ %(?:X|mdc|MDC)\}"
    r"(?:\{ \{\}\}\{\})?| %equals\{%X\}\{\{\}\}\{\})(?![{\w])"
)


def compile_layout(name: str, source: str, *, any_date: bool = False) -> TextLayout:
    """With `any_date`, %d stands for a stamp of any usual format."""
    if len(source) > LONGEST_PATTERN or source.count("{") > MOST_READINGS:
        raise DenylogError(f"the layout {source[:40]!r}... is too long for a Log4j pattern")
    # A map right after the message is read with it, as only the rules can tell where it starts.
    line, trailing_map = _TRAILING_MAP.subn(r"\1", source.replace("\\t", "\t").removesuffix("\\n"))
    compiler = _Compiler(source, any_date)
    patterns = [compiler.finish(pieces) for pieces in compiler.readings(line)]
    cut = [
        (*pattern[:i], Gap("message"))
        for pattern in patterns
        for i, piece in enumerate(pattern)
        if piece == Gap("message", last=True)
    ]
    return TextLayout(
        name,
        source,
        tuple(dict.fromkeys(patterns)),
        tuple(dict.fromkeys(cut)),
        bool(trailing_map),
        compiler.date,
    )


class _Compiler:
    def __init__(self, source: str, any_date: bool) -> None:
        self.source, self.any_date = source, any_date
        self.date: Pattern = ()

    def error(self, problem: str) -> DenylogError:
        return DenylogError(f"cannot use the layout {self.source!r}: {problem}")

    def readings(self, text: str) -> list[Pattern]:
        try:
            parts = _PATTERN.parse_string(text, parse_all=True)
        except pp.ParseException as error:
            raise self.error(f"{text[error.loc :][:12]!r} is not a conversion") from None
        options = [[(part,)] if isinstance(part, str) else self.convert(part) for part in parts]
        if prod(map(len, options)) > MOST_READINGS:
            raise self.error(f"its optional parts make more than {MOST_READINGS} layouts")
        return [join(*(piece for part in chosen for piece in part)) for chosen in product(*options)]

    def convert(self, conversion: _Conversion) -> list[Pattern]:
        if conversion.name not in _KNOWN:
            raise self.error(f"the conversion %{conversion.name} is not supported")
        readings = self.unpadded(conversion.name, conversion.options)
        width = re.fullmatch(r"(-?)(\d*)(\.-?\d+)?", conversion.width)
        assert width
        if width[3] and "-" not in width[3] and (Gap("message"),) in readings:
            raise self.error(f"%{conversion.width}{conversion.name} drops the start of a message")
        if not width[2]:
            return readings
        return [(*r, SPACES) if width[1] else (SPACES, *r) for r in readings]

    def unpadded(self, name: str, options: list[str]) -> list[Pattern]:
        first = options[0] if options else ""
        if name in _SIMPLE:
            return [_SIMPLE[name]]
        if name in ("d", "date"):
            return [(Typed("stamp", parts),) for parts in self.stamps(first)]
        if name in ("p", "level"):
            return [(Typed("level", _LEVEL if self.any_date else (Run(ascii_letters),)),)]
        if name in _CONTEXT:
            return [(Gap(),)] if first else [("{", Gap("map"), "}")]
        inner = self.readings(first)
        if name in _OPTIONAL:
            return [*inner, *self.readings(options[2] if len(options) > 2 else "")]
        if name in _REWRITING and not _only_line_breaks(options[1:]):
            if any(Gap("message") in reading for reading in inner):
                raise self.error(f"the conversion %{name} rewrites the message")
            return [(Gap(),)]
        return inner

    def stamps(self, java_format: str) -> list[tuple[str | Run, ...]]:
        if self.any_date:
            return list(ANY_STAMP)
        self.date = date_pattern(java_format or "DEFAULT")
        parts = [p.parts if isinstance(p, Typed) else (p,) for p in self.date]
        return [tuple(p for part in parts for p in part if not isinstance(p, Gap)), ANY_STAMP[0]]

    def finish(self, pieces: Pattern) -> Pattern:
        """Let spaces stretch, and keep to what can be scanned in linear time."""
        if pieces.count(Gap("message")) != 1:
            raise self.error("it needs the message, %m, exactly once")
        has_logger = any(isinstance(p, Typed) and p.name == "logger" for p in pieces)
        done: list[Piece] = []
        taken = set()
        for piece in (part for whole in pieces for part in _stretched(whole)):
            if isinstance(piece, Typed | Gap):
                name = "logger" if piece.name == "class" and not has_logger else piece.name
                piece = replace(piece, name="" if name in taken or name == "class" else name)
                taken.add(name)
            self.append(done, piece)
        while done[-1] in (" ", SPACES):
            done.pop()
        if done[-1] != Gap("message"):
            done[done.index(Gap("message"))] = Gap("message", last=True)
            done += [] if isinstance(done[-1], Gap) else [SPACES]
        flat = [p.parts if isinstance(p, Typed) and not p.name else (p,) for p in done]
        return join(*(piece for parts in flat for piece in parts))

    def append(self, done: list[Piece], piece: Piece) -> None:
        after_gap = bool(done) and isinstance(done[-1], Gap)
        if piece == " " and done[-1:] == [SPACES]:
            # Padding and a space are one stretch of spaces; so are two spaces.
            done[-1:] = [] if done[-2:-1] == [" "] else [" ", SPACES]
            done += [SPACES] if done[-1] == " " else []
        elif piece == SPACES and (
            after_gap
            or done[-1:] == [SPACES]
            or (len(done) > 1 and isinstance(done[-2], Gap) and done[-1] == " ")
        ):
            # Padding after a gap goes into the gap: a search for many spaces is not linear.
            pass
        elif after_gap and not isinstance(piece, str):
            if Gap("message") in (piece, done[-1]) or not isinstance(piece, Gap):
                raise self.error("two conversions have no text between them")
        else:
            done.append(piece)


def _stretched(piece: Piece) -> list[Piece]:
    if not isinstance(piece, str):
        return [piece]
    parts = filter(None, re.split("( +)", piece))
    return [p for part in parts for p in ((" ", SPACES) if part[0] == " " else (part,))]


def _only_line_breaks(options: list[str]) -> bool:
    return bool(options) and bool(re.fullmatch(r"CRLF|(?:\\+[rn]|[\r\n\[\]()|+?])+", options[0]))
