"""The environment in which a project's Makefile and programs run."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from xlate import emulator
from xlate.base.errors import InputError
from xlate.base.locations import PACKAGE
from xlate.building.systems import cmake_stand_ins
from xlate.emulator import stand_ins
from xlate.emulator.amd import workbench
from xlate.porting.hip import single_source
from xlate.project import projects
from xlate.toolchains import search
from xlate.toolchains.model import Kind, Toolchain

COMPILER_NAMES = {"cuda": "nvcc", "hip": "hipcc", "sycl": "icpx"}
_READ_BY_COMPILERS = re.compile(rb"CC|CXX|\w*FLAGS|LDLIBS|(C|LIBRARY_|C\w*_INCLUDE_)PATH|(NVCC|HIPCC)_\w+")
_READ_BY_RUNTIMES = re.compile(rb"LD_LIBRARY_PATH|LD_PRELOAD|LANG|LC_\w+|(XLATE|CUDA|HIP|HSA|ROCM|SYCL|ONEAPI|OMP)_\w+")
# These say where things are, or which of several like devices a worker has, and differ from one call to the next.
_IRRELEVANT = re.compile(
    rb"XLATE_(CACHE|HISTORY)|\w+_VISIBLE_DEVICES|CUDA_DEVICE_ORDER|ZE_AFFINITY_MASK|PARSL_\w+|M(AKE)?FLAGS|MAKELEVEL"
    rb"|(OLD)?PWD|TE?MP(DIR)?|SHLVL|RANDOM|_"
)
# Compilers read these only to word their messages. `host_tools` stands for PATH.
_NOT_FOR_BUILDS = re.compile(rb"PATH|TERM\w*|COLUMNS|LINES|\w*COLOR\w*|GCC_URLS|LANG(UAGE)?|LC_\w+|MAKE_TERM\w+")
_HOST_TOOLS = ("cc", "c++", "gcc", "g++", "clang", "clang++", "make", "cmake")
_NOT_FOR_SHELLS = re.compile(r"PATH|XLATE_DEVICE|ONEAPI_DEVICE_SELECTOR")
_TOOLS = {"cuda": ["build-tools"], "hip": ["build-tools"], "sycl": ["build-tools", "ocloc"]}
_NAMED_IN_BUILD = re.compile(rb"(?:\$(?:ENV)?[({]?|ifn?def\s+)(\w+)")
_NAMED_IN_PYTHON = re.compile(rb"""(?:getenv\(|environ\.get\(|environ\[)\s*["'](\w+)""")
_READS_THEM_ALL = re.compile(rb"\b(__)?environ\b|\bmain\s*\([^(),]*,[^(),]*,[^(),]*\)")


def may_matter(name: str, *, for_build: bool) -> bool:
    """Whether a variable that a process was seen to read is one of its inputs."""
    encoded = os.fsencode(name)
    is_cosmetic = for_build and _NOT_FOR_BUILDS.fullmatch(encoded)
    return not (name.startswith("XLATE_") or _IRRELEVANT.fullmatch(encoded) or is_cosmetic)


def relevant(files: Iterable[Path], *, for_build: bool = False) -> list[tuple[bytes, bytes]]:
    """The variables that compilers and runtimes read, and those that a project with these files reads without getenv.

    make, shells and Python copy the whole environment, so only their files tell which variables they use.
    """
    names = set(filter(_READ_BY_COMPILERS.fullmatch, os.environb))
    if not for_build:
        names.update(filter(_READ_BY_RUNTIMES.fullmatch, os.environb))
    for path in filter(Path.is_file, files):
        if projects.is_source(path) and not projects.is_make_file(path):
            if not for_build and _READS_THEM_ALL.search(path.read_bytes()):
                names.update(os.environb)
        elif path.suffix == ".py":
            names.update(_NAMED_IN_PYTHON.findall(path.read_bytes()))
        elif projects.is_make_file(path) or projects.is_cmake_file(path) or _is_script(path):
            names.update(_NAMED_IN_BUILD.findall(path.read_bytes()))
    names = (names & os.environb.keys()) - {b"PATH"}
    return [(name, os.environb[name]) for name in sorted(names) if not _IRRELEVANT.fullmatch(name)]


def _is_script(path: Path) -> bool:
    if path.suffix or path.name == "configure":
        return path.suffix in (".sh", ".bash", ".ac")
    with path.open("rb") as file:
        return file.read(2) == b"#!"


def host_tools() -> list[str | None]:
    """Where PATH leads for the programs that build files run by their bare names."""
    return [shutil.which(name) for name in _HOST_TOOLS]


def install_wrappers(toolchain: Toolchain, root: Path) -> None:
    """Write `nvcc`, `hipcc` and `icpx` into root/bin. Those of other languages fail: a port must not run as CUDA."""
    directory = root / "bin"
    directory.mkdir()
    cmake_stand_ins.install_packages(toolchain, root)
    (root / "toolchain.json").write_bytes(msgspec.json.encode(toolchain))
    start = f"import sys; sys.path.append({str(PACKAGE.parent)!r}); from xlate.building.wrapper import main; main()"
    for language, name in COMPILER_NAMES.items():
        if language == toolchain.kind.language:
            # What Python reads to start the wrapper is no input of the build.
            wrapper = shlex.join([sys.executable, "-P", "-c", start, str(root)])
            command = f'export XLATE_READS_EXCEPT=$$\nexec {wrapper} "$@"'
        elif name == "icpx":
            continue  # also a host compiler
        else:
            message = f"error: the build runs {name}, but {toolchain.name} does not compile {language.upper()}"
            command = f'echo "{message}" >&2; exit 1'
        (directory / name).write_text(f"#!/bin/sh\n{command}\n")
        (directory / name).chmod(0o755)


def include_dirs(toolchain: Toolchain) -> tuple[str, ...]:
    return emulator.include_dirs(toolchain) if toolchain.has_own_headers else toolchain.include_dirs


def _math_libraries(toolchain: Toolchain) -> Path | None:
    if toolchain.has_own_headers:
        return emulator.math_libraries(toolchain)
    return workbench.Workbench.load(workbench.prepare(toolchain)).math_libraries()


def variables(toolchain: Toolchain, root: Path, sources: Iterable[Path]) -> dict[str, str]:
    libraries, runtime = toolchain.library_dirs, toolchain.runtime_dirs
    if toolchain.has_own_headers:
        libraries = (str(emulator.library(toolchain)),)
    elif toolchain.emulated:
        libraries = runtime = (str(workbench.prepare(toolchain)),)
    if toolchain.emulated and stand_ins.included(sources) and (found := _math_libraries(toolchain)):
        libraries = (str(found.parent), *libraries)  # for a build that links with the host's compiler
    # A make that runs xlate must not pass its variables and jobs on to the project's.
    environment = {key: value for key, value in os.environ.items() if key not in ("MAKEFLAGS", "MFLAGS", "MAKELEVEL")}
    environment |= {**toolchain.environment, **cmake_stand_ins.variables(toolchain, root)}
    environment[single_source.SWITCH] = "1" if toolchain.kind.language == "hip" else ""
    for name, directories in (
        ("PATH", (str(root / "bin"),)),
        ("CMAKE_PROGRAM_PATH", (str(root / "bin"),)),  # CMake looks there before it follows a project's hints
        ("CPATH", include_dirs(toolchain)),
        ("LIBRARY_PATH", libraries),
        ("LD_LIBRARY_PATH", runtime),
    ):
        if directories:
            environment[name] = os.pathsep.join(filter(None, [*directories, environment.get(name)]))
    if tools := search.installed("build-tools"):
        environment["PATH"] += os.pathsep + str(tools / "bin")
    return environment


def refuse_stand_in(kind: Kind) -> None:
    """Raises InputError for a toolchain whose compiler is xlate's wrapper."""
    if kind.runs_on == "emulator" or kind.name in ("cuda-clang", "hip-nvidia"):
        raise InputError(
            f"{kind.name} has no {COMPILER_NAMES[kind.language]} of its own, and works only through xlate. "
            f"Use `xlate build --toolchain {kind.name}`."
        )


def shell_lines(toolchain: Toolchain) -> list[str]:
    """Commands for a POSIX shell, after which make and CMake find a toolchain's own compiler, without the wrappers."""
    # PATH is set below, and the device is chosen when a program runs.
    settings = {name: value for name, value in toolchain.environment.items() if not _NOT_FOR_SHELLS.fullmatch(name)}
    tools = [prefix / "bin" for prefix in map(search.installed, _TOOLS[toolchain.kind.language]) if prefix]
    first: dict[str, Sequence[str | Path]] = {
        "PATH": [Path(toolchain.compiler[0]).parent],
        "CPATH": toolchain.include_dirs,
        "LIBRARY_PATH": toolchain.library_dirs,
        "LD_LIBRARY_PATH": toolchain.runtime_dirs,
        "CMAKE_PREFIX_PATH": [settings["ROCM_PATH"]] if "ROCM_PATH" in settings else [],
    }
    lines = [f"export {name}={shlex.quote(value)}" for name, value in settings.items()]
    for name, directories in first.items():
        if directories:
            lines.append(f'export {name}={shlex.quote(":".join(map(str, directories)))}"${{{name}:+:${name}}}"')
    return [*lines, *(f'export PATH="$PATH":{shlex.quote(str(directory))}' for directory in tools)]
