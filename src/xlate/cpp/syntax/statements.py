"""The statements of a function or a macro. Every `#if` branch is there, and macros count by their roles.

The parser takes any tokens. What is no statement as it stands becomes one of the kind `unknown`.
"""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from xlate.cpp.syntax.conditions import later_branches
from xlate.cpp.syntax.macro_roles import Role, Roles, use_end
from xlate.cpp.syntax.names import ATTRIBUTES, is_name
from xlate.cpp.tokens import Directive, Span, Tokens, is_identifier

Kind = Literal["block", "if", "for", "while", "do", "switch", "macro", "simple", "label", "directive", "unknown"]
LOOPS = ("for", "while", "do")
_HEADED: dict[str, Kind] = {"if": "if", "for": "for", "while": "while", "switch": "switch"}
_STARTERS = frozenset({*_HEADED, "do", "else", "return", "break", "continue", "goto"})
_MAX_DEPTH = 300


class Statement(Struct, eq=False):
    """A `macro` statement is a macro or a `try` or `catch`, with the statement that it governs.

    An `unknown` one may have children, which were recognised inside it.
    """

    kind: Kind
    first: int
    last: int
    start: int
    """Before `first` if pragmas precede the statement."""
    head: Span = (0, 0)
    """What is between the parentheses of a condition or of a loop's header; all of a macro's use."""
    children: tuple["Statement", ...] = ()

    @property
    def span(self) -> Span:
        return self.first, self.last + 1

    def walk(self) -> Iterator["Statement"]:
        """This statement and all inside it, in order, without those of lambdas."""
        pending = [self]
        while pending:
            statement = pending.pop()
            yield statement
            pending += reversed(statement.children)


def parse_block(tokens: Tokens, span: Span, roles: Roles, dead: Sequence[Span] = ()) -> Statement:
    """A block with its braces. `dead` are the offsets that no compiler reads: each joins the directive before it."""
    children = parse_statements(tokens, (span[0] + 1, span[1] - 1), roles, dead)
    return Statement("block", span[0], span[1] - 1, span[0], children=children)


def parse_statements(tokens: Tokens, span: Span, roles: Roles, dead: Sequence[Span] = ()) -> tuple[Statement, ...]:
    """The last may lack its `;`, as in a macro."""
    return _Parser(tokens, roles, dict(dead)).sequence(span[0], span[1], 0)


