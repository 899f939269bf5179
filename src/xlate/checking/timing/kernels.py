"""Each kernel's share of the kernel time."""

from collections.abc import Iterable, Mapping
from statistics import median_low

from xlate.checking.data.trace import Trace
from xlate.checking.timing.figures import Figure
from xlate.checking.timing.ratios import KERNEL, KernelTimings, Measure

_SECONDS, _LAUNCHES = "s in this kernel", "launches of this kernel"
UNITS = (_SECONDS, _LAUNCHES)
"""A figure with one of these units is named after a kernel. Recordings store them."""


def kernel_figures(traces: Iterable[Trace]) -> dict[Figure, float]:
    """The kernel time of one run, and the time and launches of each kernel."""
    figures: dict[Figure, float] = {}
    for name, launches, seconds in (each for trace in traces for each in trace.kernel_times):
        for figure, value in ((KERNEL, seconds), ((name, _SECONDS), seconds), ((name, _LAUNCHES), launches)):
            figures[figure] = figures.get(figure, 0) + value
    return figures if figures.get(KERNEL) else {}


def by_kernel(original: Mapping[Figure, list[float]], port: Mapping[Figure, list[float]]) -> list[KernelTimings]:
    """The kernels that both sides launch under one name, with the greatest slowdown first."""
    found = []
    for name in (name for name, unit in original if name and unit == _SECONDS and (name, unit) in port):
        measure = Measure.of(name, "s", original[name, _SECONDS], port[name, _SECONDS])
        found.append(KernelTimings(measure, *(int(median_low(side[name, _LAUNCHES])) for side in (original, port))))
    return sorted(found, key=lambda each: -(each.measure.slowdown or 0))
