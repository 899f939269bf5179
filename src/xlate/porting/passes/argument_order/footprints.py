"""The names that a call seems to write and to use, going by names. `effects` then has the last word."""

import functools
from collections.abc import Collection, Container, Sequence
from itertools import pairwise
from typing import NamedTuple

from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.entities import Function, Routine, Variable
from xlate.cpp.syntax import standard
from xlate.cpp.syntax.expressions import ASSIGNMENTS
from xlate.cpp.syntax.names import ARITHMETIC, is_name
from xlate.cpp.syntax.shapes import may_define
from xlate.cpp.tokens import Span, Tokens

STEPS = frozenset({"++", "--"})
_WRITES = STEPS | ASSIGNMENTS
_CHANGING = frozenset({*standard.CHANGING_FUNCTIONS, *standard.CHANGING_MEMBERS, *standard.STREAM_MEMBERS})
_READING = frozenset("defined begin end cbegin cend size length empty data c_str str front back move to_string".split())
_GIVEN = "what it is given"


class Footprint(NamedTuple):
    writes: frozenset[str] = frozenset()
    uses: frozenset[str] = frozenset()


class Footprints:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.is_harmless = functools.cache(self._is_harmless)
        self._code = functools.cache(self._definitions)
        self._lambdas = functools.cache(self._in_lambdas)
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
        writes, uses = self._of_name(name)
        writes = (writes - {_GIVEN}).union(own, _given(tokens, index, self._by_value(name)) if _GIVEN in writes else ())
        return Footprint(writes, uses | writes)

    def _by_value(self, name: str) -> set[int]:
        """The positions of the parameters that all functions of a name have as plain values."""
        lists = (each.parameters if isinstance(each, Function) else () for each in self._code(name))
        found = [{place for place, each in enumerate(parameters) if _is_value(each)} for parameters in lists]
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

    def _in_lambdas(self, tokens: Tokens, name: str) -> set[str]:
        """The names in the lambdas that a file's variables of a name are given."""
        found = set[str]()
        for file in (file for file in self._program.files.mentioning(name) if file.tokens is tokens):
            for index in (index for index in tokens.find_all(name) if tokens.text[index + 1 : index + 3] == ["=", "["]):
                if isinstance(given := self._program.files.outline(file).declared_at(index + 2), Function):
                    found.update(filter(is_name, tokens.text[slice(*_span(given))]))
        return found

    @functools.cached_property
    def _has_generators(self) -> bool:
        return any("random" in each.name for file in self._program.files for each in file.includes)

    @functools.cached_property
    def _has_functors(self) -> bool:
        return any(map(self._program.files.mentioning, ("operator", "function", "bind", "template")))

    def _follow(self, name: str) -> Footprint:
        """That of the functions and macros of a name, with those that they call."""
        names, writes, uses = [name], set[str](), set[str]()
        for each in names:
            for routine in self._code(each):
                found, called = self._of_code(routine)
                is_constructor = isinstance(routine, Function) and routine.is_constructor
                if not (is_constructor and STEPS.isdisjoint(routine.file.tokens.text[slice(*_span(routine))])):
                    writes |= found.writes
                uses |= found.uses
                names += sorted(called.difference(names))
        return Footprint(frozenset(writes), frozenset(uses))

    def _definitions(self, name: str) -> list[Routine]:
        """The macros and the functions of a name, in any scope."""
        files = self._program.files.mentioning(name) if is_name(name) else []
        outlines = (self._program.files.outline(file) for file in files if may_define(file.tokens, name))
        declared = (each for outline in outlines for each in outline.outer(name) if not each.is_dead)
        functions = (each for each in declared if isinstance(each, Function) and each.is_defined)
        return [*self._program.macros.definitions(name), *functions]

    def _read(self, routine: Routine) -> tuple[Footprint, set[str]]:
        """That of one definition, without its local variables, and the names that it calls."""
        tokens, macros, (first, stop) = routine.file.tokens, self._program.files.macros, _span(routine)
        texts = tokens.text
        words = set(filter(is_name, texts[first:stop]))
        variables = self._program.body(routine).variables
        own = {each.name for each in variables if "static" not in each.words and not _is_indirect(each)}
        starts = {each.token for each in variables}
        if isinstance(routine, Function):
            parameters = {each.name for each in routine.parameters}
            values = {each.name for each in routine.parameters if not _is_indirect(each)}
        else:
            parameters, values = set(routine.macro.parameters or ()), set()
        called, writes = words & macros.keys() if stop > first + 1 else set(words), set[str]()
        for index in range(first, stop):
            if texts[index] in standard.HIDDEN_STATE:
                writes.add(standard.HIDDEN_STATE[texts[index]])
            elif texts[index] == ">>" and any("stream" in word for word in texts[routine.token : stop]):
                writes |= _target(tokens, index - 1)
            elif texts[index] in _WRITES and index - 1 not in starts:
                writes |= self._at(tokens, index) - own - values
            elif tokens.at(index + 1) == "(" and not self.is_harmless(texts[index]):
                writes |= self._at(tokens, index) - own
                called.add(_callee(tokens, index))
        if not standard.GIVING_UP.isdisjoint(words):
            writes.discard("stdout")
        writes = {_GIVEN if each in parameters else each for each in writes}
        return Footprint(frozenset(writes), frozenset(words - own - parameters - called)), called


def _span(routine: Routine) -> Span:
    """The code of a macro, or that of a function from its parameters' `)` on."""
    if isinstance(routine, Function):
        return routine.signature.parameters[1], routine.inner.span[1]
    return routine.macro.body_span


def _is_arithmetic(body: Sequence[str], macros: Container[str]) -> bool:
    """Whether a macro's body neither writes nor calls, nor is another name for something that might."""
    calls = any(
        after == "(" and is_name(before) and before not in standard.MATH_FUNCTIONS for before, after in pairwise(body)
    )
    return len(body) > 1 and not calls and _WRITES.isdisjoint(body) and not any(word in macros for word in body)


def _is_indirect(variable: Variable) -> bool:
    declarator = variable.declarator
    return bool(declarator.is_reference or declarator.pointers or (declarator.dimensions and variable.kind != "local"))


def _is_value(parameter: Variable) -> bool:
    """Whether a parameter is like `int n` or `const T &x`, through which nothing is written."""
    if parameter.declarator.pointers or parameter.declarator.dimensions:
        return False
    return "const" in parameter.words or not (
        parameter.declarator.is_reference or ARITHMETIC.isdisjoint(parameter.words)
    )


def _is_like_type(name: str) -> bool:
    return name[:1].isupper() or name.endswith(("_t", "_type"))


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


def _callee(tokens: Tokens, index: int) -> str:
    """The name in `name(`, `name<T>(` or `name[i](`, given the token before the `(`."""
    opener = {">": tokens.angle_partner, "]": tokens.partner}.get(tokens.text[index])
    return tokens.at((opener(index) or 0) - 1) if opener else tokens.text[index]
