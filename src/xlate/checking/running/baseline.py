"""What a port is compared with: several runs of the original, made now or recorded earlier."""

import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from pathlib import Path

from xlate import emulator
from xlate.checking.data.check import Noise
from xlate.checking.data.trace import Trace
from xlate.checking.result import ConcludedError, Verdict
from xlate.checking.running.runnable import Observation, Runnable

RUNS_AT_FIRST = 2
RUNS_BEFORE_BLAME = 5
"""A value that seldom varies may be alike in two runs, so a difference is checked against this many."""
_SECOND_OPINION_SECONDS = 20
_SECOND_OPINION_BYTES = 1 << 30

Emulated = Callable[[], Runnable | None]
"""Builds the original for the emulator, if that can be done."""


class Baseline(ABC):
    """Runs of the original. Their differences show which values vary by themselves."""

    def __init__(self, emulated: Emulated) -> None:
        self.runs: list[Observation] = []
        self.rounded: Observation | None = None
        """A run in which the emulator rounds upward. It shows how far rounding alone can move each result."""
        self._emulated = emulated
        self._emulator_runs: list[list[Trace]] = []

    @property
    def noise(self) -> Noise:
        own = [run.traces for run in (*self.runs, self.rounded) if run]
        return [(traces[0], other) for traces in (own, self._emulator_runs) for other in traces[1:]]

    @abstractmethod
    def add_run(self) -> bool:
        """Run the original once more. Returns False if no more runs are to be had."""

    @abstractmethod
    def rerun(self, requests: Mapping[str, int]) -> tuple[list[Trace], Noise] | None:
        """Repeat the runs with other requests to the tracing library. Returns None if that cannot be done."""

    def without_kernels(self) -> Observation | None:
        """A control experiment: a run in which launches do nothing."""
        return None

    def try_rounding(self) -> None:
        """Learn which values depend on rounding or on the order of threads, by varying both on the emulator.

        The emulator's runs are compared only with each other, so that a fault of the emulator excuses nothing.
        """
        size = sum(buffer.bytes for trace in self.runs[0].traces for buffer in trace.buffers)
        program = self._emulated() if 0 < size <= _SECOND_OPINION_BYTES else None
        for conditions in ({}, {emulator.ROUNDING: "up"}, {emulator.SEED: "1"}, {emulator.SEED: "2"}):
            run = program and program.run(timeout=_SECOND_OPINION_SECONDS, environment=conditions)
            if run and run.outcome.status == self.runs[0].outcome.status:
                self._emulator_runs.append(run.traces)
            elif not conditions:
                return


class LiveBaseline(Baseline):
    """A baseline that runs the original now."""

    def __init__(self, program: Runnable, emulated: Emulated) -> None:
        super().__init__(emulated)
        self._program, self._is_emulated = program, program.build.toolchain.emulated
        self._seeds_work = self._is_emulated
        self._conditions: list[dict[str, str]] = []
        """Those of each run, and then of `rounded`."""
        for _ in range(RUNS_AT_FIRST):
            self.add_run()

    @property
    def _patience(self) -> float:
        return min(10 * self.runs[0].outcome.seconds + 5, self._program.build.settings.timeout)

    def add_run(self) -> bool:
        if len(self.runs) >= RUNS_BEFORE_BLAME:
            return False
        settings, conditions = self._program.build.settings, {emulator.SEED: str(len(self.runs))}
        if self.runs and self._seeds_work:
            run = self._program.run(timeout=self._patience, environment=conditions)
            # A program may count on an order that GPUs keep in practice.
            self._seeds_work = not run.failure(settings)
        if not (self.runs and self._seeds_work):
            run, conditions = self._program.run(), {}
        if run.outcome.timed_out:
            hint = "Give it `small_args` in xlate.toml" if self._is_emulated else "Raise --timeout"
            raise ConcludedError(Verdict.TIMEOUT, f"the original ran for over {settings.timeout:g} s. {hint}.")
        if problem := run.failure(settings):
            raise ConcludedError(Verdict.BASELINE_FAILED, f"the original {problem}", run.last_words)
        self.runs.append(run)
        self._conditions.append(conditions)
        return True

    def try_rounding(self) -> None:
        if not self._is_emulated:
            return super().try_rounding()
        conditions = {emulator.ROUNDING: "up"}
        run = self._program.run(timeout=self._patience, environment=conditions)
        # It may well fail a check that asks for the host's very bits.
        if not run.breakdown(self._patience):
            self.rounded = run
            self._conditions.append(conditions)
        return None

    def rerun(self, requests: Mapping[str, int]) -> tuple[list[Trace], Noise]:
        runs = [run for run in (*self.runs, self.rounded) if run]
        telling = [0, *(n for n, run in enumerate(runs) if _hashes(run) != _hashes(runs[0]))]
        first, *others = (self._program.run(environment=self._conditions[n], requests=requests).traces for n in telling)
        return first, [(first, other) for other in others]

    def without_kernels(self) -> Observation | None:
        if not self._is_emulated:
            return None
        with tempfile.TemporaryDirectory() as directory:
            marker, timeout = Path(directory, "launched"), 2 * self.runs[0].outcome.seconds + 2
            control = self._program.run(timeout=timeout, environment={emulator.SKIP_KERNELS: str(marker)})
            return control if marker.exists() and not control.breakdown(timeout) else None


class RecordedBaseline(Baseline):
    """A baseline from a recording, to which no run can be added."""

    def __init__(self, runs: list[Observation], control: Observation | None, emulated: Emulated) -> None:
        super().__init__(emulated)
        self.runs, self._control = runs, control

    def add_run(self) -> bool:
        return False

    def rerun(self, requests: Mapping[str, int]) -> None:
        return None

    def without_kernels(self) -> Observation | None:
        return self._control


def _hashes(run: Observation) -> list[str]:
    return [snapshot.content.hash for trace in run.traces for snapshot in trace.snapshots]
