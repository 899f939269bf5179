"""Make CMake take a toolchain's compiler for its language CUDA or HIP, also where a Makefile runs CMake."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from xlate.base.catalogue.libraries import links
from xlate.base.locations import SUPPORT
from xlate.toolchains.model import Toolchain

_FILES = Path(__file__).with_name("cmake_files")
_VERSION = "set(PACKAGE_VERSION {})\nset(PACKAGE_VERSION_COMPATIBLE TRUE)\n"


def _is_known_to_cmake(toolchain: Toolchain) -> bool:
    return toolchain.name in ("cuda-nvcc", "hip-amd") or toolchain.kind.language == "sycl"


def _packages(language: str) -> list[str]:
    of_libraries = (link.hip_target.rpartition("::")[2] for link in links() if link.hip_target not in ("", "hip::host"))
    return ["CUDA", "CUDAToolkit"] if language == "cuda" else ["hip", *of_libraries]


def variables(toolchain: Toolchain, root: Path) -> dict[str, str]:
    language = toolchain.kind.language
    if toolchain.name == "cuda-nvcc":
        # CMake is to find the driver where the linker would, and math libraries that lie outside the toolkit.
        searched = (*map(os.environ.get, ("CMAKE_LIBRARY_PATH", "LIBRARY_PATH")), *toolchain.runtime_dirs)
        return {
            "CUDACXX": str(root / "bin/nvcc"),
            "CUDAARCHS": "90",  # the wrapper puts the toolchain's in its place
            "CMAKE_LIBRARY_PATH": os.pathsep.join(filter(None, searched)),
        }
    if _is_known_to_cmake(toolchain):
        return {"HIP_ARCH": toolchain.arch} if language == "hip" else {}
    return {
        "CMAKE_TOOLCHAIN_FILE": str(_FILES / "toolchain.cmake"),
        "XLATE_CMAKE_LANGUAGE": language.upper(),
        "XLATE_CMAKE_PACKAGES": ";".join(_packages(language)),
        "XLATE_CMAKE_PACKAGE_DIR": str(root / "cmake"),
        "CUDACXX" if language == "cuda" else "HIPCXX": str(root / "bin" / ("nvcc" if language == "cuda" else "hipcc")),
    }


def install_packages(toolchain: Toolchain, root: Path) -> None:
    """Write the packages that the vendor's toolkit would have had."""
    if _is_known_to_cmake(toolchain):
        return
    directory, language = root / "cmake", toolchain.kind.language
    directory.mkdir()
    shutil.copyfile(SUPPORT / "cmake" / "find_cuda.cmake", directory / "find_cuda.cmake")
    text = "\n".join([*_definitions(toolchain), ""])
    if language == "hip":  # CMake looks for this one only where ROCm has it
        (directory / "lib/cmake/hip-lang").mkdir(parents=True)
        (directory / "lib/cmake/hip-lang/hip-lang-config.cmake").write_text(text)
    for name in _packages(language):
        (directory / f"{name}Config.cmake").write_text(text)
        (directory / f"{name}ConfigVersion.cmake").write_text(_VERSION.format("13.0" if language == "cuda" else "7.2"))


def _host_flags(toolchain: Toolchain) -> str:
    given = toolchain.environment
    for_amd = (
        f"-D__HIP_PLATFORM_AMD__;-I{given['ROCM_PATH']}/include" if "ROCM_PATH" in given else "-D__HIP_PLATFORM_AMD__"
    )
    return given.get("HIP_HOST_FLAGS", for_amd)


def _definitions(toolchain: Toolchain) -> Iterator[str]:
    targets: dict[str, list[str]] = {}
    if toolchain.kind.language == "cuda":
        yield (_FILES / "cuda_package.cmake").read_text()
        for link in links():
            targets |= {f"CUDA::{name}": [link.names[0]] for name in (*link.names, *link.cmake_names)}
            name = link.names[0]
            yield f"set(CUDA_{name}_LIBRARY {name})\nset(CUDA_{name.upper()}_LIBRARIES {name})"
    else:
        yield 'set(hip_INCLUDE_DIRS "${CMAKE_CURRENT_LIST_DIR}")\nset(hip_LIB_INSTALL_DIR "${CMAKE_CURRENT_LIST_DIR}")'
        targets = {"hip-lang::device": [], "hip::device": []}
        targets |= {link.hip_target: link.hip_names for link in reversed(links()) if link.hip_target}
    for target, libraries in targets.items():
        yield f"if(NOT TARGET {target})\n  add_library({target} INTERFACE IMPORTED GLOBAL)"
        yield f"  target_link_libraries({target} INTERFACE {' '.join(libraries)})"
        if target == "hip::host":
            flags = f"$<$<COMPILE_LANGUAGE:C,CXX>:{_host_flags(toolchain)}>"
            yield f'  target_compile_options(hip::host INTERFACE "{flags}")'
        yield "endif()"
