"""What `xlate toolchain install` puts in the user's cache."""

import os
import platform
import re
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from xlate.base.errors import BrokenEnvironmentError
from xlate.base.locations import locked, toolchains_dir
from xlate.toolchains import cuda, dpcpp, find, ocloc, rocm, search
from xlate.toolchains.model import KINDS
from xlate.toolchains.packages import debian, relocation
from xlate.toolchains.packages.conda import install_conda
from xlate.toolchains.packages.steps import unpacked
from xlate.toolchains.packages.wheels import unpack_wheels


@dataclass(frozen=True)
class Recipe:
    """How to install one toolchain into a directory."""

    contents: str
    """What is downloaded, with its size and licence."""
    fill: Callable[[Path], None] | None = None
    packages: debian.Selection | None = None
    """Those from Debian, which are unpacked before `fill` runs."""


@dataclass(frozen=True)
class Options:
    """The options of `xlate toolchain install`."""

    announce: Callable[[str], None]
    force: bool = False
    debian_mirror: str | None = None
    debian_keyring: Path | None = None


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


def _cpu_libraries(prefix: Path) -> None:
    """The numerics for the emulator, and the headers of what it stands in for."""
    install_conda(["openblas", "fftw", "eigen=3.4"], prefix / "numerics")
    headers = [f"lib{name}-dev" for name in ("cublas", "cufft", "curand", "cusolver", "cusparse")]
    install_conda(["cuda-version=13.0", "cuda-cccl_linux-64=13.0", *headers], prefix / "nvidia", dependencies=False)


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


def _ocloc(prefix: Path) -> None:
    relocation.use_own_libraries(prefix, [prefix / "usr/bin"])
    (prefix / "bin").mkdir()
    (prefix / "bin/ocloc").symlink_to(Path("../usr/bin", unpacked(prefix, "usr/bin/ocloc*").name))


def _dpcpp(prefix: Path) -> None:
    install_conda(["dpcpp_linux-64=2025.3.2", "intel-opencl-rt=2025.3.2", "llvm-openmp"], prefix)


def _dpcpp_nvidia(prefix: Path) -> None:
    install_conda(["cuda-version=12.9", "cuda-nvcc-tools", "cuda-nvvm-impl"], prefix)
    (prefix / "include").mkdir(exist_ok=True)  # clang takes no directory without one for a toolkit


def _sycl_libraries(prefix: Path) -> None:
    mkl = [
        "mkl",
        "mkl-include",
        *(f"onemkl-sycl-{part}" for part in ("include", "blas", "lapack", "dft", "rng", "sparse")),
    ]
    unpack_wheels(["onedpl-devel==2022.10.0", *(f"{name}==2025.3.1" for name in mkl)], prefix)


def _show_libraries_to_icpx() -> None:
    """Link oneDPL and oneMKL into the prefix of icpx, so that a port builds by plain make too."""
    libraries, compiler = toolchains_dir() / "sycl-libraries", toolchains_dir() / "sycl-dpcpp"
    for path in (*libraries.glob("include/*"), *libraries.glob("lib/*.so*")) if compiler.is_dir() else ():
        link = compiler / path.relative_to(libraries)
        if not os.path.lexists(link):
            link.symlink_to(os.path.relpath(path, link.parent))


def _show_openmp_to_icpx() -> None:
    """conda-forge has OpenMP's header in a directory that icpx does not search."""
    compiler = toolchains_dir() / "sycl-dpcpp"
    link = compiler / "opt/compiler/include/omp.h"
    if link.parent.is_dir() and not os.path.lexists(link):
        link.symlink_to(os.path.relpath(compiler / "include/omp.h", link.parent))


