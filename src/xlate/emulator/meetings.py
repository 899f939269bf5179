"""Find the places in device code at which the lanes of a warp may meet, or a thread may wait for another."""

import functools
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from xlate.cpp.model.calling.calls import Call
from xlate.cpp.model.calling.graph import calls_in, calls_of
from xlate.cpp.model.reading.entities import Function, TemplateParameter, Variable
from xlate.cpp.model.types import classes_of
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.syntax.names import KEYWORDS, name_end
from xlate.cpp.tokens import Span
from xlate.emulator.unit import Unit, runs_unwritten
from xlate.emulator.volatiles import Volatiles

_SHUFFLES = [f"__shfl{kind}" for kind in ("", "_up", "_down", "_xor")]
_UNMASKED = {*_SHUFFLES, "__ballot", "__any", "__all", "__activemask", "xlate_activemask", "coalesced_threads"}
_MASKED = {f"{name}_sync" for name in (*_SHUFFLES, "__ballot", "__any", "__all", "__match_any", "__match_all")}
_HIP_ONLY = {"xlate_emu_wave_barrier", "shfl", "shfl_up", "shfl_down", "shfl_xor", "sync"}


def warp_operations(hip: bool) -> frozenset[str]:
    """The library functions that involve the lanes which reach them together. HIP's masks wait for no lane."""
    return frozenset(_UNMASKED | _MASKED | _HIP_ONLY if hip else _UNMASKED)


@dataclass
class Reach:
    """Some places, and all code that may lead to one of them."""

    functions: set[Function] = field(default_factory=set)
    tokens: list[int] = field(default_factory=list)
    """The places and the calls, in order."""
    destroyed: set[Variable] = field(default_factory=set)
    """The variables whose destructors lead there."""

    def any_in(self, span: Span) -> bool:
        return bisect_left(self.tokens, span[0]) < bisect_left(self.tokens, span[1])


