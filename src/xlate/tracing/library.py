"""The libraries that traced programs load, compiled once per host compiler."""

from collections.abc import Mapping
from pathlib import Path

from xlate.base.locations import PACKAGE
from xlate.toolchains import find
from xlate.toolchains.own_libraries import Command, compiled_once

HEADERS = PACKAGE / "tracing" / "include"
CLOCKS = "XLATE_CLOCKS"
"""`fast` or `steady`: what the library `clocks` makes of a program's clocks."""
# Without -fno-builtin-malloc the compiler may turn the library's own malloc into a call of itself.
_FLAGS = "-std=c++17 -O2 -fno-builtin-malloc -ffp-contract=off -fvisibility=hidden -shared -fPIC -pthread".split()


def library(name: str = "hooks") -> Path:
    """The one that is made from include/runtime/NAME.cpp."""
    source, product = HEADERS / "runtime" / f"{name}.cpp", f"libxlate_{name}.so"
    command: Command = [*find.toolchain("cuda-emu").compiler, *_FLAGS, source, "-o", product, "-ldl"]
    return compiled_once("trace", [command], [HEADERS / "interface.h", *source.parent.iterdir()]) / product


def trace_environment(directory: Path, requests: Mapping[str, int]) -> dict[str, str]:
    """The variables that set a program's probes to work. The trace goes into `directory`."""
    variables = {"LIBRARY": library(), "DIRECTORY": directory, **requests}
    return {f"XLATE_TRACE_{name}": str(value) for name, value in variables.items()}
