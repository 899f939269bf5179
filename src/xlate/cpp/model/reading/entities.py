"""The things that a program declares, and the scopes that hold them. Each is compared by identity."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from typing import Literal

from msgspec import Struct, field

from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.declarations import UNNAMED, Declaration, Declarator, Signature, Tag
from xlate.cpp.syntax.directives import Macro
from xlate.cpp.syntax.names import name_ending_at
from xlate.cpp.tokens import Span

NamespacePath = tuple[str, ...]
"""The names of a namespace from the outside in. The global namespace has none; unnamed and inline ones add none."""


class Scope(Struct, eq=False):
    """A stretch of one file. A namespace has a scope for each time that it is opened."""

    kind: Literal["namespace", "class", "template", "function", "block", "macro"]
    parent: Scope | None
    span: Span
    path: NamespacePath = ()
    """The namespace that it is, or is in."""
    owner: Entity | None = None
    """The class, function or macro whose scope this is."""
    names: dict[str, list[Entity]] = field(default_factory=dict)
    children: list[Scope] = field(default_factory=list)
    """In order. Those of a function or a macro are there once its body has been read."""
    opened: list[int] = field(default_factory=list)
    """The last token of the name in each `using namespace`."""

    def outward(self) -> Iterator[Scope]:
        """This scope, and those around it."""
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    @property
    def routine(self) -> Routine | None:
        """The innermost function, lambda or macro that this is in."""
        scope: Scope | None = self
        while scope:
            if isinstance(scope.owner, Routine):
                return scope.owner
            scope = scope.parent
        return None

    def entities(self) -> list[Entity]:
        """What is declared directly in it, in order."""
        return sorted((each for group in self.names.values() for each in group), key=lambda each: each.token)


class Entity(Struct, eq=False, dict=True):
    """One declaration. `Names.declarations` joins those of one function or variable."""

    name: str
    """Empty if it has none, or if a macro pastes it together."""
    file: SourceFile
    token: int
    """Its name, or the place where that would be."""
    scope: Scope
    """Where the declaration stands. `Names.home` knows the class or namespace of `void A::f() {}`."""

    def __repr__(self) -> str:
        line = self.file.tokens.position(self.file.tokens.start[self.token])[0]
        return f"<{type(self).__name__} {self.name} at {self.file}:{line}>"

    @functools.cached_property
    def is_dead(self) -> bool:
        return self.file.is_dead(self.token)

    @property
    def is_qualified(self) -> bool:
        """Whether it is declared as `A::name`, and so repeats a declaration in `A`."""
        before = self.token - 2 if self.file.tokens.at(self.token - 1) == "~" else self.token - 1
        return self.file.tokens.at(before) == "::"


class Namespace(Entity):
    path: NamespacePath


class NamespaceAlias(Entity):
    target: int
    """The last token of the name that it stands for."""


class UsingDeclaration(Entity):
    """`using a::name;`. Look-ups go through it, and never return it."""


class Enumerator(Entity):
    enumeration: Class


class Typed(Entity):
    """What a declaration gives a type."""

    declaration: Declaration
    declarator: Declarator

    @property
    def words(self) -> frozenset[str]:
        """Its specifiers, such as `static` and `__shared__`, with those that macros stand for."""
        return self.declaration.words

    @property
    def initializer(self) -> Span | None:
        """What follows the `=`; or the `(...)` or `{...}`, brackets and all."""
        first, stop = self.declarator.span[1], self.declarator.stop
        if not self.declarator.initialized or self.file.tokens.text[first] == ":":
            return None
        return (first + 1, stop) if self.file.tokens.text[first] == "=" else (first, stop)


class Alias(Typed):
    """A `typedef`, or `using name = type`."""

    template: tuple[TemplateParameter, ...] = ()


class TemplateParameter(Typed):
    position: int
    is_type: bool
    of: Entity | None = None
    """The template."""


class Variable(Typed):
    """A variable, a parameter, a lambda's capture with a value, or a class's data member."""

    kind: Literal["global", "member", "parameter", "local"]
    """One at the top of a macro is `local` unless that macro also defines functions."""
    range: Span | None = None
    """What the loop goes over, for the variable of `for (x : range)`."""


class Class(Entity):
    """A class, a union or an enumeration."""

    tag: Tag
    members: Scope | None = None
    """None for a declaration without a body."""
    template: tuple[TemplateParameter, ...] = ()

    @property
    def keyword(self) -> str:
        return self.file.tokens.text[self.tag.keyword]

    @property
    def is_specialization(self) -> bool:
        return self.tag.name != UNNAMED and self.file.tokens.at(self.token + 1) == "<"


class Function(Entity):
    """A function, a member function or a lambda. The name of an operator is like `operator+`."""

    signature: Signature
    words: frozenset[str]
    """Its specifiers, with those that macros stand for."""
    inner: Scope
    """The scope of its parameters."""
    declaration: Declaration | None = None
    """None for a lambda, and for a body whose head is a macro or could not be read."""
    declarator: Declarator | None = None
    read_parameters: Callable[[Function], tuple[tuple[Variable, ...], bool]] | None = None
    """Declares them, when they are first asked for. None where the head could not be read."""
    template: tuple[TemplateParameter, ...] = ()
    other_head: Function | None = None
    """The function in an earlier `#if` branch whose body this one shares."""

    @functools.cached_property
    def _listed(self) -> tuple[tuple[Variable, ...], bool]:
        return self.read_parameters(self) if self.read_parameters else ((), True)

    @property
    def parameters(self) -> tuple[Variable, ...]:
        return self._listed[0]

    @property
    def is_variadic(self) -> bool:
        """Whether it ends in `...` or a pack, or has parameters that could not be read."""
        return self._listed[1]

    def declare_parameters(self) -> None:
        """Make sure that `inner` has them."""
        _ = self._listed

    @property
    def is_kernel(self) -> bool:
        return "__global__" in self.words

    @property
    def is_lambda(self) -> bool:
        return self.declaration is None and self.file.tokens.text[self.token] == "["

    @functools.cached_property
    def is_constructor(self) -> bool:
        if self.declaration is None or self.declaration.type is not None or not self.name:
            return False
        if self.is_qualified:
            tokens = self.file.tokens
            return [tokens.text[part] for part in name_ending_at(tokens, self.token).parts[-2:]] == [self.name] * 2
        return isinstance(self.scope.owner, Class) and self.scope.owner.name == self.name

    @property
    def is_template(self) -> bool:
        """Whether it is one, or a specialization of one, or has `auto` parameters."""
        if self.declaration and (self.declaration.templates or "template" in self.words):
            return True
        return any("auto" in parameter.words for parameter in self.parameters)

    @property
    def is_specialization(self) -> bool:
        """Whether it starts with `template <>`."""
        return self.declaration is not None and any(first == stop for first, stop in self.declaration.templates)

    @property
    def returns_reference(self) -> bool:
        return self.declarator is not None and self.declarator.is_reference

    @property
    def is_defined(self) -> bool:
        return self.signature.body is not None


class MacroDefinition(Entity):
    """Its `scope` is its own: it holds the parameters, and has no parent."""

    macro: Macro


class MacroParameter(Entity):
    position: int


Routine = Function | MacroDefinition
"""What has a body of code."""
