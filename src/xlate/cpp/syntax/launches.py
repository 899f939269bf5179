"""Kernel launches, found from tokens alone."""

from typing import NamedTuple

from xlate.cpp.tokens import END, Span, Tokens, is_identifier

_BEFORE_EXPRESSION = frozenset("if while for switch else do return constexpr".split())


class Launch(NamedTuple):
    """Token ranges of `callee<<<configuration>>>(...)`, with the chevrons as written, blanks and all."""

    callee: Span
    opening: Span
    closing: Span
    arguments_end: int | None
    """The index of the `)` after the arguments; None where a macro leaves them to its user."""


def launches(tokens: Tokens) -> list[Launch]:
    found = []
    for index in tokens.find_any(("<<<", "<<")):
        # Blanks or a continued line may come between the chevrons.
        opening = (index - 1, index + 1) if tokens.at(index - 1) == "<" else (index, index + 1)
        opening = (index, index + 2) if tokens.at(index + 1) == "<" and tokens.text[index] == "<<" else opening
        if "".join(tokens.text[slice(*opening)]) == "<<<":
            index = opening[0]
            closing = closing_chevrons(tokens, opening[1]) if tokens.at(index - 1) != "operator" else None
            if closing:
                end = tokens.partner(closing[1]) if tokens.at(closing[1]) == "(" else None
                found.append(Launch((callee_start(tokens, index), index), opening, closing, end))
    return found


def configuration_of(tokens: Tokens, launch: Launch) -> tuple[Span, str]:
    """The offsets between the chevrons, and any `>` of a template that ended in the same token as those."""
    spare = ">" * (sum(map(len, tokens.text[slice(*launch.closing)])) - 3)
    return (tokens.end(launch.opening[1] - 1), tokens.start[launch.closing[0]]), spare


def closing_chevrons(tokens: Tokens, place: int) -> Span | None:
    """The last three of the first run of three or more `>` outside brackets."""
    in_macro = tokens.directive_of(place) is not None
    while (text := tokens.at(place)) not in ("", ";", ")", "}") and not (in_macro and text == END):
        if text in ("(", "[", "{"):
            place = tokens.partner(place) or len(tokens)
        elif not text.strip(">"):
            stop = place
            while tokens.at(stop) and not tokens.text[stop].strip(">"):
                stop += 1
            if sum(map(len, tokens.text[place:stop])) >= 3:
                return place, stop
        place += 1
    return None


def callee_start(tokens: Tokens, stop: int) -> int:
    """Where the postfix expression that ends before `stop` starts."""
    place = stop
    while True:
        text = tokens.at(place - 1)
        if text in (")", "]") or (text and not text.strip(">")):
            opener = tokens.partner(place - 1) if text in (")", "]") else tokens.angle_partner(place - 1)
            if opener is None or (text == ")" and place < stop and _is_condition(tokens, opener)):
                return place
            place = opener
        elif is_identifier(text) and text not in _BEFORE_EXPRESSION:
            place -= 2 if tokens.at(place - 2) == "template" else 1
            if tokens.at(place - 1) not in ("::", ".", "->", "##"):
                return place
            place -= 1
        else:
            return place


def _is_condition(tokens: Tokens, opener: int) -> bool:
    return tokens.at(opener - 1) in ("if", "while", "for", "switch", "constexpr")
