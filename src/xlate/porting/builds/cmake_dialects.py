"""What CMake's words for CUDA become in a HIP or a SYCL project, and the CMake files that such a port receives."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from xlate.base.catalogue.libraries import Link, links
from xlate.base.locations import SUPPORT
from xlate.porting import support
from xlate.porting.builds.compiler import Compiler
from xlate.project.builds import flags

MODULES = Path(support.DIRECTORY, "cmake")
_LINKS = {name.lower(): link for link in links() for name in (*link.names, *link.cmake_names)}
_INCLUDES = r"CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES|CUDA(Toolkit)?_(TOOLKIT_)?INCLUDE(_DIRS?)?"
_LIBRARIES = r"CUDAToolkit_LIBRARY_DIR|CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES"
_ROOT = r"CUDA_TOOLKIT_ROOT_DIR|CUDAToolkit_(ROOT|LIBRARY_ROOT|TARGET_DIR)"
_NVCC = r"CUDA(Toolkit)?_NVCC_EXECUTABLE"
_COMMON = {
    r"(?:CUDA(?:Toolkit)?|CMAKE_CUDA_COMPILER)_VERSION(_MAJOR|_MINOR)?(?:_STRING)?": r"XLATE_CUDA_VERSION\1",
    r"CMAKE_CUDA_COMPILER_ID": "XLATE_CUDA_COMPILER_ID",
    r"CUDA_NVCC_FLAGS(_[A-Z]+)?": r"GPU_FLAGS\1",
    r"(?i:cuda_include_directories)": "include_directories",
    r"(?i:cuda_(add_executable|add_library|compile))": r"gpu_\1",
}
# A port takes the branches of CUDA 13.0 and of nvcc, in its build as in its sources.
_VERSIONS = {"VERSION": "13.0", "VERSION_MAJOR": "13", "VERSION_MINOR": "0", "COMPILER_ID": "NVIDIA"}
_HIP_SETTINGS = """\
# -DCMAKE_HIP_ARCHITECTURES=gfx942 chooses the GPU. So does HIP_ARCH, which the environment may have too.
if(NOT HIP_ARCH)
  set(HIP_ARCH "$ENV{{HIP_ARCH}}")
endif()
if(NOT HIP_ARCH)
  set(HIP_ARCH {HIP_ARCH})
endif()
string(REPLACE "," ";" HIP_ARCH "${{HIP_ARCH}}")
set(CMAKE_HIP_ARCHITECTURES "${{HIP_ARCH}}" CACHE STRING "The GPUs to compile for")
set(ROCM_PATH "$ENV{{ROCM_PATH}}" CACHE PATH "Where ROCm is")
if(NOT ROCM_PATH)
  set(ROCM_PATH {ROCM_PATH})
endif()
list(APPEND CMAKE_MODULE_PATH "${{CMAKE_CURRENT_LIST_DIR}}")"""
_SYCL_SETTINGS = """\
set(SYCL_TARGET_FLAGS "$ENV{{SYCL_TARGET_FLAGS}}" CACHE STRING "The devices to compile for")
if(NOT SYCL_TARGET_FLAGS)
  set(SYCL_TARGET_FLAGS {SYCL_TARGET_FLAGS})
endif()
if(NOT CMAKE_CXX_COMPILER)
  set(CMAKE_CXX_COMPILER icpx)
endif()"""


@dataclass(frozen=True)
class Dialect:
    name: str
    language: str
    """The language of the files with kernels."""
    renames: Mapping[str, str]
    """Patterns for whole words."""
    command: str
    """What runs the compiler in a custom command."""
    settings: str
    """Read before project(). Its fields are the compiler's variables."""


