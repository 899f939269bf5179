"""Set up nvcc, or clang in its place, with a CUDA toolkit."""

import os
import re
from dataclasses import replace
from pathlib import Path

from xlate.base import process
from xlate.base.errors import BrokenEnvironmentError
from xlate.toolchains.model import Kind, Toolchain
from xlate.toolchains.search import PLAIN_CLANG, installed, program

CONDA_TOOLKIT = "targets/x86_64-linux"


def major_version(found: Toolchain) -> int:
    """The major version of the toolkit, or 0 if its headers are not there."""
    headers = (Path(directory, "cuda_runtime_api.h") for directory in found.include_dirs)
    text = next((path.read_text("latin-1") for path in headers if path.is_file()), "")
    version = re.search(r"#define CUDART_VERSION\s+(\d+)", text)
    return int(version[1]) // 1000 if version else 0


def homes(recipe: str) -> list[Path]:
    places = [os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH"), "/usr/local/cuda", installed(recipe)]
    return [Path(home) for home in places if home]


def nvcc(kind: Kind, arch: str) -> Toolchain:
    compiler = program("XLATE_NVCC", ["nvcc", *(home / "bin" / "nvcc" for home in homes("cuda-nvcc"))])
    if compiler is None:
        raise BrokenEnvironmentError(
            "nvcc is not on PATH. Load your CUDA module, or `xlate toolchain install cuda-nvcc`."
        )
    # nvcc's dry run tells where its toolkit is, even when it is reached through a script.
    steps = process.run([*compiler, "--dryrun", "-E", "-x", "cu", os.devnull], timeout=60).stderr
    includes, libraries = (tuple(dict.fromkeys(re.findall(f'"-{flag}([^"]+)"', steps))) for flag in "IL")
    shared = tuple(directory for directory in libraries if not directory.endswith("stubs"))
    found = Toolchain(kind, compiler, arch, include_dirs=includes, library_dirs=libraries, runtime_dirs=shared)
    return _with_math_libraries(found)


def _with_math_libraries(found: Toolchain) -> Toolchain:
    """`found` with the math libraries that xlate installed, if its toolkit has no cuBLAS of its own."""
    prefix = installed("cuda-libraries")
    home = prefix and prefix / str(major_version(found)) / CONDA_TOOLKIT
    if not (home and home.is_dir()) or any(Path(directory, "cublas.h").is_file() for directory in found.include_dirs):
        return found
    headers, libraries = str(home / "include"), str(home / "lib")
    return replace(
        found,
        compiler=(*found.compiler, f"-I{headers}", f"-L{libraries}"),
        include_dirs=(*found.include_dirs, headers),
        library_dirs=(*found.library_dirs, libraries),
        runtime_dirs=(*found.runtime_dirs, libraries),
    )


def clang(kind: Kind, arch: str) -> Toolchain:
    """Set up clang for CUDA: the one that XLATE_CLANG names, the one that xlate installed, or the one on PATH.

    The user's own gets the toolkit that nvcc is in. One that is only on PATH is not trusted with CUDA 13.
    """
    named, prefix = program("XLATE_CLANG", []), installed(kind.name)
    if prefix and not named:
        headers, libraries = (str(prefix / CONDA_TOOLKIT / part) for part in ("include", "lib"))
        compiler = (str(prefix / "bin" / "clang-19"), *PLAIN_CLANG, f"--cuda-path={prefix / 'toolkit'}")
        found = Toolchain(
            kind, compiler, arch, include_dirs=(headers,), library_dirs=(libraries,), runtime_dirs=(libraries,)
        )
        # clang's linker wrapper takes nvlink and fatbinary from PATH, where another toolkit's may be.
        search = os.pathsep.join([str(prefix / "bin"), os.environ.get("PATH", "")])
        found = replace(_with_math_libraries(found), environment={"PATH": search})
    else:
        own = named or program("XLATE_CLANG", ["clang++"])
        if own is None or (major_version(found := nvcc(kind, arch)) > 12 and not named):
            raise BrokenEnvironmentError(
                "there is no clang++ with a CUDA 12 toolkit. Set XLATE_CLANG, or `xlate toolchain install cuda-clang`."
            )
        found = replace(found, compiler=(*own, f"--cuda-path={Path(found.compiler[0]).resolve().parents[1]}"))
    link = (*(f"-L{directory}" for directory in found.library_dirs), "-lcudart_static", "-ldl", "-lrt", "-pthread")
    return replace(
        found, compiler=(*found.compiler, "-Qunused-arguments", "-Wno-unknown-cuda-version"), link_flags=link
    )
