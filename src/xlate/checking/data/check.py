"""Compare all device data of a port's run with the original's."""

import fnmatch
import functools
import operator
from collections.abc import Sequence
from dataclasses import dataclass, field

from xlate.base.words import counted
from xlate.checking.data.alignment import Alignment, last_outputs
from xlate.checking.data.contents import Agreement, compare_contents
from xlate.checking.data.launches import lacking_launches
from xlate.checking.data.numbers import Tally, holds_only_nan
from xlate.checking.data.trace import Content, Snapshot, Trace
from xlate.checking.variation import Cause, Tolerance, Variation

Noise = Sequence[Variation[list[Trace]]]
"""The original's variations. A run has a trace for each of its processes."""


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
    """The earliest difference in a buffer. The comparison ends there."""
    problems: list[str] = field(default_factory=list)
    """Other differences: launches that the port lacks, and writes past a buffer's end."""
    values: int = 0
    """Elements that agreed, of each buffer that kernels wrote, at the moment when it had most."""
    by_sums: int = 0
    """Of `values`, how many were not compared one by one."""
    summed_copies: int = 0
    """Late copies that differ in their bits, and were compared only by their sums."""
    masked: int = 0
    buffers: int = 0
    launches: int = 0
    gaps: list[str] = field(default_factory=list)
    """Why results went uncompared."""
    doubts: list[str] = field(default_factory=list)
    """Why there can be no match, whatever the text says."""
    notes: list[str] = field(default_factory=list)

    @property
    def differs(self) -> bool:
        return bool(self.first or self.problems)

    @property
    def suffices(self) -> bool:
        return self.values > 0 and not self.gaps and not self.doubts

    @property
    def vouches(self) -> bool:
        """Whether the data alone shows that the port is right."""
        return self.suffices and not self.differs


