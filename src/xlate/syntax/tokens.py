"""The lossless token layer.

Sources are decoded as Latin-1, so an offset is a byte offset and any ASCII-compatible encoding survives. Tokens
point into the source; what lies between them (blanks, comments, continued lines) is never touched.
"""

import functools
import itertools
import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from pathlib import Path

BOM = "\xef\xbb\xbf"
END = "\n"
"""The text of the token that ends a preprocessor directive. It covers no source."""

Span = tuple[int, int]
"""A half-open range, of tokens or of offsets."""

_TOKEN = re.compile(
    r"""
    (?: [ \t\r\f\v]+ | \\[ \t]*\r?\n | //(?:\\\r?\n|[^\n])* | /\*.*?(?:\*/|\Z) )*+
    ( \n
    | (?:u8|[uUL])?R"(?P<delimiter>[^\s()\\]{0,16})\(.*?\)(?P=delimiter)"
    | (?:u8|[uUL])?(?: "(?:[^"\\\n]|\\\r?\n|\\.)*+" | '(?:[^'\\\n]|\\.){1,10}' )
    | [A-Za-z_$\x80-\xff][A-Za-z0-9_$\x80-\xff]*
    | \.?[0-9](?:[eEpP][-+]|'?[A-Za-z0-9_]|\.)*
    | <<<|>>>|<<=|>>=|\.\.\.|->|::|\#\#|\+\+|--|&&|\|\||<<|>>|[-+*/%&|^<>=!]=
    | .
    | \Z
    )""",
    re.VERBOSE | re.DOTALL,
)
_HEADER_NAME = re.compile(r"<[^>\n]*>")
_CLOSER = {"(": ")", "[": "]", "{": "}"}
_OPENER = {closer: opener for opener, closer in _CLOSER.items()}
_ANGLES = {"<": 1, ">": -1, ">>": -2, ">>>": -3}


def read_source(path: Path) -> str:
    return path.read_bytes().decode("latin-1")


def is_identifier(text: str) -> bool:
    return text != "" and (text[0].isalpha() or text[0] in "_$") and text[-1] not in "\"'"


@dataclass(frozen=True)
class Directive:
    """A preprocessor line: `first` is the index of its `#`, `last` that of its END token."""

    name: str
    first: int
    last: int


class Tokens:
    """The tokens of one source text, as parallel lists."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.text: list[str] = []
        self.start: list[int] = []
        self.directives: list[Directive] = []
        self._scan()
        self._directive_starts = [directive.first for directive in self.directives]

    def _scan(self) -> None:
        source, texts, starts = self.source, self.text, self.start
        position = len(BOM) if source.startswith(BOM) else 0
        line_start, opened, text = True, -1, END
        while text:
            found = _TOKEN.match(source, position)
            assert found  # the pattern matches any character, and the end
            text, position = found[1], found.end()
            if text == END or not text:
                if opened >= 0:
                    texts.append(END)
                    starts.append(found.start(1) - source.endswith("\r", 0, found.start(1)))
                    self.directives.append(Directive(texts[opened + 1].strip(), opened, len(texts) - 1))
                line_start, opened = True, -1
                continue
            if line_start and text == "#":
                opened = len(texts)
            elif text == "<" and opened >= 0 and texts[-1] == "include":
                header = _HEADER_NAME.match(source, found.start(1))
                if header:
                    text, position = header[0], header.end()
            line_start = False
            texts.append(text)
            starts.append(found.start(1))

    def drop_directives(self) -> "Tokens":
        """Treat the directives as comments, which suits preprocessed source."""
        for directive in reversed(self.directives):
            del self.text[directive.first : directive.last + 1], self.start[directive.first : directive.last + 1]
        self.directives, self._directive_starts = [], []
        return self

    def __len__(self) -> int:
        return len(self.text)

    def at(self, index: int) -> str:
        """A token's text, or "" beyond either end."""
        return self.text[index] if 0 <= index < len(self.text) else ""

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
        return [index for index, token in enumerate(self.text) if token == text] if text in self.source else []

    def directive_of(self, index: int) -> Directive | None:
        """The directive that a token belongs to."""
        place = bisect_right(self._directive_starts, index) - 1
        return self.directives[place] if place >= 0 and index <= self.directives[place].last else None

    def partner(self, index: int) -> int | None:
        """The bracket that pairs with the one at `index`. A search that starts in a directive stays in it."""
        bracket = self.at(index)
        other = _CLOSER.get(bracket) or _OPENER.get(bracket)
        if other is None:
            return None
        directive = self.directive_of(index)
        low, high = (directive.first, directive.last) if directive else (-1, len(self.text))
        depth = 0
        for place in range(index, high) if bracket in _CLOSER else range(index, low, -1):
            text = self.text[place]
            if text == bracket:
                depth += 1
            elif text == other:
                depth -= 1
                if depth == 0:
                    return place
        return None

    def angle_partner(self, index: int) -> int | None:
        """The other end of the template argument list that opens or closes at `index`."""
        step = 1 if self.at(index) == "<" else -1
        depth, place = 0, index
        while (text := self.at(place)) not in ("", ";", "{", "}", END):
            if text in _CLOSER or text in _OPENER:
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
            if text in _CLOSER:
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
