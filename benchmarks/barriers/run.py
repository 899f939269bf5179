"""Ports generated kernels to SYCL, and compares what they compute on the CPU with the originals on cuda-emu.

Exits with 1 if a port is wrong, or if more than 5% of the kernels have a diagnostic.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

import generator
from generator import Kernel

import xlate

MAKEFILE = "main: main.cu\n\tnvcc -std=c++17 -O2 -arch=sm_80 main.cu -o main\n\nrun: main\n\t./main\n"
MOST_DIAGNOSED = 0.05
TIMED_OUT = 124


class Verdict(Enum):
    RIGHT = "right"
    DIAGNOSED = "diagnosed"
    WRONG = "WRONG"
    NOT_RUN = "ported, not run"


@dataclass(frozen=True)
class Result:
    """What became of one kernel, with the reasons of its diagnostics or the way in which it is wrong."""

    number: int
    verdict: Verdict
    reasons: tuple[str, ...] = ()


@dataclass(frozen=True)
class Settings:
    per_file: int = 50
    timeout: float = 180  # seconds for one run, in which the CPU's driver also compiles all the file's kernels
    only_port: bool = False


class MeasurementError(Exception):
    """The machine or the generator is at fault, and not the port."""


class UnusablePortError(Exception):
    """A whole file does not translate, build or start. `culprits` has the errors that lie in a kernel's lines."""

    def __init__(self, reason: str, culprits: dict[int, str] | None = None) -> None:
        super().__init__(reason)
        self.culprits = culprits or {}


def write_project(kernels: Sequence[Kernel], directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    (directory / "main.cu").write_text(generator.program(kernels))
    (directory / "Makefile").write_text(MAKEFILE)


def _xlate(*arguments: object) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "xlate", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)


def _checksums(output: str) -> dict[int, str]:
    return {int(number): checksum for number, checksum in re.findall(r"^(\d+) ([0-9a-f]{8})$", output, re.MULTILINE)}


def _run_original(project: Path, timeout: float) -> dict[int, str]:
    run = _xlate("run", project, "--toolchain", "cuda-emu", "--timeout", timeout)
    if run.returncode != 0:
        raise MeasurementError(f"{project} fails on cuda-emu:\n{run.stderr}")
    return _checksums(run.stdout)


def _translate(project: Path, port: Path) -> dict[int, list[str]]:
    """Writes the port, and returns the diagnostics of each kernel that has any. Others are printed, and excuse none."""
    try:
        diagnostics = xlate.translate(project, port, target="sycl", force=True)["diagnostics"]
    except Exception as error:
        raise UnusablePortError(f"syclify fails: {error!r}") from error
    owners = generator.owners((project / "main.cu").read_text())
    reasons: dict[int, list[str]] = {}
    for found in diagnostics:
        reason = f"{found['code']}: {found['reason']}"
        if Path(found["path"]).name == "main.cu" and found["line"] in owners:
            reasons.setdefault(owners[found["line"]], []).append(reason)
        else:
            print(f"outside the kernels: {found['path']}:{found['line']}: {reason}", file=sys.stderr)
    return reasons


def _build(port: Path) -> None:
    build = _xlate("build", port, "--toolchain", "sycl-dpcpp", "-j1")
    log = build.stdout + build.stderr
    if build.returncode == 0:
        return
    if build.returncode != 1:
        raise MeasurementError(f"{port} cannot be built here:\n{log}")
    (port.parent / "build.log").write_text(log)
    owners = generator.owners((port / "main.cpp").read_text())
    culprits: dict[int, str] = {}
    for line, message in re.findall(r"main\.cpp:(\d+):\d+: error: (.*)", log):
        if int(line) in owners:
            culprits.setdefault(owners[int(line)], f"does not build: {message}")
    raise UnusablePortError("does not build", culprits)


def _run_port(port: Path, numbers: list[int], expected: dict[int, str], timeout: float) -> list[Result]:
    """Runs the kernels in order. After one that hangs or crashes, the program is started again for the rest."""
    results = []
    waiting = list(numbers)
    while waiting:
        run = _xlate(
            "run", port, "--toolchain", "sycl-dpcpp", "--device", "*:cpu", "--timeout", timeout, "--", *waiting
        )
        if generator.READY not in run.stdout.splitlines():
            raise UnusablePortError(f"does not start: {run.stderr.strip()[-200:]}")
        checksums = _checksums(run.stdout)
        while waiting and waiting[0] in checksums:
            number = waiting.pop(0)
            if checksums[number] == expected[number]:
                results.append(Result(number, Verdict.RIGHT))
            else:
                results.append(Result(number, Verdict.WRONG, ("differs",)))
        if waiting:
            reason = "hangs" if run.returncode == TIMED_OUT else "crashes"
            results.append(Result(waiting.pop(0), Verdict.WRONG, (reason,)))
    return results


