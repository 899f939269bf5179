"""Calls through function pointers that are constants become direct ones.

A variable that always holds one function gives way to that function's name. A parameter that is only given constants
gets a type of its own for each, which makes its function a template.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from xlate.cpp.edits import Edit, Inside, Part
from xlate.cpp.model.calling.calls import Call
from xlate.cpp.model.files import Place
from xlate.cpp.model.reading.entities import Function, TemplateParameter, Variable
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.model.types import FUNCTION
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.syntax.names import name_ending_at
from xlate.porting.draft import Draft
from xlate.porting.sycl.calls.heads import TemplateHeads, has_own_head
from xlate.porting.sycl.calls.reach import bare_callee, kernel_graph

_RULE = "constant-function"
_HEADER = "sycl/functions.h"


class _NotConstantError(Exception):
    pass


@dataclass
class _Change:
    """The parameters that pass one constant on to each other, and all that has to change with them."""

    parameters: list[Variable] = field(default_factory=list)
    arguments: list[tuple[SourceFile, Expression, str | None]] = field(default_factory=list)
    """Each that names a function, or a variable together with the name of its function."""
    calls: list[tuple[Variable, Expression]] = field(default_factory=list)


class DirectCalls:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._program, self._graph = draft, draft.program, draft.analysis(kernel_graph)
        self.made: set[Expression] = set()
        """The calls that are direct in the port."""
        self._seen: set[Variable] = set()
        self.passed: set[Expression] = set()
        """The functions and variables that are given as constants."""
        self._heads = draft.analysis(TemplateHeads)

    def rewrite(self) -> None:
        for call in (call for calls in self._graph.calls.values() for call in calls if call.kind == "pointer"):
            self._make_direct(call)

    def _make_direct(self, call: Call) -> None:
        assert call.node is not None
        callee = call.node.children[0]
        pointer = self._named(call.file, callee)
        if isinstance(pointer, TemplateParameter):  # the compiler puts the function in its place
            self.made.add(call.node)
        elif pointer and pointer.kind == "parameter":
            if pointer not in self._seen:
                self._follow(pointer)
        elif pointer and (name := self._constant(pointer, Place(call.file, callee.span[0]))):
            self._draft.unit(call.file).replace(callee.span, _RULE, name)
            self.made.add(call.node)

    def _named(self, file: SourceFile, node: Expression) -> Variable | TemplateParameter | None:
        """The variable in `f`, `(*f)` or `Scope::f`."""
        node = bare_callee(file, node)
        found = self._program.names.meaning(file, node.token).resolved if node.kind == "name" else None
        return found if isinstance(found, Variable | TemplateParameter) else None

    def _uses(self, variable: Variable) -> Iterator[tuple[SourceFile, Expression, Expression]]:
        """Each mention of a local, with any `*` and parentheses, and the call that has it as callee or argument."""
        program, routine, file = self._program, variable.scope.routine, variable.file
        if not isinstance(routine, Function):
            raise _NotConstantError
        in_macros = (each for each in program.files.occurrences(variable.name) if each.file.macro_at(each.token))
        if any(variable in program.names.meaning(*each).candidates for each in in_macros):
            raise _NotConstantError
        for index in range(*routine.inner.span):
            is_namesake = file.tokens.text[index] == variable.name and index != variable.token
            if not is_namesake or variable not in program.names.meaning(file, index).candidates:
                continue
            nodes = program.files.outline(file).nodes_at(index)
            while len(nodes) > 1 and bare_callee(file, nodes[1]) is bare_callee(file, nodes[0]):
                del nodes[0]
            if len(nodes) < 2 or nodes[1].kind != "call":
                raise _NotConstantError
            yield file, nodes[0], nodes[1]

    def _constant(self, variable: Variable, place: Place) -> str | None:
        """The name, as it can be written at a place, of the one function that a variable always holds."""
        program, file = self._program, variable.file
        value = program.files.outline(file).initializer(variable)
        if (
            value is None
            or variable.kind == "parameter"
            or (variable.kind == "member" and "static" not in variable.words)
        ):
            return None
        value = bare_callee(file, value.children[0] if value.kind == "list" and len(value.children) == 1 else value)
        function = program.names.meaning(file, value.token) if value.kind == "name" else None
        if function is None or not function.candidates or not self._is_never_changed(variable):
            return None
        # With overloads, or with template arguments to deduce, a call by name might choose another function.
        first = function.candidates[0]
        if not isinstance(first, Function) or set(function.candidates) - set(program.overloads.declarations(first)):
            return None
        if function.is_open or (first.is_template and value.span[1] == value.token + 1):
            return None
        written = file.tokens.text[slice(*value.span)]
        head = name_ending_at(file.tokens, value.token).parts[0]
        here, there = (program.names.look_up(file.tokens.text[head], each) for each in (place, Place(file, head)))
        if set(there.candidates) <= set(here.candidates) and (here == there or not first.is_template):
            return file.tokens.source_of(value.span)
        return None if "<" in written else f"::{program.names.qualified_name(first)}"

    def _is_never_changed(self, variable: Variable) -> bool:
        declarator = variable.file.tokens.text[slice(*variable.declarator.span)]
        is_whole = not variable.declarator.points_to_function
        if (
            "constexpr" in variable.words
            or ("const" in variable.words and is_whole)
            or declarator[1:3] == ["*", "const"]
        ):
            return True
        try:
            return all(self._only_reads(*use) for use in self._uses(variable))
        except _NotConstantError:
            return False

    def _only_reads(self, file: SourceFile, use: Expression, call: Expression) -> bool:
        if "&" in file.tokens.text[slice(*use.span)]:
            return False
        try:
            return use is call.children[0] or not self._parameter_for(file, use, call).declarator.is_reference
        except _NotConstantError:
            return False

    def _parameter_for(self, file: SourceFile, argument: Expression, node: Expression) -> Variable:
        call = self._program.calls.at(file, node)
        callee = call.callees.resolved if call else None
        place = node.children.index(argument) - 1
        if not isinstance(callee, Function) or callee.is_variadic or place >= len(callee.parameters):
            raise _NotConstantError
        return callee.parameters[place]

    def _follow(self, parameter: Variable) -> None:
        """Change a parameter, with those that it comes from and goes to; or none of them."""
        change = _Change([parameter])
        try:
            for each in change.parameters:
                self._seen.add(each)
                more = [*self._sources(each, change), *self._sinks(each, change)]
                change.parameters += [other for other in dict.fromkeys(more) if other not in change.parameters]
        except _NotConstantError:
            return
        for file, argument, name in dict.fromkeys(change.arguments):
            self.passed.add(bare_callee(file, argument))
            start, end = file.tokens.extent(argument.span)
            inner = name or file.tokens.extent(bare_callee(file, argument).span)
            self._draft.unit(file).edits.append(Edit(start, end, ("XLATE_FUNCTION(", inner, ")"), _RULE, encloses=True))
            self._draft.unit(file).headers.add(_HEADER)
        types = {each: self._retype(each) for each in change.parameters if not _is_deduced(each)}
        for each, node in change.calls:
            self.made.add(node)
            if each in types:
                parts = "xlate::as<", types[each], f">({each.name})"
                self._draft.unit(each.file).replace(node.children[0].span, _RULE, *parts)

    def _sinks(self, parameter: Variable, change: _Change) -> Iterator[Variable]:
        """The parameters that a parameter is passed on to."""
        for file, use, call in self._uses(parameter):
            if use is call.children[0]:
                change.calls.append((parameter, call))
            else:
                yield self._parameter_for(file, use, call)

    def _sources(self, parameter: Variable, change: _Change) -> Iterator[Variable]:
        """The parameters that are passed on to a parameter."""
        program, function = self._program, parameter.scope.owner
        if not isinstance(function, Function) or not self._can_change(function, parameter):
            raise _NotConstantError
        position = function.parameters.index(parameter)
        for file, index in program.templates.mentions(function):
            nodes = program.files.outline(file).nodes_at(index)
            call = program.calls.at(file, nodes[1]) if len(nodes) > 1 and nodes[1].children[0] is nodes[0] else None
            if call is None or call.kind != "function" or not program.files.are_together(file, function.file):
                raise _NotConstantError
            if function not in call.callees.candidates:
                continue
            last = nodes[0].span[1] - 1
            given = len(file.tokens.split(index + 1, last, templates=True)) if last > index else 0
            is_named = any(each.name in _type_words(parameter) for each in function.template[:given])
            if not self._agree(call, position) or (is_named and _is_deduced(parameter)):
                raise _NotConstantError
            if not _is_deduced(parameter) and not _is_deducible(function, parameter, given):
                raise _NotConstantError
            yield from self._source(file, call.arguments[position], parameter, change)

    def _agree(self, call: Call, position: int) -> bool:
        """Whether a call has one callee, and its argument at a position is certain."""
        is_counted = self._program.overloads.can_count(call.file, call.arguments) and position < len(call.arguments)
        return is_counted and len(call.callees.candidates) == 1

    def _source(self, file: SourceFile, argument: Expression, to: Variable, change: _Change) -> Iterator[Variable]:
        program, bare = self._program, bare_callee(file, argument)
        named, meaning = self._named(file, argument), program.names.meaning(file, bare.token)
        if isinstance(named, Variable) and named.kind == "parameter" and program.spaces.at(file, bare.token) != "host":
            types = program.types.of(named)
            yield from [named] if types.is_open or FUNCTION in types.candidates else []
        elif isinstance(named, Variable) and (name := self._constant(named, Place(file, argument.span[0]))):
            change.arguments.append((file, argument, name))
        elif isinstance(named, TemplateParameter) or (
            bare.kind == "name" and all(isinstance(each, Function) for each in meaning.candidates)
        ):
            if file.tokens.text[bare.token] == "NULL":
                raise _NotConstantError
            change.arguments.append((file, argument, None))
        elif bare.kind != "lambda" and program.spaces.at(file, bare.token) != "host":
            # The host may call through any pointer, and a deduced type may be a functor's.
            types = program.types.of_node(file, argument)
            if not _is_deduced(to) or types.is_open or FUNCTION in types.candidates:
                raise _NotConstantError

    def _can_change(self, function: Function, parameter: Variable) -> bool:
        """Whether a function is, or can become, a template that deduces the type of a parameter."""
        program = self._program
        if program.spaces.is_kernel(function) or not function.name.isidentifier() or function.is_constructor:
            return False
        if _is_deduced(parameter):
            return True
        position = function.parameters.index(parameter)
        declarations = program.overloads.declarations(function)
        return self._heads.can_have(function) and not any(
            each.parameters[position].initializer for each in declarations
        )

    def _retype(self, parameter: Variable) -> Part:
        """Give a parameter a deduced type in each declaration. Returns the type that it had."""
        function = parameter.scope.owner
        assert isinstance(function, Function)
        name, position = self._heads.add(function, "Callee"), function.parameters.index(parameter)
        for each in (declared.parameters[position] for declared in self._program.overloads.declarations(function)):
            unit, tokens = self._draft.unit(each.file), each.file.tokens
            start, end = tokens.extent((each.declaration.first, each.declarator.span[1]))
            unit.edits.append(Edit(start, end, (f"{name} {each.name}".strip(),), _RULE, encloses=True))
            if each is parameter:
                unit.edits.append(Edit(tokens.end(each.token - 1), tokens.end(each.token), (), _RULE))
                unit.headers.add(_HEADER)
                found = Inside(start, end)
        return found


def _type_words(parameter: Variable) -> set[str]:
    return set(parameter.file.tokens.text[parameter.declaration.first : parameter.declarator.span[1]])


def _is_deduced(parameter: Variable) -> bool:
    """Whether the whole type of a parameter is one of its function's template parameters, as in `F f` or `F &&f`."""
    function, tokens = parameter.scope.owner, parameter.file.tokens
    names = [[each.name] for each in function.template] if isinstance(function, Function) else []
    is_plain = not (parameter.declarator.points_to_function or parameter.declarator.pointers)
    is_lvalue = "&" in tokens.text[slice(*parameter.declarator.span)] and "const" not in parameter.words
    return is_plain and not is_lvalue and tokens.text[slice(*parameter.declaration.type or (0, 0))] in names


def _is_deducible(function: Function, pointer: Variable, given: int) -> bool:
    """Whether a call that writes `given` template arguments leaves none that only the pointer's type shows."""
    others = (each for each in function.parameters if not each.declarator.points_to_function and each is not pointer)
    shown = set[str]().union(*map(_type_words, others))
    deduced = function.template[given:] if has_own_head(function) else ()
    return all(each.name in shown or each.name not in _type_words(pointer) for each in deduced)
