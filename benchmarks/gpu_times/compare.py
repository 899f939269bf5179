"""Kernel times of built programs on an NVIDIA GPU, each over that of its original.

    python benchmarks/gpu_times/compare.py ORIGINALS PORTS... --results FILE

Each argument is a directory of programs, which pair up by their names without a suffix such as -cuda. The times are the
driver's own records (CUPTI), so originals, ports and hand-written versions share one clock and need no probes.
Runs that FILE already has are not made again.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import geometric_mean


@dataclass(frozen=True)
class Run:
    program: str
    variant: str
    round: int
    status: int
    wall_seconds: float
    kernels: list[str]
    """The lines that timer.cpp wrote."""
    output: str

    @property
    def is_timed(self) -> bool:
        """A kernel that fails an assertion leaves the driver without times."""
        return not self.status and bool(self.kernels) and all(int(line.split()[1]) for line in self.kernels)


def build_timer(toolkit: Path, scratch: Path) -> dict[str, str]:
    """The environment that makes a program use the timer."""
    library = scratch / "timer.so"
    homes = (toolkit, toolkit / "extras/CUPTI")
    places = [flag for home in homes for flag in (f"-I{home}/include", f"-L{home}/lib64", f"-Wl,-rpath,{home}/lib64")]
    source = Path(__file__).with_name("timer.cpp")
    subprocess.run(
        ["g++", "-std=c++17", "-O2", "-shared", "-fPIC", source, *places, "-lcupti", "-o", library], check=True
    )
    return {**os.environ, "CUDA_INJECTION64_PATH": str(library), "TURN_FILE": str(scratch / "turn")}


def programs_in(directory: Path) -> dict[str, Path]:
    return {re.sub("-(cuda|hip|sycl)$", "", path.name): path for path in sorted(directory.iterdir()) if path.is_dir()}


def measure(options: argparse.Namespace, done: list[Run], environment: dict[str, str]) -> None:
    """Add the missing runs to the results. The variants of a program run side by side, round by round."""

    def run(program: str, variant: str, number: int, directory: Path) -> None:
        with tempfile.NamedTemporaryFile("r") as times:
            start = time.monotonic()
            ended = subprocess.run(
                ["timeout", str(options.timeout), *shlex.split(options.command)],
                cwd=directory,
                env={**environment, "TIMES_FILE": times.name},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                errors="replace",
                check=False,
            )
            wall, kernels = time.monotonic() - start, times.read().splitlines()
        result = Run(program, variant, number, ended.returncode, wall, kernels, ended.stdout[-20000:])
        with options.results.open("a") as results:
            results.write(json.dumps(asdict(result)) + "\n")

    known = {(each.program, each.variant, each.round) for each in done}
    variants = {directory.name: programs_in(directory) for directory in options.directories}
    with ThreadPoolExecutor(options.jobs) as pool:
        for number in range(options.rounds):
            started = [
                pool.submit(run, program, variant, number, programs[program])
                for program in variants[options.directories[0].name]
                for variant, programs in variants.items()
                if program in programs and (program, variant, number) not in known
            ]
            for each in started:
                each.result()


def read(results: Path) -> list[Run]:
    return [Run(**json.loads(line)) for line in results.read_text().splitlines()]


def kernel_seconds(runs: list[Run]) -> dict[str, dict[str, float]]:
    """By variant and program. Others' use of the GPU can only add time, so the least of a kernel's rounds counts."""
    rounds: dict[tuple[str, str, str], list[int]] = defaultdict(list)
    for each in runs:
        nanoseconds: Counter[str] = Counter()
        for line in each.kernels if each.is_timed else ():
            _, took, _, _, kernel = line.split()
            nanoseconds[kernel] += int(took)
        for kernel, total in nanoseconds.items():
            rounds[each.variant, each.program, kernel].append(total)
    seconds: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for (variant, program, _), totals in rounds.items():
        seconds[variant][program] += min(totals) / 1e9
    return seconds


def report(runs: list[Run], original: str, ports: list[str]) -> None:
    """Print a table in Markdown."""
    seconds = kernel_seconds(runs)
    base = seconds[original]
    ratios = [{name: took / base[name] for name, took in seconds[port].items() if name in base} for port in ports]
    print(f"| Program | {original}, ms | {' | '.join(ports)} |\n|---|{'--:|' * (len(ports) + 1)}")
    for name in sorted(base):
        cells = (f"{column[name]:.3f}" if name in column else "" for column in ratios)
        print(f"| `{name}` | {base[name] * 1e3:.1f} | {' | '.join(cells)} |")
    means = (f"{geometric_mean(column.values()):.3f} of {len(column)}" if column else "" for column in ratios)
    print(f"| Geometric mean | | {' | '.join(means)} |")
    for program, variant in sorted({(each.program, each.variant) for each in runs if not each.is_timed}):
        print(f"{program}: a run of {variant} failed, or has no kernel times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("directories", nargs="+", type=Path)
    parser.add_argument("--results", type=Path, required=True)
    parser.add_argument("--command", default="make -s run", help="What runs a program, in its directory.")
    parser.add_argument("--toolkit", type=Path, default=Path("/usr/local/cuda"), help="CUDA 13, with CUPTI.")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--timeout", type=int, default=120)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    options.results.touch()
    with tempfile.TemporaryDirectory() as scratch:
        measure(options, read(options.results), build_timer(options.toolkit, Path(scratch)))
    original, *ports = (directory.name for directory in options.directories)
    report(read(options.results), original, ports)


if __name__ == "__main__":
    main()
