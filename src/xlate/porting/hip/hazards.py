"""Constructs that AMD GPUs do not run as NVIDIA's do, and the spelling of launches."""

from xlate.base.diagnostics import Code
from xlate.cpp.model.reading.entities import Function, Variable
from xlate.cpp.syntax.launches import launches
from xlate.porting.draft import Draft, each_file
from xlate.rules.unit import Unit


@each_file
def check_launches(draft: Draft, unit: Unit) -> None:
    """HIP has CUDA's launch syntax, so launches stay as written, apart from spellings that clang rejects."""
    tokens, spaces = unit.tokens, draft.program.spaces
    for launch in launches(tokens):
        unit.families.add("runtime")
        for span in (launch.opening, launch.closing):
            if span[1] - span[0] > 1:
                unit.replace(span, "launch", "".join(tokens.text[slice(*span)]))
        for first, _ in tokens.split(launch.opening[1] - 1, launch.closing[0])[:2]:
            if tokens.text[first] == "{":
                unit.insert(tokens.start[first], "launch", "dim3")
        if spaces.is_marked(unit.file, launch.opening[0]) and spaces.at(unit.file, launch.opening[0]) == "device":
            reason = "HIP cannot launch a kernel from device code"
            unit.report(launch.opening[0], Code.DEVICE_LAUNCH, reason, "Launch it from the host, or call its body.")


@each_file
def expose_static_symbols(draft: Draft, unit: Unit) -> None:
    """With -fgpu-rdc, clang fails to link a static device variable that a kernel uses before host code first does."""
    marks = unit.tokens.find_any(("__device__", "__constant__")) if draft.project.relocatable else []
    for found in dict.fromkeys(each for index in marks for each in draft.program.declared_with(unit.file, index)):
        if (
            isinstance(found, Variable)
            and found.kind == "global"
            and "static" in found.words
            and not found.scope.routine
        ):
            use = f" static inline const volatile void *xlate_host_use_{found.name}() {{ return &{found.name}; }}"
            unit.insert(unit.tokens.end(found.declaration.stop), "static-symbol", use)


@each_file
def share_twins(draft: Draft, unit: Unit) -> None:
    """A function may be `__device__` under `__CUDA_ARCH__`, and the host's otherwise.

    nvcc's pass for the device skips host code. clang's reads it, and needs a function that the host can call.
    """
    program, file = draft.program, unit.file
    marked = program.spaces.device_functions if "__CUDA_ARCH__" in unit.tokens.words else ()
    for function in (each for each in marked if each.file is file and _depends_on_pass(each)):
        others = (each for each in program.names.outer(function.name) if isinstance(each, Function))
        twins = (each for each in others if program.names.home(each) == program.names.home(function))
        has_twin = any(_depends_on_pass(each) and _is_for_host(each) for each in twins)
        if has_twin and function.declaration and not (function.is_kernel or _is_for_host(function)):
            unit.insert(unit.tokens.start[function.declaration.specifiers[0]], "pass-twin", "__host__ ")


def _is_for_host(function: Function) -> bool:
    return "__host__" in function.words or function.words.isdisjoint(("__device__", "__global__"))


def _depends_on_pass(function: Function) -> bool:
    tokens = function.file.tokens
    openings = filter(None, (tokens.directive_at(opening) for opening, _ in function.file.branches(function.token)))
    return any("__CUDA_ARCH__" in tokens.text[each.first : each.last] for each in openings)
