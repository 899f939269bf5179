"""The cells of the tables of kernels, for the terminal and the page."""

import statistics
from collections.abc import Iterator

from xlate.building.resources import Resources, most_by_name
from xlate.checking.result import Result

RESOURCES = {"registers": "registers", "spilled bytes": "spill_bytes", "shared bytes": "shared_bytes"}
"""Each column's title, with its field of `Resources`."""
TITLES = ("benchmark", "toolchain", "kernel", "launches", "original", "port", "slowdown", *RESOURCES)


def resource_lines(listed: list[Resources]) -> Iterator[str]:
    if not listed:
        yield "No program has code for a GPU that xlate can read. For SYCL, name an AMD or Intel GPU with --arch."
        return
    yield "  ".join([*RESOURCES, "kernel"])
    for each in listed:
        yield "  ".join([*(f"{getattr(each, name):>{len(title)}}" for title, name in RESOURCES.items()), each.kernel])


def _both(original: object, port: object) -> str:
    return str(port) if original == port else f"{original} → {port}"


def kernel_rows(result: Result) -> Iterator[list[str]]:
    """The worst first. Where the sides differ, a cell has the original's value and then the port's."""
    by_name = [most_by_name(side.resources) for side in (result.original, result.port)]
    for kernel in result.timings.kernels if result.timings else ():
        measure = kernel.measure
        times = (f"{statistics.median(samples):.4g} s" for samples in (measure.original, measure.port))
        sides = [side.get(measure.name) for side in by_name]
        needs = (_both(*(getattr(each, name) if each else "-" for each in sides)) for name in RESOURCES.values())
        launches = _both(kernel.original_launches, kernel.port_launches)
        yield [result.benchmark, result.port.toolchain, measure.name, launches, *times, str(measure), *needs]