HIP = Dialect(
    "hip",
    "HIP",
    {
        **_COMMON,
        _INCLUDES: "hip_INCLUDE_DIRS",
        _LIBRARIES: "hip_LIB_INSTALL_DIR",
        _ROOT: "ROCM_PATH",
        _NVCC: "HIPCC",
        r"CUDA(Toolkit)?_FOUND": "hip_FOUND",
        r"CMAKE_CUDA_(FLAGS\w*|STANDARD\w*|EXTENSIONS|COMPILER(_LAUNCHER|_LOADED)?|ARCHITECTURES)": r"CMAKE_HIP_\1",
        r"CUDA_(STANDARD\w*|EXTENSIONS|VISIBILITY_PRESET)": r"HIP_\1",
        r"cuda_std_(\d+)": r"hip_std_\1",
    },
    "${HIPCC} ${HIPCC_FLAGS}",
    _HIP_SETTINGS,
)
SYCL = Dialect(
    "sycl",
    "CXX",
    {
        **_COMMON,
        f"{_INCLUDES}|{_LIBRARIES}|{_ROOT}": "SYCL_DIR",
        f"{_NVCC}|CMAKE_CUDA_COMPILER": "CMAKE_CXX_COMPILER",
        r"CUDA(Toolkit)?_FOUND|CMAKE_CUDA_COMPILER_LOADED": "SYCL_FOUND",
        r"CMAKE_CUDA_(FLAGS\w*|STANDARD\w*|ARCHITECTURES)": r"CMAKE_SYCL_\1",
        r"CUDA_(STANDARD\w*)": r"SYCL_\1",
        r"cuda_std_(\d+)": r"cxx_std_\1",
    },
    "${CMAKE_CXX_COMPILER} ${ICPX_FLAGS}",
    _SYCL_SETTINGS + "\nset(CMAKE_SYCL_ARCHITECTURES 90)",
)


def link_named(name: str) -> Link | None:
    """One of CUDA's libraries, by any name that CMake has for it."""
    return _LINKS.get(name.lower().removesuffix("_static"))


def linked(link: Link, dialect: Dialect, compiler: Compiler) -> list[str]:
    """The items for `target_link_libraries`. The C library stands for nothing, where an item has to be."""
    flag = next(flags.read_nvcc([f"-l{link.names[0]}"])).flag
    words = compiler.translate(flag, "").split() if flag else []
    return (
        [link.hip_target]
        if dialect is HIP and link.hip_target
        else [word.removeprefix("-l") for word in words] or ["m"]
    )


def packages(dialect: Dialect, text: str) -> list[str]:
    """Those that define the targets in the ported CMake files `text`."""
    targets = (link.hip_target for link in links() if dialect is HIP and link.hip_target)
    used = (each for each in targets if re.search(rf"{each}\b", text) and each != "hip::host")
    return list(dict.fromkeys(each.rpartition("::")[2] for each in used))


def modules(dialect: Dialect, compiler: Compiler, sources: Collection[str]) -> Iterator[tuple[Path, str]]:
    """The files that a project with the CMake files `sources` needs, by their paths within it."""
    text = " ".join(sources)
    extras = ["find_cuda.cmake"] if re.search(r"(?i)\bcuda_(add_|compile)", text) else []
    extras += ["hip_modules.cmake"] if dialect is HIP and re.search(r"(?i)\bcuda_compile_", text) else []
    for name in (f"{dialect.name}.cmake", *extras, *(["Platform/Linux-Clang-HIP.cmake"] if dialect is HIP else [])):
        yield MODULES / name, (SUPPORT / "cmake" / name).read_text()
    standards = re.findall(r"(?:(?:CUDA|CXX)_STANDARD\s+|(?:cuda|cxx)_std_|std[= ]c\+\+)(2\d)", text)
    settings = {
        "FLAGS": " ".join(word for word in compiler.flags.split() if not re.match(r"--(offload-arch|hip-link)", word)),
        "KERNEL_FLAGS": compiler.kernel_flags,
        "SUFFIX": "." + compiler.suffix.rpartition(".")[2],
        **({"STANDARD": max([str(compiler.standard), *standards])} if dialect is SYCL else {}),
        **{f"CUDA_{name}": value for name, value in _VERSIONS.items()},
    }
    lines = ["# Read before project().", dialect.settings.format(**compiler.variables), ""]
    lines += (f'set(XLATE_{name} "{value}")' for name, value in settings.items())
    lines += (f'include("${{CMAKE_CURRENT_LIST_DIR}}/{name}")' for name in extras)
    yield MODULES / "settings.cmake", "\n".join([*lines, ""])
