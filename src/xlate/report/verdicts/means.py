"""The geometric mean of a suite's slowdowns."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from xlate.checking.result import Result
from xlate.checking.timing.sampling import CLOCKS

CAVEATS = {
    "emulator": "Times of the emulator are CPU times, and say nothing about a GPU.",
    "different devices": "A ratio across different devices compares the devices more than the programs.",
    "recording": "Recorded times were taken on another day, and perhaps another machine.",
}


@dataclass(frozen=True)
class Mean:
    """The geometric mean of the slowdowns with one toolchain, caveat and clock."""

    toolchain: str
    caveat: str
    clock: str
    slowdown: float
    benchmarks: int

    def __str__(self) -> str:
        label = f"{self.toolchain}, {self.clock} time"
        if self.caveat:
            label += f" ({self.caveat})"
        return f"Geometric mean of {self.benchmarks} slowdowns, {label}: {self.slowdown:.3f}"


def means(results: Sequence[Result]) -> list[Mean]:
    """The means of `results`. Inconclusive ratios count too, since leaving them out would bias a mean."""
    groups = defaultdict(list)
    for result in results:
        for clock in CLOCKS:
            if result.timings and (measure := result.timings.get(clock)) and measure.slowdown:
                groups[result.port.toolchain, result.timings.caveat, clock].append(measure.slowdown)
    return [Mean(*key, statistics.geometric_mean(ratios), len(ratios)) for key, ratios in groups.items()]
