"""Constructs that AMD GPUs do not run as NVIDIA's do, and the spelling of launches."""

from xlate.base.diagnostics import Code
from xlate.cpp.syntax.launches import launches
from xlate.rules.unit import Unit


def check_launches(unit: Unit) -> None:
    """HIP has CUDA's launch syntax, so launches stay as written, apart from spellings that clang rejects."""
    tokens = unit.tokens
    for launch in launches(tokens):
        unit.families.add("runtime")
        for span in (launch.opening, launch.closing):
            if span[1] - span[0] > 1:
                unit.replace(span, "launch", "".join(tokens.text[slice(*span)]))
        for first, _ in tokens.split(launch.opening[1] - 1, launch.closing[0])[:2]:
            if tokens.text[first] == "{":
                unit.insert(tokens.start[first], "launch", "dim3")
        if unit.structure.space(launch.opening[0]) == "device":
            reason = "HIP cannot launch a kernel from device code"
            unit.report(launch.opening[0], Code.DEVICE_LAUNCH, reason, "Launch it from the host, or call its body.")


def expose_static_symbols(unit: Unit) -> None:
    """With -fgpu-rdc, clang fails to link a static device variable that a kernel uses before host code first does."""
    tokens = unit.tokens
    for index in sorted(tokens.find_all("__device__") + tokens.find_all("__constant__")):
        end = index
        while tokens.at(end) not in ("", ";", "(") and not (tokens.at(end) == "{" and tokens.at(end - 1) == ")"):
            end = (tokens.partner(end) or end) + 1 if tokens.at(end) in ("{", "[") else end + 1
        around = tokens.text[max(index - 2, 0) : index + 3]
        if tokens.at(end) != ";" or "static" not in around or tokens.at(index - 1) == "__device__":
            continue
        for found in unit.structure.declarations(set(tokens.text[index:end])):
            if tokens.start[index] < found.offset < tokens.start[end] and not (found.reach or found.function):
                use = f" inline const volatile void *xlate_host_use_{found.name}() {{ return &{found.name}; }}"
                unit.insert(tokens.end(end), "static-symbol", " static" + use)
