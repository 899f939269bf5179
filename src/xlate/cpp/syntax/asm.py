"""GNU-style inline assembly statements, and the PTX instructions inside them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from xlate.cpp.syntax.directives import Macro
from xlate.cpp.tokens import Span, Tokens

KEYWORDS = frozenset({"asm", "__asm", "__asm__"})
_QUALIFIERS = frozenset({"volatile", "__volatile", "__volatile__", "inline"})
_LOOKS_LIKE_PTX = re.compile(
    r"\w\.(?:[busf](?:8|16|32|64)|pred|sync|aligned)\b|^\s*(?:(?:trap|exit|brkpt)\s*;|(?:membar|fence|bar|cp|prefetch)\.)"
)
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_PIECE = re.compile(r"\s*(?:(?P<brace>[{}])|(?P<guard>@!?[%\w]+\s+)?(?P<opcode>[.\w:]+)(?P<operands>[^;]*);)")
_OPERAND = re.compile(r"\{[^}]*\}|[^,\s][^,]*")


class Operand(NamedTuple):
    constraint: str
    expression: Span


class Asm(NamedTuple):
    span: Span
    """The tokens from the keyword to the closing parenthesis."""
    template: str
    literal: bool
    """False where macros build part of the template, which is then incomplete."""
    operands: tuple[Operand, ...]

    @property
    def looks_like_ptx(self) -> bool:
        return _LOOKS_LIKE_PTX.search(self.template) is not None


class Instruction(NamedTuple):
    """One instruction or declaration; a brace that opens or closes a scope has that brace as its opcode."""

    opcode: str
    operands: tuple[str, ...] = ()
    guard: str = ""


def aliases(macros: Iterable[Macro]) -> set[str]:
    """The names that stand for the keyword, as in `#define ASM asm volatile`."""
    plain = (macro for macro in macros if macro.parameters is None and macro.body)
    return {macro.name for macro in plain if macro.body[0] in KEYWORDS and _QUALIFIERS.issuperset(macro.body[1:])}


def asm_statements(tokens: Tokens, keywords: Iterable[str] = KEYWORDS) -> list[Asm]:
    found = (_statement(tokens, index) for index in tokens.find_any(keywords) if tokens.at(index - 1) != "define")
    return [statement for statement in found if statement]


def _statement(tokens: Tokens, keyword: int) -> Asm | None:
    opener = keyword + 1
    while tokens.at(opener) in _QUALIFIERS:
        opener += 1
    closer = tokens.partner(opener) if tokens.at(opener) == "(" else None
    if closer is None:
        return None
    place = next((i for i in range(opener, closer) if tokens.text[i] in (":", "::")), closer)
    pieces = tokens.text[opener + 1 : place]
    strings = [_string_value(piece) for piece in pieces if piece.endswith('"')]
    operands = []
    while place < closer:
        if tokens.text[place].startswith('"') and (listed := tokens.arguments(place + 1)):
            operands.append(Operand(tokens.text[place][1:-1], (place + 2, listed[1])))
            place = listed[1]
        place += 1
    return Asm((keyword, closer + 1), "".join(strings), len(strings) == len(pieces), tuple(operands))


def _string_value(literal: str) -> str:
    if literal.startswith("R"):
        return literal[literal.index("(") + 1 : literal.rindex(")")]
    return re.sub(r"\\(\r?\n|.)", lambda escape: "\n" if escape[1] == "n" else " ", literal[1:-1])


def instructions(template: str) -> list[Instruction] | None:
    """The instructions of a PTX template, or None if it is not a plain list of them."""
    text = _COMMENT.sub(" ", template).replace("%%", "%").rstrip()
    found, place = [], 0
    while place < len(text):
        piece = _PIECE.match(text, place)
        if piece is None:
            return None
        operands = tuple(operand.strip() for operand in _OPERAND.findall(piece["operands"] or ""))
        found.append(Instruction(piece["brace"] or piece["opcode"], operands, (piece["guard"] or "")[1:].strip()))
        place = piece.end()
    return found
