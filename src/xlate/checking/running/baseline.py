"""What a port is compared with: several runs of the original, made now or recorded earlier."""

import functools
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from xlate import emulator
from xlate.checking.data.check import Noise
from xlate.checking.data.trace import Trace
from xlate.checking.result import ConcludedError, Verdict
from xlate.checking.running.runnable import Observation, Runnable
from xlate.checking.variation import Cause, Variation
from xlate.tracing.library import CLOCKS

RUNS_AT_FIRST = 2
RUNS_BEFORE_BLAME = 5
"""A value that seldom varies may be alike in two runs, so a difference is checked against this many."""
_STAND_IN_SECONDS = 20
_STAND_IN_BYTES = 1 << 30


class Emulated(Protocol):
    def __call__(self, *, fused: bool = False) -> Runnable | None:
        """Builds the original for the emulator, if that can be done."""


class Baseline:
    """Runs of the original, to which experiments are added as they are needed. The first run is the model.

    Where the original does not run on the emulator, a stand-in that does makes the experiments. Its runs are compared
    only with each other, so that a fault of the emulator excuses nothing.
    """

    def __init__(self, runs: list[Observation], emulated: Emulated, control: Observation | None = None) -> None:
        self.runs, self._emulated = runs, emulated
        self.rounded: list[Variation[Observation]] = []
        self.with_fast_clocks: Observation | None = None
        self.control = control
        """A run in which launches do nothing."""
        self._reordered: list[Variation[Observation]] = []
        self._experiments = self._each_experiment()

    @property
    def variations(self) -> list[Variation[Observation]]:
        own = [Variation(Cause.SCHEDULE, self.runs[0], (run,)) for run in self.runs[1:]]
        return own + self._reordered + self.rounded

    @property
    def noise(self) -> Noise:
        return [each.map(lambda run: run.traces) for each in self.variations]

    def vary(self) -> bool:
        """Make the next experiment on how the results vary. Returns False if none is left."""
        return next(self._experiments, None) is not None

    def _each_experiment(self) -> Iterator[bool]:
        stand_in = self.on_emulator
        while stand_in and stand_in.vary():
            self.rounded = stand_in.rounded
            self._reordered = [each for each in stand_in.variations if each.cause is Cause.SCHEDULE]
            yield True

    @functools.cached_property
    def on_emulator(self) -> "LiveBaseline | None":
        size = sum(buffer.bytes for trace in self.runs[0].traces for buffer in trace.buffers)
        program = self._emulated() if size <= _STAND_IN_BYTES else None
        if program is None:
            return None
        return attempted(replace(program, timeout=min(program.time_limit, _STAND_IN_SECONDS)), self._emulated)

    def changed(self, change: Callable[[Runnable], Runnable]) -> "LiveBaseline | None":
        """A baseline of the original under other conditions, or None if it does not run under them."""
        return self.on_emulator.changed(change) if self.on_emulator else None

    def rerun(self, requests: Mapping[str, int]) -> tuple[list[Trace], Noise] | None:
        """Repeat the runs with other requests to the tracing library. Returns None if that cannot be done."""
        return None

    def try_fast_clocks(self) -> None:
        """Set `with_fast_clocks`, where the clocks of the original can be changed."""

    def try_without_kernels(self) -> None:
        """Set `control`, where launches can be skipped."""

    def launches_nothing(self) -> bool | None:
        """None if only probes can tell."""
        return None


