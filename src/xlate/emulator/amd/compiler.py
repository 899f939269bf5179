"""`hipcc` for `hip-amd-cpu`: the real one, with the workbench's linker, device libraries and runtime."""

import os
import subprocess
from collections.abc import Sequence

from xlate.emulator import stand_ins
from xlate.emulator.amd import linker, workbench
from xlate.toolchains.command_line import CommandLine
from xlate.toolchains.model import Toolchain


def run_hipcc(toolchain: Toolchain, command: Sequence[str]) -> int:
    """`command` is the one that would compile for the GPU."""
    directory, words = workbench.prepare(toolchain), command[len(toolchain.compiler) :]
    # With -foffload-lto the device code reaches the linker as IR, after the optimiser.
    added = [f"-B{directory}", f"--rocm-device-lib-path={directory / 'bitcode'}", "-foffload-lto"]
    added += ["--no-offload-compress", "--no-offload-new-driver"]
    if CommandLine.parse(words, cpp_is_gpu=True).links:
        words = stand_ins.in_place_of(words, workbench.Workbench.load(directory).math_libraries)
        own = {f"-l{path.stem[3:]}" for path in directory.glob("lib*.a")}
        words = [word for word in words if word not in own]
        added += ["-no-hip-rt", f"-L{directory}", f"-l:{workbench.RUNTIME}", f"-Wl,-rpath,{directory}"]
    quietly = ["--start-no-unused-arguments", *added, "--end-no-unused-arguments"]
    environment = os.environ | ({linker.LOCKSTEP: "1"} if toolchain.lockstep else {})
    return subprocess.call([*toolchain.compiler, *words, *quietly], env=environment)
