"""The environment in which a project's Makefile and programs run."""

import os
import shlex
import sys
from pathlib import Path

import msgspec

from xlate.build import emulator
from xlate.locations import PACKAGE
from xlate.toolchains import search
from xlate.toolchains.model import Toolchain

COMPILER_NAMES = {"cuda": "nvcc", "hip": "hipcc", "sycl": "icpx"}


def install_wrappers(toolchain: Toolchain, root: Path) -> None:
    """Write `nvcc`, `hipcc` and `icpx` into root/bin. Those of other languages fail: a port must not run as CUDA."""
    directory = root / "bin"
    directory.mkdir()
    (root / "toolchain.json").write_bytes(msgspec.json.encode(toolchain))
    start = f"import sys; sys.path.append({str(PACKAGE.parent)!r}); from xlate.build.wrapper import main; main()"
    for language, name in COMPILER_NAMES.items():
        if language == toolchain.kind.language:
            command = f'exec {shlex.join([sys.executable, "-P", "-c", start, str(root)])} "$@"'
        elif name == "icpx":
            continue  # also a host compiler
        else:
            message = f"error: the build runs {name}, but {toolchain.name} does not compile {language.upper()}"
            command = f'echo "{message}" >&2; exit 1'
        (directory / name).write_text(f"#!/bin/sh\n{command}\n")
        (directory / name).chmod(0o755)


def include_dirs(toolchain: Toolchain) -> tuple[str, ...]:
    return (str(emulator.headers(toolchain)),) if toolchain.emulated else toolchain.include_dirs


def variables(toolchain: Toolchain, root: Path) -> dict[str, str]:
    libraries = (str(emulator.library(toolchain)),) if toolchain.emulated else toolchain.library_dirs
    # A make that runs xlate must not pass its variables and jobs on to the project's.
    environment = {key: value for key, value in os.environ.items() if key not in ("MAKEFLAGS", "MFLAGS", "MAKELEVEL")}
    environment |= toolchain.environment
    for name, directories in (
        ("PATH", (str(root / "bin"),)),
        ("CPATH", include_dirs(toolchain)),
        ("LIBRARY_PATH", libraries),
        ("LD_LIBRARY_PATH", toolchain.runtime_dirs),
    ):
        if directories:
            environment[name] = os.pathsep.join(filter(None, [*directories, environment.get(name)]))
    if tools := search.installed("build-tools"):
        environment["PATH"] += os.pathsep + str(tools / "bin")
    return environment
