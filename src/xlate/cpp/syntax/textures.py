"""The places where a file writes the type of a texture or surface reference."""

from collections.abc import Iterator
from dataclasses import dataclass

from xlate.cpp.tokens import Span, Tokens, is_identifier

KINDS = ("texture", "surface")
_SPECIFIERS = ("static", "extern", "const", "struct", "__device__", "typedef")


@dataclass(frozen=True)
class ReferenceType:
    first: int
    """The index of the first specifier before it."""
    index: int
    closer: int
    specifiers: tuple[str, ...]
    declarators: tuple[Span, ...]
    """Each is a name, perhaps with a constructor's arguments. None at all unless this declares plain variables."""


def defined_kinds(tokens: Tokens) -> set[str]:
    """Those that are classes of the program's own."""
    named = ((kind, index) for kind in KINDS for index in tokens.find_all(kind))
    return {kind for kind, i in named if tokens.at(i - 1) in ("struct", "class") and tokens.at(i + 1) in ("{", ":")}


def reference_types(tokens: Tokens) -> Iterator[ReferenceType]:
    for index in sorted(index for kind in KINDS for index in tokens.find_all(kind)):
        closer = tokens.angle_partner(index + 1) if tokens.at(index + 1) == "<" else None
        if closer is None or tokens.at(index - 1) in (".", "->", "::"):
            continue
        if not is_identifier(tokens.at(index + 2)) or {"&&", "||", "?"} & {*tokens.text[index:closer]}:
            continue  # comparisons
        first = index
        while tokens.at(first - 1) in _SPECIFIERS:
            first -= 1
        specifiers = tuple(tokens.text[first:index])
        is_statement = tokens.at(first - 1) not in ("(", ",", "<", "=") and "typedef" not in specifiers
        yield ReferenceType(first, index, closer, specifiers, _declarators(tokens, closer + 1) if is_statement else ())


def _declarators(tokens: Tokens, start: int) -> tuple[Span, ...]:
    found = []
    while is_identifier(tokens.at(start)):
        stop = ((tokens.at(start + 1) == "(" and tokens.closer(start + 1)) or start) + 1
        found.append((start, stop))
        if tokens.at(stop) != ",":
            return tuple(found) if tokens.at(stop) == ";" else ()
        start = stop + 1
    return ()
