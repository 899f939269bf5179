"""Compare all device data of a port's run with the original's."""

import fnmatch
import functools
from collections.abc import Sequence
from dataclasses import dataclass, field

from xlate.checking.data.alignment import Alignment, last_outputs
from xlate.checking.data.contents import Agreement, compare_contents
from xlate.checking.data.numbers import Tally, Tolerance
from xlate.checking.data.trace import Content, Snapshot, Trace

Noise = Sequence[tuple[Sequence[Trace], Sequence[Trace]]]
"""Pairs of the original's own runs. A run has a trace for each of its processes."""


@dataclass(frozen=True)
class Criteria:
    """What counts as a difference in device data."""

    tolerance: Tolerance
    ignored_buffers: Sequence[str] = ()
    adapts_to_device: bool = False
    """Whether the original asks for the device's properties, and so may choose its grids and sizes by them."""


@dataclass(frozen=True)
class Finding:
    """A snapshot of the port that differs from the original's."""

    process: "ProcessCheck"
    original: Snapshot
    port: Snapshot
    agreement: Agreement


@dataclass
class DataComparison:
    """The outcome of comparing device data: the first difference, or how much agreed."""

    first: Finding | None = None
    """The earliest difference. The comparison ends there."""
    values: int = 0
    """Elements that agreed, of each buffer that kernels wrote, at the moment when it had most."""
    masked: int = 0
    buffers: int = 0
    launches: int = 0
    gaps: list[str] = field(default_factory=list)
    """Why results went uncompared."""

    @property
    def suffices(self) -> bool:
        return self.values > 0 and not self.gaps


class ProcessCheck:
    """Compares the trace of one process of the original with that of the same process of the port."""

    def __init__(self, original: Trace, port: Trace, noise: Sequence[tuple[Trace, Trace]], criteria: Criteria) -> None:
        self.alignment, self._criteria = Alignment(original, port), criteria
        self._noise = [(None if a is original else Alignment(original, a), Alignment(original, b)) for a, b in noise]
        self._compare = functools.cache(functools.partial(compare_contents, tolerance=criteria.tolerance))
        self._reshaped = self._written_by_other_grids() if criteria.adapts_to_device else {}

    def name(self, snapshot: Snapshot) -> str:
        return self.alignment.ours.buffers[snapshot.buffer].site.label

    def is_ignored(self, snapshot: Snapshot) -> bool:
        name = self.name(snapshot)
        return any(name == pattern or fnmatch.fnmatchcase(name, pattern) for pattern in self._criteria.ignored_buffers)

    def compare(self, ours: Snapshot, theirs: Snapshot, *, before: bool = False) -> Agreement:
        def content(snapshot: Snapshot) -> Content:
            return (before and snapshot.before) or snapshot.content

        noise = []
        for first, second in self._noise:
            a, b = first.counterpart(ours) if first else ours, second.counterpart(ours)
            if a and b and (a.launches == b.launches or second.is_last(ours)):
                noise.append((content(a), content(b)))
            elif a:
                # The original itself does not come to this point in every run.
                return Agreement(Tally(masked=ours.content.elements))
        return self._compare(content(ours), content(theirs), tuple(noise))

    def _written_by_other_grids(self) -> dict[int, int]:
        """The buffers that the sides write with different grids or sizes, each with the first launch that does.

        They may hold a partial result for each block, and so may differ.
        """
        ours, theirs = self.alignment.ours, self.alignment.theirs
        found = {a: 0 for a, b in self.alignment.buffers.items() if ours.buffers[a].bytes != theirs.buffers[b].bytes}
        for number, launch in ours.launches.items():
            other = self.alignment.launch(number)
            if other and other.extents != launch.extents:
                found = {buffer: number for buffer, each in launch.snapshots.items() if each.produced} | found
        return found

    def run(self, result: DataComparison) -> None:
        tallies: dict[Snapshot, Tally] = {}
        excused = set()
        for ours in self.alignment.ours.snapshots:
            theirs = self.alignment.counterpart(ours)
            if not theirs or self.is_ignored(ours) or not (ours.produced or theirs.produced or ours.kind == "copy"):
                continue
            agreement = self.compare(ours, theirs)
            if agreement.differs:
                if self._is_excused(ours, theirs):
                    excused.add(ours.buffer)
                    continue
                result.first = Finding(self, ours, theirs, agreement)
                break
            if ours.produced:
                tallies[ours] = agreement.tally
        self._count(tallies, result)
        if not result.first:
            result.gaps += self._gaps(tallies, excused)

    def _is_excused(self, ours: Snapshot, theirs: Snapshot) -> bool:
        """Whether a difference is only in scratch space of another size, which is no fault."""
        padded = ours.kind != "copy" and ours.content.bytes != theirs.content.bytes
        return padded or self._reshaped.get(ours.buffer, ours.launches + 1) <= ours.launches

    @staticmethod
    def _count(tallies: dict[Snapshot, Tally], result: DataComparison) -> None:
        best: dict[int, Tally] = {}
        for snapshot, tally in tallies.items():
            if snapshot.copies == 1:
                best[snapshot.buffer] = max(tally, best.get(snapshot.buffer, tally), key=lambda each: each.compared)
        result.values += sum(tally.compared for tally in best.values())
        result.masked += sum(tally.masked for tally in best.values())
        result.buffers += sum(tally.compared > 0 for tally in best.values())
        result.launches += len({each.launches for each in tallies if each.kind == "launch" and tallies[each].compared})

    def _gaps(self, tallies: dict[Snapshot, Tally], excused: set[int]) -> list[str]:
        """Why results were not compared.

        The results are what the host copies back, or else the buffers at their end.
        """
        outputs = [each for each in last_outputs(self.alignment.ours).values() if each.produced]
        outputs = [each for each in outputs if not self.is_ignored(each)]
        results = [each for each in outputs if each.kind == "copy"] or outputs
        gaps = [
            f"`{self.name(each)}` "
            + ("has a shape that depends on the device" if each.buffer in excused else "has no counterpart in the port")
            for each in results
            if each not in tallies
        ]
        known = [each for each in results if each in tallies]
        if 2 * sum(tallies[each].compared for each in known) < sum(each.content.elements for each in known):
            worst = max(known, key=lambda each: each.content.elements - tallies[each].compared)
            why = "varies between the original's own runs" if tallies[worst].masked else "has no known element type"
            gaps.append(f"`{self.name(worst)}` {why}")
        return gaps


def compare_data(
    original: Sequence[Trace], port: Sequence[Trace], noise: Noise, criteria: Criteria, *, failed: bool = False
) -> DataComparison:
    """Compare the traces of two runs, process by process.

    A port that `failed` may lack the original's later processes.
    """
    result = DataComparison()
    if len(original) != len(port):
        result.gaps.append(f"the probes saw {len(original)} processes of the original and {len(port)} of the port")
        if not failed or len(port) > len(original):
            return result
    for number, (ours, theirs) in enumerate(zip(original, port, strict=False)):
        pairs = [(a[number], b[number]) for a, b in noise if len(a) == len(b) == len(original)]
        ProcessCheck(ours, theirs, pairs, criteria).run(result)
        if result.first:
            break
    return result
