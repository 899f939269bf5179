"""ROCm: find its hipcc, or make Debian's packages into a toolchain that works from a private prefix."""

import contextlib
import os
import re
import shlex
import tempfile
from collections.abc import Mapping
from pathlib import Path

from xlate.base import atomic
from xlate.base.errors import BrokenEnvironmentError
from xlate.toolchains.model import KINDS, Kind, Toolchain
from xlate.toolchains.packages import relocation
from xlate.toolchains.packages.debian import Selection
from xlate.toolchains.packages.relocation import LIBRARIES, LOADER
from xlate.toolchains.packages.steps import checked, unpacked
from xlate.toolchains.search import installed, program

OLDER = "hip-amd-6"
"""The installation with HIP 6.4, the oldest for which ports compile."""
_LIBRARIES = "hipblas hipblaslt hipcub hipfft hiprand hipsolver hipsparse rocprim rocthrust roctx".split()
# Host code is compiled with the machine's own headers and linker. The math libraries' kernels take gigabytes.
_SKIPPED = (
    "libstdc++-*-dev libgcc-*-dev libobjc* libc6-dev libc6-i386 libc-gconv* lib32* binutils python3* libpython3* "
    "libffi-dev kmod pciutils sgml-base debconf librocblas* librocsolver* librocfft* librocsparse* librocrand[0-9]* "
    "libhipblaslt[0-9]*"
).split()
_IMPORTED_LIBRARY = re.compile(r"\$\{_IMPORT_PREFIX\}/(?P<path>[\w/-]+/(?P<soname>lib(?P<name>\w+)\.so\.\d+)[.\d]*)")


def selection(clang: int, newer: str | None, version: str) -> Selection:
    """`version` is a pattern for HIP's."""
    names = ["hipcc", *(f"lib{name}-dev" for name in _LIBRARIES), f"libomp-{clang}-dev", relocation.PATCHER]
    return Selection(names, "sid", newer, _SKIPPED, {"libamdhip64-dev": version})


def homes() -> list[Path]:
    """Where the user's own ROCm may be."""
    return [Path(home) for home in (os.environ.get("HIP_PATH"), os.environ.get("ROCM_PATH"), "/opt/rocm") if home]


def device_libraries() -> list[Path]:
    """Where AMD's device libraries may be, for DPC++. It warns about those of a clang that is newer than its own."""
    prefixes = filter(None, map(installed, (OLDER, "hip-amd")))
    return [*(home / "amdgcn/bitcode" for home in homes()), *(prefix / "bitcode" for prefix in prefixes)]


def hipcc(kind: Kind, arch: str) -> Toolchain:
    prefix = installed("hip-amd")
    places = [*homes(), *([prefix] if prefix else [])]
    compiler = program("XLATE_HIPCC", ["hipcc", *(home / "bin" / "hipcc" for home in places)])
    if compiler is None and prefix:
        raise BrokenEnvironmentError(
            "hip-amd is from an earlier xlate, and has no hipcc. `xlate toolchain install hip-amd` replaces it."
        )
    if compiler is None:
        raise BrokenEnvironmentError(
            "hipcc is not on PATH. Load your ROCm module, or `xlate toolchain install hip-amd`."
        )
    return _set_up(kind, compiler, arch)


def older() -> Toolchain:
    prefix = installed(OLDER)
    if prefix is None:
        raise BrokenEnvironmentError(f"HIP 6.4 is not installed. Run `xlate toolchain install {OLDER}`.")
    return _set_up(KINDS["hip-amd"], (str(prefix / "bin/hipcc"),), "")


def _set_up(kind: Kind, compiler: tuple[str, ...], arch: str) -> Toolchain:
    home = Path(compiler[0]).parent.parent
    if (home / LOADER).is_file() and (home / "stubs").is_dir():
        stubs = (str(home / "stubs"),)
        with contextlib.suppress(OSError):  # another user's installation
            _show_to_old_cmake(home)
            _stub_missing_libraries(home)
        environment = {**_variables(home), "CMAKE_TOOLCHAIN_FILE": str(Path(__file__).with_name("own_rocm.cmake"))}
        return Toolchain(kind, compiler, arch, library_dirs=stubs, environment=environment)
    root = os.environ.get("ROCM_PATH") or str(Path(compiler[0]).resolve().parents[1])
    return Toolchain(kind, compiler, arch, environment={"HIP_PLATFORM": "amd", "ROCM_PATH": root})