ALIASES = {"hip-amd-cpu": "hip-amd", "sycl": "sycl-dpcpp"}
RECIPES = {
    "cuda-nvcc": Recipe("nvcc 12.9 from conda-forge (400 MB, NVIDIA's CUDA licence)", _nvcc),
    "hip-amd": Recipe(
        "ROCm 7's hipcc, clang, runtime and headers from Debian (650 MB, Apache-2.0, MIT and NCSA licences)",
        rocm.finish,
        rocm.selection(22, "experimental", r"(?!6\.)"),
    ),
    rocm.OLDER: Recipe(
        "hipcc and clang with HIP 6.4 from Debian (650 MB, Apache-2.0, MIT and NCSA licences)",
        rocm.finish,
        rocm.selection(21, None, r"6\.4"),
    ),
    "hip-nvidia": Recipe(
        "HIP 5.7's headers from Debian (2 MB, MIT licence)",
        # The last Debian release whose headers have the NVIDIA side.
        packages=debian.Selection(["libamdhip64-dev"], "trixie", skipped=["*"]),
    ),
    "ocloc": Recipe(
        "Intel's GPU compiler from Debian (250 MB, MIT licence)",
        _ocloc,
        debian.Selection(["intel-ocloc", "libigc2", "libigdfcl2", relocation.PATCHER], "sid", skipped=["libc-gconv*"]),
    ),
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
    "cpu-libraries": Recipe(
        "OpenBLAS, FFTW, Eigen, and the headers of NVIDIA's libraries, from conda-forge "
        "(250 MB, BSD, GPL, MPL, Apache-2.0 and NVIDIA's CUDA licence)",
        _cpu_libraries,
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


def install(name: str, options: Options) -> None:
    """Make the toolchain `name` present. Without `force`, one that already is present is left alone."""
    name = ALIASES.get(name, name)
    if name not in RECIPES:
        find.toolchain(name)
        options.announce(f"{name} needs only the host C++ compiler, which is present")
        return
    if needed := {"hip-nvidia": "cuda-nvcc", "cuda-libraries": "cuda-nvcc", "sycl-nvidia": "sycl-dpcpp"}.get(name):
        install(needed, replace(options, force=False))
    _install(name, options)
    if name == "sycl-dpcpp":
        _install("sycl-libraries", options)
    if name in ("sycl-dpcpp", "sycl-libraries"):
        _show_libraries_to_icpx()
    if name == "sycl-dpcpp":
        _show_openmp_to_icpx()
        try:
            _install("ocloc", options)
        except BrokenEnvironmentError as error:
            options.announce(f"warning: {error} SYCL works without it, except with --arch pvc, bmg or dg2.")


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
    if name == "ocloc":
        return ocloc.is_present()
    if name == "build-tools" and all(map(shutil.which, ("cmake", "autoreconf", "automake"))):
        return True
    return find.is_present("sycl-dpcpp", "sm_90") if name == "sycl-nvidia" else search.installed(name) is not None


def _install(name: str, options: Options) -> None:
    prefix, recipe = toolchains_dir() / name, RECIPES[name]
    with locked(prefix):
        if not options.force and _is_present(name):
            options.announce(f"{name} is present")
            return
        if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
            raise BrokenEnvironmentError(f"{name} can be installed on x86-64 Linux only; use the vendor's packages")
        options.announce(f"installing {recipe.contents} in {prefix}")
        earlier = prefix.resolve() if search.installed(name) else None
        try:
            with _replacing(prefix) as fresh:
                _fill(recipe, fresh, options)
        except KeyboardInterrupt:
            if search.installed(name) is None or prefix.resolve() == earlier:
                options.announce(_not_installed(name, "it was interrupted"))
            raise
        except (BrokenEnvironmentError, OSError) as error:
            raise BrokenEnvironmentError(_not_installed(name, str(error))) from error


def _not_installed(name: str, cause: str) -> str:
    kept = " The earlier installation is as it was." if search.installed(name) else ""
    return f"{name} was not installed: {cause.rstrip('.')}.{kept}"


def _fill(recipe: Recipe, prefix: Path, options: Options) -> None:
    if recipe.fill is rocm.finish and not re.fullmatch(r"[\w./+@-]+", str(prefix)):
        raise BrokenEnvironmentError(
            f"hipcc hands its own path to a shell without quotes, and so cannot work in {prefix.parent}. "
            "Name a directory without blanks or punctuation in XLATE_TOOLCHAINS"
        )
    if recipe.packages:
        mirror = debian.find_mirror(options.debian_mirror, options.debian_keyring)
        if mirror.keyring is None:
            options.announce("this machine lacks gpgv or Debian's keyring, so hashes are checked but not signatures")
        debian.unpack(recipe.packages, prefix, mirror)
    if recipe.fill:
        recipe.fill(prefix)
    (prefix / search.INSTALLED).touch()


@contextmanager
def _replacing(prefix: Path) -> Iterator[Path]:
    """A new directory, to which `prefix` links once it is filled. Its files hold its path, so it stays put."""
    fresh = prefix.with_name(f".{prefix.name}.{secrets.token_hex(4)}")
    # Earlier releases made `prefix` a directory, which has to step aside for the link.
    aside = prefix.with_name(f".{prefix.name}.earlier")
    try:
        fresh.mkdir()
        yield fresh
        (fresh / "link").symlink_to(fresh.name)
        if prefix.is_dir() and not prefix.is_symlink():
            prefix.rename(aside)
        (fresh / "link").replace(prefix)
    finally:
        if aside.is_dir() and not os.path.lexists(prefix):
            aside.rename(prefix)
        # What an installation left when it was killed goes too.
        for directory in prefix.parent.glob(f".{prefix.name}.*"):
            if directory.resolve() != prefix.resolve():
                shutil.rmtree(directory, ignore_errors=True)
