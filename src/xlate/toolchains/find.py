"""Find a toolchain on this machine: the user's own first, then one that `xlate toolchain install` put in place."""

import os
import platform
import re
from dataclasses import replace
from pathlib import Path

from xlate.base.errors import BrokenEnvironmentError, InputError
from xlate.toolchains import cuda, dpcpp, hip_on_nvidia, rocm
from xlate.toolchains.devices import DeviceChoice, devices_for, gpu_arch
from xlate.toolchains.model import AMD_ON_CPU, KINDS, Kind, Toolchain
from xlate.toolchains.search import installed, program

_ARCH = {
    "nvidia": (r"(sm|compute)_\d+[af]?|native", "sm_90"),
    "amd": (r"gfx[\w-]+(:\w+[+-])*|amdgcnspirv|native", "gfx90a"),
}


def toolchain(
    name: str, arch: str | None = None, wave: int | None = None, device: DeviceChoice | None = None
) -> Toolchain:
    """Set up the toolchain `name`.

    Raises BrokenEnvironmentError, saying how to get it, if the toolchain or the chosen device is not here.
    """
    kind = KINDS[name]
    if wave and kind.runs_on != "emulator":
        raise InputError(f"--wave applies to hip-emu and hip-amd-cpu; with {name} the architecture decides")
    if kind.language == "sycl":
        return _dpcpp(kind, arch, device)
    if name == AMD_ON_CPU:
        found = _amd_on_cpu(kind, arch, wave)
    else:
        found = _emulator(kind, arch, wave) if kind.runs_on == "emulator" else _for_gpu(kind, arch)
    present = devices_for(kind.runs_on)
    return replace(found, device=next(iter(device.among(present, name) if device else present), None))


def _for_gpu(kind: Kind, arch: str | None) -> Toolchain:
    name = kind.name
    pattern, default = _ARCH[kind.runs_on]
    if arch and not all(re.fullmatch(pattern, one) for one in arch.split(",")):
        raise InputError(f"`{arch}` is not an architecture for {name}, which takes names like {default}")
    arch = arch or gpu_arch(kind.runs_on) or default
    if kind.runs_on == "amd":
        return rocm.hipcc(kind, arch)
    if name == "cuda-clang":
        return cuda.clang(kind, arch)
    return (
        cuda.nvcc(kind, arch)
        if kind.language == "cuda"
        else hip_on_nvidia.set_up(cuda.nvcc(kind, arch), _nvidia_headers())
    )


def is_present(name: str, arch: str | None = None) -> bool:
    try:
        toolchain(name, arch)
    except BrokenEnvironmentError:
        return False
    return True


def _amd_on_cpu(kind: Kind, arch: str | None, wave: int | None) -> Toolchain:
    arch = arch or ("gfx1100" if wave == 32 else "gfx90a")
    if not re.fullmatch(r"gfx[0-9a-f]+(:\w+[+-])*", arch):
        raise InputError(f"`{arch}` is not an architecture for {kind.name}, which takes one name like gfx90a")
    if wave not in (None, _wave_of(arch)):
        raise InputError(f"the wavefronts of {arch} have {_wave_of(arch)} lanes, and not the {wave} of --wave")
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise BrokenEnvironmentError(f"{kind.name} needs x86-64 Linux. hip-emu runs anywhere.")
    return replace(rocm.hipcc(kind, arch), wave=_wave_of(arch))


def _wave_of(arch: str) -> int:
    return 32 if re.match(r"gfx1\d{3}", arch) else 64


def _emulator(kind: Kind, arch: str | None, wave: int | None) -> Toolchain:
    compiler = program("XLATE_CXX" if os.environ.get("XLATE_CXX") else "CXX", ["g++", "c++", "clang++"])
    if compiler is None:
        raise BrokenEnvironmentError(f"{kind.name} needs a C++17 compiler. Install g++, or name one in CXX.")
    if kind.language == "cuda" and wave not in (None, 32):
        raise InputError("CUDA's warps have 32 lanes; --wave 64 applies to hip-emu")
    return Toolchain(kind, compiler, wave=wave or (32 if kind.language == "cuda" else _wave_of(arch or "")))


def _dpcpp(kind: Kind, arch: str | None, device: DeviceChoice | None) -> Toolchain:
    oneapi = Path(os.environ.get("ONEAPI_ROOT") or "/opt/intel/oneapi", "compiler", "latest")
    homes = [os.environ.get("CMPLR_ROOT"), oneapi, installed(kind.name)]
    compiler = program("XLATE_ICPX", ["icpx", *(Path(home, "bin", "icpx") for home in homes if home)])
    if compiler is None:
        raise BrokenEnvironmentError("icpx is not on PATH. Load your oneAPI module, or `xlate toolchain install sycl`.")
    found = dpcpp.set_up(kind, compiler, arch, device, cuda.homes("sycl-nvidia"), rocm.device_libraries())
    libraries = installed("sycl-libraries")
    if libraries is None or dpcpp.onedpl_near(compiler[0]) == "prefix":
        return found
    # After the directories of the user's own oneAPI, if there are any.
    search = ("-Qunused-arguments", "-idirafter", str(libraries / "include"), f"-L{libraries / 'lib'}")
    return replace(found, compiler=(*compiler, *search), runtime_dirs=(*found.runtime_dirs, str(libraries / "lib")))


def _nvidia_headers() -> Path:
    prefix = installed("hip-nvidia")
    for home in (*rocm.homes(), *([prefix / "usr"] if prefix else [])):
        if (home / "include/hip/nvidia_detail").is_dir():
            return home / "include"
    raise BrokenEnvironmentError("HIP's headers for NVIDIA are missing. Run `xlate toolchain install hip-nvidia`.")
