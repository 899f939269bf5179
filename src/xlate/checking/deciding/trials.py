"""Run a port that agrees once more, under conditions that a GPU may have and that an ordinary run does not."""

from dataclasses import dataclass, replace

from xlate import emulator
from xlate.checking.data.check import DataComparison
from xlate.checking.deciding.comparer import Comparer, Findings
from xlate.checking.running.runnable import Runnable

_ADVERSE = {emulator.ADVERSE: "1"}
_FILLED = {"FILL": 0x4B, "GUARD": 4096}
"""These bytes are a large number in every type. The guard is a stretch after each buffer that has to keep them."""
_NO_LOOKS = {"LAUNCHES": 0}
"""Then no probe waits for a kernel."""
_BACKWARDS = "threads run from the last and work is held back"


@dataclass(frozen=True)
class Failure:
    """A trial that the port failed, and that the original passes."""

    comparer: Comparer
    findings: Findings
    condition: str


class Trials:
    """Each trial is one run of the port. Only if that differs does the original have to show that it can do better."""

    def __init__(self, comparer: Comparer, port: Runnable, ordinary: Findings, notes: list[str]) -> None:
        self._comparer, self._ordinary, self._notes = comparer, ordinary, notes
        self._port = replace(port, timeout=port.patience(ordinary.run))
        self._schedule = _ADVERSE if port.build.toolchain.emulated else {}

    def first_failure(self) -> Failure | None:
        failure = self._with_filled_memory() if self._port.limits else None
        if failure is None and (self._port.limits or self._schedule):
            failure = self._without_probes()
        return failure

    def _with_filled_memory(self) -> Failure | None:
        filled = self._port.asking(_FILLED | _NO_LOOKS)
        run = filled.under(self._schedule).run()
        if not self._comparer.compare(run).differ and not run.outcome.timed_out:
            return None
        baseline = self._comparer.baseline.changed(lambda program: program.asking(_FILLED))
        if baseline is None or not self._agrees_with_stand_in():
            self._notes.append("the port was not tried with fresh memory that is not zeros: the original fails with it")
            return None
        comparer = self._comparer.against(baseline)
        found = comparer.settled(run)
        if not found.differ:
            return None
        # A second run also rules out chance on a GPU, where the pattern may linger in unwritten shared memory.
        if failure := self._failure(comparer, comparer.settled(filled.run()), "fresh memory is not zeros"):
            return failure
        return self._failure(comparer, found, _BACKWARDS) if self._schedule and self._bears_schedule(comparer) else None

    def _without_probes(self) -> Failure | None:
        """Probes wait for kernels and copies, which hides a missing synchronisation."""
        run = replace(self._port, limits=None).under(self._schedule).run()
        found = self._comparer.settled(run, self._ordinary.data)
        if not found.differ or not self._bears_schedule(self._comparer, self._ordinary.data):
            return None
        return self._failure(self._comparer, found, _BACKWARDS if self._schedule else "no probes wait for the kernels")

    def _failure(self, comparer: Comparer, found: Findings, condition: str) -> Failure | None:
        if found.run.outcome.timed_out:
            self._notes.append(f"the port did not end in {self._port.time_limit:.0f} s when {condition}")
            return None
        return Failure(comparer, found, condition) if found.differ else None

    def _agrees_with_stand_in(self) -> bool:
        """For a recording, the emulator has to judge the trial. It may, if it agrees with the port's ordinary run."""
        baseline = self._comparer.baseline
        if baseline.runs[0].program or baseline.on_emulator is None:
            return True
        return not self._comparer.against(baseline.on_emulator).settled(self._ordinary.run).differ

    def _bears_schedule(self, comparer: Comparer, data: DataComparison | None = None) -> bool:
        """Whether the original's results stay under the schedule. With `data`, that run has no probes."""
        if not self._schedule:
            return True
        baseline = comparer.baseline.on_emulator
        if baseline is None:
            self._notes.append(f"the port differs when {_BACKWARDS}, and the original could not be run that way")
            return False
        program = replace(baseline.program, timeout=baseline.program.patience(baseline.runs[0]))
        program = replace(program, limits=None) if data else program.asking(_NO_LOOKS)
        run = program.under(self._schedule).run()
        if not run.outcome.timed_out and not comparer.against(baseline).settled(run, data).differ:
            return True
        note = f"the original's results change when {_BACKWARDS}, so the port was not held to that"
        self._notes += [] if note in self._notes else [note]
        return False
