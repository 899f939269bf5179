"""Kernels whose address is taken. support/sycl/kernel_pointers.h makes each known to launches through pointers."""

from collections.abc import Iterator

from xlate.cpp.model.reading.entities import MacroParameter
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.names import enclosing_calls, name_end, name_start
from xlate.cpp.tokens import Span
from xlate.porting.draft import Draft
from xlate.porting.sycl.kernels.declarations import Kernels
from xlate.porting.sycl.kernels.warps import WarpUse
from xlate.rules.unit import Unit

_RULE = "kernel-pointer"
_BEFORE_VALUE = frozenset("= , ( ) { ? : return <".split())
_AFTER_VALUE = frozenset(", ; ) } : > >> \n".split(" "))
_ONLY_LOOK = ("cudaFunc", "cudaOccupancy", "decltype", "sizeof")
"""These take a kernel without ever launching it."""


def rewrite_kernel_values(draft: Draft) -> None:
    values = _KernelValues(draft)
    for unit in draft.units:
        values.rewrite(unit)


class _KernelValues:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._program, self._kernels = draft, draft.program, draft.analysis(Kernels)
        self._kernel_parameters: set[MacroParameter] = set()
        """The parameters of macros that are given a kernel."""
        while True:
            files = draft.program.files
            given = {each for file in files for span, _ in self._values(file) for each in self._receivers(file, span)}
            if given <= self._kernel_parameters:
                break
            self._kernel_parameters |= given

    def rewrite(self, unit: Unit) -> None:
        file = unit.file
        for span, index in self._values(file):
            if not self._receivers(file, span) and not file.tokens.at(_callee(file, span)).startswith(_ONLY_LOOK):
                self._address(unit, span, index)

    def _values(self, file: SourceFile) -> Iterator[tuple[Span, int]]:
        """Where host code uses a kernel as a value: the tokens with any `&`, and that of the name."""
        tokens = file.tokens
        for index in tokens.find_any(self._kernels.names | {each.name for each in self._kernel_parameters}):
            first, stop = name_start(tokens, index), name_end(tokens, index)
            if tokens.at(first - 1) == "&" and tokens.at(first - 2) in _BEFORE_VALUE:
                first -= 1
            if tokens.at(first - 1) not in _BEFORE_VALUE or tokens.at(stop) not in _AFTER_VALUE:
                continue
            is_given = file.is_code(index) and self._program.macros.parameter_at(file, index) in self._kernel_parameters
            if (is_given or self._kernels.at(file, index)) and self._program.spaces.at(file, index) != "device":
                yield (first, stop), index

    def _receivers(self, file: SourceFile, span: Span) -> set[MacroParameter]:
        """The parameters of macros that `span` is the whole argument for."""
        name = _callee(file, span)
        macros = self._program.macros.expanding(file, name) if name >= 0 else []
        arguments = (file.tokens.arguments(name + 1, templates=True) or ([], 0))[0] if macros else []
        places = [place for place, each in enumerate(arguments) if each in (span, (span[0] - 1, span[1] + 1))]
        return {
            each
            for macro in macros
            for each in macro.scope.entities()
            for place in places
            if isinstance(each, MacroParameter) and each.position == min(place, len(macro.macro.parameters or ()) - 1)
        }

    def _address(self, unit: Unit, span: Span, index: int) -> None:
        file, tokens = unit.file, unit.tokens
        callees = (launch.callee for launch in file.launches)
        if any(first <= index < stop and "?" not in tokens.text[first:stop] for first, stop in callees):
            return
        kernels = self._kernels.at(file, index)
        warps = self._draft.analysis(WarpUse).launches_with_warps(kernels)
        if tokens.text[span[0]] == "&":
            unit.replace((span[0], span[0] + 1), _RULE)
        # Where no pointer type picks the function, the name itself has to.
        untyped = tokens.at(span[0] - 1) in (")", "<") or tokens.at(span[0] - 3) == "auto"
        if not kernels or untyped or tokens.at(index + 1) == "<" or self._kernels.is_plain(file, index, launched=False):
            before, after = "xlate::kernel_pointer<", ", xlate::warps>()" if warps else ">()"
            unit.headers.add("sycl/kernel_pointers.h")
        else:
            before, after = f"XLATE_KERNEL_POINTER(xlate::{'warps' if warps else 'any_sub_groups'}, ", ")"
            unit.headers.add("sycl/kernel_names.h")
        unit.insert(tokens.start[span[0]], _RULE, before)
        unit.insert(tokens.end(span[1] - 1), _RULE, after)


def _callee(file: SourceFile, span: Span) -> int:
    """The name of the innermost call that `span` is in, or -1."""
    return next(iter(enclosing_calls(file.tokens, span[0])), -1)
