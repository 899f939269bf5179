"""Where code runs: on the host, on the device, or on both."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Literal

from xlate.base.ranges import Ranges
from xlate.cpp.model.calling.graph import CallGraph
from xlate.cpp.model.reading.entities import Function, MacroDefinition, Routine
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.shapes import device_bodies

if TYPE_CHECKING:
    from xlate.cpp.model.program import Program

Space = Literal["host", "device", "both"]
"""A kernel is a function in the space `device`."""


class Spaces:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._marked: dict[SourceFile, Ranges] = {}
        self._of_macros: dict[MacroDefinition, Space] = {}

    def words(self, function: Function) -> frozenset[str]:
        """The specifiers of all declarations of a function."""
        if not function.name or not {"__global__", "__device__"}.isdisjoint(function.words):
            return function.words
        return function.words.union(*(each.words for each in self._program.overloads.declarations(function)))

    def is_kernel(self, function: Function) -> bool:
        return "__global__" in self.words(function)

    def of(self, function: Function) -> Space:
        """A lambda or a member of a local class that says nothing runs where the code around it does."""
        words = self.words(function)
        if "__global__" in words or "__device__" in words:
            return "both" if "__host__" in words and "__global__" not in words else "device"
        around = function.scope.routine
        if "__host__" in words or around is None:
            return "host"
        return self.of(around) if isinstance(around, Function) else self._of_macro(around)

    def at(self, file: SourceFile, index: int) -> Space:
        """That of the code at a token. The body of a macro runs wherever the macro is used."""
        routine = self._program.files.outline(file).scope_at(index).routine
        if routine is None:
            return "host"
        return self.of(routine) if isinstance(routine, Function) else self._of_macro(routine)

    def is_marked(self, file: SourceFile, index: int) -> bool:
        """Whether a token is in a macro, or in a function with a qualifier. That takes no parse to tell."""
        if file not in self._marked:
            qualifiers = ("__device__", "__global__")
            self._marked[file] = Ranges(
                device_bodies(file.tokens, {*qualifiers, *self._program.macros.mentioning(qualifiers)})
            )
        return self._marked[file].holds(index) or file.macro_at(index) is not None

    def _of_macro(self, macro: MacroDefinition) -> Space:
        if macro not in self._of_macros:
            found = {self.at(*site) if self.is_marked(*site) else "host" for site in self._program.macros.sites(macro)}
            self._of_macros[macro] = "both" if len(found) > 1 else found.pop() if found else "host"
        return self._of_macros[macro]

    @functools.cached_property
    def device_functions(self) -> list[Function]:
        """The live kernels and device functions, declarations too, with the lambdas that say `__device__`."""
        return [each for each in self._program.functions(marked=True) if self.of(each) != "host"]

    @functools.cached_property
    def device_code(self) -> CallGraph:
        """All that may run on the device: `device_functions`, and the functions and macros that they use.

        Of a vendored library's functions, only the kernels and those that are used count.
        """
        defined = (each for each in self.device_functions if each.is_defined)
        roots = (each for each in defined if each.file.path not in self._program.vendored or self.is_kernel(each))
        return CallGraph(self._program, roots, self.may_run_on_device)

    def may_run_on_device(self, routine: Routine) -> bool:
        """Device code can use any macro. It can call a `constexpr` function of the host's, but no other."""
        return not isinstance(routine, Function) or "constexpr" in routine.words or self.of(routine) != "host"
