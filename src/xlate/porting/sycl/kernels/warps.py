"""Which kernels depend on how threads form warps."""

from collections.abc import Sequence

from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.entities import Function, Routine, Typed
from xlate.porting.draft import Draft
from xlate.porting.sycl.calls.addresses import Addresses

_HEADER = "sycl/warp.h"
_TILES = frozenset({"tiled_partition", "coalesced_threads", "thread_block_tile", "coalesced_group"})
_MATRICES = frozenset({"load_matrix_sync", "store_matrix_sync", "mma_sync", "bmma_sync"})
_PRIMITIVES = frozenset({"WarpReduce", "WarpScan"})
_IN_PTX = ("shfl.", "vote.", "activemask", "%lane", "bar.warp", "mma.", "matrix.")


class WarpUse:
    def __init__(self, draft: Draft) -> None:
        self._program = program = draft.program
        operations = _PRIMITIVES.union(
            _MATRICES, *(rule.names for rule in draft.rules.written if rule.header == _HEADER)
        )
        # Old reductions and scans count on a warp keeping step, and show it by `volatile` alone.
        signs = {*operations, *_TILES, "volatile", *_volatile_names(program)}
        signs |= {macro for macro, built in program.pastes.built.items() if not signs.isdisjoint(built)}
        self._users: set[Routine] = set()
        self._everywhere = False
        self._launched: set[str] = set()
        """The names of the kernels that get `xlate::warps`. An empty one stands for any kernel."""
        if not any(file.tokens.words & {*signs, "asm", "__asm__", "__asm"} for file in program.files):
            return
        graph = program.spaces.device_code
        self._users = graph.reaching(each for each in graph.calls if _shows_warps(each, signs))
        # A library may call a lambda or an operator, and the model may have missed a function.
        run = graph.reached(each for each in program.spaces.device_functions if each.is_kernel)
        self._everywhere = any(_has_no_name(each) for each in self._users - run) or _has_stray(draft, operations)
        # Any kernel may call a function through a pointer.
        self._everywhere |= not self._users.isdisjoint(draft.analysis(Addresses).listed)

    def applies_to(self, kernels: Sequence[Function]) -> bool:
        """With no `kernels`, to a kernel that is not known."""
        bodies = [body for each in kernels for body in self._program.overloads.definitions(each)]
        if bodies and all(each.is_defined for each in bodies):
            # A launch of a template may run any of its specializations.
            others = (each for body in bodies for each in self._program.names.outer(body.name) if body.is_template)
            return self._everywhere or not self._users.isdisjoint([*bodies, *others])
        return self._everywhere or any(isinstance(each, Function) and each.is_kernel for each in self._users)

    def launches_with_warps(self, kernels: Sequence[Function], *, may_be_foreign: bool = False) -> bool:
        """Whether a launch gets `xlate::warps`. One that `may_be_foreign` may be given another program's kernel."""
        if found := self.applies_to(kernels) or (may_be_foreign and not kernels):
            self._launched.update([each.name for each in kernels] or [""])
        return found

    def may_flatten(self, function: Function) -> bool:
        """Whether it may run in work-groups of another shape than CUDA's. Ask this after all launches are ported."""
        return not self._launched.isdisjoint({function.name, ""}) if function.is_kernel else bool(self._launched)


def _shows_warps(routine: Routine, signs: set[str]) -> bool:
    span = routine.inner.span if isinstance(routine, Function) else (routine.token, routine.macro.body_span[1])
    words = set(routine.file.tokens.text[slice(*span)])
    return not signs.isdisjoint(words) or any(mark in word for word in words if word[:1] == '"' for mark in _IN_PTX)


def _has_no_name(routine: Routine) -> bool:
    return isinstance(routine, Function) and (routine.is_lambda or routine.name.startswith("operator"))


def _has_stray(draft: Draft, operations: frozenset[str]) -> bool:
    """Whether a warp's operation is used in what is not known to be device code."""
    program = draft.program
    for file in program.files:
        for index in file.tokens.find_any(operations):
            if file.tokens.directive_of(index) or file.is_dead(index) or draft.names.declared(file.tokens.text[index]):
                continue
            if program.routine_at(file, index) not in program.spaces.device_code.calls:
                return True
    return False


def _volatile_names(program: Program) -> set[str]:
    """The volatile variables, members and types outside functions."""
    places = (place for place in program.files.occurrences("volatile") if program.routine_at(*place) is None)
    return {each.name for place in places for each in program.declared_with(*place) if isinstance(each, Typed)}
