"""Calls that SYCL does not allow in a kernel: recursive ones, and those through a pointer or a virtual function.

The model settles most. Where overloads, templates or `#if` decide whether a kernel makes one, libclang is asked.
"""

import functools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from xlate.base.diagnostics import Code
from xlate.cpp.model.answers import any_of
from xlate.cpp.model.calling.calls import Call
from xlate.cpp.model.calling.graph import CallGraph
from xlate.cpp.model.files import Place
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.entities import Function, MacroDefinition, Routine
from xlate.cpp.model.semantic import Hazard, kernel_calls
from xlate.cpp.model.types import FUNCTION
from xlate.cpp.syntax.expressions import Expression
from xlate.porting.draft import Draft
from xlate.porting.sycl.calls.reach import is_value, kernel_graph, roots, stored_functions

_Steps = Iterator[tuple[Call, Routine | None]]
_BRANCHES = frozenset("if ? while for switch && ||".split())


class Finding(NamedTuple):
    place: Place
    hazard: Hazard


def _position(found: Finding) -> tuple[str, int, str]:
    return str(found.place.file.path), found.place.token, found.hazard


def _start(call: Call) -> Place:
    return Place(call.file, call.node.span[0] if call.node else call.token)


class Search:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._program, self._graph = draft, draft.program, draft.analysis(kernel_graph)
        self.mended: set[Expression] = set()
        """The calls that the port makes in a way that SYCL allows."""

    def possible(self, hazard: Hazard) -> list[Call]:
        """The calls that may go through a pointer, or to a virtual function."""
        calls = (call for each in self._graph.calls.values() for call in each)
        return [call for call in calls if hazard in self._indirection(call)]

    def confirmed(self) -> list[Finding]:
        """What is left for certain. Where that cannot be told, X209 says so."""
        possible = set(self._findings(lambda call: True))
        certain = set(self._findings(self._is_certain)) if possible else set()
        doubtful = sorted(possible - certain, key=_position)
        return sorted(certain | _ask_libclang(self._draft, doubtful, self.mended), key=_position)

    def _is_certain(self, call: Call) -> bool:
        """Whether every build compiles a call as the model has it, if it compiles the caller."""
        routine = self._program.routine_at(call.file, call.token)
        if not isinstance(routine, Function) or call.file.branches(call.token):
            return False
        is_generic = routine.is_template or any(scope.kind == "template" for scope in routine.inner.outward())
        is_settled = call.kind == "pointer" or (call.kind != "reference" and not call.callees.is_open)
        # A header that the program does not have may declare overloads for its own types.
        functions = (each for each in call.callees.candidates if isinstance(each, Function))
        types = any_of(
            self._program.types.of(each) for function in functions for each in function.parameters
        ).candidates
        is_settled &= all(each.entity or each.is_scalar or each.is_vector or each == FUNCTION for each in types)
        return is_settled and not is_generic and (len(call.callees.candidates) < 2 or self._is_virtual(call))

    def _findings(self, follows: Callable[[Call], bool]) -> Iterator[Finding]:
        """Those on the ways from the kernels that take only calls which `follows` accepts. Each call is seen once."""
        program, done = self._program, set[Routine]()
        for kernel in self._draft.analysis(roots):
            # For each routine on the way, how many before it have a branch. A recursion that ends has one.
            way: dict[Routine, int] = {kernel: 0}
            pending: list[tuple[Routine, _Steps, int]] = [(kernel, self._steps(kernel, follows), 0)]
            while pending:
                routine, steps, branches = pending[-1]
                call, callee = next(steps, (None, None))
                if call is None:
                    done.add(pending.pop()[0])
                    del way[routine]
                elif callee is None:
                    yield from (Finding(_start(call), hazard) for hazard in self._indirection(call))
                elif callee in way:
                    if isinstance(callee, Function) and branches > way[callee] and self._may_take(callee, call):
                        yield Finding(_start(call), "recursion")
                elif callee not in done and callee in self._graph.calls:
                    way[callee] = branches
                    more = _has_branch(program, self._graph, callee)
                    pending.append((callee, self._steps(callee, follows), branches + int(more)))

    def _may_take(self, callee: Function, call: Call) -> bool:
        overloads = self._program.overloads
        is_counted = call.kind == "function" and overloads.can_count(call.file, call.arguments)
        return not is_counted or overloads.takes(callee, len(call.arguments))

    def _steps(self, routine: Routine, follows: Callable[[Call], bool]) -> _Steps:
        """Each call, first by itself and then with each callee."""
        for call in filter(follows, self._graph.calls[routine]):
            yield call, None
            yield from ((call, callee) for callee in call.callees.candidates if call.kind != "launch")

    def _indirection(self, call: Call) -> Iterator[Hazard]:
        if call.node in self.mended:
            return
        is_of_object = call.kind == "function" and call.node is not None and call.receiver is call.node.children[0]
        if call.kind == "pointer" or (is_of_object and call.callees.is_open and self._takes_addresses):
            yield "pointer"
        elif self._is_virtual(call):
            yield "virtual"

    def _is_virtual(self, call: Call) -> bool:
        if call.kind in ("reference", "construct") or call.file.tokens.at(call.token - 1) == "::":
            return False
        if call.kind == "destroy" and (call.node is None or call.node.kind != "prefix"):
            return False
        return any(
            isinstance(each, Function) and self._program.calls.is_virtual(each) for each in call.callees.candidates
        )

    @functools.cached_property
    def _takes_addresses(self) -> bool:
        """Whether device code uses a function as a value, so that an object of an unknown type may be a pointer."""
        values = (call for calls in self._graph.calls.values() for call in calls if is_value(call))
        return any(call.node and call.node.kind == "name" for call in values) or bool(
            self._draft.analysis(stored_functions)
        )


def _has_branch(program: Program, graph: CallGraph, routine: Routine) -> bool:
    macros = (each for call in graph.calls[routine] for each in call.callees.candidates)
    bodies = [routine, *(each for each in macros if isinstance(each, MacroDefinition))]
    return any(not _BRANCHES.isdisjoint(program.body(each).words) for each in bodies)


def _ask_libclang(draft: Draft, doubtful: list[Finding], mended: set[Expression]) -> set[Finding]:
    """What libclang finds in the translation units that have something doubtful. Where it fails, X209 says so."""
    project, found = draft.project, set[Finding]()
    files = {file.path.resolve(): file for file in draft.program.files} if doubtful else {}
    flags = [f"-I{directory}" for directory in project.search_path]
    flags += [word for word in project.defines if "$" not in word]
    calls = (call for each in draft.analysis(kernel_graph).calls.values() for call in each)
    settled = {_start(call) for call in calls if call.node in mended}
    for unit in sorted(project.sources.intersection(draft.job.cuda_units)) if doubtful else ():
        seen = project.reachable([unit])
        suspect = next((each.place for each in doubtful if each.place.file.path in seen), None)
        if suspect is None:
            continue
        made = kernel_calls(unit.resolve(), {path: file.tokens for path, file in files.items()}, flags)
        places = ((files[call.path], call) for call in made.hazards)
        more = {Finding(Place(file, file.tokens.index_at(call.offset)), call.hazard) for file, call in places}
        more = {each for each in more if each.place not in settled}
        found |= more
        if made.problem and not more:
            reason = f"a kernel may recurse or call indirectly here, and libclang cannot tell ({made.problem})"
            advice = "If it does, the port does not compile."
            draft.unit(suspect.file).report(suspect.token, Code.NOT_ANALYSED, reason, advice)
            doubtful = [each for each in doubtful if each.place.file is not suspect.file]
    return found
