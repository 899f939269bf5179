"""Compare one run with a baseline, and let the baseline make the experiments that a difference calls for."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

from xlate.checking.data.check import Criteria, DataComparison, Finding, compare_data
from xlate.checking.files import FileComparison, Files, compare_files
from xlate.checking.running.baseline import Baseline
from xlate.checking.running.runnable import Observation
from xlate.checking.running.traits import Traits
from xlate.checking.text.compare import Comparison, Expectation
from xlate.checking.text.kernel_prints import with_kernels_lines_last
from xlate.checking.text.output import Line
from xlate.checking.variation import Runs, Tolerance
from xlate.project.config import Settings

T = TypeVar("T")


@dataclass(frozen=True)
class Findings:
    """All comparisons of one run with the baseline."""

    run: Observation
    text: Comparison
    """Of both streams and of text files."""
    files: FileComparison
    data: DataComparison
    same_status: bool

    @property
    def differ(self) -> bool:
        return bool(self.text.differences or self.files.problems or self.data.differs) or not self.same_status


class Comparer:
    def __init__(self, baseline: Baseline, settings: Settings, traits: Traits) -> None:
        self.baseline, self._settings, self._traits = baseline, settings, traits
        self._tolerance = Tolerance(settings.rtol, settings.atol)

    def against(self, baseline: Baseline) -> "Comparer":
        return Comparer(baseline, self._settings, self._traits)

    def settled(self, run: Observation, data: DataComparison | None = None) -> Findings:
        """Compare `run`. If it differs, first see whether the original varies as much. `data` stands for its own."""
        found = self.compare(run, data)
        if found.text.differences or found.text.presumed:
            self.baseline.try_fast_clocks()
            if found.text.presumed and self.baseline.with_fast_clocks:
                self.baseline.try_without_kernels()
            found = self.compare(run, found.data)
        while found.differ and found.same_status and self.baseline.vary():
            found = self.compare(run, data)
        if found.differ and not self._tolerance.is_final:
            self._tolerance = replace(self._tolerance, is_final=True)
            found = self.compare(run, data)
        return found

    def compare(self, run: Observation, data: DataComparison | None = None) -> Findings:
        data = data or self.compare_data(run)
        vouched = data.vouches
        text = self._compare_output(run, vouched)
        # Runtimes and drivers add warnings of their own there.
        stderr = Expectation(self._runs(lambda each: each.streams[1]), self._tolerance, vouched=vouched)
        text.extend(stderr.compare(run.streams[1], extra_lines_allowed=True))
        written: Runs[Files] = self._runs(operator.attrgetter("files"))
        files = compare_files(written, run.files, self._settings, self._tolerance, vouched=vouched)
        text.extend(files.text)
        return Findings(run, text, files, data, self._has_same_status(run))

    def compare_data(self, run: Observation) -> DataComparison:
        if not run.is_traced:
            return DataComparison()
        baseline, failed = self.baseline, not self._has_same_status(run)
        return compare_data(baseline.runs[0].traces, run.traces, baseline.noise, self._criteria, failed=failed)

    def rerun(self, run: Observation, requests: Mapping[str, int]) -> Finding | None:
        """The first difference in device data, once both sides have run again with other requests."""
        original = self.baseline.rerun(requests)
        if original is None or run.program is None:
            return None
        again = run.program.asking(requests).run()
        failed = not self._has_same_status(again)
        return compare_data(original[0], again.traces, original[1], self._criteria, failed=failed).first

    @property
    def _criteria(self) -> Criteria:
        return Criteria(self._tolerance, self._settings.ignore_buffers, self._traits.adapts_to_device)

    def _has_same_status(self, run: Observation) -> bool:
        return run.outcome.status == self.baseline.runs[0].outcome.status

    def _runs(self, part: Callable[[Observation], T]) -> Runs[T]:
        baseline = self.baseline
        return Runs(baseline.runs, baseline.rounded, baseline.with_fast_clocks, baseline.control).map(part)

    def _compare_output(self, run: Observation, vouched: bool) -> Comparison:
        def compared(printed: Callable[[Observation], list[Line]]) -> Comparison:
            return Expectation(self._runs(printed), self._tolerance, vouched=vouched).compare(printed(run))

        in_order = compared(lambda each: each.streams[0])
        if not in_order.differences or not (patterns := self._traits.kernel_prints):
            return in_order
        in_any_order = compared(lambda each: with_kernels_lines_last(each.streams[0], patterns))
        return min(in_order, in_any_order, key=lambda each: len(each.differences))
