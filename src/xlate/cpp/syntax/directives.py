"""Includes and macro definitions."""

from typing import NamedTuple

from xlate.cpp.tokens import BOM, Span, Tokens, is_identifier


class Include(NamedTuple):
    name: str
    angled: bool
    token: int
    """The index of the token that holds the name."""
    depth: int
    """How many `#if` it is in."""


class Macro(NamedTuple):
    name: str
    parameters: tuple[str, ...] | None
    """None for an object-like macro. The parameter of a bare `...` is `__VA_ARGS__`."""
    variadic: bool
    body: tuple[str, ...]
    first: int
    """The index of the directive's `#`."""
    body_first: int

    @property
    def body_span(self) -> Span:
        return self.body_first, self.body_first + len(self.body)


def includes(tokens: Tokens) -> list[Include]:
    found, depth = [], 0
    for directive in tokens.directives:
        depth += directive.name.startswith("if") - (directive.name == "endif")
        text = tokens.at(directive.first + 2)
        if directive.name == "include" and len(text) > 2 and text[0] in '<"':
            found.append(Include(text[1:-1], text[0] == "<", directive.first + 2, depth))
    return found


def macros(tokens: Tokens) -> list[Macro]:
    found = []
    for directive in tokens.directives:
        name = directive.first + 2
        if directive.name != "define" or not is_identifier(tokens.at(name)):
            continue
        parameters, body, variadic = None, name + 1, False
        if tokens.start[body] == tokens.end(name) and (listed := tokens.arguments(body)):
            words = [tokens.text[first] for first, _ in listed[0]]
            parameters = tuple("__VA_ARGS__" if word == "..." else word for word in words)
            variadic = tokens.text[listed[1] - 1] == "..."
            body = listed[1] + 1
        text = tuple(tokens.text[body : directive.last])
        found.append(Macro(tokens.text[name], parameters, variadic, text, directive.first, body))
    return found


def preamble_end(tokens: Tokens) -> int:
    """The index of the first token after a header's `#pragma once` or include guard."""
    place = 0
    if tokens.text[:3] == ["#", "pragma", "once"]:
        place = tokens.directives[0].last + 1
    guard = tokens.text[place : place + 8]
    if len(guard) == 8 and guard[:2] == ["#", "ifndef"] and guard[4:] == ["#", "define", guard[2], "\n"]:
        closes_file = tokens.directives[-1].name == "endif" and tokens.directives[-1].last == len(tokens) - 1
        return place + 8 if closes_file else place
    return place


def top_of_file(tokens: Tokens) -> int:
    """Where to add lines: after a file's guard or opening comment, but not between code and its comment."""
    index = preamble_end(tokens)
    if index > 0:
        return tokens.source.find("\n", tokens.start[index - 1]) + 1 or len(tokens.source)
    top = len(BOM) if tokens.source.startswith(BOM) else 0
    if not tokens.text:
        return top
    line = max(tokens.source.rfind("\n", 0, tokens.start[0]) + 1, top)
    return top if tokens.source[line : tokens.start[0]].strip() else line
