"""Choose the toolchains for the original and the port."""

from collections.abc import Sequence

from xlate.toolchains import find
from xlate.toolchains.devices import can_run
from xlate.toolchains.model import KINDS


def _usable(name: str) -> bool:
    return can_run(KINDS[name].runs_on) and find.is_present(name)


def choose_pairs(target: str, named: Sequence[str]) -> list[tuple[str, str]]:
    """(baseline, port) pairs. Real GPUs come first, and like is compared with like where that is possible."""
    baselines = [name for name in named if KINDS[name].language == "cuda"]
    ports = [name for name in named if KINDS[name].language == target]
    if not ports:
        on_gpu = [name for name, kind in KINDS.items() if kind.language == target and kind.runs_on != "emulator"]
        ports = [next(filter(_usable, [] if baselines == ["cuda-emu"] else on_gpu), f"{target}-emu")]

    def baseline_for(port: str) -> str:
        emulated = KINDS[port].runs_on == "emulator"
        if baselines:
            return min(baselines, key=lambda name: (name == "cuda-emu") != emulated)
        return "cuda-nvcc" if not emulated and _usable("cuda-nvcc") else "cuda-emu"

    return [(baseline_for(port), port) for port in ports]
