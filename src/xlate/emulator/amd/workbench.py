"""What `hip-amd-cpu` builds once for each ROCm: the run-time library, the device functions, and a linker's stand-in."""

import functools
import hashlib
import os
import re
import shlex
import sys
from pathlib import Path

import msgspec

from xlate import emulator
from xlate.base import cache_entries, process
from xlate.base.catalogue.libraries import libraries
from xlate.base.errors import BrokenEnvironmentError
from xlate.base.locations import PACKAGE, SUPPORT, cache_dir, fingerprint
from xlate.emulator import stand_ins
from xlate.toolchains.model import Toolchain

RUNTIME = "libxlate_amd_cpu.so"
_SOURCES = PACKAGE / "emulator" / "amd"
_SETTINGS = "workbench.json"
_HOST_SERVICES = r"^__ockl_(f?printf_|dm_alloc|dm_dealloc|image_)"
"""The functions of AMD's device library that talk to the host's driver or to the texture units."""
_FLAGS = ("-std=c++17", "-O2", "-fPIC", "-ftls-model=initial-exec", "-ffp-contract=off", "-w")


class Workbench(msgspec.Struct, frozen=True):
    directory: str
    llvm: str
    """The directory of the programs that belong to hipcc's clang."""
    headers: str
    """Where HIP's are."""
    cpu: str

    def program(self, name: str) -> str:
        return str(Path(self.llvm, name))

    def math_libraries(self) -> Path | None:
        """The shared object that stands in for AMD's math libraries, if it can be had."""
        return stand_ins.prepare("hip", [self.program("clang++"), "--no-default-config"], [self.headers])

    @classmethod
    def load(cls, directory: Path) -> "Workbench":
        return msgspec.json.decode((directory / _SETTINGS).read_bytes(), type=cls)


def prepare(toolchain: Toolchain) -> Path:
    """The directory of the workbench for a toolchain's hipcc. It is built if need be."""
    return _prepare(toolchain.compiler, tuple(toolchain.environment.items()), cache_dir())


@functools.cache
def _prepare(hipcc: tuple[str, ...], variables: tuple[tuple[str, str], ...], cache: Path) -> Path:
    sources = [_SOURCES / "device", _SOURCES / "runtime", Path(__file__), emulator.EMULATOR, SUPPORT / "common"]
    tools = hipcc, Path(hipcc[0]).stat().st_mtime_ns, sys.executable, str(PACKAGE), _cpu()
    digest = hashlib.sha256(ascii((tools, fingerprint([*sources, SUPPORT / "hip/textures.h"]))).encode())
    directory = cache / "emulator" / f"amd-{digest.hexdigest()[:12]}"
    return cache_entries.made_once(directory, functools.partial(_build, hipcc, os.environ | dict(variables)))


@functools.cache
def _cpu() -> str:
    """AMD's GPUs fuse multiplications with additions, which takes the third level of x86-64 to do quickly."""
    features = Path("/proc/cpuinfo").read_text().split()
    return "x86-64-v3" if {"avx2", "fma", "f16c", "bmi2"} <= set(features) else "x86-64"


def _run(*command: str | Path, env: dict[str, str] | None = None, cwd: Path | None = None) -> str:
    outcome = process.run(command, env=env, cwd=cwd, timeout=900, merge_stderr=True)
    if not outcome.ok:
        raise BrokenEnvironmentError(f"hip-amd-cpu cannot be set up, since {command[0]} fails: {outcome.stdout[:2000]}")
    return outcome.stdout


