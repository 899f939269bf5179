"""Read a program's output: its words, its values, which of those are timings, and its own verdict on itself."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from xlate.project.config import Settings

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
_THEN_UNIT = re.compile(rf"[ \t]*(?:#[a-z ]*(?<![a-z]))?[(\[]?(?P<unit>{_UNIT})(?![ \t]*=)", re.IGNORECASE)
_UNIT_IN_LABEL = re.compile(rf"(?:[(\[]|\bin )(?P<unit>{_UNIT})|\b(?P<rate>[\w.]+/s\b|[kmgt]flops)", re.IGNORECASE)
_TIMING_WORD = re.compile(
    r"(?<![a-z])((run|wall|cpu|gpu)?time(r|s)?(?! ?step)|timings?|elapsed|took|duration|latency"
    r"|bandwidth|bw|throughput|speed-?up|performance|[mgt]flops?|mem(ory)? usage|rss)(?![a-z])|[a-z]/s(ec)?\b",
    re.IGNORECASE,
)
_SHARE_OF_TIME = re.compile(r"overlap|utili[sz]ation|overhead|of peak", re.IGNORECASE)
_TIME_STAMP = re.compile(r"\W*(1[5-9]|2[01])\d{11}\W+[a-z]", re.IGNORECASE)
"""Milliseconds since 1970, at the start of a line of a log."""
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
_THOUSANDS = re.compile(r"(?<![\w,.])\d{1,3}(,\d{3})+(?![\d,])")
_HEADING = re.compile(r"[^\s|,]+(?: [^\s|,]+)*")
_STATISTIC = re.compile(r"min\w*|max(imum)?|av(era)?ge?|mean|median|std\w*|best|worst|total", re.IGNORECASE)
_SOURCE_LINE = re.compile(r"(\.(?:cuh?|hip|[ch](?:pp|xx)?|cc) ?[:(] ?)\d+")
_VENDOR = re.compile(r"^(cuda|hip)")


class Kind(Enum):
    """What a token of output is, which decides how it is compared."""

    WORD = auto()
    EXACT = auto()
    """A whole number or a hexadecimal one."""
    REAL = auto()
    TIMING = auto()
    """A value that its words or its unit call a timing."""


@dataclass(frozen=True)
class Line:
    """A line of output, as tokens, and whether it reports a pass or a failure."""

    text: str
    tokens: tuple[str, ...]
    kinds: tuple[Kind, ...]
    passes: bool
    fails: bool

    @cached_property
    def shape(self) -> tuple[str, ...]:
        """The line without its values. Lines of one shape say the same thing about perhaps different values."""
        return tuple(token if kind is Kind.WORD else "#" for token, kind in zip(self.tokens, self.kinds, strict=True))


def read_lines(text: str, settings: Settings) -> list[Line]:
    """The lines of `text`, without blank ones and those that the settings ignore."""
    passing = re.compile(settings.pass_pattern) if settings.pass_pattern else _PASS
    failing = re.compile(settings.fail_pattern) if settings.fail_pattern else _FAIL
    ignored = [re.compile(pattern) for pattern in settings.ignore]
    lines, under_timings, columns = [], False, list[bool]()
    for line in text.splitlines():
        under_timings = under_timings and line[:1].isspace()
        if line.strip() and not any(pattern.search(line) for pattern in ignored):
            fails = failing.search(line) is not None
            tokens, kinds = _tokens(line, under_timings and not RESULT_WORD.search(line))
            kinds, columns = _in_table(line, tokens, kinds, columns)
            lines.append(Line(line, tokens, kinds, not fails and passing.search(line) is not None, fails))
            if line.rstrip().endswith(":") and set(kinds) == {Kind.WORD}:
                under_timings = _names_a_timing(line)
    return lines


def _timed_columns(header: str) -> list[bool]:
    """Whether each column of a table holds timings. Nothing for a line that is no header of such a table."""
    headings = _HEADING.findall(header)
    timed = [bool(_names_a_timing(each) or _UNIT_IN_LABEL.search(each)) for each in headings]
    is_prose = any(each.count(" ") > 2 for each in headings) or header.rstrip().endswith((":", "."))
    if len(headings) < 2 or is_prose or not any(timed):
        return []
    return [is_timed or bool(_STATISTIC.fullmatch(each)) for is_timed, each in zip(timed, headings, strict=True)]


def _in_table(
    line: str, tokens: tuple[str, ...], kinds: tuple[Kind, ...], columns: list[bool]
) -> tuple[tuple[Kind, ...], list[bool]]:
    """A line's kinds, given the columns of the table that it may go on; and the columns for the next line."""
    cells = [place for place, token in enumerate(tokens) if token not in "|,"]
    if set(kinds) == {Kind.WORD}:
        is_rule = not any(token.isalnum() for token in tokens)
        return kinds, columns if is_rule else _timed_columns(line)
    if not columns or RESULT_WORD.search(line):
        return kinds, []
    # A row's name may have any number of words, so cells are counted from the right.
    if len(cells) < len(columns) or any(kinds[place] is Kind.WORD for place in cells[len(cells) - len(columns) + 1 :]):
        return kinds, []
    timed = {place for place, is_timed in zip(reversed(cells), reversed(columns), strict=False) if is_timed}
    return tuple(
        Kind.TIMING if place in timed and kind is not Kind.WORD else kind for place, kind in enumerate(kinds)
    ), columns


