"""Names with their scopes and template arguments, and the words that C++ and CUDA reserve."""

import functools
import re

from msgspec import Struct

from xlate.cpp.tokens import END, Span, Tokens, is_identifier

QUALIFIERS = frozenset({"__global__", "__device__", "__shared__", "__constant__", "__managed__"})
"""CUDA's words that put a function or a variable on the device."""
VARIABLE_QUALIFIERS = frozenset({"__shared__", "__constant__", "__managed__"})
"""Those of them that no function has."""
ATTRIBUTES = frozenset(
    "__attribute__ __attribute __align__ __builtin_align__ alignas __launch_bounds__ __declspec _Pragma __pragma "
    "__cluster_dims__ __maxnreg__".split()
)
"""Words that take parentheses without being a function's name."""
FUNDAMENTAL = frozenset(
    "void bool char short int long float double signed unsigned wchar_t char16_t char32_t __int128 _Complex".split()
)
ARITHMETIC = FUNDAMENTAL | {"size_t"}
MODIFIERS = QUALIFIERS | frozenset(
    "const __const__ __const __volatile__ volatile static extern constexpr consteval constinit register inline typedef "
    "typename thread_local __thread mutable virtual explicit friend __restrict__ __restrict __inline__ __inline "
    "__host__ __forceinline__ __forceinline __noinline__ __grid_constant__ __extension__".split()
)
"""The words of a declaration that are neither its type nor its name."""
TAGS = ("struct", "class", "union", "enum")
TYPE_OF = ("decltype", "__typeof__", "__typeof", "typeof")
CASTS = ("static_cast", "reinterpret_cast", "const_cast", "dynamic_cast")
STATEMENT_WORDS = frozenset(
    "if else for while do switch case default break continue return goto try catch throw new delete sizeof alignof "
    "asm __asm__ __asm using namespace static_assert this true false nullptr public private protected "
    "and or not xor".split()
).union(CASTS)
"""Words with which no declaration of a variable or a function starts."""
KEYWORDS = STATEMENT_WORDS.union(ATTRIBUTES, FUNDAMENTAL, MODIFIERS, TAGS, TYPE_OF, ("auto", "template", "operator"))


@functools.lru_cache(maxsize=1 << 14)
def is_name(text: str) -> bool:
    """Whether a token is an identifier that a program may declare."""
    return is_identifier(text) and text not in KEYWORDS


def closes_angles(text: str) -> bool:
    """Whether a token can end a list of template arguments."""
    return text in (">", ">>", ">>>")


def ends_operand(text: str) -> bool:
    """Whether an operator after this token is a binary or postfix one."""
    return text in (")", "]", "this") or text[:1].isdigit() or text[-1:] in ('"', "'") or is_name(text)


class QualifiedName(Struct):
    """`a::b<c>::d`, as the tokens of `a`, `b` and `d`."""

    first: int
    parts: tuple[int, ...]
    is_global: bool
    """Whether it starts with `::`."""

    @property
    def last(self) -> int:
        return self.parts[-1]


def name_ending_at(tokens: Tokens, index: int) -> QualifiedName:
    """The name at `index`, with the scopes that are written before it."""
    parts, place = [index], index
    while True:
        colons = place - 2 if tokens.at(place - 1) in ("template", "~") else place - 1
        if tokens.at(colons) != "::":
            return QualifiedName(place, tuple(reversed(parts)), False)
        scope = _scope_before(tokens, colons)
        if scope is None:
            return QualifiedName(colons, tuple(reversed(parts)), True)
        parts.append(scope)
        place = scope


def _scope_before(tokens: Tokens, colons: int) -> int | None:
    """The name that a `::` follows. None in `return ::name` and `x > ::name`, which name the global scope."""
    scope = colons - 1
    text = tokens.at(scope)
    if not text:
        return None
    gap = tokens.source[tokens.end(scope) : tokens.start[colons]]
    detached = gap and tokens.at(colons + 1) and tokens.end(colons) == tokens.start[colons + 1]
    if detached and (not is_name(text) or text.isupper() or "\n" in gap):
        return None
    if closes_angles(text):
        scope = (tokens.angle_partner(scope) or 0) - 1
    elif text == ")" and tokens.at((opener := tokens.partner(scope) or 0) - 1) in TYPE_OF:
        return opener - 1
    directive = tokens.directive_of(colons)
    names_macro = directive is not None and directive.name == "define" and scope == directive.first + 2
    return scope if is_name(tokens.at(scope)) and not names_macro else None


def name_start(tokens: Tokens, index: int) -> int:
    """The first token of a name with its scopes."""
    return name_ending_at(tokens, index).first


def name_end(tokens: Tokens, index: int) -> int:
    """The token after a name and its template arguments."""
    return (tokens.angle_partner(index + 1) or index) + 1 if tokens.at(index + 1) == "<" else index + 1


def last_part(tokens: Tokens, first: int) -> int:
    """The last name of the qualified or pasted name that starts at `first`. It may be `operator` or `~`."""
    if tokens.at(first + 1) not in ("", "::", "##", "<") and tokens.text[first] not in ("::", "template"):
        return first
    place = first + 1 if tokens.at(first) == "::" else first
    while True:
        if tokens.at(place) == "template":
            place += 1
        joint = place + 1 if tokens.at(place) == "operator" else name_end(tokens, place)
        following = tokens.at(joint + 1)
        if tokens.at(joint) not in ("::", "##") or not (
            following == "~" or following[:1].isalnum() or is_name(following)
        ):
            return min(place, len(tokens) - 1)
        place = joint + 1


def operator_name(symbol: str) -> str:
    """The name of the function for an operator that starts with the token `symbol`."""
    return "operator" + {"(": "()", "[": "[]"}.get(symbol, symbol)


def is_pasted(tokens: Tokens, index: int) -> bool:
    """Whether the token is only a piece of a name that a macro builds with `##`."""
    return tokens.at(index + 1) == "##" or (tokens.at(index - 1) == "##" and tokens.at(index - 2) != ",")


def enclosing_calls(tokens: Tokens, index: int) -> list[int]:
    """The names before the parentheses that a token is in, from the inside out."""
    callees, place = [], index - 1
    while tokens.at(place) not in ("", ";", "{", "}", END):
        if tokens.text[place] == "(" and is_identifier(tokens.at(place - 1)):
            callees.append(place - 1)
        place = (tokens.partner(place) or place) - 1 if tokens.text[place] == ")" else place - 1
    return callees


def bare_name(spelled: str) -> str:
    """The last name in a text such as `(ns::scale<float>)`, without its scopes and template arguments."""
    return re.split(r"[(: ]", spelled.partition("<")[0].rstrip(") "))[-1]


def spelled(tokens: Tokens, span: Span) -> str:
    """Tokens on one line, without their comments."""
    out = ""
    for index in range(*span):
        if index > span[0] and tokens.start[index] > tokens.end(index - 1):
            out += " "
        out += tokens.text[index]
    return out