def _build(hipcc: tuple[str, ...], environment: dict[str, str], directory: Path) -> None:
    plan = _run(*hipcc, "--offload-arch=gfx90a", "-x", "hip", "-c", os.devnull, "-###", env=environment)
    llvm, ockl = re.search(r"InstalledDir: (.*)", plan), re.search(r'"([^"]*/ockl\.bc)"', plan)
    searched = re.findall(r'"-(?:idirafter|isystem|internal-isystem|internal-externc-isystem)" "([^"]*)"', plan)
    headers = next((Path(each) for each in searched if Path(each, "hip/hip_runtime_api.h").is_file()), None)
    if not (llvm and ockl and headers):
        raise BrokenEnvironmentError(f"{hipcc[0]} does not tell where its clang, headers and device libraries are")
    bench = Workbench(str(directory), llvm[1], str(headers), _cpu())
    _build_device_libraries(bench, Path(ockl[1]))
    _build_runtime(bench, headers)
    start = f"import sys; sys.path.append({str(PACKAGE.parent)!r}); from xlate.emulator.amd.linker import main; main()"
    (directory / "lld").write_text(
        f'#!/bin/sh\nexec {shlex.join([sys.executable, "-P", "-c", start, str(directory)])} "$@"\n'
    )
    (directory / "lld").chmod(0o755)
    (directory / _SETTINGS).write_bytes(msgspec.json.encode(bench))


def _build_device_libraries(bench: Workbench, ockl: Path) -> None:
    """AMD's, without the functions that need the host's driver; and xlate's own."""
    directory = Path(bench.directory)
    (directory / "bitcode").mkdir(exist_ok=True)
    for path in ockl.parent.glob("*.bc"):
        (directory / "bitcode" / path.name).write_bytes(path.read_bytes())
    _run(
        bench.program("llvm-extract"),
        "--delete",
        f"--rfunc={_HOST_SERVICES}",
        ockl,
        "-o",
        directory / "bitcode/ockl.bc",
    )
    defined = _run(bench.program("llvm-nm"), "--defined-only", "--format=just-symbols", ockl).split()
    # The GPU's linker must not miss them.
    (directory / "services").write_text(
        "".join(f"--defsym={name}=__ehdr_start\n" for name in defined if re.match(_HOST_SERVICES, name))
    )
    compile_device = [bench.program("clang++"), *_FLAGS, f"-march={bench.cpu}", "-fno-exceptions", "-fno-math-errno"]
    _run(*compile_device, "-S", "-emit-llvm", _SOURCES / "device/library.cpp", "-o", directory / "device.ll")
    _run(bench.program("opt"), directory / "device.ll", "-o", directory / "device.bc")


def _build_runtime(bench: Workbench, headers: Path) -> None:
    directory = Path(bench.directory)
    (directory / "lacking.cpp").write_text(_lacking_calls(headers))
    shared = (path for path in (emulator.EMULATOR / "runtime").glob("*.cpp") if path.name != "own_modules.cpp")
    sources = [*shared, *(_SOURCES / "runtime").glob("*.cpp"), "lacking.cpp"]
    options = ["-D__HIP_PLATFORM_AMD__", f"-I{_SOURCES}", "-idirafter", str(headers), "-shared", "-pthread", "-ldl"]
    naming = ["-Wl,-Bsymbolic-functions", f"-Wl,-soname,{RUNTIME}", "-o", RUNTIME]
    _run(
        bench.program("clang++"),
        "--no-default-config",
        *_FLAGS,
        *sorted(map(str, sources)),
        *options,
        *naming,
        cwd=directory,
    )
    # For a build that links with the host's compiler. A library that is not here may be named, but not used.
    for library in libraries().values():
        for name in (name for link in library.link for name in link.hip_names):
            (directory / f"lib{name}.a").write_text(f"INPUT(-l:{RUNTIME})\n" if library.emulated else "!<arch>\n")


def _lacking_calls(headers: Path) -> str:
    """A weak definition of each of HIP's calls, which ends the program and names it."""
    text = "".join((headers / "hip" / name).read_text("latin-1") for name in ("hip_runtime_api.h", "hip_ext.h"))
    lines = ['#include "runtime/dispatch.h"']
    for name in sorted(set(re.findall(r"\bhipError_t\s+(hip\w+)\s*\(", text))):
        lines.append(f'extern "C" __attribute__((weak)) void {name}() {{ xlate::emu::amd::lacks("{name}"); }}')
        # All streams run their work at once, so a thread's own default stream is like any other.
        lines.append(f'asm(".globl {name}_spt; .type {name}_spt, @function; {name}_spt: jmp {name}@PLT");')
    return "\n".join([*lines, ""])
