"""Launches that a macro puts together: it names the kernel, and is given `<<<...>>>(...)` as an argument."""

from collections.abc import Iterator

from xlate.cpp.model.files import Place
from xlate.cpp.model.reading.entities import MacroDefinition
from xlate.cpp.syntax.launches import callee_start
from xlate.porting.draft import Draft
from xlate.porting.sycl.kernels.warps import WarpUse

_RULE = "launch"


def split_launches(draft: Draft) -> set[Place]:
    """Rewrite the kernels' names in such macros. Returns the places at which their users' chevrons open."""
    program, mended = draft.program, set[Place]()
    chevrons = {
        Place(file, launch.opening[0])
        for file in program.files
        for launch in file.launches
        if file.tokens.at(launch.opening[0] - 1) == ","
    }
    for name in program.files.macros if chevrons else ():
        macros = program.macros.definitions(name)
        uses = [use for macro in macros for use in program.macros.uses(macro)]
        for position in range(max((len(macro.macro.parameters or ()) for macro in macros), default=0)):
            given = {
                Place(use.file, use.arguments[position][0] if position < len(use.arguments) else 0) for use in uses
            }
            if given and given <= chevrons and _name_kernels(draft, macros, position):
                mended |= given
    return mended


def _name_kernels(draft: Draft, macros: list[MacroDefinition], position: int) -> bool:
    """Make a launcher of what stands before each use of a parameter, if something stands before all of them."""
    kernels = [(macro.file, *span) for macro in macros for span in _before_parameter(macro, position)]
    if not all(first < stop and file.path in draft.job.owned for file, first, stop in kernels):
        return False
    layout = "<xlate::warps>" if draft.analysis(WarpUse).launches_with_warps(()) else ""
    for file, first, stop in kernels:
        unit = draft.unit(file)
        unit.insert(file.tokens.start[first], _RULE, f"xlate::launcher{layout}(XLATE_KERNEL(")
        unit.insert(file.tokens.end(stop - 1), _RULE, "))")
        unit.headers.add("sycl/split_launches.h")
    return bool(kernels)


def _before_parameter(definition: MacroDefinition, position: int) -> Iterator[tuple[int, int]]:
    macro, tokens = definition.macro, definition.file.tokens
    for index in range(*macro.body_span):
        if tokens.text[index] in (macro.parameters or ())[position : position + 1]:
            yield max(callee_start(tokens, index), macro.body_first), index
