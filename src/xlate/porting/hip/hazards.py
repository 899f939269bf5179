"""Constructs that AMD GPUs do not run as NVIDIA's do, and the spelling of launches."""

from xlate.base.diagnostics import Code
from xlate.cpp.model.reading.entities import Variable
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
