"""Kernels whose address is taken. support/sycl/kernel_pointers.h makes each known to launches through pointers."""

from collections.abc import Iterator

from xlate.cpp.syntax.launches import launches
from xlate.cpp.tokens import Span
from xlate.porting.sycl.expressions import enclosing_calls, name_end, name_start
from xlate.porting.sycl.kernels.declarations import Kernels
from xlate.porting.sycl.kernels.warps import WarpUse
from xlate.porting.sycl.model import DeviceCode, SourceFile

_RULE = "kernel-pointer"
_BEFORE_VALUE = frozenset("= , ( ) { ? : return <".split())
_AFTER_VALUE = frozenset(", ; ) } : > >> \n".split(" "))
_ONLY_LOOK = ("cudaFunc", "cudaOccupancy", "decltype", "sizeof")
"""These take a kernel without ever launching it."""


class KernelValues:
    def __init__(self, code: DeviceCode, kernels: Kernels, warps: WarpUse) -> None:
        self._code, self._kernels, self._warps = code, kernels, warps
        self._kernel_parameters: set[tuple[str, str]] = set()
        """The (macro, parameter) pairs that are given a kernel."""
        while True:
            given = {p for file in code.files for span, _ in self._values(file) for p in self._receivers(file, span)}
            if given <= self._kernel_parameters:
                break
            self._kernel_parameters |= given

    def rewrite(self, file: SourceFile) -> None:
        for span, index in self._values(file):
            if not self._receivers(file, span) and not file.tokens.at(self._callee(file, span)).startswith(_ONLY_LOOK):
                self._address(file, span, index)

    def _values(self, file: SourceFile) -> Iterator[tuple[Span, int]]:
        """Where host code uses a kernel as a value: the tokens with any `&`, and that of the name."""
        tokens = file.tokens
        names = self._code.kernels | {parameter for _, parameter in self._kernel_parameters}
        for index in tokens.find_any(names):
            text = tokens.text[index]
            if file.function_at(index):
                continue
            first, stop = name_start(tokens, index), name_end(tokens, index)
            first -= tokens.at(first - 1) == "&" and tokens.at(first - 2) in _BEFORE_VALUE
            macro = file.macro_at(index)
            if tokens.at(first - 1) not in _BEFORE_VALUE or tokens.at(stop) not in _AFTER_VALUE:
                continue
            if macro and text in (macro.parameters or ()):
                if index >= macro.body_first and (macro.name, text) in self._kernel_parameters:
                    yield (first, stop), index
            elif (
                text in self._code.kernels
                and not self._kernels.is_hidden(file, index)
                and (macro or not tokens.directive_of(index))
            ):
                yield (first, stop), index

    @staticmethod
    def _callee(file: SourceFile, span: Span) -> int:
        """The name of the innermost call that `span` is in, or -1."""
        return next(iter(enclosing_calls(file.tokens, span[0])), -1)

    def _receivers(self, file: SourceFile, span: Span) -> set[tuple[str, str]]:
        """The macro parameters that `span` is the whole argument for."""
        tokens, opener = file.tokens, self._callee(file, span) + 1
        macros = [macro for macro in self._code.macros.get(tokens.at(opener - 1), ()) if macro.parameters]
        arguments = (tokens.arguments(opener, templates=True) or ([], 0))[0] if macros else []
        whole = (span, (span[0] - 1, span[1] + 1))
        return {
            (macro.name, macro.parameters[min(place, len(macro.parameters) - 1)])
            for macro in macros
            for place, argument in enumerate(arguments)
            if argument in whole and macro.parameters
        }

    def _address(self, file: SourceFile, span: Span, index: int) -> None:
        unit, tokens = file.unit, file.tokens
        callees = (launch.callee for launch in launches(tokens))
        if any(first <= index < stop and "?" not in tokens.text[first:stop] for first, stop in callees):
            return
        name, macro = tokens.text[index], file.macro_at(index)
        given = macro is not None and name in (macro.parameters or ())
        warps = self._warps.applies_to(None if given else name)
        if tokens.text[span[0]] == "&":
            unit.replace((span[0], span[0] + 1), _RULE)
        # Where no pointer type picks the function, the name itself has to.
        untyped = tokens.at(span[0] - 1) in (")", "<") or tokens.at(span[0] - 3) == "auto"
        if given or untyped or tokens.at(index + 1) == "<" or self._kernels.is_plain(file, index, launched=False):
            before, after = "xlate::kernel_pointer<", f"{', xlate::warps' * warps}>()"
            unit.headers.add("sycl/kernel_pointers.h")
        else:
            before, after = f"XLATE_KERNEL_POINTER(xlate::{'warps' if warps else 'any_sub_groups'}, ", ")"
            unit.headers.add("sycl/kernel_names.h")
        unit.insert(tokens.start[span[0]], _RULE, before)
        unit.insert(tokens.end(span[1] - 1), _RULE, after)
