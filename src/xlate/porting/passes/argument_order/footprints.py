"""The names that a call seems to write and to use, going by tokens. The model then has the last word."""

import functools
from collections.abc import Collection, Container, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from xlate.cpp.model.program import Program
from xlate.cpp.syntax import standard
from xlate.cpp.syntax.expressions import ASSIGNMENTS
from xlate.cpp.syntax.names import ARITHMETIC, FUNDAMENTAL, is_name
from xlate.cpp.tokens import Span, Tokens

STEPS = frozenset({"++", "--"})
_WRITES = STEPS | ASSIGNMENTS
_CHANGING = frozenset({*standard.CHANGING_FUNCTIONS, *standard.CHANGING_MEMBERS, *standard.STREAM_MEMBERS})
_READING = frozenset("defined begin end cbegin cend size length empty data c_str str front back move to_string".split())
_GIVEN = "what it is given"
_NEAR, _SHORT = 6, 150
"""So many definitions are read for a call, each of so many tokens at most."""
_FAR = 12
"""So many of any length are read for a call that is repeated, or that is named like a generator."""


class Footprint(NamedTuple):
    writes: frozenset[str] = frozenset()
    uses: frozenset[str] = frozenset()


class Footprints:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.is_harmless = functools.cache(self._is_harmless)
        self._code = functools.cache(lambda name: list(self._definitions(name)))
        self._lambdas, self._is_class = functools.cache(_in_lambdas), functools.cache(_names_class)
        self._of_name, self._of_code = functools.cache(self._follow), functools.cache(self._read)

    def _is_harmless(self, word: str) -> bool:
        """Whether a word before `(` is known to write nothing, without a look at the program's functions."""
        if word in standard.HIDDEN_STATE or word in (">", "]"):
            return False
        if macros := self._program.files.macros.get(word):
            return all(_is_arithmetic(macro.body, self._program.files.macros) for _, macro in macros)
        if word in standard.MATH_FUNCTIONS or word in _READING or not is_name(word):
            return True
        return self._program.is_library_name(word) and word not in standard.STANDARD_FUNCTIONS

    def of(self, tokens: Tokens, index: int, *, is_repeated: bool) -> Footprint:
        """For an operator, a macro, or the token before a call's `(`. `is_repeated` if another operand has it too."""
        own, name = self._at(tokens, index), _callee(tokens, index)
        if tokens.text[index] in _WRITES:
            return Footprint(frozenset(own), frozenset(own))
        if is_repeated and not self._code(name) and self._has_functors and not _is_like_type(name):
            own.add(name)
        writes, uses = self._of_name(name, is_repeated or bool(standard.GENERATOR.search(name)))
        writes = (writes - {_GIVEN}).union(own, _given(tokens, index, self._by_value(name)) if _GIVEN in writes else ())
        return Footprint(writes, uses | writes)

    def _by_value(self, name: str) -> set[int]:
        """The positions of the parameters that all functions of a name have as plain values."""
        found = []
        for tokens, (first, _) in (each for each in self._code(name) if each[1][1] > each[1][0] + 1):
            parameters = (tokens.arguments(first) or ([], 0))[0] if tokens.at(first - 1) == name else []
            found.append({place for place, span in enumerate(parameters) if _is_value(tokens.text[slice(*span)])})
        return set.intersection(*found) if found else set()

    def _at(self, tokens: Tokens, index: int) -> set[str]:
        """The names that an operator or a call writes, as far as the place itself shows."""
        text = tokens.text[index]
        if text in _WRITES:
            return _target(tokens, index + 1 if text in STEPS and is_name(tokens.at(index + 1)) else index - 1)
        name = _callee(tokens, index)
        if name in standard.HIDDEN_STATE or tokens.at(index + 1) != "(" or self._code(name):
            return {standard.HIDDEN_STATE[name]} if name in standard.HIDDEN_STATE else set()
        if name in _CHANGING or (tokens.at(index + 2) == "&" and tokens.at(index + 4) in (",", ")")):
            return _given(tokens, index)
        if tokens.at(index - 1) != "::" and (inside := self._lambdas(tokens, name)):
            return {name, *inside}
        takes_little = ")" in tokens.text[index + 2 : index + 4] and tokens.at(index - 1) not in (".", "->", "::")
        if takes_little and self._has_generators and not _is_like_type(name):
            return {name, *_given(tokens, index)}
        return {"a generator"} if standard.GENERATOR.search(name) else set()

    @functools.cached_property
    def _has_generators(self) -> bool:
        return any("random" in each.name for file in self._program.files for each in file.includes)

    @functools.cached_property
    def _has_functors(self) -> bool:
        return any(map(self._program.files.mentioning, ("operator", "function", "bind", "template")))

    def _follow(self, name: str, is_thorough: bool) -> Footprint:
        """That of the functions and macros of a name, with those that they call."""
        names, count, writes, uses = [name], 0, set[str](), set[str]()
        for each in names:
            code = self._code(each)
            for tokens, span in code if count + len(code) <= (_FAR if is_thorough else _NEAR) else ():
                if is_thorough or span[1] - span[0] <= _SHORT:
                    count += 1
                    found, called = self._of_code(tokens, span)
                    is_constructor = self._is_class(tokens, each) and STEPS.isdisjoint(tokens.text[slice(*span)])
                    writes |= set() if is_constructor else found.writes
                    uses |= found.uses
                    names += sorted(called.difference(names))
        return Footprint(frozenset(writes), frozenset(uses))

    def _definitions(self, name: str) -> Iterator[tuple[Tokens, Span]]:
        """The body of each macro of a name, and each `name(...) {...}` from its parameters on."""
        files = self._program.files
        yield from ((file.tokens, macro.body_span) for file, macro in files.macros.get(name, ()))
        for tokens in (file.tokens for file in files.mentioning(name) if is_name(name)):
            for index in tokens.find_all(name):
                is_call = tokens.at(index - 1) in ("(", ",", ".", "->", "=", "define") or tokens.at(index + 1) != "("
                if not is_call and (closer := tokens.closer(index + 1)):
                    while tokens.at(closer + 1) in ("const", "noexcept", "override", "final"):
                        closer += 1
                    has_more = tokens.at(closer + 1) == (":" if self._is_class(tokens, name) else "->")
                    if has_more and "{" in tokens.text[closer : closer + _SHORT]:
                        closer = tokens.text.index("{", closer) - 1
                    if tokens.at(closer + 1) == "{" and (last := tokens.closer(closer + 1)):
                        yield tokens, (index + 1, last)

    def _read(self, tokens: Tokens, span: Span) -> tuple[Footprint, set[str]]:
        """That of one definition, without its local variables, and the names that it calls."""
        texts, macros, (first, stop) = tokens.text, self._program.files.macros, span
        words = set(filter(is_name, texts[first:stop]))
        is_macro = tokens.directive_of(first) is not None and tokens.at(stop) != "}"
        body = first if is_macro else tokens.closer(first) or first
        declared = _locals(tokens, (body, stop))
        own = set() if "static" in texts[first:stop] else declared
        parameters = set(texts[first - 8 if is_macro else first : body])
        values = {texts[index] for index in range(first, body) if _is_declared(tokens, index) and not is_macro}
        called, writes = words & macros.keys() if stop > first + 1 else set(words), set[str]()
        for index in range(body, stop):
            if texts[index] in standard.HIDDEN_STATE:
                writes.add(standard.HIDDEN_STATE[texts[index]])
            elif texts[index] == ">>" and any("stream" in word for word in words):
                writes |= _target(tokens, index - 1)
            elif texts[index] in _WRITES and not _is_declared(tokens, index - 1):
                writes |= self._at(tokens, index) - own - values
            elif texts[index + 1] == "(" and not self.is_harmless(texts[index]):
                writes |= self._at(tokens, index) - own
                called.add(_callee(tokens, index))
        if not standard.GIVING_UP.isdisjoint(texts[body:stop]):
            writes.discard("stdout")
        writes = {_GIVEN if each in parameters or each == _GIVEN else each for each in writes}
        return Footprint(frozenset(writes), frozenset(words - own - parameters - called)), called


