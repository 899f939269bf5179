"""What `xlate toolchain install` puts in the user's cache."""

import os
import platform
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from xlate.base.errors import BrokenEnvironmentError
from xlate.base.locations import locked, toolchains_dir
from xlate.toolchains import cuda, dpcpp, find, search
from xlate.toolchains.model import KINDS
from xlate.toolchains.packages import install_conda, unpack_debian, unpack_wheels


@dataclass(frozen=True)
class Recipe:
    """How to install one toolchain into a directory."""

    contents: str
    """What is downloaded, with its size and licence."""
    fill: Callable[[Path], None]


def _amd(prefix: Path) -> None:
    # clang 19 is the newest that compiles HIP 6.4's headers: later ones lack __AMDGCN_WAVEFRONT_SIZE.
    compilers = ["clang-19", "clang-tools=19", "lld=19", "llvm-tools=19", "llvm-openmp", "llvm-spirv-19"]
    install_conda([*compilers, "hip-runtime-amd=6.3.3"], prefix / "conda")
    install_conda(["rocm-device-libs=6.4.3"], prefix / "device", dependencies=False)
    forky = "libamdhip64-dev libhipblas-dev libhipblas2 libhipblas-common-dev libhipcub-dev librocprim-dev"
    sid = "libhipfft-dev libhipfft0 libhiprand-dev libhiprand1 librocrand-dev libhipsolver-dev libhipsolver0"
    unpack_debian(
        {
            "forky": [*forky.split(), "librocthrust-dev", "libroctx-dev", "libroctx64-4"],
            "sid": [*sid.split(), "libhipsparse-dev", "libhipsparse1", "libhipblaslt-dev"],
        },
        prefix,
    )
    for link in (prefix / "usr" / "lib").glob("*/*.so"):
        if not link.exists():
            link.unlink()


def _nvcc(prefix: Path) -> None:
    install_conda(["cuda-version=12.9", "cuda-nvcc-tools", "cuda-nvcc-impl", "cuda-cudart-static"], prefix)


def _toolkit_versions() -> set[int]:
    return {cuda.major_version(find.toolchain(name)) for name in ("cuda-nvcc", "cuda-clang") if find.is_present(name)}


def _cuda_libraries(prefix: Path) -> None:
    """Install the math libraries once for each toolkit, since their headers need their own major version."""
    libraries = [f"lib{name}{part}" for name in ("cublas", "cufft", "curand") for part in ("", "-dev")]
    for major in _toolkit_versions():
        install_conda(
            [f"cuda-version={'13.0' if major > 12 else '12.9'}", *libraries], prefix / str(major), dependencies=False
        )


def _cuda_clang(prefix: Path) -> None:
    # clang 19 cannot read CUDA 13's headers, and it includes one of cuRAND's in every file.
    toolkit = ["cuda-nvcc-tools", "cuda-nvvm-impl", "cuda-cudart-dev", "cuda-cudart-static", "cuda-nvcc-impl"]
    install_conda(
        ["clang-19", "clang-tools=19", "cuda-version=12.9", *toolkit, "cuda-profiler-api", "libcurand-dev"], prefix
    )
    # clang knows a toolkit by NVIDIA's own layout.
    parts = {
        "bin": "bin",
        "nvvm": "nvvm",
        "include": f"{cuda.CONDA_TOOLKIT}/include",
        "lib64": f"{cuda.CONDA_TOOLKIT}/lib",
    }
    if not (prefix / "bin/clang").exists():
        (prefix / "bin/clang").symlink_to("clang-19")  # its linker wrapper looks for this name
    (prefix / "toolkit").mkdir()
    for name, place in parts.items():
        (prefix / "toolkit" / name).symlink_to(Path("..", place))


def _hip_nvidia(prefix: Path) -> None:
    # The last Debian release whose headers have the NVIDIA side.
    unpack_debian({"trixie": ["libamdhip64-dev"]}, prefix)


def _dpcpp(prefix: Path) -> None:
    install_conda(["dpcpp_linux-64=2025.3.2", "intel-opencl-rt=2025.3.2", "llvm-openmp"], prefix)


def _dpcpp_nvidia(prefix: Path) -> None:
    install_conda(["cuda-version=12.9", "cuda-nvcc-tools", "cuda-nvvm-impl"], prefix)
    (prefix / "include").mkdir(exist_ok=True)  # clang takes no directory without one for a toolkit


def _sycl_libraries(prefix: Path) -> None:
    mkl = ["mkl", "mkl-include", *(f"onemkl-sycl-{part}" for part in ("include", "blas", "lapack", "dft", "rng"))]
    unpack_wheels(["onedpl-devel==2022.10.0", *(f"{name}==2025.3.1" for name in mkl)], prefix)