class LiveBaseline(Baseline):
    """A baseline that runs the original now. Raises ConcludedError if that fails."""

    def __init__(self, program: Runnable, emulated: Emulated) -> None:
        super().__init__([], emulated)
        self.program, self._is_emulated = program, program.build.toolchain.emulated
        self._seeds_work = self._is_emulated
        self._launched: bool | None = None
        self._tried_clocks = False
        for _ in range(RUNS_AT_FIRST):
            self.add_run()

    def _experiment(self, program: Runnable) -> Observation | None:
        """A run that may well fail the program's own check, but has to come to an end."""
        patience = self.program.patience(self.runs[0])
        run = replace(program, timeout=patience).run()
        return None if run.breakdown(patience) else run

    def add_run(self) -> bool:
        if len(self.runs) >= RUNS_BEFORE_BLAME:
            return False
        settings, run = self.program.build.settings, None
        if self.runs and self._seeds_work:
            run = self._experiment(self.program.under({emulator.SEED: str(len(self.runs))}))
            # A program may count on an order that GPUs keep in practice.
            self._seeds_work = run is not None and not run.failure(settings)
        if run is None or not self._seeds_work:
            run = self.program.run()
        if run.outcome.timed_out:
            hint = "Give it `small_args` in xlate.toml" if self._is_emulated else "Raise --timeout"
            raise ConcludedError(Verdict.TIMEOUT, f"the original ran for over {settings.timeout:g} s. {hint}.")
        if lacking := run.lacking:
            raise ConcludedError(Verdict.UNSUPPORTED, lacking)
        if problem := run.failure(settings):
            raise ConcludedError(Verdict.BASELINE_FAILED, f"the original {problem}", run.last_words)
        self.runs.append(run)
        return True

    def _each_experiment(self) -> Iterator[bool]:
        """The likeliest come first, and the one that needs a build last."""
        if self._is_emulated and self._add_rounding(self.program, self.runs[0]):
            yield True
        while self.add_run():
            yield True
        if not self._is_emulated:
            yield from super()._each_experiment()
        elif built := self._emulated(fused=True):
            fused = replace(self.program, build=built.build, side=built.side)
            if run := self._experiment(fused):
                self.rounded.append(Variation(Cause.ROUNDING, self.runs[0], (run,)))
                self._add_rounding(fused, run)
                yield True

    def _add_rounding(self, program: Runnable, base: Observation) -> bool:
        up = self._experiment(program.under({emulator.ROUNDING: "up"}))
        down = up and self._experiment(program.under({emulator.ROUNDING: "down"}))
        if up and down:
            self.rounded.append(Variation(Cause.ROUNDING, base, (up, down)))
        return down is not None

    @functools.cached_property
    def on_emulator(self) -> "LiveBaseline | None":
        return self if self._is_emulated else super().on_emulator

    def changed(self, change: Callable[[Runnable], Runnable]) -> "LiveBaseline | None":
        return attempted(replace(change(self.program), timeout=self.program.patience(self.runs[0])), self._emulated)

    def rerun(self, requests: Mapping[str, int]) -> tuple[list[Trace], Noise]:
        repeated: dict[tuple[str, ...], list[Trace]] = {}

        def again(run: Observation) -> list[Trace]:
            if run.hashes not in repeated:
                repeated[run.hashes] = (run.program or self.program).asking(requests).run().traces
            return repeated[run.hashes]

        return again(self.runs[0]), [each.map(again) for each in self.variations]

    def try_fast_clocks(self) -> None:
        if self._is_emulated and not self._tried_clocks:
            self._tried_clocks = True
            self.with_fast_clocks = self._experiment(self.program.under({CLOCKS: "fast"}))

    def try_without_kernels(self) -> None:
        if not self._is_emulated or self._launched is not None:
            return
        with tempfile.TemporaryDirectory() as directory:
            marker, timeout = Path(directory, "launched"), 2 * self.runs[0].outcome.seconds + 2
            run = replace(self.program.under({emulator.SKIP_KERNELS: str(marker)}), timeout=timeout).run()
            self._launched = marker.exists() or run.outcome.timed_out
            self.control = run if marker.exists() and not run.breakdown(timeout) else None

    def launches_nothing(self) -> bool | None:
        self.try_without_kernels()
        return not self._launched if self._is_emulated else None


def attempted(program: Runnable, emulated: Emulated) -> LiveBaseline | None:
    try:
        return LiveBaseline(program, emulated)
    except ConcludedError:
        return None
