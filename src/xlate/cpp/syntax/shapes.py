"""What tokens alone rule out, so that most files need no parse. Each answer errs toward `maybe`."""

from collections.abc import Iterable

from xlate.cpp.syntax.names import name_start
from xlate.cpp.tokens import END, Span, Tokens, is_identifier

_AFTER_DECLARED = frozenset([*"( [ = , ; ) { } : < > ] # final asm alignas".split(), END])
_BEFORE_DECLARED = frozenset([*"* & && > >> >>> , { } [".split(), END])
_NO_TYPE = frozenset("return case else operator do new delete throw goto sizeof".split())
_ONLY_IN_EXPRESSIONS = frozenset("= += -= *= /= |= &= ^= + - / % ? == != <= >= || ! return".split())
_MOST_STEPS = 64


def may_declare(tokens: Tokens, index: int) -> bool:
    """Whether the name at `index` can be the one that a declaration introduces. `A::name` only repeats one."""
    after = tokens.at(index + 1)
    if after == ".":
        return False
    before = tokens.at(index - 1)
    if before == "::":
        return tokens.at(name_start(tokens, index) - 1) == "using"
    if after not in _AFTER_DECLARED and not (after.startswith("__") or (after.isupper() and is_identifier(before))):
        return False
    if before in _NO_TYPE:
        return False
    if is_identifier(before):
        return True
    if before not in _BEFORE_DECLARED:
        return False
    if before in ("{", "}", END) and after == "(":
        return tokens.at((tokens.closer(index + 1) or index) + 1) != ";" or tokens.text[index] in tokens.class_names
    return before in ("{", "}", END, "[") or not _in_expression(tokens, index)


def may_define(tokens: Tokens, name: str) -> bool:
    """Whether a file can have the body of a function of this name."""
    openers = (index + 1 for index in tokens.find_all(name) if tokens.at(index - 1) not in ("(", ",", ".", "->", "="))
    after = (tokens.at((tokens.closer(opener) or opener) + 1) for opener in openers if tokens.at(opener) == "(")
    return any(text in ("{", ":", "->", "#") or is_identifier(text) for text in after)


def _in_expression(tokens: Tokens, index: int) -> bool:
    """Whether what leads up to the name makes it an operand or an argument."""
    place, in_item = index - 1, tokens.text[index - 1] != ","
    for _ in range(_MOST_STEPS):
        text = tokens.at(place)
        if text in (")", "]"):
            place = tokens.partner(place) or 0
        elif text == "(":
            return tokens.text[index - 1] == "," and tokens.at(place - 1) not in ("for", "if", "switch")
        elif text in ("", ";", "{", "}", "[", END):
            return False
        elif text == "<<<" or (in_item and text in _ONLY_IN_EXPRESSIONS):
            return True
        in_item &= text != "," and text[0] != ">"
        place -= 1
    return False


def device_bodies(tokens: Tokens, marks: Iterable[str] = ("__device__", "__global__")) -> list[Span]:
    """The ranges of tokens from each of `marks` to the end of its declaration, in order and apart from each other."""
    spans: list[Span] = []
    for first in tokens.find_any(marks):
        if (spans and first < spans[-1][1]) or tokens.directive_of(first):
            continue
        place = first
        while (text := tokens.at(place)) not in ("", ";", "{"):
            place = (text == "(" and tokens.partner(place)) or place
            place += 1
        # In a constructor, braces may initialise members before the body comes.
        while tokens.at(place) == "{":
            place = tokens.partner(place) or len(tokens)
            listed = tokens.at(place + 1) == ","
            place += tokens.at(place + 1) == "{"
            while listed and tokens.at(place) not in ("", ";", "{"):
                place += 1
        spans.append((first, place))
    return spans
