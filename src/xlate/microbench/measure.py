"""Port, build and run the program. Each repetition is a process of its own, since processes differ more than calls."""

import shlex
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from xlate.base.errors import XlateError
from xlate.checking.result import Side, tail
from xlate.checking.running.runnable import Runnable
from xlate.checking.running.workshop import Benchmark, Workshop, write_scratch_port
from xlate.project.config import Settings
from xlate.tracing.instrument import Instrumentation

PROJECT = Path(__file__).with_name("project")


@dataclass
class Case:
    """The samples of one operation, with one size, timer and toolchain."""

    toolchain: str
    device: str
    operation: str
    bytes: int
    timer: str
    """`host` or `device`."""
    calls: int = 1
    """Those of which a sample is the median."""
    seconds: list[float] = field(default_factory=list)

    @property
    def name(self) -> str:
        operation = f"{self.operation}/{self.bytes}" if self.bytes else self.operation
        return f"{self.toolchain}/{operation}/{self.timer}"

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    @property
    def deviation(self) -> float:
        return statistics.stdev(self.seconds) if len(self.seconds) > 1 else 0.0

    def rate(self, seconds: float) -> float | None:
        """Bytes a second, for a copy or a fill."""
        return self.bytes / seconds if self.operation.startswith(("copy", "fill")) and seconds else None


def _ready(workshop: Workshop, toolchain: str, sizes: Sequence[int]) -> Runnable:
    benchmark, side = Benchmark(PROJECT, Settings()), Side(toolchain)
    language = workshop.toolchain_with_device(side).kind.language
    with benchmark.reserved() as scratch:
        port = None if language == "cuda" else write_scratch_port(workshop.port(benchmark, language), PROJECT, language)
        built, _ = workshop.build(benchmark, port or PROJECT, side, None, Instrumentation.NONE)
    if not built.ok:
        raise XlateError(f"the microbenchmarks do not build with {toolchain}: {built.first_error}")
    side.commands = [shlex.join(["./main", *map(str, sizes)])]
    return Runnable(built, side, workshop.access, scratch)


def measure(
    workshop: Workshop, toolchains: Sequence[str], sizes: Sequence[int], repeat: int, announce: Callable[[str], None]
) -> list[Case]:
    """Take `repeat` samples of each case. The toolchains take turns, so that drift affects all alike."""
    programs = [_ready(workshop, name, sizes) for name in toolchains]
    cases: dict[str, Case] = {}
    for number in range(repeat):
        for program in programs:
            side = program.side
            announce(f"[{number + 1}/{repeat}] {side.toolchain}")
            outcome = program.execute({}, alone=True)
            if not outcome.ok:
                how = "ran out of time" if outcome.timed_out else f"ended with status {outcome.status}"
                raise XlateError(f"the microbenchmarks {how} with {side.toolchain}: {tail(outcome.stderr, 3)}")
            for row in (line.split("\t") for line in outcome.stdout.splitlines() if line.count("\t") == 4):
                case = Case(side.toolchain, side.device or "", row[0], int(row[1]), row[2], int(row[4]))
                cases.setdefault(case.name, case).seconds.append(float(row[3]))
    return list(cases.values())
