"""What clang runs as the GPU's linker. It links as AMD's does, and then puts code for the CPU in the result's place."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from xlate.emulator.amd import LACKS, entries
from xlate.emulator.amd.ir import LackingError
from xlate.emulator.amd.library_calls import DeviceLibrary
from xlate.emulator.amd.retarget import retarget
from xlate.emulator.amd.workbench import RUNTIME, Workbench

LOCKSTEP = "XLATE_EMU_LOCKSTEP"
"""With this variable set, wavefronts keep step around all memory."""


def _run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="latin-1").stdout


def link(bench: Workbench, words: Sequence[str], scratch: Path) -> None:
    place, directory, code = words.index("-o") + 1, Path(bench.directory), scratch / "gpu"
    # AMD's back end runs too: it refuses what no GPU could run, and says how each kernel takes its arguments.
    keeping = ["--save-temps=internalize", "--lto-partitions=1", f"@{directory / 'services'}"]
    _run(bench.program("lld"), *words[:place], code, *words[place + 1 :], *keeping)
    kernels = entries.read_kernels(_run(bench.program("llvm-readelf"), "--notes", code))
    linked = next(scratch.glob("*.internalize.bc"), None)
    text = _run(bench.program("opt"), "-S", "--strip-debug", "-passes=globaldce,scalarizer", linked) if linked else ""
    library = DeviceLibrary((directory / "device.ll").read_text())
    module = scratch / "cpu.ll"
    module.write_text(retarget(text, kernels, library, in_lockstep=LOCKSTEP in os.environ), "latin-1")
    _run(
        *(bench.program("clang"), "--no-default-config", "--target=x86_64-linux-gnu", f"-march={bench.cpu}", "-w"),
        *("-O2", "-fno-unroll-loops", "-fno-builtin", "-fPIC", "-shared", "-fuse-ld=lld", "--rtlib=compiler-rt"),
        *("-Xclang", "-mlink-builtin-bitcode", "-Xclang", directory / "device.bc", module),
        *("-Wl,-Bsymbolic,-z,defs", directory / RUNTIME, "-lm", "-o", words[place]),
    )


def main() -> None:
    directory, *words = sys.argv[1:]
    with tempfile.TemporaryDirectory(prefix="xlate-") as scratch:
        try:
            link(Workbench.load(Path(directory)), words, Path(scratch))
        except LackingError as error:
            sys.exit(f"error: {LACKS} {error}")
        except subprocess.CalledProcessError as error:
            sys.exit(error.returncode if error.returncode > 0 else 1)
