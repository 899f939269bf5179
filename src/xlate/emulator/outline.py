"""The declarations of preprocessed source. With no macros left, brackets alone show the structure."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from xlate.cpp.tokens import Tokens, is_identifier

# What include/language.h makes of CUDA's qualifiers.
GLOBAL, DEVICE, HOST, SHARED = (f"__xlate_{name}__" for name in ("global", "device", "host", "shared"))
_NOT_A_NAME = frozenset({"__attribute__", "alignas", "decltype", "__typeof__", "noexcept", "throw", "__declspec"})


@dataclass(frozen=True)
class Item:
    """The tokens from `first` up to `stop`. `opener` is the `{` of a function's or a scope's body."""

    kind: Literal["function", "scope", "other"]
    first: int
    stop: int
    opener: int = -1
    parameters: int = -1
    """The `(` of a function's parameters."""
    children: tuple["Item", ...] = ()

    def head(self, tokens: Tokens) -> list[str]:
        return tokens.text[self.first : self.stop if self.kind == "other" else self.opener]

    def name_index(self, tokens: Tokens) -> int:
        """A function's name, without its template arguments."""
        place = self.parameters - 1
        return (tokens.angle_partner(place) or place + 1) - 1 if not tokens.text[place].strip(">") else place


def outline(tokens: Tokens, first: int = 0, stop: int | None = None) -> tuple[Item, ...]:
    stop = len(tokens) if stop is None else stop
    items = []
    while first < stop:
        items.append(_item(tokens, first, stop))
        first = items[-1].stop
    return tuple(items)


def _item(tokens: Tokens, first: int, stop: int) -> Item:
    place, parameters, assigned, initializers = first, -1, False, False
    while place < stop and (text := tokens.text[place]) != ";":
        before = tokens.at(place - 1)
        if text == "operator":
            place += 3 if tokens.at(place + 1) == "(" else 2
            continue
        if text == "<" and parameters < 0 and not assigned:
            place = tokens.angle_partner(place) or place
        elif text == "=":
            assigned = True
        elif text == ":" and parameters >= 0:
            initializers = True
        elif text in ("(", "[", "{"):
            closer = tokens.partner(place) or stop - 1
            if text == "(" and parameters < 0 and before not in _NOT_A_NAME:
                parameters = place
            if text == "{" and not assigned and not (initializers and (is_identifier(before) or before == ">")):
                if parameters >= 0:
                    return Item("function", first, closer + 1, place, parameters)
                head = set(tokens.text[first:place])
                if "enum" not in head and (head & {"namespace", "struct", "class", "union"} or before[0] == '"'):
                    return Item("scope", first, closer + 1, place, children=outline(tokens, place + 1, closer))
            place = closer
        place += 1
    return Item("other", first, min(place + 1, stop))


def flatten(items: tuple[Item, ...]) -> Iterator[Item]:
    for item in items:
        yield from flatten(item.children) if item.kind == "scope" else [item]