def _judge_file(kernels: list[Kernel], directory: Path, expected: dict[int, str], settings: Settings) -> list[Result]:
    """Ports and runs the kernels as one file. If the file is unusable, smaller ones show which kernels are to blame."""
    project, port = directory / "cuda", directory / "sycl"
    write_project(kernels, project)
    results = []
    rest = kernels
    try:
        diagnosed = _translate(project, port)
        results = [Result(number, Verdict.DIAGNOSED, tuple(reasons)) for number, reasons in diagnosed.items()]
        rest = [each for each in kernels if each.number not in diagnosed]
        if settings.only_port or not rest:
            return results + [Result(each.number, Verdict.NOT_RUN) for each in rest]
        _build(port)
        return results + _run_port(port, [each.number for each in rest], expected, settings.timeout)
    except UnusablePortError as error:
        culprits = error.culprits
        if len(kernels) == 1:
            culprits = {kernels[0].number: str(error)} | culprits
    results += [
        Result(each.number, Verdict.WRONG, (culprits[each.number],)) for each in rest if each.number in culprits
    ]
    rest = [each for each in rest if each.number not in culprits]
    parts = [rest]
    if len(rest) == len(kernels):
        parts = [rest[: len(rest) // 2], rest[len(rest) // 2 :]]
    for index, part in enumerate(parts):
        if part:
            results += _judge_file(part, directory / f"part-{index}", expected, settings)
    return results


def measure(seed: int, numbers: Sequence[int], directory: Path, settings: Settings) -> Iterator[Result]:
    """The result of each of a seed's kernels with these numbers, in order. Programs and ports go into `directory`."""
    all_kernels = [generator.kernel(seed, number) for number in sorted(set(numbers))]
    for start in range(0, len(all_kernels), settings.per_file):
        kernels = all_kernels[start : start + settings.per_file]
        folder = directory / f"from-{kernels[0].number}"
        expected = {}
        if not settings.only_port:
            write_project(kernels, folder / "cuda")
            expected = _run_original(folder / "cuda", settings.timeout)
        yield from sorted(_judge_file(kernels, folder, expected, settings), key=lambda result: result.number)


def summary(results: Sequence[Result]) -> str:
    """The totals, each with its reasons and the number of kernels that have them."""
    lines = [f"{len(results)} kernels"]
    for verdict in Verdict:
        chosen = [result for result in results if result.verdict is verdict]
        if verdict is Verdict.NOT_RUN and not chosen:
            continue
        lines.append(f"{len(chosen):5} {verdict.value} ({len(chosen) / len(results):.1%})")
        reasons: Counter[str] = Counter()
        for result in chosen:
            reasons.update({re.sub(r"`[^`]*`", "`...`", reason) for reason in result.reasons})
        lines += [f"{count:9} {reason}" for reason, count in reasons.most_common()]
    return "\n".join(lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kernels", type=int, default=500, help="how many kernels (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", type=int, nargs="+", metavar="NUMBER", help="just the kernels with these numbers")
    parser.add_argument("--per-file", type=int, default=Settings.per_file, help="kernels in a file")
    parser.add_argument("--timeout", type=float, default=Settings.timeout, help="seconds after which a run has hung")
    parser.add_argument("--only-port", action="store_true", help="translate and count diagnostics, with no compiler")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the programs and their ports here")
    options = parser.parse_args()
    if min(options.kernels, options.per_file, options.timeout) <= 0 or min(options.only or [0]) < 0:
        parser.error("--kernels, --per-file and --timeout must be positive, and --only not negative")
    settings = Settings(options.per_file, options.timeout, options.only_port)
    numbers = options.only or range(options.kernels)
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        try:
            for result in measure(options.seed, numbers, options.keep or Path(scratch), settings):
                results.append(result)
                print(f"kernel {result.number}: {result.verdict.value}", *result.reasons[:1], sep=": ", flush=True)
        except (MeasurementError, OSError) as error:
            print(error, file=sys.stderr)
            return 3
    print(summary(results))
    totals = Counter(result.verdict for result in results)
    if totals[Verdict.WRONG] or totals[Verdict.DIAGNOSED] > MOST_DIAGNOSED * len(results):
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
