"""The variables of a declaration, from tokens alone, so that macro bodies are covered too."""

from collections.abc import Collection, Iterator

from xlate.cpp.tokens import END, Span, Tokens, is_identifier


def variables(tokens: Tokens, type_index: int) -> Iterator[int]:
    """The names declared after a type's token that have that very type: not pointers to it, nor arrays of it."""
    place = type_index + 1
    while is_identifier(tokens.at(place)) or tokens.at(place) in ("*", "&"):
        if is_identifier(tokens.text[place]):
            if is_identifier(tokens.at(place + 1)):
                return  # the next of a function's parameters
            if tokens.at(place + 1) in ("=", ",", ";", "(", "{", ")"):
                yield place
        while tokens.at(place) not in (",", ";", ")", "}", END, ""):
            if tokens.text[place] == "{" and tokens.text[place - 1] == ")":
                return  # a function's body
            place = (tokens.partner(place) or place) + 1 if tokens.text[place] in ("(", "{", "[") else place + 1
        if tokens.at(place) != ",":
            return
        place += 1


def late_alignments(tokens: Tokens, specifiers: Collection[str]) -> Iterator[tuple[int, Span]]:
    """Each `alignas(...)` that follows some of `specifiers`, which only nvcc allows, and the first of those."""
    for index in tokens.find_all("alignas"):
        first = index
        while tokens.at(first - 1) in (*specifiers, "extern", "static"):
            first -= 1
        if first < index and (closer := tokens.closer(index + 1)):
            yield first, (index, closer + 1)
