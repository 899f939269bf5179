"""Stand-ins for the vendors' math libraries, on the CPU libraries of the toolchain `cpu-libraries`."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from xlate.base.catalogue.libraries import libraries
from xlate.base.locations import PACKAGE, SUPPORT
from xlate.toolchains import cuda, search
from xlate.toolchains.own_libraries import Command, compiled_once

TOOLCHAIN = "cpu-libraries"
FAMILIES = ("blas", "fft", "rand", "solver", "sparse")
_SOURCES = PACKAGE / "emulator" / "stand_ins"
_SHARED_OBJECT = "libxlate_stand_ins.so"
_HEADERS = {
    "cuda": "cublas_api.h cublas.h cublasLt.h cufft.h cufftXt.h curand.h cusolverDn.h cusolverSp.h cusparse.h".split(),
    "hip": "hipblas/ hipblaslt/ hipfft/ hiprand/ hipsolver/ hipsparse/".split(),
}
_FUNCTION = re.compile(r"\b((?:cu|hip)(?:blas|fft|rand|solver|sparse)[A-Z]\w+)\s*\(")
_INCLUDE = re.compile(rf'#\s*include\s*[<"](?:cu|hip)({"|".join(FAMILIES)})'.encode())


def nvidia_headers() -> Path | None:
    """None unless the toolchain is installed."""
    prefix = search.installed(TOOLCHAIN)
    return prefix.resolve() / "nvidia" / cuda.CONDA_TOOLKIT / "include" if prefix else None


def included(sources: Iterable[Path]) -> list[str]:
    """The titles of the libraries with a stand-in whose headers some files include."""
    families = {found.decode() for path in sources if path.is_file() for found in _INCLUDE.findall(path.read_bytes())}
    return [libraries()[family].title for family in FAMILIES if family in families]


def _link_names() -> set[str]:
    """What may follow `-l` for the libraries that have stand-ins."""
    links = [link for family in FAMILIES for link in libraries()[family].link]
    return {name for link in links for name in (*link.names, *link.hip_names)}


def in_place_of(words: Sequence[str | Path], shared_object: Callable[[], Path | None]) -> list[str]:
    """A linker's words, with the stand-ins for any of the libraries that they name."""
    flags = {f"-l{name}" for name in _link_names()}
    kept = [str(word) for word in words if word not in flags]
    found = shared_object() if len(kept) < len(words) else None
    return [*kept, *(["-x", "none", str(found)] if found else [])]


def prepare(language: str, compiler: Sequence[str], include_dirs: Sequence[str | Path]) -> Path | None:
    """A shared object with all stand-ins for the headers in `include_dirs`, or None if the toolchain is not installed.

    Beside it, an archive under each library's name leads a linker to it.
    """
    prefix = search.installed(TOOLCHAIN)
    if prefix is None:
        return None
    numerics = prefix.resolve() / "numerics"
    searched = [*include_dirs, numerics / "include", numerics / "include/eigen3"]
    options = ["-std=c++17", "-O2", "-fPIC", "-w", "-fvisibility-inlines-hidden", "-shared", "-Wl,-Bsymbolic"]
    options += [
        word for directory in searched for word in ("-idirafter" if language == "hip" else "-isystem", str(directory))
    ]
    options += ["-DXLATE_FOR_HIP", "-D__HIP_PLATFORM_AMD__"] if language == "hip" else []
    linking = [str(numerics / "lib" / f"lib{name}.so") for name in ("openblas", "fftw3", "fftw3f")]
    linking += [f"-Wl,--disable-new-dtags,-rpath,{numerics / 'lib'}", "-o", _SHARED_OBJECT]
    command: Command = [*compiler, *options, *sorted(_SOURCES.glob("*.cpp")), "lacking.cpp", *linking]
    runtime = "xlate_emu" if language == "cuda" else "amdhip64"
    files = {"lacking.cpp": _lacking_calls(language, include_dirs)}
    files |= {f"lib{name}.a": f"INPUT(@HERE@/{_SHARED_OBJECT} -l{runtime})\n" for name in sorted(_link_names())}
    headers = [*(PACKAGE / "emulator/include").rglob("*.h"), *(SUPPORT / "common").iterdir()]
    inputs = [*_SOURCES.glob("*.cpp"), *_SOURCES.glob("*.h"), *headers]
    return compiled_once("stand-ins", [command], inputs, files) / _SHARED_OBJECT


def _lacking_calls(language: str, include_dirs: Sequence[str | Path]) -> str:
    """A weak definition of each of the libraries' functions, which ends the program and names it."""
    patterns = (f"{name}**/*.h" if name.endswith("/") else name for name in _HEADERS[language])
    paths = [path for pattern in patterns for directory in include_dirs for path in Path(directory).glob(pattern)]
    names = sorted({name for path in paths for name in _FUNCTION.findall(path.read_text("latin-1"))})
    lines = [f'#include "{PACKAGE / "emulator/include/runtime/core.h"}"']
    lines += (f'extern "C" __attribute__((weak)) void {name}() {{ xlate::emu::lacks("{name}"); }}' for name in names)
    return "\n".join([*lines, ""])