def _show_libraries_to_icpx() -> None:
    """Link oneDPL and oneMKL into the prefix of icpx, so that a port builds by plain make too."""
    libraries, compiler = toolchains_dir() / "sycl-libraries", toolchains_dir() / "sycl-dpcpp"
    for path in (*libraries.glob("include/*"), *libraries.glob("lib/*.so*")) if compiler.is_dir() else ():
        link = compiler / path.relative_to(libraries)
        if not os.path.lexists(link):
            link.symlink_to(os.path.relpath(path, link.parent))


ALIASES = {"sycl": "sycl-dpcpp"}
RECIPES = {
    "cuda-nvcc": Recipe("nvcc 12.9 from conda-forge (400 MB, NVIDIA's CUDA licence)", _nvcc),
    "hip-amd": Recipe(
        "clang 19 and the HIP runtime from conda-forge, and HIP's headers from Debian "
        "(1.2 GB, Apache-2.0, MIT and NCSA licences)",
        _amd,
    ),
    "hip-nvidia": Recipe("HIP 5.7's headers from Debian (2 MB, MIT licence)", _hip_nvidia),
    "sycl-dpcpp": Recipe(
        "DPC++ 2025.3 and its CPU runtime from conda-forge "
        "(3.4 GB, Intel's End User License Agreement for Developer Tools)",
        _dpcpp,
    ),
    "sycl-libraries": Recipe(
        "oneDPL and oneMKL from Intel's Python packages (900 MB, Apache-2.0 and Intel's Simplified Software License)",
        _sycl_libraries,
    ),
    "build-tools": Recipe(
        "CMake, autoconf and automake from conda-forge (250 MB, BSD and GPL licences)",
        lambda prefix: install_conda(["cmake<4", "autoconf", "automake"], prefix),
    ),
    "cuda-libraries": Recipe(
        "cuBLAS, cuFFT and cuRAND from conda-forge (1.3 GB a version, NVIDIA's CUDA licence)",
        _cuda_libraries,
    ),
    "cuda-clang": Recipe(
        "clang 19 and CUDA 12.9 from conda-forge (1.1 GB, Apache-2.0 and NVIDIA's CUDA licence)",
        _cuda_clang,
    ),
    "sycl-nvidia": Recipe(
        "CUDA 12.9's assembler from conda-forge, with which DPC++ compiles for NVIDIA (290 MB, NVIDIA's CUDA licence)",
        _dpcpp_nvidia,
    ),
}


def install(name: str, announce: Callable[[str], None], *, force: bool = False) -> None:
    """Make the toolchain `name` present. Without `force`, one that already is present is left alone."""
    name = ALIASES.get(name, name)
    if name not in RECIPES:
        find.toolchain(name)
        announce(f"{name} needs only the host C++ compiler, which is present")
        return
    if needed := {"hip-nvidia": "cuda-nvcc", "cuda-libraries": "cuda-nvcc", "sycl-nvidia": "sycl-dpcpp"}.get(name):
        install(needed, announce)
    _install(name, announce, force)
    if name == "sycl-dpcpp":
        _install("sycl-libraries", announce, force)
    if name in ("sycl-dpcpp", "sycl-libraries"):
        _show_libraries_to_icpx()


def _is_present(name: str) -> bool:
    if name in KINDS:
        return find.is_present(name)
    if name == "cuda-libraries" and (prefix := search.installed(name)):
        return all((prefix / str(major)).is_dir() for major in _toolkit_versions())
    if (
        name == "sycl-libraries"
        and find.is_present("sycl-dpcpp")
        and dpcpp.onedpl_near(find.toolchain("sycl-dpcpp").compiler[0])
    ):
        return True
    if name == "build-tools" and all(map(shutil.which, ("cmake", "autoreconf", "automake"))):
        return True
    return find.is_present("sycl-dpcpp", "sm_90") if name == "sycl-nvidia" else search.installed(name) is not None


def _install(name: str, announce: Callable[[str], None], force: bool) -> None:
    prefix = toolchains_dir() / name
    with locked(prefix):
        if not force and _is_present(name):
            announce(f"{name} is present")
            return
        if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
            raise BrokenEnvironmentError(f"{name} can be installed on x86-64 Linux only; use the vendor's packages")
        announce(f"installing {RECIPES[name].contents} in {prefix}")
        shutil.rmtree(prefix, ignore_errors=True)
        prefix.mkdir(parents=True)
        RECIPES[name].fill(prefix)
        (prefix / search.INSTALLED).touch()