class _Parser:
    def __init__(self, tokens: Tokens, roles: Roles, dead: dict[int, int]) -> None:
        self._tokens, self._roles, self._dead = tokens, roles, dead

    def _closer(self, opener: int, stop: int) -> int | None:
        closer = self._tokens.closer(opener)
        return closer if closer is not None and closer < stop else None

    def _role(self, place: int) -> Role | None:
        role = self._roles.get(self._tokens.at(place))
        return role if role and (self._tokens.at(place + 1) == "(" or not role.takes_arguments) else None

    def sequence(self, place: int, stop: int, depth: int) -> tuple[Statement, ...]:
        found: list[Statement] = []
        first = place
        while place < stop:
            directive = self._tokens.directive_at(place)
            if directive and directive.name.startswith("el") and _leaves_conditional(self._tokens, first, directive):
                # The other branches open this same block in their own way. A function's other head does no harm.
                last = min(later_branches(self._tokens, directive)[1], stop) - 1
                found.append(Statement("unknown" if found or depth else "directive", place, last, place))
                first = last + 1
            else:
                found.append(self._statement(place, stop, depth))
            place = found[-1].last + 1
        return tuple(found)

    def _after_pragmas(self, place: int, stop: int) -> int:
        tokens = self._tokens
        while place < stop:
            text, role = tokens.text[place], self._role(place)
            if (directive := tokens.directive_at(place)) and directive.name == "pragma":
                place = directive.last + 1
            elif text == "_Pragma":
                place = (self._closer(place + 1, stop) or place) + 1
            elif tokens.text[place : place + 3] in (["[", "[", "likely"], ["[", "[", "unlikely"]):
                place = (self._closer(place, stop) or place) + 1
            elif role and role.kind == "empty" and tokens.at(use_end(tokens, place, role)) != ";":
                place = use_end(tokens, place, role)
            elif not role and is_name(text) and tokens.at(place + 1) in ("for", "while"):
                place += 1
            else:
                break
        return min(place, stop)

    def _statement(self, start: int, stop: int, depth: int) -> Statement:
        tokens, first = self._tokens, self._after_pragmas(start, stop)
        if first >= stop:
            return Statement("directive", start, stop - 1, start)
        word = tokens.text[first]
        if directive := tokens.directive_at(first):
            skipped = self._dead.get(tokens.start[directive.last])
            last = tokens.index_at(skipped) - 1 if skipped else directive.last
            return Statement("directive", first, max(min(last, stop - 1), first), start)
        if depth > _MAX_DEPTH:
            return Statement("unknown", first, stop - 1, start)
        found = None
        if word == "{":
            if closer := self._closer(first, stop):
                found = Statement("block", first, closer, start, children=self.sequence(first + 1, closer, depth + 1))
        elif word in _HEADED:
            found = self._headed(first, start, stop, depth)
        elif word == "do":
            found = self._do(first, start, stop, depth)
        elif word == "case" or (tokens.at(first + 1) == ":" and is_identifier(word)):
            colon = next((place for place in range(first, stop) if tokens.text[place] == ":"), first)
            found = Statement("label", first, colon, start)
        elif word not in ("else", "}", ")", "]"):
            found = self._macro(first, start, stop, depth) or self._simple(first, start, stop)
        return found or Statement("unknown", first, first, start)

    def _headed(self, first: int, start: int, stop: int, depth: int) -> Statement | None:
        tokens, word = self._tokens, self._tokens.text[first]
        opener = first + 2 if tokens.at(first + 1) == "constexpr" else first + 1
        closer = self._closer(opener, stop) if tokens.at(opener) == "(" else None
        if closer is None:
            return None
        children = self._branch(closer + 1, stop, depth)
        if word == "if" and children and children[0].last + 1 < stop and tokens.text[children[0].last + 1] == "else":
            children += self._branch(children[0].last + 2, stop, depth)
        last = children[-1].last if children else closer
        return Statement(_HEADED[word] if children else "unknown", first, last, start, (opener + 1, closer), children)

    def _do(self, first: int, start: int, stop: int, depth: int) -> Statement | None:
        tokens, children = self._tokens, self._branch(first + 1, stop, depth)
        if not children or tokens.at(children[0].last + 1) != "while":
            return None
        opener = children[0].last + 2
        closer = self._closer(opener, stop)
        if closer is None:
            return None
        return Statement("do", first, self._with_semicolon(closer, stop), start, (opener + 1, closer), children)

    def _with_semicolon(self, last: int, stop: int) -> int:
        return last + 1 if last + 1 < stop and self._tokens.text[last + 1] == ";" else last

    def _branch(self, start: int, stop: int, depth: int) -> tuple[Statement, ...]:
        """The statement that a head governs, or nothing if the tokens end before it."""
        if start >= stop:
            return ()
        found = self._statement(start, stop, depth + 1)
        if found.kind not in ("directive", "label"):
            return (found,)
        rest = self._branch(found.last + 1, stop, depth + 1)
        if rest and self._tokens.text[found.first : found.first + 2] == ["#", "endif"]:  # as in `else`, `#endif`, `{`
            return (replace(rest[0], start=start),)
        return (Statement("unknown", found.first, (rest or (found,))[0].last, start, children=rest),)

    def _macro(self, first: int, start: int, stop: int, depth: int) -> Statement | None:
        """The statement that a macro makes, if it does not end at a `;` as any other."""
        tokens, word, role = self._tokens, self._tokens.text[first], self._role(first)
        if not is_name(word) and word not in ("try", "catch"):
            return None
        called = tokens.at(first + 1) == "(" and (role is None or role.takes_arguments)
        end = (self._closer(first + 1, stop) or first) + 1 if called else first + 1
        following = tokens.text[end] if end < stop else ""
        if role and role.kind in ("opens", "closes"):
            return Statement("unknown", first, end - 1, start)
        if role and role.kind == "statement":
            continues = following in ("(", ".", ",") and not called
            return None if continues else Statement("simple", first, self._with_semicolon(end - 1, stop), start)
        if role and role.kind != "head":
            return None
        if role or (following == "{" and (called or word == "try")):
            children = self._branch(end, stop, depth)
            return Statement("macro", first, children[0].last, start, (first, end), children) if children else None
        # A macro that no file defines shows by what follows it that it brings its own semicolon.
        if called and word not in ATTRIBUTES and (following == "#" or is_identifier(following)):
            return Statement("simple", first, end - 1, start)
        on_next_line = is_identifier(following) and "\n" in tokens.source[tokens.end(first) : tokens.start[end]]
        if on_next_line and word.isupper() and len(word) > 2 and tokens.at(end + 1) not in (";", ",", "=", "["):
            return Statement("simple", first, first, start)
        return None

    def _simple(self, first: int, start: int, stop: int) -> Statement:
        tokens, place = self._tokens, first
        while place < stop and (text := tokens.text[place]) != ";":
            if place > first and (text == "}" or text in _STARTERS):
                return Statement("simple", first, place - 1, start)
            if text == "#" and (directive := tokens.directive_at(place)):
                place = directive.last
            elif text in ("(", "[", "{"):
                closer = self._closer(place, stop)
                if closer is None:
                    return Statement("unknown", first, place, start)
                place = closer
            place += 1
        return Statement("simple", first, min(place, stop - 1), start)


def _leaves_conditional(tokens: Tokens, first: int, branch: Directive) -> bool:
    """Whether an `#else` or `#elif` belongs to an `#if` before the token `first`."""
    return tokens.conditional_of(branch)[0].first < first


def conditional_depth(tokens: Tokens, span: Span) -> int | None:
    """How many `#if` are open at the end of `span`. None if it continues or closes one that it did not open."""
    depth = 0
    for directive in tokens.directives_in(span):
        if depth == 0 and directive.name in ("else", "elif", "endif"):
            return None
        depth += directive.name.startswith("if") - (directive.name == "endif")
    return depth


def header_parts(tokens: Tokens, statement: Statement) -> list[Span]:
    """The parts of a head between its semicolons: three for a `for`, unless it is over a range."""
    parts, first, place = [], statement.head[0], statement.head[0]
    while place < statement.head[1]:
        if tokens.text[place] == ";":
            parts.append((first, place))
            first = place + 1
        place = (tokens.closer(place) or place) + 1
    return [*parts, (first, statement.head[1])]
