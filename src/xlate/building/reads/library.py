"""The library that notes what a process reads, compiled once per host compiler."""

from pathlib import Path

from xlate.base.errors import BrokenEnvironmentError
from xlate.base.locations import PACKAGE
from xlate.toolchains import find
from xlate.toolchains.own_libraries import Command, compiled_once

SOURCE = PACKAGE / "building" / "reads" / "recorder.cpp"
_NAME = "libxlate_reads.so"
_FLAGS = "-std=c++17 -O1 -fno-exceptions -fvisibility=hidden -shared -fPIC -Wl,--as-needed".split()


def library() -> Path | None:
    """None on a machine that cannot build it, such as one without a host compiler."""
    try:
        command: Command = [*find.toolchain("cuda-emu").compiler, *_FLAGS, SOURCE, "-o", _NAME, "-ldl"]
        return compiled_once("reads", [command], [SOURCE]) / _NAME
    except BrokenEnvironmentError:
        return None
