"""The functions and variables that carry one of CUDA's qualifiers, in macro bodies too."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from xlate.cpp.syntax.directives import macros
from xlate.cpp.syntax.old_declarations import ATTRIBUTES, Variables, parse_variables
from xlate.cpp.syntax.old_statements import closing_brace, onward
from xlate.cpp.tokens import Span, Tokens, is_identifier

QUALIFIERS = frozenset({"__global__", "__device__", "__shared__", "__constant__", "__managed__"})
Aliases = Mapping[str, tuple[str, ...]]
"""The macros that stand for specifiers with a qualifier among them, and those specifiers."""


@dataclass(frozen=True)
class Function:
    name: str
    """Empty for one that no call names: an operator, a lambda, or one whose name a macro builds or is given."""
    marker: int
    """Its first qualifier, or the macro that stands for that."""
    first: int
    name_index: int
    words: frozenset[str]
    """Its specifiers and result type."""
    template: Span | None
    """What is between the brackets of `template <...>`."""
    parameters: tuple[Span, ...]
    parameters_end: int
    body: Span | None

    @property
    def is_kernel(self) -> bool:
        return "__global__" in self.words


@dataclass(frozen=True)
class Variable:
    marker: int
    words: frozenset[str]
    declared: Variables | None
    """None if the declaration could not be taken apart."""
    stop: int


def annotated(tokens: Tokens, aliases: Aliases) -> tuple[list[Function], list[Variable]]:
    functions: list[Function] = []
    variables: list[Variable] = []
    bodies = {macro.first: macro for macro in macros(tokens)}
    done = 0
    for index in tokens.find_any({*QUALIFIERS, *aliases}):
        if index < done:
            continue
        directive = tokens.directive_of(index)
        macro = bodies.get(directive.first) if directive else None
        if directive and (macro is None or index < macro.body_first or macro.name in aliases):
            continue
        first = _start(tokens, index, macro.body_first if macro else 0)
        opener, done = _head_end(tokens, index)
        head = tokens.text[first:done]
        words = frozenset(word for written in head for word in aliases.get(written, (written,)))
        words |= {"const"} if words & {"__const__", "__const"} else set()
        if opener is not None and words.isdisjoint(("__shared__", "__constant__", "__managed__")):
            found = _function(tokens, index, first, opener, words)
            given = (macro and macro.parameters) or ()
            functions += [replace(function, name="") if function.name in given else function for function in found]
        elif "typedef" not in words:
            done = _statement_end(tokens, index)
            if not macro and tokens.at(index + 1) == "#":  # the qualifier is under an `#if` of its own
                first = next((place for place in onward(tokens, index) if place > index), index)
            variables.append(Variable(index, words, parse_variables(tokens, first, done), done))
    return functions, variables


def _start(tokens: Tokens, place: int, bound: int) -> int:
    while place > bound:
        text = tokens.text[place - 1]
        if text == ")" and (opener := tokens.partner(place - 1)) and tokens.at(opener - 1) in ATTRIBUTES:
            place = opener - 1
        elif (
            text in (">", ">>") and (opener := tokens.angle_partner(place - 1)) and tokens.at(opener - 1) != "template"
        ):
            place = opener
        elif text in ("*", "&", "::", '"C"') or (is_identifier(text) and text not in ("else", "do")):
            place -= 1
        else:
            break
    return place


def _head_end(tokens: Tokens, marker: int) -> tuple[int | None, int]:
    """The `(` of a function's parameters, or None for a variable; and where the specifiers and the name end."""
    skip_to = marker
    for place in onward(tokens, marker):
        text, before = tokens.text[place], tokens.text[place - 1]
        if place < skip_to:
            continue
        if text == "operator":
            skip_to = next((p for p in onward(tokens, place + 2) if tokens.text[p] == "("), len(tokens))
        elif text == "<" and is_identifier(before):
            skip_to = (tokens.angle_partner(place) or place) + 1
        elif text == "(" and (before in ATTRIBUTES or before == "decltype"):
            skip_to = (tokens.partner(place) or place) + 1
        elif text == "(":
            inside, closer = tokens.at(place + 1), tokens.partner(place) or place
            if inside in ("*", "&") or inside[:1].isdigit():
                return None, place
            if tokens.at(closer + 1) != "(":
                return place, place
            skip_to = closer + 1  # a macro that makes the name
        elif text in ("=", ";", "[", "{", ",", ")"):
            return None, place
    return None, marker + 1


def _statement_end(tokens: Tokens, place: int) -> int:
    depth, last = 0, place
    for last in onward(tokens, place):
        depth += (tokens.text[last] in ("(", "{")) - (tokens.text[last] in (")", "}"))
        if depth < 0 or (depth == 0 and tokens.text[last] == ";"):
            return last
    return last + 1


def _function(tokens: Tokens, marker: int, first: int, opener: int, words: frozenset[str]) -> list[Function]:
    listed = tokens.arguments(opener, templates=True)
    if listed is None:
        return []
    name_index = opener - 1
    if not tokens.text[name_index].strip(">") and "operator" not in words:
        name_index = (tokens.angle_partner(name_index) or opener) - 1
    name = tokens.text[name_index]
    unnamed = "operator" in words or tokens.at(first - 1) == "]" or tokens.at(name_index - 1) in ("##", "~")
    header = tokens.angle_partner(first - 1) if tokens.at(first - 1) in (">", ">>") else None
    parameters = tuple(span for span in listed[0] if tokens.text[slice(*span)] != ["void"])
    return [
        Function(
            name if is_identifier(name) and not unnamed else "",
            *(marker, first, name_index, words),
            None if header is None else (header + 1, first - 1),
            *(parameters, listed[1], _body(tokens, listed[1])),
        )
    ]


def _body(tokens: Tokens, closer: int) -> Span | None:
    skip_to, initializers = closer + 1, False
    for place in onward(tokens, closer):
        text, before = tokens.text[place], tokens.text[place - 1]
        if place < skip_to:
            continue
        if text in (";", "=", "}", ")"):
            return None
        initializers |= text == ":"
        if text == "(" or (text == "{" and initializers and (is_identifier(before) or before == ">")):
            skip_to = (tokens.partner(place) or place) + 1
        elif text == "{":
            end = closing_brace(tokens, place)
            return None if end is None else (place, end + 1)
    return None
