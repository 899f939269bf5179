"""The toolchains that xlate knows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Language = Literal["cuda", "hip", "sycl"]
AMD_ON_CPU = "hip-amd-cpu"
Runner = Literal["nvidia", "amd", "emulator", "any"]


@dataclass(frozen=True)
class Kind:
    """A toolchain as `--toolchain` names it, whether it is present or not."""

    name: str
    language: Language
    runs_on: Runner
    summary: str


KINDS = {
    kind.name: kind
    for kind in (
        Kind("cuda-nvcc", "cuda", "nvidia", "nvcc, for NVIDIA GPUs"),
        Kind("cuda-clang", "cuda", "nvidia", "clang in the place of nvcc, for NVIDIA GPUs"),
        Kind("cuda-emu", "cuda", "emulator", "the host C++ compiler and xlate's CUDA emulator"),
        Kind("hip-amd", "hip", "amd", "ROCm's hipcc, for AMD GPUs"),
        Kind("hip-nvidia", "hip", "nvidia", "nvcc with HIP's NVIDIA headers"),
        Kind(AMD_ON_CPU, "hip", "emulator", "hipcc, with the code for an AMD GPU retargeted to the CPU"),
        Kind("hip-emu", "hip", "emulator", "the host C++ compiler and xlate's HIP emulator"),
        Kind("sycl-dpcpp", "sycl", "any", "icpx or open DPC++, for the CPU and any GPU that it has an adapter for"),
    )
}


@dataclass(frozen=True)
class Device:
    """A GPU, CPU or accelerator that programs can run on."""

    vendor: str
    type: str
    name: str
    selector: str = ""
    """What DPC++ calls it."""

    def __str__(self) -> str:
        return f"{self.vendor}:{self.type} ({self.name})"


@dataclass(frozen=True)
class Toolchain:
    """A toolchain that is present on this machine, set up for one architecture."""

    kind: Kind
    compiler: tuple[str, ...]
    """The command that compiles, with the flags that it always needs."""
    arch: str = ""
    wave: int = 32
    """Lanes in a warp, for the emulator."""
    lockstep: bool = False
    """Whether the emulator keeps a warp's lanes in step at every write."""
    fused: bool = False
    """Whether the emulator fuses multiplications and additions, as GPUs' compilers do."""
    checked: bool = False
    """Whether the emulator watches every access, for `xlate check`."""
    target_flags: tuple[str, ...] = ()
    link_flags: tuple[str, ...] = ()
    include_dirs: tuple[str, ...] = ()
    library_dirs: tuple[str, ...] = ()
    """For a plain host compiler that a Makefile runs, as are `include_dirs`."""
    runtime_dirs: tuple[str, ...] = ()
    """Where programs find shared libraries when they run."""
    environment: Mapping[str, str] = field(default_factory=dict)
    device: Device | None = None
    """Where its programs run. None if there is nothing here to run them on."""

    @property
    def name(self) -> str:
        return self.kind.name

    @property
    def emulated(self) -> bool:
        return self.kind.runs_on == "emulator"

    @property
    def has_own_headers(self) -> bool:
        """Whether it compiles with the emulator's headers and the host's compiler, and not with a vendor's."""
        return self.emulated and self.name != AMD_ON_CPU

    @property
    def on_cpu(self) -> bool:
        return self.device is not None and self.device.type == "cpu"

    @property
    def needed_device(self) -> str:
        """The kind of device that this toolchain needs, for messages."""
        if self.kind.runs_on != "any":
            return f"{self.kind.runs_on.upper()} GPU"
        vendor = vendor_of(self.arch)
        return f"{vendor.upper()} GPU for SYCL" if vendor else "SYCL device"


def vendor_of(arch: str) -> str | None:
    """The vendor of a GPU architecture such as `sm_90`, `gfx90a` or `pvc`. None for portable code."""
    return {"sm_": "nvidia", "gfx": "amd", "pvc": "intel", "bmg": "intel", "dg2": "intel"}.get(arch[:3])
