"""The declarations that have a memory qualifier: find them, take one apart, and write others in its place."""

import functools
from dataclasses import dataclass

from xlate.base.diagnostics import Code
from xlate.cpp.edits import Part
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.entities import Function, Variable
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.declarations import Declarator
from xlate.cpp.syntax.macro_roles import use_end
from xlate.cpp.syntax.names import ATTRIBUTES, QUALIFIERS, VARIABLE_QUALIFIERS
from xlate.cpp.tokens import END, Span, Tokens, is_identifier
from xlate.porting.draft import Draft
from xlate.porting.sycl.qualifiers import qualifier_tokens
from xlate.rules.unit import Unit

RULE = "device-variable"
_NOT_TYPE = QUALIFIERS | {"static", "extern", "inline", "constexpr"}


@dataclass(frozen=True)
class MemoryDeclaration:
    file: SourceFile
    marker: int
    """Its first qualifier, or the macro that stands for that."""
    variables: tuple[Variable, ...]
    """None at all if the declaration could not be taken apart."""

    @property
    def words(self) -> frozenset[str]:
        return self.variables[0].words if self.variables else frozenset()


class MemoryDeclarations:
    def __init__(self, draft: Draft) -> None:
        program, self.all = draft.program, list[MemoryDeclaration]()
        for file in program.files:
            key = MemoryDeclaration, program.files.outline(file)
            self.all += file.remembered(key, functools.partial(_declarations, program, file))


def _declarations(program: Program, file: SourceFile) -> list[MemoryDeclaration]:
    found, done, macros = list[MemoryDeclaration](), 0, program.files.outline(file).qualifier_macros
    for index in qualifier_tokens(program, file):
        if index < done:
            continue
        declared, text = program.declared_with(file, index), file.tokens.text[index]
        variables = tuple(each for each in declared if isinstance(each, Variable) and each.kind != "parameter")
        words = macros[text].words if text in macros else (text,)
        if variables:
            found.append(MemoryDeclaration(file, index, variables))
            done = variables[0].declaration.specifiers[1]
        elif not declared and _looks_like_variable(file.tokens, index, words):
            owner = program.files.outline(file).scope_at(index).owner
            if not isinstance(owner, Function):
                found.append(MemoryDeclaration(file, index, ()))
    return found


def _looks_like_variable(tokens: Tokens, index: int, words: tuple[str, ...]) -> bool:
    """For a declaration that is not understood. That of a function has a `(` or a body before its `;`."""
    end = next((i for i in range(index, len(tokens)) if tokens.text[i] in ("(", "{", ")", ";", "=", END)), index)
    return not VARIABLE_QUALIFIERS.isdisjoint(words) or ("()" not in words and tokens.text[end] in (";", "="))


def refuse(unit: Unit, declaration: MemoryDeclaration, why: str) -> None:
    unit.settled.add(declaration.marker)
    for variable in declaration.variables:
        unit.settled.update(range(*variable.initializer or (0, 0)))
    reason, advice = f"this declaration of device memory {why}", "Declare it plainly, one variable a statement."
    unit.report(declaration.marker, Code.UNSUPPORTED_CONSTRUCT, reason, advice)