def _is_arithmetic(body: Sequence[str], macros: Container[str]) -> bool:
    """Whether a macro's body neither writes nor calls, nor is another name for something that might."""
    calls = any(
        after == "(" and is_name(before) and before not in standard.MATH_FUNCTIONS for before, after in pairwise(body)
    )
    return len(body) > 1 and not calls and _WRITES.isdisjoint(body) and not any(word in macros for word in body)


def _is_value(parameter: list[str]) -> bool:
    """Whether a parameter is like `int n` or `const T &x`, through which nothing is written."""
    is_number = not ARITHMETIC.isdisjoint(parameter) and "&" not in parameter
    return (is_number or parameter[:1] == ["const"]) and "*" not in parameter and "[" not in parameter


def _names_class(tokens: Tokens, name: str) -> bool:
    """Whether a file has `struct name`, with or without a macro between the two."""
    places = (index for index in tokens.find_all(name) if tokens.at(index + 1) in ("{", ":"))
    return name in tokens.class_names or any(tokens.at(index - 2) in ("struct", "class") for index in places)


def _is_like_type(name: str) -> bool:
    return name[:1].isupper() or name.endswith(("_t", "_type"))


def _is_declared(tokens: Tokens, index: int) -> bool:
    """Whether a name is like that in `int x`. That of a pointer or a reference is not."""
    before = tokens.at(index - 1)
    is_plain = is_name(before) or before in FUNDAMENTAL or before in ("auto", ">")
    return is_plain and is_name(tokens.text[index])


