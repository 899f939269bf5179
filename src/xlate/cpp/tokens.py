"""The lossless token layer.

Sources are decoded as Latin-1, so an offset is a byte offset and any ASCII-compatible encoding survives. Tokens
point into the source; what lies between them (blanks, comments, continued lines) is never touched.
"""

import functools
import itertools
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, KeysView
from pathlib import Path
from typing import NamedTuple

from xlate.cpp.brackets import CLOSER, OPENER, pair
from xlate.cpp.encodings import hide_trail_bytes

BOM = "\xef\xbb\xbf"
END = "\n"
"""The text of the token that ends a preprocessor directive. It covers no source."""

Span = tuple[int, int]
"""A half-open range, of tokens or of offsets."""

_IGNORED = r"//[^\n\\]*+(?:\\\r?\n?[^\n\\]*+)*+|/\*.*?(?:\*/|\Z)|\\[ \t]*\r?\n"
_GAP = rf"[ \t-\r]*+(?:(?![/\\])|(?:(?:{_IGNORED})[ \t-\r]*+)*)"
_NAME = r"[A-Za-z_$\x80-\xff][A-Za-z0-9_$\x80-\xff]*+"
_RAW_STRING = r"""(?:u8|[uUL])?R"([^\s()\\]{0,16})\(.*?(?:\)\3"|\Z)"""
_OTHER = (
    r"""(?:u8|[uUL])?(?:"(?:[^"\\\n]++|\\\r\n|\\.)*"|'(?:[^'\\\n]|\\.){1,10}')"""
    r"|\.?[0-9](?:[eEpP][-+]|'?[A-Za-z0-9_]|\.)*"
    r"|<<<|>>>|<<=|>>=|\.\.\.|->|::|##|\+\+|--|&&|\|\||<<|>>|[-+*/%&|^<>=!]="
)
_ANGLES = {"<": 1, ">": -1, ">>": -2, ">>>": -3}
_NEAR = 24
"""A bracket's partner is looked for among this many tokens, before all brackets are paired."""


@functools.cache
def _pattern(raw_strings: bool) -> re.Pattern[str]:
    """A gap and a token. The commonest kinds come first, and the last kind is the end of the text."""
    raw = f"{_RAW_STRING}|" if raw_strings else ""
    return re.compile(rf"""({_GAP})([;,(){{}}\[\]]|{_NAME}(?!["'])|{raw}{_OTHER}|{_NAME}|.|\Z)""", re.DOTALL)


def _line_end(gap: str) -> int | None:
    """Where a line ends in the gap between two tokens. One that is continued, or inside a comment, does not count."""
    if "/" not in gap and "\\" not in gap:
        return gap.index("\n") if "\n" in gap else None
    return next((found.start() for found in re.finditer(rf"(?s){_IGNORED}|\n", gap) if found[0] == "\n"), None)


def read_source(path: Path) -> str:
    with open(path, "rb", buffering=0) as file:
        return file.readall().decode("latin-1")


def is_identifier(text: str) -> bool:
    return text != "" and (text[0].isalpha() or text[0] in "_$") and text[-1] not in "\"'"


class Directive(NamedTuple):
    """A preprocessor line: `first` is the index of its `#`, `last` that of its END token."""

    name: str
    first: int
    last: int