class Meetings:
    """Resolving calls takes time, so the search goes from the places outward and reads only what it must."""

    def __init__(self, unit: Unit, hip: bool, lockstep: bool) -> None:
        self._unit, self._program, self._hip = unit, unit.program, hip
        self._operations = warp_operations(hip)
        self._calls = functools.cache(functools.partial(calls_of, unit.program))
        self.volatiles = Volatiles(unit, lockstep)
        accesses: dict[Function, list[int]] = {}
        meetings: dict[Function, list[int]] = {function: [] for function in self._defined_elsewhere()}
        for function in self._all if lockstep else self._with_lambdas(self._mentioning(self.volatiles.words)):
            body = unit.program.body(function)
            trees = [tree for statement in body.statements() for tree in body.expressions(statement)]
            if found := [node.token for tree in trees for node in self.volatiles.accesses(tree)]:
                accesses[function] = found
            if found := [*found, *(tree.token for tree in trees if self.volatiles.stepped_write(tree))]:
                meetings[function] = found
        for function in self._mentioning(self._operations):
            if found := [call.token for call in self._calls(function) if self._is_operation(call)]:
                meetings.setdefault(function, []).extend(found)
        for function, token in self._constructions():
            meetings.setdefault(function, []).append(token)
        self.of_lanes = self._reach(meetings)
        """Warp operations, and accesses around which a warp keeps step."""
        self.with_volatile = self._reach(accesses)

    def reaching(self, words: Iterable[str]) -> Reach:
        """The uses of some names in device code, and of the functions that other files define."""
        places: dict[Function, list[int]] = {function: [] for function in self._defined_elsewhere()}
        for index in self._unit.tokens.find_any(words):
            function = self._unit.function_at(index)
            if function and function.is_defined and self._may_run_on_device(function):
                places.setdefault(function, []).append(index)
        return self._reach(places)

    def _may_run_on_device(self, function: Function) -> bool:
        """HIP's lambdas need no qualifier."""
        return (self._hip and function.is_lambda) or self._program.spaces.of(function) != "host"

    @functools.cached_property
    def _all(self) -> list[Function]:
        return [each for each in self._program.functions() if each.is_defined and self._may_run_on_device(each)]

    def _mentioning(self, words: Iterable[str]) -> list[Function]:
        """The device functions that have one of some words."""
        found = dict.fromkeys(self._unit.function_at(index) for index in self._unit.tokens.find_any(words))
        return [each for each in found if each and each.is_defined and self._may_run_on_device(each)]

    def _with_lambdas(self, functions: list[Function]) -> Iterable[Function]:
        inner = (each for function in functions for each in self._unit.inside(function) if isinstance(each, Function))
        return dict.fromkeys([*functions, *inner])

    def _defined_elsewhere(self) -> Iterator[Function]:
        """The device functions that another file defines. They may hold anything."""
        functions = self._program.spaces.device_functions
        defined = {each.name for each in functions if each.is_defined}
        for function in (each for each in functions if each.name not in defined and not each.is_kernel):
            is_defaulted = function.declarator and self._unit.tokens.at(function.declarator.stop - 2) == "="
            if not is_defaulted and all(scope.kind != "template" for scope in function.inner.outward()):
                yield function

    def _is_operation(self, call: Call) -> bool:
        return call.callees.is_open and self._unit.tokens.at(call.token) in self._operations

    def _constructions(self) -> Iterator[tuple[Function, int]]:
        """Where objects are made, if a member's initializer may hold a meeting. No function stands for those."""
        unit, program = self._unit, self._program
        calls = (call for value in unit.member_initializers for call in calls_in(program, unit.file, value))
        if any(call.callees.candidates or self._is_operation(call) for call in calls):
            for function in self._all:
                made = [call.token for call in self._calls(function) if call.kind == "construct"]
                made += (each.token for each in program.body(function).variables if classes_of(program.types.of(each)))
                yield from ((function, token) for token in made)

    def _reach(self, places: Mapping[Function, list[int]]) -> Reach:
        reach = Reach(set(places), [token for found in places.values() for token in found])
        pending = list(places)
        while pending:
            for caller, call in self._callers(pending.pop()):
                reach.tokens.append(call.token)
                if call.kind == "destroy" and call.variable:
                    reach.destroyed.add(call.variable)
                if caller not in reach.functions:
                    reach.functions.add(caller)
                    pending.append(caller)
        reach.tokens.sort()
        return reach

    def _callers(self, function: Function) -> Iterator[tuple[Function, Call]]:
        """The calls in device code that may run a function. A use of it as a value counts, as a library may call it."""
        if self._program.spaces.is_kernel(function):
            return
        for caller in self._may_name(function):
            yield from ((caller, call) for call in self._calls(caller) if function in call.callees.candidates)
        if function.is_lambda or function.name == "operator()":
            may_be_pointer = function.is_lambda and self._unit.tokens.at(function.token + 1) == "]"
            for caller, call in self._of_values:
                if function in call.callees.candidates or (may_be_pointer and call.kind == "pointer"):
                    yield caller, call
        elif not runs_unwritten(function) and self._is_used_as_value(function):
            for caller, call in self._of_values:
                if function in call.callees.candidates or call.callees.is_open:
                    yield caller, call

    def _may_name(self, function: Function) -> list[Function]:
        """The device functions that may call a function other than through a value."""
        if function.is_lambda:
            around = function.scope.routine
            return [around] if isinstance(around, Function) and self._may_run_on_device(around) else []
        return self._all if runs_unwritten(function) else self._mentioning([self._unit.tokens.text[function.token]])

    @functools.cached_property
    def _of_values(self) -> list[tuple[Function, Call]]:
        """The calls of lambdas, functors, pointers and the parameters of templates."""
        found = []
        for function in self._all:
            body = self._program.body(function)
            trees = [
                *(argument for each in body.member_initializers() for argument in each.children[1:]),
                *(tree for each in body.statements() for tree in body.expressions(each)),
            ]
            written = (node for tree in trees for node in tree.walk() if node.kind == "call")
            calls = (
                self._program.calls.at(function.file, node) for node in written if self._is_value(node.children[0])
            )
            found += [(function, call) for call in calls if call]
        return found

    def _is_value(self, callee: Expression) -> bool:
        if callee.kind not in ("name", "member"):
            return callee.kind != "literal" and self._unit.tokens.at(callee.span[1] - 1) not in KEYWORDS
        meanings = self._unit.meanings(callee.token)
        return any(
            isinstance(each, Variable) or (isinstance(each, TemplateParameter) and not each.is_type)
            for each in meanings
        )

    def _is_used_as_value(self, function: Function) -> bool:
        """Whether its name stands anywhere without arguments, as in a table of pointers."""
        tokens, declarations = self._unit.tokens, self._program.overloads.declarations(function)
        uncalled = (index for index in tokens.find_all(function.name) if tokens.at(name_end(tokens, index)) != "(")
        return any(
            each in declarations or each is function for index in uncalled for each in self._unit.meanings(index)
        )
