"""Where things go in the plot of timing ratios. The axis is logarithmic, so half as fast mirrors twice as fast."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from xlate.checking.result import Result
from xlate.checking.timing.ratios import Measure

LEFT, WIDTH, ROW = 250, 520, 18
_REACHES = (1.1, 1.25, 1.5, 2, 4, 10, 100, 1000)


@dataclass(frozen=True)
class Point:
    """A slowdown in the plot, with the ends of its interval."""

    result: Result
    measure: Measure
    x: float
    ends: tuple[float, float] | None


@dataclass(frozen=True)
class Plot:
    """The points of the plot, and the place and label of each tick."""

    points: list[Point]
    ticks: list[tuple[float, str]]


def ratio_plot(results: Sequence[Result]) -> Plot:
    timed = [(each, main, main.slowdown) for each in results if each.timings and (main := each.timings.main)]
    shown = sorted(((each, main, ratio) for each, main, ratio in timed if ratio and ratio > 0), key=lambda t: -t[2])
    values = [ratio for _, _, ratio in shown]
    values += [end for _, main, _ in shown if main.conclusive and main.interval for end in main.interval]
    farthest = max((max(value, 1 / value) for value in values if value > 0), default=1)
    reach = next((each for each in _REACHES if each >= farthest), _REACHES[-1])

    def x(ratio: float) -> float:
        clipped = min(max(ratio, 1 / reach), reach)
        return round(LEFT + WIDTH * (1 + math.log(clipped, reach)) / 2, 1)

    points = [
        Point(each, main, x(ratio), (x(main.interval[0]), x(main.interval[1])) if main.interval else None)
        for each, main, ratio in shown
    ]
    return Plot(points, [(x(reach ** (step / 2)), f"{reach ** (step / 2):.3g}") for step in range(-2, 3)])
