"""Calls through function pointers choose among the functions whose address is taken.

`support/sycl/function_pointers.h` has how. Either all addresses and calls of a program are rewritten, or none.
"""

from xlate.cpp.model.calling.calls import Call
from xlate.cpp.model.reading.entities import Function, TemplateParameter, Variable
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.model.types import FUNCTION
from xlate.cpp.syntax.expressions import Expression
from xlate.porting.draft import Draft
from xlate.porting.sycl.calls.constants import DirectCalls
from xlate.porting.sycl.calls.reach import (
    can_list,
    end_with,
    is_value,
    kernel_graph,
    stored_functions,
    units_with,
    waiting,
)

_RULE = "function-pointer"
_HEADER = "sycl/function_pointers.h"


class Addresses:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._program, self._graph = draft, draft.program, draft.analysis(kernel_graph)
        self.listed: dict[Function, str] = {}
        """The functions that the port calls through pointers, with their full names."""

    def rewrite(self, calls: list[Call]) -> list[Call]:
        """Returns the calls that it has mended."""
        stored = self._draft.analysis(stored_functions)
        taken = (
            [call for each in self._graph.calls.values() for call in each if self._is_address(call)] if calls else []
        )
        values = [*stored, *taken] if calls else []
        functions = [(self._function(call), call) for call in values]
        listed = {function: self._full_name(function, call) for function, call in functions if function}
        units = {unit: None for call in calls for unit in units_with(self._draft, call.file)}
        if not listed or not all(function for function, _ in functions) or not self._can_choose(calls, listed, units):
            return []
        self.listed = listed
        for call in values:
            self._number(call, "device_address" if call in stored else "address")
        for call in calls:
            self._call(call)
        names = ", ".join(dict.fromkeys(self._full_name(function, call) for function, call in functions if function))
        for unit in units:
            end_with(self._draft, unit, _RULE, _HEADER, f"XLATE_CALLED_THROUGH_POINTERS({names})")
        return calls

    def _is_address(self, call: Call) -> bool:
        """Whether device code makes a pointer here. A lambda is one only if it is stored as one."""
        if not is_value(call) or call.node is None or call.node in self._draft.analysis(DirectCalls).passed:
            return False
        if call.node.kind != "lambda":
            return not all(self._is_kernel(each) for each in call.callees.candidates)
        tokens, first = call.file.tokens, call.node.span[0]
        target = self._program.names.meaning(call.file, first - 2).candidates if tokens.at(first - 1) == "=" else ()
        variables = (each for each in target if isinstance(each, Variable) and "auto" not in each.words)
        return any(FUNCTION in self._program.types.of(each).candidates for each in variables)

    def _is_kernel(self, callee: object) -> bool:
        return isinstance(callee, Function) and self._program.spaces.is_kernel(callee)

    def _function(self, call: Call) -> Function | None:
        """The one function that a value is, if it can be named anywhere and need not be a constant."""
        program, file, node, found = self._program, call.file, call.node, call.callees.resolved
        if node is None or node.kind != "name" or not isinstance(found, Function) or not found.is_defined:
            return None
        is_static = any("static" in each.words for each in program.overloads.declarations(found))
        if program.calls.is_member(found) and not is_static:
            return None
        arguments = range(node.token + 1, node.span[1])
        if found.is_template != bool(arguments) or not all(self._is_plain(file, index) for index in arguments):
            return None
        holder = self._draft.analysis(stored_functions).get(call)
        routine = program.routine_at(file, node.token)
        statement = program.body(routine).statement_at(node.token) if routine else None
        words = holder.words if holder else file.tokens.text[statement.first : node.token] if statement else ()
        is_constant = "constexpr" in words or ("static" in words and not holder)
        return None if is_constant or file.path not in self._draft.job.owned else found

    def _is_plain(self, file: SourceFile, index: int) -> bool:
        """Whether a token of a template's arguments means the same at the end of the file."""
        meant = self._program.names.meaning(file, index).candidates if file.tokens.text[index].isidentifier() else ()
        return not any(isinstance(each, TemplateParameter) or each.scope.parent for each in meant)

    def _full_name(self, function: Function, call: Call) -> str:
        assert call.node is not None
        arguments = " ".join(call.file.tokens.text[call.node.token + 1 : call.node.span[1]])
        return f"::{self._program.names.qualified_name(function)}{arguments}"

    def _can_choose(self, calls: list[Call], listed: dict[Function, str], units: dict[SourceFile, None]) -> bool:
        """Not if a callee has a barrier, or may itself call through a pointer of its own type, which is recursion."""
        if not all(can_list(self._draft, unit, each) for unit in units for each in listed):
            return False
        if not self._draft.analysis(waiting).isdisjoint(listed) or not all(map(self._can_rewrite, calls)):
            return False
        for function in listed:
            inner = (call for each in self._graph.reached([function]) for call in self._graph.calls.get(each, ()))
            if any(call in calls and len(call.arguments) == len(function.parameters) for call in inner):
                return False
        return True

    def _can_rewrite(self, call: Call) -> bool:
        callee = call.file.tokens.text[slice(*_callee(call).span)]
        return call.file.path in self._draft.job.owned and ".*" not in callee and "->*" not in callee

    def _number(self, call: Call, function: str) -> None:
        assert call.node is not None
        unit, (first, stop) = self._draft.unit(call.file), call.node.span
        start = first - (unit.tokens.at(first - 1) == "&")
        unit.replace((start, stop), _RULE, f"xlate::{function}<", unit.tokens.extent((first, stop)), ">()")
        unit.headers.add(_HEADER)

    def _call(self, call: Call) -> None:
        unit, (first, stop) = self._draft.unit(call.file), _callee(call).span
        unit.insert(unit.tokens.start[first], _RULE, "xlate::indirect(")
        unit.replace((stop, stop + 1), _RULE, ")(")
        unit.headers.add(_HEADER)


def _callee(call: Call) -> Expression:
    assert call.node is not None
    return call.node.children[0]