class Tokens:
    """The tokens of one source text, as parallel lists. `charset` is the one that the build names, if it does."""

    def __init__(self, source: str, charset: str | None = None) -> None:
        self.source = source
        self.charset = charset
        self.text: list[str] = []
        self.start: list[int] = []
        self.directives: list[Directive] = []
        self._paired: dict[str, dict[int, int]] = {}
        self._scan()
        self._directive_starts = [directive.first for directive in self.directives]

    def _scan(self) -> None:
        """One call splits the whole text, so that Python itself visits the tokens of directives only."""
        source = hide_trail_bytes(self.source, self.charset)
        skipped = len(BOM) if self.source.startswith(BOM) else 0
        pattern = _pattern('R"' in source)
        parts, step = pattern.split(source[skipped:]), pattern.groups + 1
        if step > 3:
            del parts[3::step]
        gaps, texts = parts[1::3], parts[2::3]
        starts = list(itertools.islice(itertools.accumulate(map(len, parts), initial=skipped), 2, None, 3))
        if source is not self.source:
            texts = [self.source[start : start + len(text)] for start, text in zip(starts, texts, strict=True)]
        count = texts.index("", max(len(texts) - 2, 0))  # the end of the text is one or two empty tokens
        texts.append("#")
        copied, first = 0, texts.index("#")
        while first < count:
            stop = first + 1
            if first == 0 or _line_end(gaps[first]) is not None:
                while (end := _line_end(gaps[stop]) if "\n" in gaps[stop] else None) is None and stop < count:
                    stop += 1
                self.text += texts[copied:stop]
                self.start += starts[copied:stop]
                self._end_directive(stop - first, starts[stop] - (0 if end is None else len(gaps[stop]) - end))
                copied = stop
            first = texts.index("#", stop)
        self.text += texts[copied:count]
        self.start += starts[copied:count]

    def _end_directive(self, length: int, end: int) -> None:
        """The last `length` tokens are a directive, which ends at the offset `end`."""
        texts, starts, first = self.text, self.start, len(self.text) - length
        if length > 2 and texts[first + 1] == "include" and texts[first + 2] == "<":
            stop = self.source.find(">", starts[first + 2], end) + 1
            if stop:
                rest = bisect_left(starts, stop, first + 3)
                texts[first + 2 : rest] = [self.source[starts[first + 2] : stop]]
                del starts[first + 3 : rest]
        texts.append(END)
        starts.append(end - self.source.endswith("\r", 0, end))
        self.directives.append(Directive(texts[first + 1].strip(), first, len(texts) - 1))

    def drop_directives(self) -> "Tokens":
        """Treat the directives as comments, which suits preprocessed source. Call this before anything else."""
        for directive in reversed(self.directives):
            del self.text[directive.first : directive.last + 1], self.start[directive.first : directive.last + 1]
        self.directives, self._directive_starts = [], []
        return self

    @functools.cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = defaultdict(list)
        for index, text in enumerate(self.text):
            places[text].append(index)
        return places

    @property
    def words(self) -> KeysView[str]:
        """The texts that occur."""
        return self._places.keys()

    def __len__(self) -> int:
        return len(self.text)

    def at(self, index: int) -> str:
        """A token's text, or "" beyond either end."""
        try:
            return self.text[index] if index >= 0 else ""
        except IndexError:
            return ""

    def end(self, index: int) -> int:
        return self.start[index] + (0 if self.text[index] == END else len(self.text[index]))

    def extent(self, span: Span) -> Span:
        """The offsets that a range of tokens covers."""
        first, stop = span
        return self.start[first], self.end(stop - 1) if stop > first else self.start[first]

    def source_of(self, span: Span) -> str:
        start, end = self.extent(span)
        return self.source[start:end]

    @functools.cached_property
    def _line_starts(self) -> list[int]:
        return [0, *itertools.accumulate(len(line) + 1 for line in self.source.split("\n"))]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and the column, each from 1."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def index_at(self, offset: int) -> int:
        """The first token that starts at or after `offset`."""
        return bisect_left(self.start, offset)

    def find_all(self, text: str) -> list[int]:
        return self._places.get(text, [])[:]

    def find_any(self, texts: Iterable[str]) -> list[int]:
        """In order. `texts` may be a large set."""
        places = self._places
        present = (
            texts.intersection(places)
            if isinstance(texts, frozenset) and len(texts) > len(places)
            else places.keys() & texts
        )
        return sorted(itertools.chain.from_iterable(map(places.__getitem__, present))) if present else []

    def directive_of(self, index: int) -> Directive | None:
        """The directive that a token belongs to."""
        place = bisect_right(self._directive_starts, index) - 1
        return self.directives[place] if place >= 0 and index <= self.directives[place].last else None

    def directive_at(self, index: int) -> Directive | None:
        """The directive that starts at a token."""
        directive = self.directive_of(index) if self.at(index) == "#" else None
        return directive if directive and directive.first == index else None

    def directives_in(self, span: Span) -> list[Directive]:
        return self.directives[
            bisect_left(self._directive_starts, span[0]) : bisect_left(self._directive_starts, span[1])
        ]

    def conditional_of(self, directive: Directive) -> list[Directive]:
        """The `#if`, `#elif`, `#else` and `#endif` that belong together with one of them."""
        return self._conditionals.get(directive.first, [directive])

    @functools.cached_property
    def _conditionals(self) -> dict[int, list[Directive]]:
        groups: dict[int, list[Directive]] = {}
        pending: list[list[Directive]] = []
        for directive in self.directives:
            if directive.name.startswith("if"):
                pending.append([])
            if pending and directive.name.startswith(("if", "el", "endif")):
                pending[-1].append(directive)
                groups[directive.first] = pending.pop() if directive.name == "endif" else pending[-1]
        return groups

    @functools.cached_property
    def class_names(self) -> frozenset[str]:
        return frozenset(self.at(index + 1) for index in self.find_any(("struct", "class", "union")))

    def partner(self, index: int) -> int | None:
        """The bracket that pairs with the one at `index`. A search that starts in a directive stays in it."""
        bracket = self.at(index)
        other = CLOSER.get(bracket) or OPENER.get(bracket)
        if other is None:
            return None
        step, depth, texts = 1 if bracket in CLOSER else -1, 0, self.text
        if paired := self._paired.get(bracket if step > 0 else other):
            return paired.get(index)
        near = texts[index : index + _NEAR] if step > 0 else reversed(texts[max(index + 1 - _NEAR, 0) : index + 1])
        for distance, text in enumerate(near):
            if text == bracket:
                depth += 1
            elif text == other and not (depth := depth - 1):
                return index + step * distance
            elif text in ("#", END):
                break
        return self._partners(bracket if step > 0 else other).get(index)

    def closer(self, index: int) -> int | None:
        """The partner of an opening bracket. A loop that skips to it always moves on, whatever the text."""
        return self.partner(index) if self.at(index) in CLOSER else None

    def _partners(self, opener: str) -> dict[int, int]:
        if opener not in self._paired:
            places = sorted([*self.find_any((opener, CLOSER[opener])), *self._directive_starts])
            ends = {directive.first: directive.last for directive in self.directives}
            self._paired[opener] = pair(self.text, places, opener, ends)
        return self._paired[opener]

    def angle_partner(self, index: int) -> int | None:
        """The other end of the template argument list that opens or closes at `index`."""
        step = 1 if self.at(index) == "<" else -1
        depth, place = 0, index
        while (text := self.at(place)) not in ("", ";", "{", "}", END):
            if text in CLOSER or text in OPENER:
                partner = self.partner(place)
                if partner is None or (partner - place) * step < 0:
                    return None
                place = partner
            depth += _ANGLES.get(text, 0) * step
            if depth <= 0:
                return place
            place += step
        return None

    def split(self, opener: int, closer: int, *, templates: bool = False) -> list[Span]:
        """The comma-separated items between two brackets. With `templates`, `name<a, b>` is one item."""
        items, first, place = [], opener + 1, opener + 1
        while place < closer:
            text = self.text[place]
            if text in CLOSER:
                place = self.partner(place) or place
            elif templates and text == "<" and is_identifier(self.text[place - 1]):
                partner = self.angle_partner(place)
                place = partner if partner is not None and partner <= closer else place
            elif text == ",":
                items.append((first, place))
                first = place + 1
            place += 1
        return [*items, (first, closer)] if items or first < closer else []

    def arguments(self, opener: int, *, templates: bool = False) -> tuple[list[Span], int] | None:
        """The items of the list that opens with `(` at `opener`, and the index of its `)`."""
        closer = self.partner(opener) if self.at(opener) == "(" else None
        return None if closer is None else (self.split(opener, closer, templates=templates), closer)
