"""The time and the memory that `xlate check` takes, against the plain emulator's, on the corpus's benchmarks.

Usage: python benchmarks/check_cost.py [NAME...]
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from xlate.building import runs
from xlate.building.driver import build
from xlate.checking.defects import log
from xlate.checking.defects.checker import checking_toolchain
from xlate.project.config import Settings
from xlate.toolchains import find
from xlate.toolchains.model import Toolchain

BENCHMARKS = Path(__file__).resolve().parents[1] / "corpus" / "benchmarks"
# Large enough that starting a process does not count.
ARGUMENTS = {
    "bfs": "500009",
    "histogram": "10000000",
    "n-body": "2000 5",
    "scan": "2000000",
    "spmv": "100001",
    "stencil": "600 20",
    "stream": "2097152 4",
    "tiled-gemm": "400",
}
REPEATS = 3


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float
    mebibytes: float


def run_once(command: str, directory: Path) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        started, variables = time.monotonic(), os.environ | {log.DIRECTORY: scratch}
        # GNU time, since a child of this process would start with this one's memory as its peak.
        timed = ["time", "-o", f"{scratch}/peak", "-f", "%M", "sh", "-c", command]
        child = subprocess.Popen(timed, cwd=directory, env=variables, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(f"`{command}` failed in {directory}")
        peak = int(Path(scratch, "peak").read_text()) / 1024
        return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - started, peak)


def measure(name: str, toolchain: Toolchain) -> Cost:
    """The least of each figure in some runs."""
    built = build(BENCHMARKS / name, toolchain, Settings())
    if not built.ok:
        sys.exit(built.log)
    (command,) = runs.commands(built, [ARGUMENTS[name].split()])
    costs = [run_once(command, built.directory) for _ in range(REPEATS)]
    return Cost(*(min(getattr(cost, figure) for cost in costs) for figure in vars(costs[0])))


def main() -> None:
    emulator = find.toolchain("cuda-emu")
    print("| Benchmark | Arguments | Emulator | CPU time | Wall time | Memory |\n|---|---|---|---|---|---|")
    for name in sys.argv[1:] or ARGUMENTS:
        plain, checked = measure(name, emulator), measure(name, checking_toolchain("cuda-emu"))
        ratios = " | ".join(f"{vars(checked)[figure] / own:.1f}x" for figure, own in vars(plain).items())
        print(f"| {name} | {ARGUMENTS[name]} | {plain.cpu_seconds:.2f} s, {plain.mebibytes:.0f} MiB | {ratios} |")


if __name__ == "__main__":
    main()
