"""Choose the toolchains for the original and the port."""

from collections.abc import Sequence

from xlate.toolchains import find
from xlate.toolchains.devices import DeviceChoice, devices_for
from xlate.toolchains.model import KINDS


def _usable(name: str, choice: DeviceChoice | None = None) -> bool:
    return any(map((choice or DeviceChoice()).allows, devices_for(KINDS[name].runs_on))) and find.is_present(name)


def _default_port(target: str, baselines: Sequence[str], choice: DeviceChoice | None) -> str:
    if target == "sycl":
        return "sycl-dpcpp"
    on_gpu = [name for name, kind in KINDS.items() if kind.language == target and kind.runs_on != "emulator"]
    return next((name for name in on_gpu if baselines != ["cuda-emu"] and _usable(name, choice)), f"{target}-emu")


def best_baseline() -> str:
    return "cuda-nvcc" if _usable("cuda-nvcc") else "cuda-emu"


def choose_pairs(target: str, named: Sequence[str], choice: DeviceChoice | None = None) -> list[tuple[str, str]]:
    """(baseline, port) pairs. Real GPUs come first, and like is compared with like where that is possible."""
    baselines = [name for name in named if KINDS[name].language == "cuda"]
    if target == "cuda":
        return [(next((name for name in baselines if name != "cuda-clang"), best_baseline()), "cuda-clang")]
    ports = [name for name in named if KINDS[name].language == target] or [_default_port(target, baselines, choice)]

    def baseline_for(port: str) -> str:
        emulated = KINDS[port].runs_on == "emulator"
        if baselines:
            return min(baselines, key=lambda name: (name == "cuda-emu") != emulated)
        return "cuda-emu" if emulated else best_baseline()

    return [(baseline_for(port), port) for port in ports]
