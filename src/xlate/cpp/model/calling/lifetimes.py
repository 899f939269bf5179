"""The calls that no one writes: those that make, copy, convert and destroy objects."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from xlate.cpp.model.answers import Answer, any_of
from xlate.cpp.model.calling.calls import Call
from xlate.cpp.model.reading.entities import Alias, Class, Function, Routine, Typed, Variable
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.model.types import Type, classes_of, with_pointers
from xlate.cpp.syntax.expressions import Expression

if TYPE_CHECKING:
    from xlate.cpp.model.program import Program


class Lifetimes:
    """Only calls that may run one of the program's functions are listed."""

    def __init__(self, program: Program) -> None:
        self._program, self._names, self._types = program, program.names, program.types
        self._calls, self._overloads = program.calls, program.overloads
        self._destructors: dict[Class, Answer[Routine]] = {}

    def of_variable(self, variable: Variable) -> Iterator[Call]:
        """What makes a variable and what destroys it."""
        if variable.declarator.is_reference or variable.declarator.pointers or "extern" in variable.words:
            return
        file, dimensions = variable.file, self._dimensions(variable)
        types = with_pointers(self._types.of(variable), -dimensions)
        if not classes_of(types):
            return
        value = self._program.files.outline(file).initializer(variable)
        # `T x = f()` and `T x = T(a)` make the variable in place.
        in_place = value is not None and value.kind == "call" and self._types.of_node(file, value) == types
        if not in_place and not self._is_uninitialized(variable):
            arguments = initializer_arguments(file, value)
            callees = self._making(file, types, () if dimensions else arguments)
            if callees.candidates:
                yield Call("construct", file, variable.token, callees, None, arguments, variable=variable)
        callees = self.destroying(types)
        if callees.candidates and not self._is_uninitialized(variable):
            yield Call("destroy", file, variable.token, callees, variable=variable)

    def _dimensions(self, variable: Variable) -> int:
        """Those of an array, with those that aliases of its type add."""
        chain: list[Typed] = [variable]
        for each in chain:
            if each.declaration.type and not each.declarator.pointers:
                named = self._names.meaning(each.file, each.declaration.type[1] - 1).resolved
                if isinstance(named, Alias) and named not in chain:
                    chain.append(named)
        return sum(each.declarator.dimensions for each in chain)

    @staticmethod
    def _is_uninitialized(variable: Variable) -> bool:
        return "__shared__" in variable.words

    def of_node(self, file: SourceFile, node: Expression, *, is_object: bool = False) -> Iterator[Call]:
        """What a node causes beside the call that it is written as. `is_object` if only its members are used."""
        if not self._program.has_classes:
            return
        call = self._calls.at(file, node)
        if node.kind in ("cast", "new") and node.type:
            callees = self._making(file, self._types.written(file, node.type), node.children)
            if callees.candidates:
                yield Call("construct", file, node.token, callees, node, node.children)
        elif call and call.kind == "construct" and call.callees.is_open:
            parts = self._of_parts(classes_of(self._types.of_node(file, node)), destructors=False)
            if parts:
                yield Call("construct", file, call.token, Answer(tuple(parts), is_open=True), node)
        if call and call.kind in ("function", "operator", "launch", "construct"):
            yield from self._of_arguments(call)
        if node.kind == "prefix" and file.tokens.text[node.token] == "delete":
            callees = self.destroying(with_pointers(self._types.of_node(file, node.children[0]), -1))
            if callees.candidates:
                yield Call("destroy", file, node.token, callees, node)
        if node.kind in ("name", "member", "call", "index") and not is_object and self._names.outer("operator"):
            found = [
                defined
                for cls in classes_of(self._types.of_node(file, node))
                for base in self._types.ancestors(cls).candidates
                for each in self._names.declared_in(base, "operator")
                if isinstance(each, Function)
                for defined in self._overloads.definitions(each)
            ]
            if found:
                yield Call("convert", file, node.token, Answer(tuple(found), is_open=True), node, receiver=node)

    def of_temporary(self, file: SourceFile, node: Expression) -> Iterator[Call]:
        """What destroys the object that a call makes, unless that becomes a variable or a result."""
        call = self._calls.at(file, node) if node.kind == "call" and self._program.has_classes else None
        if call and call.kind != "macro" and not any(map(_returns_reference, call.callees.candidates)):
            callees = self.destroying(self._types.of_node(file, node))
            if callees.candidates:
                yield Call("destroy", file, call.token, callees, node)

    def _of_arguments(self, call: Call) -> Iterator[Call]:
        """The constructors that copy or convert arguments, and the destructors of those copies."""
        made: dict[Expression, list[Answer[Type]]] = {}
        for callee in call.callees.candidates:
            parameters = callee.parameters if isinstance(callee, Function) else ()
            arguments = call.arguments[-len(parameters) :] if call.kind == "operator" else call.arguments
            for parameter, argument in zip(parameters, arguments, strict=False):
                if types := self._temporary(call.file, argument, parameter):
                    made.setdefault(argument, []).append(types)
        for argument, alternatives in made.items():
            types = any_of(alternatives)
            if found := self._converting(call.file, types, argument):
                yield Call("construct", call.file, argument.token, Answer(found, True), argument, (argument,))
            if (callees := self.destroying(types)).candidates:
                yield Call("destroy", call.file, argument.token, callees, argument)

    def _temporary(self, file: SourceFile, argument: Expression, parameter: Variable) -> Answer[Type] | None:
        """The type of the object that passing an argument makes. None if it makes none of the program's classes."""
        if parameter.declarator.pointers or not classes_of(wanted := self._types.of(parameter)):
            return None
        same = tuple(each for each in self._types.of_node(file, argument).candidates if each in wanted.candidates)
        if parameter.declarator.is_reference and (same or self._overloads.is_deduced(parameter)):
            return None
        return Answer(same) if same else wanted

    def of_result(self, function: Function, value: Expression) -> Iterator[Call]:
        """The constructor that turns what a `return` has into the function's result."""
        if self._program.has_classes and not _returns_reference(function) and value.kind != "call":
            found = self._converting(function.file, self._types.result(function), value)
            if found:
                yield Call("construct", function.file, value.token, Answer(found, True), value, (value,))

    def _converting(self, file: SourceFile, types: Answer[Type], value: Expression) -> tuple[Routine, ...]:
        if value.kind == "list":
            return self._making(file, types, value.children).candidates
        found = [each for cls in classes_of(types) for each in self._overloads.converting(cls)]
        return self._calls.choose(file, found, [value], is_open=True).candidates

    def of_special_member(self, function: Function) -> Iterator[Call]:
        """What a constructor or a destructor calls for the members and the bases of its class."""
        home, is_destructor = self._names.home(function), function.name.startswith("~")
        if isinstance(home, Class) and (is_destructor or function.is_constructor):
            named = {function.file.tokens.text[first] for first, _ in function.signature.initializers}
            parts = self._of_parts([home], destructors=is_destructor, skipping=named)
            if parts:
                callees = Answer[Routine](tuple(parts), is_open=True)
                yield Call("destroy" if is_destructor else "construct", function.file, function.token, callees)

    def of_member_initializer(self, file: SourceFile, node: Expression) -> Iterator[Call]:
        """The constructor of the member or the base that `name(arguments)` before a constructor's body makes."""
        if node.kind == "call":
            name = node.children[0].token
            members = self._types.of_node(file, node.children[0])
            callees = self._making(file, members, node.children[1:])
            if callees.candidates:
                yield Call("construct", file, name, callees, node, node.children[1:])

    def _making(self, file: SourceFile, types: Answer[Type], arguments: Sequence[Expression]) -> Answer[Routine]:
        own = self._calls.constructing(file, types, arguments)
        bare = [cls for cls in classes_of(types) if not self._overloads.constructors(cls)]
        return Answer((*own.candidates, *self._of_parts(bare, destructors=False)), own.is_open)

    def destroying(self, types: Answer[Type]) -> Answer[Routine]:
        """The destructors of these types, or for a class that has none, those of its members and bases."""
        return any_of([Answer(is_open=types.is_open), *map(self._destroying, classes_of(types))])

    def _destroying(self, cls: Class) -> Answer[Routine]:
        if cls not in self._destructors:
            own = self._special(cls, destructors=True)
            self._destructors[cls] = Answer(tuple(own or self._of_parts([cls], destructors=True)), not own)
        return self._destructors[cls]

    def _special(self, cls: Class, *, destructors: bool) -> list[Function]:
        """A class's own destructor, or its constructors that take no argument."""
        if destructors:
            own = [each for each in self._names.declared_in(cls, f"~{cls.name}") if isinstance(each, Function)]
        else:
            own = [each for each in self._overloads.constructors(cls) if self._overloads.takes(each, 0)]
        return [defined for each in own for defined in self._overloads.definitions(each)]

    def _of_parts(self, classes: list[Class], *, destructors: bool, skipping: set[str] | None = None) -> list[Function]:
        """The default constructors or the destructors of the members and bases of some classes."""
        found: list[Function] = []
        pending, seen = [part for cls in classes for part in self._parts(cls, skipping or set())], set(classes)
        while pending:
            cls = pending.pop()
            if cls not in seen:
                seen.add(cls)
                own = self._special(cls, destructors=destructors)
                found += own
                pending += [] if own else self._parts(cls, set())
        return found

    def _parts(self, cls: Class, skipping: set[str]) -> list[Class]:
        found = [base for base in self._types.bases(cls).candidates if base.name not in skipping]
        for member in self.data_members(cls):
            if member.name not in skipping and not member.declarator.is_reference:
                found += classes_of(with_pointers(self._types.of(member), -self._dimensions(member)))
        return found

    @staticmethod
    def data_members(cls: Class) -> list[Variable]:
        """Those that each object has, without those of its bases."""
        members = cls.members.entities() if cls.members else []
        return [each for each in members if isinstance(each, Variable) and "static" not in each.words]


def initializer_arguments(file: SourceFile, value: Expression | None) -> Sequence[Expression]:
    """The arguments in the initializer of a variable: `(a, b)`, `{a, b}` or `= a`."""
    if value is None or value.kind == "list":
        return value.children if value else ()
    if value.kind != "group" or file.tokens.at(value.span[0] - 1) == "=":
        return [value]
    found = [value.children[0]]
    while found[0].kind == "binary" and file.tokens.text[found[0].token] == ",":
        found[:1] = found[0].children
    return found


def _returns_reference(routine: Routine) -> bool:
    return isinstance(routine, Function) and routine.returns_reference
