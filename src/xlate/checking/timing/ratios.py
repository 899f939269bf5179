"""How much slower the port is, with what certainty."""

import math
import statistics
from dataclasses import dataclass, field

WALL, KERNEL = ("wall", "s"), ("kernel", "s")
_MIN_PAIRS = 3
_MAX_WIDTH = 1.5
"""An interval whose ends are farther apart than this factor is inconclusive."""
_FIRST_QUANTILES = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776, 5: 2.571}


def student(degrees: int) -> float:
    """The 97.5% quantile of Student's t."""
    return _FIRST_QUANTILES.get(degrees) or 1.96 + 2.37 / degrees + 3.2 / degrees**2


@dataclass(frozen=True)
class Measure:
    """The samples of one time or rate on both sides, and their ratio."""

    name: str
    unit: str
    original: list[float]
    port: list[float]
    slowdown: float | None
    """The geometric mean over the pairs of runs. Above 1 the port is slower, for times and for rates."""
    interval: tuple[float, float] | None
    """At 95%."""
    conclusive: bool

    @classmethod
    def of(cls, name: str, unit: str, original: list[float], port: list[float], is_rate: bool = False) -> "Measure":
        pairs = list(zip(original, port, strict=False))
        if not pairs or min(original + port) <= 0:
            return cls(name, unit, original, port, None, None, False)
        logs = [math.log(a / b if is_rate else b / a) for a, b in pairs]
        mean = statistics.fmean(logs)
        if len(logs) < _MIN_PAIRS:
            return cls(name, unit, original, port, math.exp(mean), None, False)
        half = student(len(logs) - 1) * statistics.stdev(logs) / math.sqrt(len(logs))
        interval = math.exp(mean - half), math.exp(mean + half)
        return cls(name, unit, original, port, math.exp(mean), interval, 2 * half <= math.log(_MAX_WIDTH))

    def __str__(self) -> str:
        if self.conclusive and self.interval:
            return f"{self.slowdown:.2f} [{self.interval[0]:.2f}, {self.interval[1]:.2f}]"
        return "inconclusive"


@dataclass(frozen=True)
class KernelTimings:
    """The time of all launches of one kernel, under its name."""

    measure: Measure
    original_launches: int
    port_launches: int


@dataclass
class Timings:
    """All measures of one verification."""

    measures: list[Measure] = field(default_factory=list)
    caveat: str = ""
    """Why the ratios say nothing about the port, and gate nothing: emulator, different devices or recording."""
    too_slow: bool = False
    kernels: list[KernelTimings] = field(default_factory=list)
    """The worst first."""

    def get(self, name: str) -> Measure | None:
        return next((each for each in self.measures if each.name == name and each.slowdown), None)

    @property
    def main(self) -> Measure | None:
        """Kernel time, or else wall time, which includes the runtime's start-up."""
        return self.get(KERNEL[0]) or self.get(WALL[0])


@dataclass(frozen=True)
class VariantTimings:
    """The measures of the port against one native variant."""

    name: str
    measures: list[Measure]
    """The variant stands where the original does in other measures."""
