"""Read a program's output: its words, its values, which of those are timings, and its own verdict on itself."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from xlate.config import Settings

_UNIT = (
    r"(?:[mnuµμ]?s|[mnuµμ]?secs?|(?:milli|micro|nano)?seconds?|min(?:ute)?s|cycles|ticks|fps"
    r"|[kmgtp]?(?:fl|i)?ops(?:/s)?|[kmgt]i?(?:b|bytes?)ps|[mg]l?ups"
    r"|(?:\w+ ){0,2}[\w.]+ ?(?:/|per )(?:[mnu]?s|sec|second))\b"
)
_TOKEN = re.compile(
    rf"""
    (?P<clock> \b\d\d?:\d\d:\d\d(?:\.\d+)? )
  | (?<![\w.]) (?:
        (?P<real> [-+]? (?: (?:\d+\.\d+|\.\d+|\d+\.(?!\w))(?:e[-+]?\d+)? | \d+e[-+]\d+ | (?:nan|inf(?:inity)?)\b ) )
      | (?P<whole> [-+]?\d+ (?= \b | (?-x:{_UNIT}) ) )
      | (?P<hex> 0x[0-9a-f]+\b | (?=[a-f]*\d)[0-9a-f]{{2,}}\b ) )
  | \w+ | \S""",
    re.VERBOSE | re.IGNORECASE,
)
_THEN_UNIT = re.compile(rf"[ \t]*(?:#[a-z ]*)?[(\[]?{_UNIT}(?![ \t]*=)", re.IGNORECASE)
_TIMING_WORD = re.compile(
    r"(?<![a-z])((run|wall|cpu|gpu)?time(r|s)?|timings?|elapsed|took|duration|latency|bandwidth|bw|throughput|speed-?up"
    r"|performance|[mgt]flops?)(?![a-z])|[a-z]/s(ec)?\b",
    re.IGNORECASE,
)
RESULT_WORD = re.compile(r"sums?\b|hash|\berr|result|norm\b|resid|\bdiff\b|\brmse?\b|value|energy", re.IGNORECASE)
_PASS = re.compile(
    r"\b(PASS(ED)?|SUCCESS(FUL)?|OK|MATCH(ES)?|CORRECT)\b"
    r"|(?i:\b(pass(ed)?|success(ful)?)\W*$|results (match|are correct))"
)
_FAIL = re.compile(
    r"(?<!\b0 )\b(FAIL(ED|URE)?|MISMATCH|INCORRECT|UNSUCCESSFUL)\b(?!\W*0\b)"
    r"|(?i:(^\W*|\b(tests?|verification|validation|check|result)\W+)fail(ed)?\W*$"
    r"|^\W*mismatch (at|of)\b|number of (failures|errors|mismatches)\W+[1-9])"
)
_SOURCE_LINE = re.compile(r"(\.(?:cuh?|hip|[ch](?:pp|xx)?|cc) ?[:(] ?)\d+")
_VENDOR = re.compile(r"^(cuda|hip)")


class Kind(Enum):
    WORD = auto()
    EXACT = auto()
    """A whole number or a hexadecimal one."""
    REAL = auto()
    TIMING = auto()


@dataclass(frozen=True)
class Line:
    text: str
    tokens: tuple[str, ...]
    kinds: tuple[Kind, ...]
    passes: bool
    fails: bool

    @property
    def shape(self) -> tuple[str, ...]:
        """The line without its values. Lines of one shape say the same thing about perhaps different values."""
        return tuple(token if kind is Kind.WORD else "#" for token, kind in zip(self.tokens, self.kinds, strict=True))


def read_lines(text: str, settings: Settings) -> list[Line]:
    """The lines of `text`, without blank ones and those that the settings ignore."""
    passing = re.compile(settings.pass_pattern) if settings.pass_pattern else _PASS
    failing = re.compile(settings.fail_pattern) if settings.fail_pattern else _FAIL
    ignored = [re.compile(pattern) for pattern in settings.ignore]
    lines = []
    for line in text.splitlines():
        if line.strip() and not any(pattern.search(line) for pattern in ignored):
            fails = failing.search(line) is not None
            lines.append(Line(line, *_tokens(line), not fails and passing.search(line) is not None, fails))
    return lines


def _tokens(line: str) -> tuple[tuple[str, ...], tuple[Kind, ...]]:
    tokens, kinds, label_start = [], [], 0
    # The includes that a port adds move its lines.
    line = _SOURCE_LINE.sub(r"\1line", line)
    for found in _TOKEN.finditer(line):
        text, group = found[0], found.lastgroup
        if group is None:
            # A program may print the name of its API, or of a call that a macro turned into a string.
            tokens.append(_VENDOR.sub("gpu", text.lower()) if _VENDOR.match(text.lower()) else text)
            kinds.append(Kind.WORD)
            label_start = found.end() if text in ",;|" else label_start
            continue
        kind = Kind.REAL if group == "real" else Kind.EXACT
        label = line[label_start : found.start()]
        labelled = _TIMING_WORD.search(label) and not RESULT_WORD.search(label)
        share = line.startswith(("%", " %"), found.end()) and Kind.TIMING in kinds
        if group == "clock" or (group != "hex" and (labelled or share or _THEN_UNIT.match(line, found.end()))):
            kind = Kind.TIMING
        tokens.append(text)
        kinds.append(kind)
        label_start = found.end()
    return tuple(tokens), tuple(kinds)
