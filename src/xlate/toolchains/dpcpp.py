"""Set up DPC++: its devices, and the flags that compile for them."""

import functools
import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from xlate.base import process
from xlate.base.errors import BrokenEnvironmentError, InputError
from xlate.project.builds.flags import LIKE_NVCC
from xlate.toolchains import devices, ocloc
from xlate.toolchains.devices import DeviceChoice
from xlate.toolchains.model import Device, Kind, Toolchain, vendor_of

_PORTABLE = "spir64"
"""The code for CPUs and Intel GPUs, which their drivers finish when the program runs."""
_INTEL_GPU = r"pvc(-vg)?|bmg(-g[23]1)?|dg2(-g1[012])?"
_SELECTOR = "ONEAPI_DEVICE_SELECTOR"
_VENDORS = {"cuda": "nvidia", "hip": "amd"}
_TARGET_FLAG = re.compile(r"-fsycl-targets=.*|-Xsycl-target-(back|front)end(=.*)?|--(cuda-gpu|offload)-arch=.*")


@functools.cache
def _listed(lister: Path, libraries: str) -> list[Device]:
    """The devices that sycl-ls shows, best first: GPUs before CPUs, and a vendor's own runtime before OpenCL."""
    search = os.pathsep.join(filter(None, [libraries, os.environ.get("LD_LIBRARY_PATH")]))
    text = process.run([lister, "--verbose"], env={**os.environ, "LD_LIBRARY_PATH": search}, timeout=120).stdout
    # Under a selector of the user's, the devices have no numbers.
    short = re.findall(r"^\[(\w+):(\w+)\](?:\[(\w+:\d+)\])?", text, re.MULTILINE)
    full = re.findall(r"^\s*Type\s*:.*?Name\s*: ([^\n]*)\s*Vendor\s*: ([^\n]*)", text, re.DOTALL | re.MULTILINE)
    found = [
        Device(
            devices.vendor_name(vendor),
            kind if kind in ("cpu", "gpu") else "accelerator",
            name.strip(),
            number or backend,
        )
        for (backend, kind, number), (name, vendor) in zip(short, full, strict=False)
    ]
    return sorted(
        found, key=lambda device: (device.type != "gpu", device.type != "cpu", device.selector.startswith("opencl"))
    )


def _backend(device: Device) -> str:
    return device.selector.partition(":")[0]


def _code_for(arch: str) -> str | None:
    """The vendor whose GPUs run code for `arch`, or None for portable code. Raises InputError for an unknown one."""
    if not re.fullmatch(rf"{_PORTABLE}|sm_\d+[af]?|gfx\w+|({_INTEL_GPU})(,({_INTEL_GPU}))*", arch):
        raise InputError(
            f"`{arch}` is not an architecture for sycl-dpcpp, "
            f"which takes {_PORTABLE}, pvc, bmg, dg2, sm_90, gfx90a and the like"
        )
    return vendor_of(arch)


def _runs(device: Device, arch: str) -> bool:
    vendor = _code_for(arch)
    if vendor == "intel":
        return (device.vendor, device.type) == ("intel", "gpu")
    return _VENDORS.get(_backend(device)) == vendor


def set_up(
    kind: Kind,
    compiler: tuple[str, ...],
    arch: str | None,
    choice: DeviceChoice | None,
    toolkits: Sequence[Path],
    rocms: Sequence[Path],
) -> Toolchain:
    """The toolchain for `compiler` on the best device allowed.

    `toolkits` and `rocms` are where CUDA and ROCm's device libraries may be.
    """
    folder = Path(compiler[0]).resolve().parent
    libraries = str(folder.parent / "lib")
    lister = Path(shutil.which(folder / "sycl-ls") or "sycl-ls")
    usable = [d for d in _listed(lister, libraries) if not arch or _runs(d, arch)]
    usable = choice.among(usable, kind.name + (f" on {arch}" if arch else "")) if choice else usable
    device, environment = next(iter(usable), None), {}
    if device:
        alike = [
            d.selector
            for d in usable
            if (_backend(d), d.vendor, d.type) == (_backend(device), device.vendor, device.type)
        ]
        # DPC++'s own variable holds a hand-written port to the device too, so that a result names the one that ran.
        selector = os.environ.get(_SELECTOR) or ";".join(alike)
        environment = {_SELECTOR: selector, devices.VARIABLE: f"{device.vendor}:{device.type}"}
        native = {"cuda": devices.gpu_arch("nvidia"), "hip": devices.gpu_arch("amd")} if device.type == "gpu" else {}
        arch = arch or native.get(_backend(device))
    arch = arch or _PORTABLE
    target = _target_flags(arch, toolkits, rocms)
    return Toolchain(
        kind, compiler, arch, target_flags=target, runtime_dirs=(libraries,), environment=environment, device=device
    )


def _target_flags(arch: str, toolkits: Sequence[Path], rocms: Sequence[Path]) -> tuple[str, ...]:
    vendor = _code_for(arch)
    if vendor == "nvidia":
        toolkit = next(filter(_is_cuda_12, toolkits), None)
        if toolkit is None:
            raise BrokenEnvironmentError(
                "DPC++ compiles for NVIDIA with CUDA 12, and not with 13. "
                "Point CUDA_PATH at one, or run `xlate toolchain install sycl-nvidia`."
            )
        return (
            "-fsycl-targets=nvptx64-nvidia-cuda",
            "-Xsycl-target-backend",
            f"--cuda-gpu-arch={arch}",
            *" ".join(LIKE_NVCC).split(),
            f"--cuda-path={toolkit}",
        )
    if vendor == "amd":
        found = [f"--rocm-device-lib-path={path}" for path in rocms if path.is_dir()]
        return "-fsycl-targets=amdgcn-amd-amdhsa", "-Xsycl-target-backend", f"--offload-arch={arch}", *found[:1]
    return ocloc.target_flags(arch) if vendor == "intel" else (f"-fsycl-targets={_PORTABLE}",)


def onedpl_near(icpx: str) -> Literal["prefix", "oneapi"] | None:
    """Where `icpx` has oneDPL: in its own prefix, which it searches, or elsewhere in its oneAPI, which it does not."""
    homes = Path(icpx).resolve().parents[1:4]
    if any((home / "include/oneapi/dpl").is_dir() for home in homes[:1]):
        return "prefix"
    places = (home / name for home in homes for name in ("include/oneapi/dpl", "dpl/latest"))
    return "oneapi" if any(map(Path.is_dir, places)) else None


def _is_cuda_12(toolkit: Path) -> bool:
    return "release 12." in process.run([toolkit / "bin" / "ptxas", "--version"], timeout=60).stdout


def command(toolchain: Toolchain, words: Sequence[str]) -> list[str]:
    """An icpx command line with the toolchain's target in place of its own."""
    kept: list[str] = []
    for before, word in zip(["", *words], words, strict=False):
        if not (_TARGET_FLAG.fullmatch(word) or before.startswith("-Xsycl-target-")):
            kept.append(word)
    if Path(toolchain.compiler[0]).name != "icpx":  # open DPC++ has clang's flags alone
        kept = [word.replace("-fp-model=", "-ffp-model=") for word in kept if not word.startswith("-no-intel-lib")]
    return [*toolchain.compiler, *kept, *(toolchain.target_flags if "-fsycl" in kept else ())]
