"""The statements of a function's body, from tokens alone, so that macros and `#if` branches do no harm."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from xlate.cpp.tokens import END, Span, Tokens, is_identifier

Kind = Literal["block", "if", "for", "while", "do", "switch", "macro", "simple", "label", "directive"]
LOOPS = ("for", "while", "do")
_HEADED: dict[str, Kind] = {"if": "if", "for": "for", "while": "while", "switch": "switch"}
_STARTERS = frozenset({*_HEADED, "do", "return", "break", "continue", "goto"})
_MAX_DEPTH = 100


class StructureError(Exception):
    """The code at the token `index` is not a statement as it stands."""

    def __init__(self, index: int) -> None:
        super().__init__(index)
        self.index = index


@dataclass(frozen=True, eq=False)
class Statement:
    """A `macro` statement is a macro call followed by a block, as a loop macro is."""

    kind: Kind
    first: int
    last: int
    start: int
    """Before `first` if pragmas precede the statement."""
    head: Span = (0, 0)
    """What is between the parentheses of a condition or of a loop's header."""
    children: tuple["Statement", ...] = ()

    @property
    def span(self) -> Span:
        return self.first, self.last + 1

    def walk(self) -> Iterator["Statement"]:
        yield self
        for child in self.children:
            yield from child.walk()


def onward(tokens: Tokens, place: int) -> Iterator[int]:
    """The tokens from `place` on, in the first branch of each `#if`. One that starts in a macro ends with it."""
    if macro := tokens.directive_of(place):
        yield from range(place, macro.last)
        return
    skipping = 0
    while place < len(tokens):
        directive = tokens.directive_of(place) if tokens.text[place] == "#" else None
        if directive is None:
            if not skipping:
                yield place
        elif skipping:
            skipping += directive.name.startswith("if") - (directive.name == "endif")
        elif directive.name in ("else", "elif"):
            skipping = 1
        place = directive.last + 1 if directive else place + 1


def closing_brace(tokens: Tokens, opener: int) -> int | None:
    """Unlike `Tokens.partner`, this copes with `#if` branches that each open the same block."""
    depth = 0
    for place in onward(tokens, opener):
        depth += (tokens.text[place] == "{") - (tokens.text[place] == "}")
        if depth == 0:
            return place
    return None


def conditional_depth(tokens: Tokens, span: Span) -> int | None:
    """How many `#if` are open at the end of `span`. None if it continues or closes one that it did not open."""
    depth = 0
    for directive in tokens.directives_in(span):
        if depth == 0 and directive.name in ("else", "elif", "endif"):
            return None
        depth += directive.name.startswith("if") - (directive.name == "endif")
    return depth


def parse_block(tokens: Tokens, opener: int, dead: Sequence[Span] = ()) -> Statement:
    """Raises StructureError. `dead` are offsets that no compiler reads."""
    return _Parser(tokens, dead).statement(opener, 0)


class _Parser:
    def __init__(self, tokens: Tokens, dead: Sequence[Span]) -> None:
        self._tokens, self._dead = tokens, dead

    def _closer(self, opener: int, bracket: str = "") -> int:
        closer = self._tokens.partner(opener) if bracket in ("", self._tokens.at(opener)) else None
        if closer is None or closer < opener:
            raise StructureError(opener)
        return closer

    def _after_pragmas(self, place: int) -> int:
        tokens = self._tokens
        while True:
            if tokens.at(place) == "#" and tokens.at(place + 1) == "pragma" and (found := tokens.directive_of(place)):
                place = found.last + 1
            elif tokens.at(place) == "_Pragma":
                place = self._closer(place + 1, "(") + 1
            elif is_identifier(tokens.at(place)) and tokens.at(place + 1) in ("for", "while"):
                return place + (tokens.text[place] not in ("else", "do"))
            else:
                return place

    def statement(self, start: int, depth: int) -> Statement:
        tokens, first = self._tokens, self._after_pragmas(start)
        word = tokens.at(first)
        if first > start and word == "}":
            return Statement("directive", start, first - 1, start)
        if word in ("", END, "}", "else") or depth > _MAX_DEPTH:
            raise StructureError(start)
        if word == "#" and (directive := tokens.directive_of(first)):
            skipped = next((end for begin, end in self._dead if begin == tokens.start[directive.last]), None)
            return Statement("directive", first, tokens.index_at(skipped) - 1 if skipped else directive.last, start)
        if word == "{":
            children: list[Statement] = []
            while tokens.at(place := children[-1].last + 1 if children else first + 1) != "}":
                children.append(self.statement(place, depth + 1))
            return Statement("block", first, place, start, children=tuple(children))
        if word in _HEADED:
            opener = first + 1 + (tokens.at(first + 1) == "constexpr")
            closer = self._closer(opener, "(")
            children = [self._branch(closer + 1, depth)]
            if word == "if" and tokens.at(children[0].last + 1) == "else":
                children.append(self._branch(children[0].last + 2, depth))
            return Statement(_HEADED[word], first, children[-1].last, start, (opener + 1, closer), tuple(children))
        if word == "do":
            body = self._branch(first + 1, depth)
            closer = self._closer(body.last + 2, "(")
            return Statement(
                "do", first, closer + (tokens.at(closer + 1) == ";"), start, (body.last + 3, closer), (body,)
            )
        if word == "case" or (tokens.at(first + 1) == ":" and is_identifier(word)):
            colon = next((place for place in onward(tokens, first) if tokens.text[place] == ":"), first)
            return Statement("label", first, colon, start)
        return self._simple(first, start, depth)

    def _branch(self, start: int, depth: int) -> Statement:
        found = self.statement(start, depth + 1)
        if self._tokens.text[found.first : found.first + 2] == ["#", "endif"]:  # as in `else`, `#endif`, `{`
            return replace(self._branch(found.last + 1, depth + 1), start=start)
        if found.kind in ("directive", "label"):
            raise StructureError(start)
        return found

    def _simple(self, first: int, start: int, depth: int) -> Statement:
        tokens, place = self._tokens, first
        if tokens.at(first + 1) == "(" and tokens.text[first] != "return":
            closer = self._closer(first + 1)
            if tokens.at(closer + 1) == "{":
                body = self.statement(closer + 1, depth + 1)
                return Statement("macro", first, body.last, start, (first, closer + 1), (body,))
            if tokens.at(closer + 1) == "#" or (
                is_identifier(tokens.at(closer + 1))
                and not tokens.text[first].startswith(("__", "alignas", "decltype"))
            ):
                return Statement("simple", first, closer, start)  # a macro that brings its own semicolon
        while (text := tokens.at(place)) != ";":
            if text == "":
                raise StructureError(first)
            if place > first and (text == "}" or text in _STARTERS):
                return Statement("simple", first, place - 1, start)
            if text == "#" and (directive := tokens.directive_of(place)) and directive.first == place:
                place = directive.last
            elif text in ("(", "[", "{"):
                place = self._closer(place)
            place += 1
        return Statement("simple", first, place, start)


def header_parts(tokens: Tokens, loop: Statement) -> list[Span]:
    """The parts of a `for` header: three, or one if it is a range."""
    parts, first, place = [], loop.head[0], loop.head[0]
    while place < loop.head[1]:
        if tokens.text[place] == ";":
            parts.append((first, place))
            first = place + 1
        place = (tokens.partner(place) or place) + 1 if tokens.text[place] in ("(", "[", "{") else place + 1
    return [*parts, (first, loop.head[1])]
