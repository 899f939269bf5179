"""The model of one preprocessed file. It has no macros, and its system headers have been taken out."""

import functools
from collections.abc import Collection, Iterator
from pathlib import Path

from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.entities import Entity, Function, Routine, Variable
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.tokens import Span, Tokens


class Unit:
    """`library_names` are names from the system headers that the program may overload."""

    def __init__(self, text: str, library_names: Collection[str] = ()) -> None:
        self.tokens = Tokens(text).drop_directives()
        self.file = SourceFile(Path("preprocessed"), self.tokens)
        self.program = Program([self.file], library_names=library_names)
        self.outline = self.program.files.outline(self.file)

    def entities(self, *words: str) -> Iterator[Entity]:
        """All that is declared outside functions, and in the functions that have one of `words`."""
        wanted = frozenset(words)

        def reads(routine: Routine) -> bool:
            return isinstance(routine, Function) and not wanted.isdisjoint(self.words(body_of(routine)))

        return self.outline.within(self.outline.root, reads)

    def variables(self, word: str) -> list[Variable]:
        """Those that have a word among their specifiers, in order."""
        found = (
            (each for each in self.entities(word) if isinstance(each, Variable)) if word in self.tokens.words else ()
        )
        with_word = (each for each in found if word in self.words(each.declaration.specifiers))
        return sorted(with_word, key=lambda each: each.token)

    def inside(self, function: Function) -> Iterator[Entity]:
        """All that a function declares, in its lambdas and local classes too."""
        return self.outline.within(function.inner, lambda _: True)

    def words(self, span: Span) -> list[str]:
        return self.tokens.text[slice(*span)]

    @functools.cached_property
    def device_functions(self) -> list[Function]:
        """The definitions that may run on the device, in order, without those inside another of them."""
        found: list[Function] = []
        for function in sorted(self.program.spaces.device_functions, key=lambda each: each.token):
            if function.is_defined and not (found and function.token < body_of(found[-1])[1]):
                found.append(function)
        return found

    @functools.cached_property
    def member_initializers(self) -> list[Expression]:
        """The values in `struct S { int x = value; }`. They run in constructors that no one has written."""
        members = (each for each in self.entities("struct", "class") if isinstance(each, Variable))
        values = (
            self.outline.initializer(each) for each in members if each.kind == "member" and "static" not in each.words
        )
        return list(filter(None, values))

    def function_at(self, index: int) -> Function | None:
        """The innermost function or lambda that a token is in."""
        routine = self.program.routine_at(self.file, index)
        return routine if isinstance(routine, Function) else None

    def meanings(self, index: int) -> tuple[Entity, ...]:
        """The program's own entities that the name at a token may refer to."""
        return self.program.names.meaning(self.file, index).candidates


def body_of(function: Function) -> Span:
    """A function's body, with its braces. Empty for a declaration."""
    return function.signature.body or (0, 0)


def is_constexpr(function: Function) -> bool:
    """Whether it is, or is in, a `constexpr` function. Those cannot call the emulator."""
    around = (scope.owner for scope in function.inner.outward())
    return any(isinstance(each, Function) and "constexpr" in each.words for each in around)


def runs_unwritten(function: Function) -> bool:
    """Whether it may run where no call is written: a constructor, a destructor, a conversion or an operator."""
    is_operator = function.file.tokens.text[function.token] == "operator" and function.name != "operator()"
    return is_operator or function.is_constructor or function.name.startswith("~")


def parameter_words(function: Function, *, names: bool = True) -> list[str]:
    """The text of a function's parameters, without their defaults."""
    left_out = {place for each in function.parameters for place in range(each.declarator.span[1], each.declarator.stop)}
    if not names:
        left_out.update(each.token for each in function.parameters if each.name)
    return [
        function.file.tokens.text[place] for place in range(*function.signature.parameters) if place not in left_out
    ]
