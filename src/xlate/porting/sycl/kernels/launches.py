"""Launches. support/sycl/launch.h and its neighbours have the other half."""

from collections.abc import Iterator, Sequence

from xlate.base.diagnostics import Code
from xlate.cpp.edits import Edit
from xlate.cpp.model.files import Place
from xlate.cpp.model.reading.entities import Function, Variable
from xlate.cpp.syntax.directives import Macro
from xlate.cpp.syntax.launches import Launch, callee_start
from xlate.cpp.syntax.names import last_part, name_end
from xlate.porting.draft import Draft, each_file
from xlate.porting.sycl.kernels.declarations import Kernels
from xlate.porting.sycl.kernels.split_launches import split_launches
from xlate.porting.sycl.kernels.warps import WarpUse
from xlate.rules.unit import Unit

_RULE = "launch"


def _chevron_macros(draft: Draft) -> dict[str, Macro]:
    """Macros such as `#define ON(n) <<<1, n>>>`."""
    return {
        macro.name: macro
        for file in draft.program.files
        for launch in file.launches
        if (macro := file.macro_at(launch.opening[0])) and macro.body_span == (launch.opening[0], launch.closing[1])
    }


@each_file
def rewrite_launches(draft: Draft, unit: Unit) -> None:
    for launch in (*unit.file.launches, *_through_macros(draft, unit)):
        _launch(draft, unit, launch)


def _through_macros(draft: Draft, unit: Unit) -> Iterator[Launch]:
    tokens, macros = unit.tokens, draft.analysis(_chevron_macros)
    for index in filter(unit.file.is_code, tokens.find_any(macros)):
        bare = macros[tokens.text[index]].parameters is None
        stop = index + 1 if bare else (tokens.closer(index + 1) or index) + 1
        yield Launch((callee_start(tokens, index), index), (index, index), (stop, stop), tokens.partner(stop))


def _launch(draft: Draft, unit: Unit, launch: Launch) -> None:
    file, tokens, macro = unit.file, unit.tokens, unit.file.macro_at(launch.opening[0])
    unit.families.add("runtime")
    first, stop = max(launch.callee[0], macro.body_first if macro else 0), launch.callee[1]
    if macro and macro.name in draft.analysis(_chevron_macros):
        unit.replace(launch.opening, _RULE)
        unit.replace(launch.closing, _RULE)
        return
    if Place(file, launch.opening[0]) in draft.analysis(split_launches):
        _replace_chevrons(unit, launch, " (")
        return
    if first >= stop:
        reason, advice = "the kernel of this launch is not written next to it", "Put the kernel before the `<<<`."
        unit.report(stop, Code.UNSUPPORTED_CONSTRUCT, reason, advice)
        return
    if unit.is_device_code(stop):
        reason = "SYCL cannot launch a kernel from device code"
        unit.report(stop, Code.DEVICE_LAUNCH, reason, "Launch it from the host, or call its body.")
        return
    known, callee, name = draft.analysis(Kernels), tokens.text[first:stop], last_part(tokens, first)
    kernels = known.at(file, name) if name < stop <= name_end(tokens, name) else []
    # A file that other programs share may be given kernels that this one does not have.
    warps = draft.analysis(WarpUse).launches_with_warps(kernels, may_be_foreign=file.path in draft.job.shared)
    if kernels and known.is_plain(file, name):
        before, between = "xlate::launch<", ", xlate::warps>(" if warps else ">("
    elif callee[:2] == ["(", "*"] or callee[-1] == "]" or "?" in callee:
        before, between = "xlate::launch(", ", "
        unit.headers.add("sycl/kernel_pointers.h")
    else:
        before, between = f"xlate::launch{'<xlate::warps>' if warps else ''}(XLATE_KERNEL(", "), "
        unit.headers.add("sycl/kernel_names.h")
        _spell_out_arguments(unit, launch, kernels)
    unit.insert(tokens.start[first], _RULE, before)
    _replace_chevrons(unit, launch, between)


def _replace_chevrons(unit: Unit, launch: Launch, between: str) -> None:
    tokens = unit.tokens

    def edge(index: int, far: int, near: int) -> int:
        """`far` if only blanks follow the token at `index`, so that comments and line breaks stay."""
        return near if tokens.source[tokens.end(index) : tokens.start[index + 1]].strip(" \t") else far

    (opening, opened), (closing, closed) = launch.opening, launch.closing
    if opening == opened:  # a macro stands for the chevrons
        end = tokens.end(opening - 1)
        unit.edits.append(Edit(end, edge(opening - 1, tokens.start[opening], end), (between,), _RULE))
        unit.insert(tokens.end(closed - 1), _RULE, ")")
        return
    # The line may break before the chevrons, and what closes the kernel's name belongs before that.
    start = edge(opening - 1, tokens.end(opening - 1), tokens.start[opening])
    if start > tokens.end(opening - 1):
        unit.insert(tokens.end(opening - 1), _RULE, between.rstrip())
        between = ""
    unit.edits.append(Edit(start, edge(opened - 1, tokens.start[opened], tokens.end(opened - 1)), (between,), _RULE))
    start, end = edge(closing - 1, tokens.end(closing - 1), tokens.start[closing]), tokens.end(closed - 1)
    end = edge(closed - 1, tokens.start[closed], end) if tokens.at(closed) == "(" else end
    unit.edits.append(Edit(start, end, ("".join(tokens.text[closing:closed])[3:] + ")",), _RULE))


def _spell_out_arguments(unit: Unit, launch: Launch, kernels: Sequence[Function]) -> None:
    """Null pointers and braced lists get their meaning from a parameter's type, which a deduced launch lacks."""
    tokens, program = unit.tokens, unit.program
    arguments = (tokens.arguments(launch.closing[1], templates=True) or ([], 0))[0]
    fitting = [each for each in kernels if program.overloads.takes(each, len(arguments))]
    for place, span in enumerate(arguments):
        written = tokens.text[slice(*span)]
        if written not in (["NULL"], ["0"]) and written[:1] != ["{"]:
            continue
        parameters = [each.parameters[place] for each in fitting if place < len(each.parameters)]
        objects = [each for each in parameters if not _is_pointer(unit, each)]
        if written[0] != "{":
            if parameters and not objects:
                unit.replace(span, _RULE, "nullptr")
            continue
        classes = (each for each in objects if not any(t.is_number for t in program.types.of(each).candidates))
        types = {each.file.tokens.source_of(each.declaration.type) for each in classes if each.declaration.type}
        if len(types) == 1:
            rule = unit.rules.plain(name := types.pop())
            unit.insert(tokens.start[span[0]], _RULE, (rule and rule.replacement(name)) or name)


def _is_pointer(unit: Unit, parameter: Variable) -> bool:
    if parameter.declarator.pointers or parameter.declarator.dimensions:
        return True
    kernel, found = parameter.scope.owner, unit.program.types.of(parameter).resolved
    return isinstance(kernel, Function) and not kernel.is_template and found is not None and found.pointers > 0