def _show_to_old_cmake(prefix: Path) -> None:
    """Before 3.28, CMake looks for the package of its language HIP only where AMD has it, and Debian has not."""
    place, real = prefix / "usr/lib/cmake/hip-lang", prefix / LIBRARIES / "cmake/hip-lang/hip-lang-config.cmake"
    if real.exists() and not (place / real.name).exists():
        place.mkdir(parents=True, exist_ok=True)
        atomic.write_text(place / real.name, f'include("${{CMAKE_CURRENT_LIST_DIR}}/{os.path.relpath(real, place)}")\n')


def _stub_missing_libraries(prefix: Path) -> None:
    """Lead CMake's packages to a stub for each library that is not installed, as the largest are not.

    A port links against it. No program finds it when it starts, since it lacks the version in its name.
    """
    for package in (prefix / LIBRARIES).glob("cmake/*/*-targets-*.cmake"):
        text = written = package.read_text()
        for found in _IMPORTED_LIBRARY.finditer(written):
            if not (prefix / "usr" / found["path"]).exists():
                _stub_from_header(prefix, found["name"], found["soname"])
                text = text.replace(found["path"], f"../stubs/lib{found['name']}.so")
        if text != written:
            atomic.write_text(package, text)


def _stub_from_header(prefix: Path, library: str, soname: str) -> None:
    """Make a library whose functions, those of its header, do nothing."""
    header, stub = prefix / f"usr/include/{library}/{library}.h", prefix / f"stubs/lib{library}.so"
    names = re.findall(rf"(?i)\b({library}\w+)\(", header.read_text()) if header.exists() else []
    with tempfile.TemporaryDirectory(dir=stub.parent) as scratch:
        source, made = Path(scratch, "stub.c"), Path(scratch, stub.name)
        source.write_text("".join(f"void {each}(void) {{}}\n" for each in sorted(set(names))))
        checked(prefix / "llvm/bin/clang", "-shared", "-nostdlib", f"-Wl,-soname,{soname}", source, "-o", made)
        made.replace(stub)


def _variables(prefix: Path) -> Mapping[str, str]:
    """Those that tell hipcc, hipconfig and CMake where the parts of a prefix are."""
    return {
        "HIP_PLATFORM": "amd",
        "ROCM_PATH": str(prefix / "usr"),
        "HIP_CLANG_PATH": str(prefix / "llvm/bin"),
        "HIP_DEVICE_LIB_PATH": str(prefix / "bitcode"),
        "HIPCXX": str(prefix / "llvm/bin/clang++"),
    }


def finish(prefix: Path) -> None:
    """Make a toolchain of the unpacked packages."""
    llvm = unpacked(prefix, "usr/lib/llvm-*/bin/clang").parents[1]
    (prefix / "llvm").symlink_to(llvm.relative_to(prefix))
    (prefix / "bitcode").symlink_to(unpacked(prefix, "usr/lib/**/ocml.bc").parent.relative_to(prefix))
    relocation.use_own_libraries(prefix, [prefix / "usr/bin", llvm / "bin"])
    _write_stubs(prefix)
    # HIP's runtime needs the prefix's C library, so the programs that are linked to it get that too.
    link = [
        f"-L{prefix / 'stubs'}",
        f"-Wl,--dynamic-linker={prefix / LOADER}",
        f"-Wl,--disable-new-dtags,-rpath,{prefix / LIBRARIES},-rpath,{llvm / 'lib'}",
        "-Wl,--allow-shlib-undefined",
        # As in AMD's own build. Host code with bfloat16 calls functions that libgcc has only from GCC 13.
        "--rtlib=compiler-rt",
        "--unwindlib=libgcc",
    ]
    for driver in ("clang", "clang++"):
        (llvm / "bin" / f"x86_64-pc-linux-gnu-{driver}.cfg").write_text("".join(f'"{word}"\n' for word in link))
    (prefix / "bin").mkdir()
    settings = "".join(f"export {name}={shlex.quote(value)}\n" for name, value in _variables(prefix).items())
    for name in ("hipcc", "hipconfig"):
        real = shlex.quote(str(prefix / "usr/bin" / name))
        (prefix / "bin" / name).write_text(f'#!/bin/sh\n{settings}unset HIP_PATH\nexec {real} "$@"\n')
        (prefix / "bin" / name).chmod(0o755)


def _write_stubs(prefix: Path) -> None:
    """For each of ROCm's libraries, one with its name and its symbols that needs no other, and so suits any linker."""
    (prefix / "stubs").mkdir()
    for link in (prefix / LIBRARIES).glob("lib*.so"):
        if link.name.startswith(("libamdhip", "libhip", "libroc")) and link.exists():
            stub = f"--output-elf={prefix / 'stubs' / link.name}"
            checked(prefix / "llvm/bin/llvm-ifs", "--strip-undefined", "--strip-needed", stub, link)
