"""Expressions as trees. The parser takes any tokens: what it cannot follow becomes a node of the kind `unknown`."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from xlate.cpp.syntax.declarations import Signature, parse_signature
from xlate.cpp.syntax.launches import closing_chevrons
from xlate.cpp.syntax.macro_roles import Roles
from xlate.cpp.syntax.names import CASTS, FUNDAMENTAL, MODIFIERS, TAGS, TYPE_OF, closes_angles, ends_operand, is_name
from xlate.cpp.tokens import Span, Tokens, is_identifier

Kind = Literal[
    "name",
    "literal",
    "member",
    "call",
    "launch",
    "index",
    "prefix",
    "postfix",
    "binary",
    "assign",
    "conditional",
    "cast",
    "group",
    "list",
    "lambda",
    "new",
    "unevaluated",
    "unknown",
]
ASSIGNMENTS = frozenset("= += -= *= /= %= &= |= ^= <<= >>=".split())
_LEVELS = [",", "= ?", "|| or", "&& and", "|", "^ xor", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"]
_PRECEDENCE = {symbol: level for level, symbols in enumerate(_LEVELS) for symbol in symbols.split()}
_PRECEDENCE |= dict.fromkeys(ASSIGNMENTS, 1)
_PREFIXES = frozenset("+ - ! ~ * & ++ -- not delete throw".split())
_UNEVALUATED = frozenset({"sizeof", "alignof", "noexcept", *TYPE_OF})
_AFTER_TEMPLATE = frozenset({"(", "::", "{", "<<<", ")", ",", ";", "", "\n", ".", "]", "}", ":", "?", "=", "["})
_ENDS_OPERAND = frozenset({"", ":", *_PRECEDENCE} - {"<"})
_TYPE_WORDS = FUNDAMENTAL.union(MODIFIERS, TAGS)


class Expression(Struct, eq=False):
    """A node of the tree.

    | Kind | `token` | `children` |
    |---|---|---|
    | `name` | its last name, without template arguments | |
    | `member` | the member's name | the object |
    | `call`, `launch` | the `(`, or the `{` of `Type{...}` | the callee, then the arguments |
    | `index` | the `[` | the array, the index |
    | `prefix`, `postfix`, `binary`, `assign`, `conditional` | the operator | the operands |
    | `cast`, `new` | its first | the operand, or the arguments |
    | `group`, `list` | the `(` or `{` | what is inside |
    | `lambda` | the `[` | the values of captures such as `x = y` |
    | `unevaluated` | `sizeof` or the like | |
    | `unknown` | its first | whatever was recognised inside it |
    """

    kind: Kind
    span: Span
    token: int
    children: tuple["Expression", ...] = ()
    type: Span | None = None
    """The type of a `cast` or a `new`."""
    configuration: tuple["Expression", ...] = ()
    """What is between the chevrons of a `launch`."""

    def walk(self) -> Iterator["Expression"]:
        """This node and all under it, each before its children. The bodies of lambdas are no part of the tree."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += node.children[::-1]
            pending += node.configuration


def parse_expression(tokens: Tokens, span: Span, roles: Roles) -> Expression:
    return _Parser(tokens, span, roles).whole()


def lambda_at(tokens: Tokens, opener: int, stop: int, roles: Roles) -> Signature | None:
    """The rest of the lambda whose captures start at `opener`, if that `[` starts one."""
    before = tokens.at(opener - 1)
    directive = tokens.directive_of(opener)
    starts_macro = directive is not None and opener == directive.first + 3
    if (ends_operand(before) and before != ")" and not starts_macro) or before in ("operator", "auto", "new", "delete"):
        return None
    place = (tokens.closer(opener) or stop) + 1
    if tokens.at(place) == "<":
        place = (tokens.angle_partner(place) or stop) + 1
    return parse_signature(tokens, (place, stop), roles) if place < stop else None


