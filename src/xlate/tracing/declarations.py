"""What probes need to know of a file's declarations: its variables on the device, and the names of its members."""

import re
from collections.abc import Iterator

from xlate.cpp.edits import Edit
from xlate.cpp.syntax.old_declarations import ARITHMETIC, parse_variables
from xlate.cpp.tokens import END, Tokens, is_identifier
from xlate.tracing.calls import crosses_directive, insertion

_STORAGE = frozenset("__device__ __constant__ __managed__".split())
_NO_VARIABLE = frozenset("extern template const constexpr typedef using __shared__ __host__ auto".split())
_KEYWORDS = ARITHMETIC | frozenset(
    "const volatile default delete public private protected operator struct class union enum noexcept override "
    "final true false nullptr this mutable auto try else do return new sizeof case break continue typename "
    "constexpr static inline wchar_t char16_t char32_t and or not xor defined".split()
)
_NAME = re.compile(r"(?!__)[A-Za-z_]\w*", re.ASCII)


def _statements(tokens: Tokens) -> Iterator[tuple[int, int]]:
    """The first token and the `;` of each statement outside all classes and functions."""
    first = place = 0
    while place < len(tokens):
        text, directive = tokens.text[place], tokens.directive_of(place) if tokens.text[place] == "#" else None
        if directive:
            first = directive.last + 1 if first == place else first
            place = directive.last
        elif text == "{" and tokens.at(first) not in ("namespace", "inline") and tokens.at(place - 2) != "extern":
            place = tokens.partner(place) or len(tokens)
            if "=" not in tokens.text[first:place] or tokens.at(place + 1) not in (";", ","):
                first = place + 1
        elif text in (";", "{", "}"):
            if text == ";" and first < place:
                yield first, place
            first = place + 1
        place += 1


def variable_edits(tokens: Tokens) -> Iterator[Edit]:
    for first, last in _statements(tokens):
        words = tokens.text[first:last]
        if _NO_VARIABLE.intersection(words) or crosses_directive(tokens, first, last):
            continue
        names = []
        if "device_global" in words and tokens.at(last - 2) in (">", ">>", ">>>"):
            names = [words[-1]]
        elif _STORAGE.intersection(words) and (found := parse_variables(tokens, first, last)):
            plain = (each for each in found.declarators if each.scopes == each.name and tokens.at(each.span[1]) != "(")
            names = [tokens.text[each.name] for each in plain]
        if names:
            yield insertion(tokens.end(last), "".join(f" XLATE_TRACE_VARIABLE({name})" for name in names))


def member_names(tokens: Tokens) -> set[str]:
    """More names than are members, which does no harm."""
    names = set()
    for index, text in enumerate(tokens.text):
        if text not in ("struct", "class", "union"):
            continue
        place = index
        while tokens.at(place) not in ("{", ";", "=", ")", END, ""):
            place = (tokens.partner(place) or place if tokens.text[place] == "(" else place) + 1
        last = tokens.partner(place) if tokens.at(place) == "{" else None
        while last and (place := place + 1) < last:
            word, following = tokens.text[place], tokens.text[place + 1]
            if is_identifier(word) and following in (";", ",", "[", "=", "{", "__attribute__"):
                names.add(word)
            elif word in ("(", "[") or (word == "{" and tokens.at(place - 1) in (")", "const")):
                place = tokens.partner(place) or place
    return set(filter(_NAME.fullmatch, names - _KEYWORDS))
