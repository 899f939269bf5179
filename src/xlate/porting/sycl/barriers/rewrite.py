"""Make every work-item reach every barrier, as SYCL demands and CUDA does not.

`sites` finds the barriers, and `uniformity` those that some threads may miss. `predication` rewrites their routines,
and then the routines that those call under a flag, to which `passing` brings it.
"""

from collections.abc import Iterable

from xlate.base import diagnostics
from xlate.cpp.edits import Edit
from xlate.cpp.model.reading.entities import Function, MacroDefinition, Routine
from xlate.porting.draft import Draft
from xlate.porting.sycl.barriers.analysis import Analysis
from xlate.porting.sycl.barriers.doubts import Doubt, doubts
from xlate.porting.sycl.barriers.guards import NotUniformError
from xlate.porting.sycl.barriers.passing import HEADER, RULE
from xlate.porting.sycl.barriers.predication import Predication
from xlate.porting.sycl.barriers.sites import may_have_barriers
from xlate.rules.unit import Unit

_ADVICE = "If some do not, results are wrong on CPUs and Intel GPUs: let every thread reach it."
_NEEDS_HEADER = ("XLATE_TAKE_PART", "XLATE_LEAVE_WITH", "xlate::tak", "xlate::all_take_part", "xlate::together")


def rewrite_barriers(draft: Draft) -> None:
    if not may_have_barriers(draft.program):
        return
    analysis = draft.analysis(Analysis)
    entered: dict[Routine, None] = {}
    done: dict[Routine, Predication | Doubt] = {}
    pending = list(analysis.branching)
    while pending:  # a routine comes up once for its own branches, and once more if it is entered under a flag
        routine = pending.pop()
        done[routine] = outcome = _predicate(analysis, routine, routine in entered)
        if isinstance(outcome, Predication):
            more = [each for each in outcome.expressions.entered if each not in entered]
            entered |= dict.fromkeys(more)
            pending += more
    for routine, outcome in done.items():
        unit, code = draft.unit(routine.file), analysis.device.of(routine)
        if isinstance(outcome, Predication):
            unit.edits += outcome.guards.finish()
        if doubt := outcome if isinstance(outcome, Doubt) else next(doubts(analysis, code), None):
            _report(unit, *doubt)
    _pass_flags(draft, analysis, entered, [each for each in done.values() if isinstance(each, Predication)])
    _report_strays(draft)


def _predicate(analysis: Analysis, routine: Routine, is_entered: bool) -> Predication | Doubt:
    code = analysis.device.of(routine)
    predication = Predication(analysis, code)
    try:
        predication.run(is_entered)
    except NotUniformError as error:
        first = next((site.token for site in analysis.sites.of(code)), routine.token)
        return Doubt(error.barrier or first, error.why)
    return predication


def _pass_flags(draft: Draft, analysis: Analysis, entered: Iterable[Routine], done: list[Predication]) -> None:
    passing = analysis.passing
    functions = [each for each in entered if isinstance(each, Function)]
    passing.add_parameters(filter(passing.takes_parameter, functions))
    arguments = {place: given for each in done for place, given in each.expressions.macro_arguments.items()}
    for name in dict.fromkeys(each.name for each in entered if isinstance(each, MacroDefinition)):
        passing.change_macro(name, arguments)
    reading = [each for each in functions if not passing.takes_parameter(each)]
    for routine in analysis.device.reaching(reading):
        if isinstance(routine, Function) and draft.program.spaces.is_kernel(routine):
            _set_flags_up(draft, analysis, routine)
    for unit in draft.units:
        texts = (part for edit in unit.edits if edit.rule == RULE for part in edit.parts if isinstance(part, str))
        if any(mark in text for text in texts for mark in _NEEDS_HEADER):
            unit.headers.add(HEADER)


def _set_flags_up(draft: Draft, analysis: Analysis, kernel: Function) -> None:
    unit, block = draft.unit(kernel.file), analysis.device.of(kernel).block
    inner = next((each.first for each in block.children if each.kind != "directive"), block.first)
    is_same_line = "\n" not in unit.tokens.source_of((block.first, inner + 1))
    gap = " " if is_same_line else kernel.file.new_line(inner)
    offset = unit.tokens.end(block.first)
    unit.edits.insert(0, Edit(offset, offset, (f"{gap}xlate::all_take_part();",), RULE))
    if not analysis.passing.is_owned(kernel.file):
        why = f"the kernel `{kernel.name}` that leads to it is in a file of another program"
        for routine in analysis.sites.waiting:
            if analysis.passing.is_owned(routine.file):
                _report(draft.unit(routine.file), analysis.sites.of(analysis.device.of(routine))[0].token, why)
                break


def _report(unit: Unit, barrier: int, why: str) -> None:
    reason = f"not all threads may reach this barrier, and {why}"
    unit.report(barrier, diagnostics.Code.DIVERGENT_BARRIER, reason, _ADVICE)


def _report_strays(draft: Draft) -> None:
    program = draft.program
    for file, index in program.files.occurrences("__syncthreads"):
        is_call = file.tokens.at(index + 1) == "(" and file.tokens.at(index - 1) != "void"
        if (
            is_call
            and not file.macro_at(index)
            and program.routine_at(file, index) not in program.spaces.device_code.calls
        ):
            _report(draft.unit(file), index, "its function was not recognised as device code")
