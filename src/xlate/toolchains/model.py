"""The toolchains that xlate knows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Language = Literal["cuda", "hip"]
Runner = Literal["nvidia", "amd", "emulator"]


@dataclass(frozen=True)
class Kind:
    name: str
    language: Language
    runs_on: Runner
    summary: str


KINDS = {
    kind.name: kind
    for kind in (
        Kind("cuda-nvcc", "cuda", "nvidia", "nvcc, for NVIDIA GPUs"),
        Kind("cuda-emu", "cuda", "emulator", "the host C++ compiler and xlate's CUDA emulator"),
        Kind("hip-amd", "hip", "amd", "hipcc, or clang with HIP's headers, for AMD GPUs"),
        Kind("hip-nvidia", "hip", "nvidia", "nvcc with HIP's NVIDIA headers"),
        Kind("hip-emu", "hip", "emulator", "the host C++ compiler and xlate's HIP emulator"),
    )
}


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
    link_flags: tuple[str, ...] = ()
    include_dirs: tuple[str, ...] = ()
    library_dirs: tuple[str, ...] = ()
    """For a plain host compiler that a Makefile runs, as are `include_dirs`."""
    runtime_dirs: tuple[str, ...] = ()
    """Where programs find shared libraries when they run."""
    environment: Mapping[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.kind.name

    @property
    def emulated(self) -> bool:
        return self.kind.runs_on == "emulator"
