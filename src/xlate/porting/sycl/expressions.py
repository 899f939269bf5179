"""What an expression does, as far as its tokens tell."""

from collections.abc import Iterator

from xlate.cpp.syntax.names import name_start as name_start
from xlate.cpp.syntax.old_declarations import ARITHMETIC
from xlate.cpp.tokens import END, Span, Tokens, is_identifier
from xlate.porting.sycl.model import DeviceCode

_ASSIGNMENTS = frozenset("= += -= *= /= %= &= |= ^= <<= >>=".split())
_STEPS = frozenset({"++", "--"})
CHANGES = _ASSIGNMENTS | _STEPS
_NOT_CALLS = ARITHMETIC | set("if while for switch return sizeof decltype alignof constexpr".split())
_PURE = frozenset(
    "min max abs fabs fabsf fmin fmax fminf fmaxf sqrt sqrtf __mul24 __umul24 static_cast reinterpret_cast const_cast "
    "this_thread_block tiled_partition thread_rank size num_threads group_index thread_index meta_group_rank".split()
)


def name_end(tokens: Tokens, index: int) -> int:
    """The token after a name and its template arguments."""
    return (tokens.angle_partner(index + 1) or index) + 1 if tokens.at(index + 1) == "<" else index + 1


def enclosing_calls(tokens: Tokens, index: int) -> list[int]:
    """The names before the parentheses that a token is in, from the inside out."""
    callees, place = [], index - 1
    while tokens.at(place) not in ("", ";", "{", "}", END):
        if tokens.text[place] == "(" and is_identifier(tokens.at(place - 1)):
            callees.append(place - 1)
        place = (tokens.partner(place) or place) - 1 if tokens.text[place] == ")" else place - 1
    return callees


def calls(tokens: Tokens, span: Span) -> Iterator[tuple[int, list[Span], int]]:
    """Each call in `span`: the token of its name, its arguments, and its `)`."""
    for index, after in enumerate(tokens.text[span[0] + 1 : span[1]], span[0]):
        if after in ("(", "<") and is_identifier(tokens.text[index]) and tokens.text[index] not in _NOT_CALLS:
            listed = tokens.arguments(name_end(tokens, index), templates=True)
            if listed and listed[1] < span[1]:
                yield index, *listed


def _is_operand_end(text: str) -> bool:
    return text in (")", "]") or ((text[:1].isalnum() or text[:1] == "_") and text != "return")


def written_place(tokens: Tokens, operator: int) -> tuple[int, bool] | None:
    """The variable at the root of what an assignment, `++` or `--` changes, and whether that is reached through it."""
    if tokens.text[operator] in _STEPS and not _is_operand_end(tokens.at(operator - 1)):
        place = operator + 1
        while tokens.at(place) in ("(", "*"):
            place += 1
        return place, place > operator + 1 or tokens.at(place + 1) in ("[", "->")
    place, through = operator - 1, False
    while True:
        if tokens.at(place) in ("]", ")") and (opener := tokens.partner(place)) is not None:
            if not _is_operand_end(tokens.at(opener - 1)):
                return next(((i, True) for i in range(place, opener, -1) if is_identifier(tokens.text[i])), None)
            place, through = opener - 1, True
        elif tokens.at(place - 1) in (".", "->") and tokens.at(place - 2) != "this":
            place, through = place - 2, through or tokens.text[place - 1] == "->"
        else:
            starred = tokens.at(place - 1) == "*" and tokens.text[operator] not in _STEPS
            return (place, through or starred) if is_identifier(tokens.at(place)) else None


def is_harmless(code: DeviceCode, texts: list[str], depth: int = 0) -> bool:
    """Whether any work-item may evaluate this, whatever its variables hold: it reads no memory and changes nothing.

    A division by zero does not trap on a device.
    """
    for before, text, after in zip(["", *texts], texts, [*texts[1:], ""], strict=False):
        if text in CHANGES or text in ("[", "->", "new", "asm"):
            return False
        if text == "*" and not _is_operand_end(before) and before != "*" and after not in (")", ">"):
            return False
        if text == "*" and before == ")" and "(" in texts and not ARITHMETIC.isdisjoint(texts):
            return False  # perhaps a cast and a dereference
        if text in code.macros:
            if depth > 8 or not all(is_harmless(code, list(macro.body), depth + 1) for macro in code.macros[text]):
                return False
        elif after == "(" and is_identifier(text) and text not in _NOT_CALLS:
            if text in code.named or not (text in _PURE or text.startswith("make_")):
                return False
        elif after == "<" and text in code.named:
            return False
    return True