class Redeclaration:
    def __init__(self, unit: Unit, declared: MemoryDeclaration, *, drop_const: bool = False) -> None:
        self._unit, self._tokens, self._declared = unit, unit.tokens, declared
        self._declaration = declared.variables[0].declaration
        first, stop = self._declaration.specifiers
        # A qualifier may stand under an `#if` of its own, which has to stay.
        self._specifiers = max([first, *(each.last + 1 for each in unit.tokens.directives_in((first, stop)))]), stop
        if self._declaration.tag and self._declaration.tag.body:
            self._specifiers = first, stop
        self._statements: list[list[Part]] = []
        self._alignment: Part | None = None
        self.base = self._read_specifiers(_NOT_TYPE | {"const", "__const__", "__const"} if drop_const else _NOT_TYPE)
        """The type that the specifiers make."""
        if self._declaration.tag and self._declaration.tag.body:
            # A type that is defined here cannot be a template argument until it has a name.
            name = f"{declared.variables[0].name}_type"
            self.add("typedef ", *self.base, f" {name};")
            self.base = [name]

    def _read_specifiers(self, dropped: frozenset[str]) -> list[Part]:
        tokens, (place, stop) = self._tokens, self._specifiers
        macros, words = self._unit.program.files.outline(self._unit.file).qualifier_macros, list[Part]()
        while place < stop:
            text = tokens.text[place]
            end = use_end(tokens, place, macros[text]) if text in macros else self._specifier_end(place)
            if text in ATTRIBUTES and tokens.at(place - 1) not in ("struct", "union", "class"):
                found = _alignment_in(tokens, (place, end))
                self._alignment = tokens.extent(found) if found else self._alignment
                self._unit.settled.update(range(place, end))
            elif text in macros:
                words += [word for word in macros[text].words if word not in dropped]
                self._alignment = self._alignment_of_macro(text) or self._alignment
                self._unit.settled.add(place)
            elif text in dropped:
                self._unit.settled.add(place)
            elif words and isinstance(last := words[-1], tuple) and last[1] == tokens.end(place - 1):
                words[-1] = last[0], tokens.end(end - 1)
            else:
                words.append(tokens.extent((place, end)))
            place = end
        return [part for word in words for part in (" ", word)][1:]

    def _specifier_end(self, place: int) -> int:
        tokens, text = self._tokens, self._tokens.text[place]
        if text == "<":
            return max(tokens.angle_partner(place) or place, place) + 1
        return (tokens.closer(place + 1 if text in ATTRIBUTES else place) or place) + 1

    def _alignment_of_macro(self, name: str) -> str | None:
        for file, macro in self._unit.program.files.macros.get(name, ()):
            if macro.parameters is None and (found := _alignment_in(file.tokens, macro.body_span)):
                return file.tokens.source_of(found)
        return None

    def _attributes(self, found: Declarator) -> Span:
        """Those after a declarator, written out or as macros."""
        tokens, place, stop = self._tokens, found.name + 1, found.span[1]
        while place < stop and not is_identifier(tokens.text[place]):
            place = (tokens.closer(place) or place) + 1
        return min(place, stop), stop

    def alignment(self, found: Declarator) -> Part | None:
        own = _alignment_in(self._tokens, self._attributes(found))
        return self._tokens.extent(own) if own else self._alignment

    def name(self, found: Declarator) -> str:
        return self._tokens.source_of((found.scopes, found.name + 1))

    def is_array(self, found: Declarator) -> bool:
        return self._tokens.at(found.name + 1) == "["

    def type(self, found: Declarator, *, of_element: bool = False) -> list[Part]:
        tokens, parts = self._tokens, list(self.base)
        if found.scopes > found.span[0]:
            parts += [" ", tokens.extent((found.span[0], found.scopes))]
        first = (tokens.closer(found.name + 1) or found.name) + 1 if of_element else found.name + 1
        stop = self._attributes(found)[0]
        return [*parts, tokens.extent((first, stop))] if stop > first else parts

    def add(self, *parts: Part) -> None:
        """A statement, with its semicolon."""
        self._statements.append(list(parts))

    def finish(self) -> None:
        unit, marker, first, stop = self._unit, self._declared.marker, self._specifiers[0], self._declaration.stop
        new_line = unit.file.new_line(marker)
        parts = [part for statement in self._statements for part in (new_line, *statement)][1:]
        unit.replace((first, stop + 1 if self._tokens.at(stop) == ";" else stop), RULE, *parts)
        for index in qualifier_tokens(unit.program, unit.file) if marker < first else ():
            if marker <= index < first:
                unit.replace((index, index + 1), RULE)
                unit.settled.add(index)
        unit.settled.update([marker], (each.token for each in self._declared.variables))
        unit.families.add("device")


def _alignment_in(tokens: Tokens, attributes: Span) -> Span | None:
    word = next((i for i in range(*attributes) if "align" in tokens.text[i] and tokens.at(i + 1) == "("), None)
    return None if word is None else (word + 2, tokens.closer(word + 1) or word + 2)