class ProcessCheck:
    """Compares the trace of one process of the original with that of the same process of the port."""

    def __init__(self, original: Trace, port: Trace, noise: Sequence[Variation[Trace]], criteria: Criteria) -> None:
        self.alignment, self._criteria = Alignment(original, port), criteria
        aligned = functools.cache(functools.partial(Alignment, original))
        self._noise = [each.map(aligned) for each in noise]
        self._compare = functools.cache(functools.partial(compare_contents, tolerance=criteria.tolerance))
        self._reshaped = self._written_by_other_grids() if criteria.adapts_to_device else {}

    def name(self, snapshot: Snapshot) -> str:
        return self.alignment.ours.buffers[snapshot.buffer].site.label

    def is_ignored(self, snapshot: Snapshot) -> bool:
        return self._is_ignored(self.name(snapshot))

    def _is_ignored(self, name: str) -> bool:
        return any(name == pattern or fnmatch.fnmatchcase(name, pattern) for pattern in self._criteria.ignored_buffers)

    def compare(self, ours: Snapshot, theirs: Snapshot, *, before: bool = False) -> Agreement:
        def content(snapshot: Snapshot) -> Content:
            return (before and snapshot.before) or snapshot.content

        def counterpart(run: Alignment) -> Snapshot | None:
            return ours if run.theirs is run.ours else run.counterpart(ours)

        noise = []
        for variation in self._noise:
            found = variation.find(counterpart)
            any_moment = variation.base.is_last(ours) or not variation.base.has_order
            if found and (any_moment or len({each.launches for each in found.all}) == 1):
                noise.append(found.map(content))
            elif found or (variation.cause is Cause.SCHEDULE and counterpart(variation.base)):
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
                is_blank = holds_only_nan(ours.content)
                tallies[ours] = Tally(masked=ours.content.elements) if is_blank else agreement.tally
            self._note(ours, agreement.tally, result)
        self._count(tallies, result)
        result.problems += self._overruns()
        if not result.first:
            result.gaps += self._gaps(tallies, excused)
            if (results := self._results()) and all(holds_only_nan(each.content) for each in results):
                result.doubts.append(f"`{self.name(results[0])}` holds nothing but NaN")

    def lacking_launches(self) -> list[str]:
        original, port = self.alignment.ours, self.alignment.theirs
        runs = ((run.theirs, each.cause) for each in self._noise for run in each.all)
        # A run that fails its own check for its rounding may end before some kernels.
        whole = (run for run, cause in runs if cause is Cause.SCHEDULE or run.kernels.keys() == original.kernels.keys())
        others = [run for run in whole if run.has_ended == original.has_ended]
        return list(lacking_launches(original, port, others, self._criteria.adapts_to_device))

    def _overruns(self) -> list[str]:
        ours, theirs = self.alignment.ours, self.alignment.theirs
        allowed = {self.alignment.buffers.get(buffer) for buffer in ours.overruns}
        sites = (
            (theirs.buffers[buffer].site, beyond) for buffer, beyond in theirs.overruns.items() if buffer not in allowed
        )
        return [
            f"the port writes up to {counted(beyond, 'byte')} past the end of `{site.label}`, allocated at {site}"
            for site, beyond in sites
            if not self._is_ignored(site.label)
        ]

    def _note(self, snapshot: Snapshot, tally: Tally, result: DataComparison) -> None:
        name = self.name(snapshot)
        if tally.undecided:
            result.doubts.append(f"`{name}` differs slightly, and nothing shows that its bytes are reals")
        if tally.excused and not any(note.startswith(f"`{name}`") for note in result.notes):
            elements = counted(tally.excused, "element")
            result.notes.append(f"`{name}` differs in {elements} that did not vary in the original, where others did")
        if tally.by_sums and snapshot.is_summed_up:
            result.summed_copies += snapshot.copies

    def _is_excused(self, ours: Snapshot, theirs: Snapshot) -> bool:
        """Whether a difference is only in scratch space of another size, which is no fault."""
        is_whole = ours.kind != "copy" or self.alignment.ours.buffers[ours.buffer].kind == "group"
        padded = is_whole and ours.content.bytes != theirs.content.bytes
        return padded or self._reshaped.get(ours.buffer, ours.launches + 1) <= ours.launches

    @staticmethod
    def _count(tallies: dict[Snapshot, Tally], result: DataComparison) -> None:
        best: dict[int, Tally] = {}
        for snapshot, tally in tallies.items():
            if not snapshot.is_summed_up:
                known = best.get(snapshot.buffer, tally)
                best[snapshot.buffer] = max(tally, known, key=lambda each: (each.compared, each.by_sums))
        result.by_sums += sum(tally.by_sums for tally in best.values())
        result.values += sum(tally.compared for tally in best.values())
        result.masked += sum(tally.masked for tally in best.values())
        result.buffers += sum(tally.compared > 0 for tally in best.values())
        result.launches += len({each.launches for each in tallies if each.kind == "launch" and tallies[each].compared})

    def _results(self) -> list[Snapshot]:
        """What the host copies back, or else the buffers at their end."""
        outputs = [each for each in last_outputs(self.alignment.ours).values() if each.produced]
        outputs = [each for each in outputs if not self.is_ignored(each)]
        return [each for each in outputs if each.kind == "copy"] or outputs

    def _gaps(self, tallies: dict[Snapshot, Tally], excused: set[int]) -> list[str]:
        """Why results were not compared."""
        results = self._results()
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
            gaps.append(f"`{self.name(worst)}` {'holds nothing but NaN' if holds_only_nan(worst.content) else why}")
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
    alike = [each for each in noise if all(len(run) == len(original) for run in each.all)]
    for number, (ours, theirs) in enumerate(zip(original, port, strict=False)):
        check = ProcessCheck(ours, theirs, [each.map(operator.itemgetter(number)) for each in alike], criteria)
        check.run(result)
        result.problems += [] if failed else check.lacking_launches()
        if result.differs:
            break
    return result