def _without_thousands(line: str) -> str:
    """Only a timing loses its separators, since results are often listed with commas."""

    def joined(found: re.Match[str]) -> str:
        label = re.split("[;|]|, ", line[: found.start()])[-1]
        return found[0].replace(",", "") if _names_a_timing(label) or _THEN_UNIT.match(line, found.end()) else found[0]

    return _THOUSANDS.sub(joined, line)


def _names_a_timing(label: str) -> bool:
    return bool(_TIMING_WORD.search(label)) and not RESULT_WORD.search(label)


def _scan(line: str, reals_are_timings: bool = False) -> Iterator[tuple[re.Match[str], Kind, str]]:
    """Each token with its kind and, for a value, the words that lead up to it."""
    label_start, has_timing = 0, False
    for found in _TOKEN.finditer(line):
        group = found.lastgroup
        if group is None:
            yield found, Kind.WORD, ""
            label_start = found.end() if found[0] in ",;|" else label_start
            continue
        label = line[label_start : found.start()]
        is_timing = group == "clock" or (
            group != "hex"
            and bool(
                _names_a_timing(label)
                or _THEN_UNIT.match(line, found.end())
                or (line.startswith(("%", " %"), found.end()) and (has_timing or _SHARE_OF_TIME.search(label)))
                or (group == "real" and reals_are_timings)
                or (not label_start and _TIME_STAMP.match(line))
            )
        )
        yield found, Kind.TIMING if is_timing else Kind.REAL if group == "real" else Kind.EXACT, label
        label_start, has_timing = found.end(), has_timing or is_timing


def _tokens(line: str, reals_are_timings: bool) -> tuple[tuple[str, ...], tuple[Kind, ...]]:
    tokens, kinds = [], []
    # The includes that a port adds move its lines.
    for found, kind, _ in _scan(_without_thousands(_SOURCE_LINE.sub(r"\1line", line)), reals_are_timings):
        # A program may print the name of its API, or of a call that a macro turned into a string.
        tokens.append(_VENDOR.sub("gpu", found[0].lower()) if _VENDOR.match(found[0].lower()) else found[0])
        kinds.append(kind)
    return tuple(tokens), tuple(kinds)


def timings_with_units(line: str) -> Iterator[tuple[str, float, str]]:
    """The label, value and unit of each time or rate in `line`. The label is the line with `#` for its timings."""
    line = _without_thousands(line)
    timings = [(found, label) for found, kind, label in _scan(line) if kind is Kind.TIMING]
    measured = []
    for found, label in timings:
        unit = _THEN_UNIT.match(line, found.end()) or _UNIT_IN_LABEL.search(label)
        if unit and found.lastgroup != "clock":
            measured.append((found, unit[unit.lastgroup or 0]))
    blanked = line
    for found, _ in reversed(timings):
        if found.lastgroup != "whole" or found in dict(measured):
            blanked = blanked[: found.start()] + "#" + blanked[found.end() :]
    for found, unit_name in measured:
        yield " ".join(blanked.split()), float(found[0]), unit_name
