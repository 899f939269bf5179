"""Choose the toolchains for the original and the port."""

import os
from collections.abc import Sequence

from xlate.base.errors import BrokenEnvironmentError, InputError
from xlate.checking.running.workshop import Request
from xlate.emulator.amd import workbench
from xlate.toolchains import find
from xlate.toolchains.devices import DeviceChoice, devices_for
from xlate.toolchains.model import AMD_ON_CPU, KINDS

_CPU_VARIABLE = "XLATE_HIP_ON_CPU"


def _usable(name: str, choice: DeviceChoice | None = None) -> bool:
    return any(map((choice or DeviceChoice()).allows, devices_for(KINDS[name].runs_on))) and find.is_present(name)


def _hip_on_cpu(request: Request) -> str:
    """AMD's own code where its compiler is here and takes what was asked for, and otherwise the emulator's."""
    if chosen := os.environ.get(_CPU_VARIABLE):
        if chosen not in (AMD_ON_CPU, "hip-emu"):
            raise InputError(f"{_CPU_VARIABLE} is `{chosen}`, and can be {AMD_ON_CPU} or hip-emu")
        return chosen
    try:
        workbench.prepare(find.toolchain(AMD_ON_CPU, request.arch, request.wave))
    except (BrokenEnvironmentError, InputError):
        return "hip-emu"
    return AMD_ON_CPU


def _default_port(target: str, baselines: Sequence[str], request: Request) -> str:
    if target == "sycl":
        return "sycl-dpcpp"
    on_gpu = [name for name, kind in KINDS.items() if kind.language == target and kind.runs_on != "emulator"]
    usable = (name for name in on_gpu if baselines != ["cuda-emu"] and _usable(name, request.device))
    return next(usable, None) or _hip_on_cpu(request)


def best_baseline() -> str:
    return "cuda-nvcc" if _usable("cuda-nvcc") else "cuda-emu"


def choose_pairs(target: str, request: Request) -> list[tuple[str, str]]:
    """(baseline, port) pairs. Real GPUs come first, and like is compared with like where that is possible."""
    named = request.toolchains
    baselines = [name for name in named if KINDS[name].language == "cuda"]
    if target == "cuda":
        return [(next((name for name in baselines if name != "cuda-clang"), best_baseline()), "cuda-clang")]
    ports = [name for name in named if KINDS[name].language == target] or [_default_port(target, baselines, request)]

    def baseline_for(port: str) -> str:
        emulated = KINDS[port].runs_on == "emulator"
        if baselines:
            return min(baselines, key=lambda name: (name == "cuda-emu") != emulated)
        return "cuda-emu" if emulated else best_baseline()

    return [(baseline_for(port), port) for port in ports]