def _locals(tokens: Tokens, span: Span) -> set[str]:
    """The names that are declared like those in `int i, j = 0`."""
    found, (place, stop) = set[str](), span
    while place < stop:
        if _is_declared(tokens, place):
            found.add(tokens.text[place])
            while place < stop and tokens.text[place] not in (";", ")", "{"):
                found.update(tokens.text[place + 1 : place + 2] if tokens.text[place] == "," else ())
                place = (tokens.closer(place) or place) + 1
        place += 1
    return found


def _target(tokens: Tokens, last: int) -> set[str]:
    """The names in `a.b[i]->c`, given its last token."""
    found = set()
    while last > 0:
        while tokens.text[last] in ("]", ")") and (opener := tokens.partner(last)):
            found |= set(filter(is_name, tokens.text[opener:last])) if tokens.text[last] == ")" else set()
            last = opener - 1
        found |= {tokens.text[last]} if is_name(tokens.text[last]) else set()
        last = last - 2 if tokens.at(last - 1) in (".", "->") else 0
    return found


def _given(tokens: Tokens, index: int, skipped: Collection[int] = ()) -> set[str]:
    """The object of a call, and the variables that are whole arguments of it, with or without `&`."""
    texts, arguments = tokens.text, (tokens.arguments(index + 1) or ([], 0))[0]
    places = (place for position, span in enumerate(arguments) if position not in skipped for place in range(*span))
    whole = (place for place in places if texts[place - 1] in ("(", ",", "&"))
    found = {texts[place] for place in whole if is_name(texts[place]) and texts[place + 1] in (",", ")", ".", "->")}
    return found | (_target(tokens, index - 2) if texts[index - 1] in (".", "->") else set())


def _in_lambdas(tokens: Tokens, name: str) -> set[str]:
    """The names in the lambdas that variables of a name are given."""
    found = set[str]()
    for place in tokens.find_all(name):
        if tokens.text[place + 1 : place + 3] == ["=", "["] and "{" in tokens.text[place : place + _SHORT]:
            opener = tokens.text.index("{", place)
            found.update(filter(is_name, tokens.text[opener : tokens.closer(opener) or opener]))
    return found


def _callee(tokens: Tokens, index: int) -> str:
    """The name in `name(`, `name<T>(` or `name[i](`, given the token before the `(`."""
    opener = {">": tokens.angle_partner, "]": tokens.partner}.get(tokens.text[index])
    return tokens.at((opener(index) or 0) - 1) if opener else tokens.text[index]
