"""A declaration of variables taken apart, from tokens alone."""

from dataclasses import dataclass

from xlate.cpp.tokens import Span, Tokens, is_identifier

ATTRIBUTES = frozenset(
    "__attribute__ __align__ __builtin_align__ alignas __launch_bounds__ __declspec "
    "__cluster_dims__ __maxnreg__".split()
)
"""Words that take parentheses without being a function's name."""
ARITHMETIC = frozenset("void bool char short int long float double signed unsigned size_t".split())
_MODIFIERS = frozenset(
    "const __const__ __const __volatile__ volatile static extern constexpr register inline typedef "
    "typename thread_local __restrict__ __restrict "
    "__shared__ __device__ __constant__ __managed__ __grid_constant__".split()
)
_TAGS = ("struct", "class", "union", "enum")
_NOT_A_TYPE = frozenset("return delete goto throw else case new break continue asm __asm__ using sizeof".split())


@dataclass(frozen=True)
class Declarator:
    span: Span
    """The name with its `*` and `[]`, without the initializer."""
    scopes: int
    """Where the name starts, if it has scopes or is pasted together. Otherwise the same as `name`."""
    name: int
    stop: int
    """The end of the initializer, which starts with the `=`, `(` or `{` at `span[1]`."""

    @property
    def initialized(self) -> bool:
        return self.stop > self.span[1]


@dataclass(frozen=True)
class Variables:
    specifiers: Span
    declarators: tuple[Declarator, ...]


def parse_variables(tokens: Tokens, first: int, stop: int) -> Variables | None:
    """The tokens up to `stop`, without a `;`, if they declare variables."""
    place = _specifiers_end(tokens, first, stop)
    if place is None or place >= stop:
        return None
    declarators = []
    for begin, end in tokens.split(place - 1, stop, templates=True):
        if (found := _declarator(tokens, begin, end)) is None:
            return None
        declarators.append(found)
    return Variables((first, place), tuple(declarators))


def _specifiers_end(tokens: Tokens, place: int, stop: int) -> int | None:
    typed = False
    while place < stop and (is_identifier(text := tokens.text[place]) or text == "::"):
        following = tokens.at(place + 1)
        if text in _NOT_A_TYPE:
            return None
        if text in ATTRIBUTES or text in ("decltype", "__typeof__"):
            place, typed = (tokens.closer(place + 1) or stop) + 1, typed or text not in ATTRIBUTES
        elif text in _MODIFIERS:
            place += 1
        elif text in _TAGS:
            place, typed = _tagged_end(tokens, place + 1, stop), True
        elif typed and text not in ARITHMETIC and not _continues_type(following):
            break
        else:
            place, typed = _name_end(tokens, place), True
    return place if typed else None


def _continues_type(following: str) -> bool:
    return following in ("*", "&", "<") or (is_identifier(following) and following not in ATTRIBUTES)


def _tagged_end(tokens: Tokens, place: int, stop: int) -> int:
    while tokens.at(place) in ATTRIBUTES:
        place = (tokens.closer(place + 1) or stop) + 1
    place = _name_end(tokens, place) if is_identifier(tokens.at(place)) else place
    return (tokens.partner(place) or stop) + 1 if tokens.at(place) == "{" else place


def _name_end(tokens: Tokens, place: int) -> int:
    """The end of a name with its scopes and template arguments."""
    place += tokens.text[place] == "::"
    while True:
        place += 1 + (tokens.at(place) == "template")
        if tokens.at(place) == "<":
            place = (tokens.angle_partner(place) or place - 1) + 1
        if tokens.at(place) not in ("::", "##"):
            return place
        place += 1


def _declarator(tokens: Tokens, first: int, stop: int) -> Declarator | None:
    place = first
    while place < stop and (tokens.text[place] in ("*", "&", "&&") or tokens.text[place] in _MODIFIERS):
        place += 1
    if tokens.at(place) == "(":
        closer = tokens.partner(place) or stop
        if tokens.at(place + 1) not in ("*", "&") or tokens.at(closer + 1) not in ("[", "("):
            return None
        name = next((inner for inner in range(closer - 1, place, -1) if is_identifier(tokens.text[inner])), stop)
        scopes, place = name, (tokens.closer(closer + 1) or stop) + 1
    elif is_identifier(tokens.at(place)):
        scopes = place
        while tokens.at(place + 1) in ("::", "##"):
            place += 2
        name, place = place, place + 1
    else:
        return None
    while place < stop and (tokens.text[place] == "[" or tokens.text[place] in ATTRIBUTES):
        place = (tokens.closer(place + (tokens.text[place] != "[")) or stop) + 1
    well_formed = name < stop and (place == stop or (place < stop and tokens.text[place] in ("=", "(", "{", ":")))
    return Declarator((first, place), scopes, name, stop) if well_formed else None