class _Parser:
    def __init__(self, tokens: Tokens, span: Span, roles: Roles) -> None:
        self._tokens, self._text, self._roles = tokens, tokens.text, roles
        self._place, self._stop = span

    def _peek(self) -> str:
        """The next token's text. Directives are passed over."""
        while self._place < self._stop:
            text = self._text[self._place]
            if text != "#" or not (directive := self._tokens.directive_at(self._place)):
                return text
            self._place = directive.last + 1
        return ""

    def _at(self, place: int) -> str:
        return self._text[place] if place < self._stop else ""

    def _node(self, kind: Kind, first: int, token: int, *children: Expression, type: Span | None = None) -> Expression:
        if self._place > self._stop:
            self._place = self._stop
        return Expression(kind, (first, self._place), token, children, type)

    def whole(self) -> Expression:
        first, parts = self._place, []
        while self._peek():
            place = self._place
            parts.append(self._binary(0))
            self._place = max(self._place, place + 1)
        return parts[0] if len(parts) == 1 else self._node("unknown", first, first, *parts)

    def _inside(self, *, listed: bool) -> list[Expression]:
        """Take the brackets at hand, and parse what is in them as one expression or as a list."""
        opener = self._place
        closer = min(self._tokens.closer(opener) or self._stop, self._stop)
        self._place = closer + 1
        inner = _Parser(self._tokens, (opener + 1, closer), self._roles)
        return inner._items() if listed else [inner.whole()]

    def _items(self) -> list[Expression]:
        items: list[Expression] = []
        while self._peek():
            first, parts = self._place, []
            while self._peek() not in ("", ","):
                place = self._place
                parts.append(self._binary(1))
                self._place = max(self._place, place + 1)
            items.append(parts[0] if len(parts) == 1 else self._node("unknown", first, first, *parts))
            self._place += 1
        return items

    def _binary(self, level: int) -> Expression:
        left = self._unary()
        while (precedence := _PRECEDENCE.get(symbol := self._peek(), -1)) >= level:
            first, operator = left.span[0], self._place
            self._place += 1
            if symbol == "?":
                chosen = self._binary(0)
                if self._peek() == ":":
                    self._place += 1
                left = self._node("conditional", first, operator, left, chosen, self._binary(1))
            elif symbol in ASSIGNMENTS:
                left = self._node("assign", first, operator, left, self._binary(1))
            else:
                left = self._node("binary", first, operator, left, self._binary(precedence + 1))
        return left

    def _unary(self) -> Expression:
        text = self._peek()
        first = self._place
        if self._at(first + 1) in _ENDS_OPERAND and (is_name(text) or text[:1].isdigit()):  # the commonest by far
            self._place += 1
            return Expression("name" if is_name(text) else "literal", (first, first + 1), first)
        if text in _PREFIXES:
            self._place += 3 if text == "delete" and self._at(first + 1) == "[" else 1
            return self._node("prefix", first, first, self._unary())
        if text in _UNEVALUATED:
            self._place += 2 if self._at(first + 1) == "..." else 1
            if self._peek() == "(":
                self._place = (self._tokens.closer(self._place) or self._stop) + 1
            else:
                self._unary()
            return self._suffixes(self._node("unevaluated", first, first))
        if text == "new":
            return self._new()
        if text == "(" and (closer := self._cast_end(first)):
            self._place = closer + 1
            return self._node("cast", first, first, self._unary(), type=(first + 1, closer))
        return self._suffixes(self._primary())

    def _cast_end(self, opener: int) -> int | None:
        """The `)` of `(type)`. With a lone name inside, only an operand after it shows that it is one."""
        closer = self._tokens.closer(opener)
        if closer is None or not opener + 1 < closer < self._stop - 1:
            return None
        first, last, following = self._at(opener + 1), self._at(closer - 1), self._at(closer + 1)
        if last in ("*", "&", "&&", "const") or (first in _TYPE_WORDS and (last in _TYPE_WORDS or is_name(last))):
            return closer if "(" not in self._tokens.text[opener + 1 : closer] else None
        operand_follows = following in ("!", "~", "{", "sizeof", *CASTS) or (
            ends_operand(following) and following not in (")", "]")
        )
        return closer if operand_follows else None

    def _new(self) -> Expression:
        first = self._place
        self._place += 1
        children = self._inside(listed=True) if self._peek() == "(" else []
        start = self._place
        while self._peek() in _TYPE_WORDS:
            self._place += 1
        if is_name(self._peek()) or self._peek() == "::":
            self._name()
        while self._peek() == "*":
            self._place += 1
        type_ = start, min(self._place, self._stop)
        while self._peek() in ("(", "{", "["):
            children += self._inside(listed=True)
        return self._node("new", first, first, *children, type=type_)

    def _primary(self) -> Expression:
        tokens, text = self._tokens, self._peek()
        first = self._place
        if text in CASTS and (closer := tokens.angle_partner(first + 1)) and self._at(closer + 1) == "(":
            self._place = closer + 1
            type_ = first + 2, closer if tokens.text[closer] == ">" else closer + 1
            return self._node("cast", first, first, *self._inside(listed=False), type=type_)
        if text in FUNDAMENTAL and self._at(first + 1) in ("(", "{"):
            self._place += 1
            return self._node("cast", first, first, *self._inside(listed=False), type=(first, first + 1))
        if text == "(":
            return self._node("group", first, first, *self._inside(listed=False))
        if text == "{":
            return self._node("list", first, first, *self._inside(listed=True))
        if text == "[" and (signature := lambda_at(tokens, first, self._stop, self._roles)) and signature.body:
            values = [item.children[1] for item in self._inside(listed=True) if item.kind == "assign"]
            self._place = signature.body[1]
            return self._node("lambda", first, first, *values)
        if text == "typename":
            self._place += 1
        if is_name(text) or text in ("::", "this", "operator", "typename"):
            return self._node("name", first, self._name())
        if text in ("true", "false", "nullptr") or (
            text not in ("", ")", "]") and (ends_operand(text) or text[1:2].isdigit())
        ):
            self._place += 1
            while self._peek().endswith('"'):
                self._place += 1
            return self._node("literal", first, first)
        if text not in _PRECEDENCE and text != ":":
            self._place += 1
        return self._node("unknown", min(first, self._stop), min(first, self._stop))

    def _name(self) -> int:
        """Take a name with its scopes and template arguments, and return its last part."""
        while True:
            while self._at(self._place) in ("::", "##", "template", "~"):
                self._place += 1
            last = min(self._place, self._stop - 1)
            self._place += 1
            if self._at(last) == "operator":
                self._place += 2 if self._at(last + 1) in ("(", "[") else 1
            if closer := self._template_end(self._place):
                self._place = closer + 1
            if self._at(self._place) not in ("::", "##"):
                return last

    def _template_end(self, opener: int) -> int | None:
        """The `>` of a list of template arguments. None where the `<` looks like a comparison."""
        closer = self._tokens.angle_partner(opener) if self._at(opener) == "<" else None
        if closer is None or closer >= self._stop or not closes_angles(self._at(closer)):
            return None
        words = self._tokens.text[opener : closer + 1]
        balanced = words.count("<") == sum(len(word) for word in words if closes_angles(word)) or "(" in words
        logical = not {"&&", "||", "?"}.isdisjoint(words[:-2]) and not is_identifier(words[-2]) and words[-2] != ")"
        compares = not {"&&", "||"}.isdisjoint(words[:-2]) and self._at(closer + 1) == "(" and "::" not in words
        following = self._at(closer + 1)
        ends = following in _AFTER_TEMPLATE or (following in _PRECEDENCE and words[-2] in FUNDAMENTAL)
        return closer if balanced and ends and not logical and not compares else None

    def _suffixes(self, operand: Expression) -> Expression:
        while True:
            text = self._peek()
            first, token = operand.span[0], self._place
            if text == "(" or (text == "{" and operand.kind in ("name", "unevaluated")):
                operand = self._node("call", first, token, operand, *self._inside(listed=True))
            elif text == "[":
                operand = self._node("index", first, token, operand, *self._inside(listed=False))
            elif text in (".", "->") and self._at(token + 1):
                self._place += 1
                operand = self._node("member", first, self._name(), operand)
            elif text in ("++", "--", "..."):
                self._place += 1
                operand = self._node("postfix", first, token, operand)
            elif text == "<<<" and (closing := closing_chevrons(self._tokens, token + 1)):
                self._place = closing[1]
                arguments = self._inside(listed=True) if self._peek() == "(" else []
                operand = self._node("launch", first, min(closing[1], self._stop - 1), operand, *arguments)
                between = token + 1, min(closing[0], self._stop)
                operand.configuration = tuple(_Parser(self._tokens, between, self._roles)._items())
            else:
                return operand
