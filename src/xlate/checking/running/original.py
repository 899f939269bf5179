"""Get the original ready as a baseline."""

import functools
from pathlib import Path

from xlate.base.errors import InputError
from xlate.building import runs
from xlate.checking.data.limits import Limits
from xlate.checking.result import ConcludedError, Side, Verdict, tail
from xlate.checking.running.baseline import LiveBaseline
from xlate.checking.running.runnable import Runnable
from xlate.checking.running.workshop import Benchmark, Workshop
from xlate.tracing.instrument import Instrumentation


class NotBuiltError(ConcludedError):
    """The original does not build."""


class Original:
    """Builds a benchmark's original, and runs it as a baseline. What it has to leave out is added to `notes`."""

    def __init__(
        self,
        workshop: Workshop,
        benchmark: Benchmark,
        arguments: list[list[str]] | None,
        scratch: Path,
        notes: list[str],
    ) -> None:
        self._workshop, self._benchmark, self._arguments = workshop, benchmark, arguments
        self.scratch, self._notes = scratch, notes

    def build(self, side: Side, level: Instrumentation, limits: Limits | None) -> Runnable:
        benchmark = self._benchmark
        built, why = self._workshop.build(benchmark, benchmark.project, side, self._arguments, level)
        if not built.ok:
            reason = f"the original does not build: {built.first_error}"
            raise NotBuiltError(Verdict.BASELINE_FAILED, reason, tail(built.log))
        side.commands = runs.commands(built, self._arguments)
        if why and limits:
            self._notes.append(f"device data was not compared: {why}")
        return Runnable(built, side, self._workshop.access, self.scratch, None if why else limits)

    def emulated(self, limits: Limits | None, *, fused: bool = False) -> Runnable | None:
        """The original built for the emulator, or None if that fails."""
        benchmark, side = self._benchmark, Side("cuda-emu")
        level = limits.instrumentation if limits else Instrumentation.SEEDS
        try:
            built, why = self._workshop.build(benchmark, benchmark.project, side, self._arguments, level, fused=fused)
            if why or not built.ok:
                return None
            side.commands = runs.commands(built, self._arguments)
        except (ConcludedError, InputError):
            return None
        return Runnable(built, side, self._workshop.access, self.scratch, limits)

    def baseline(self, program: Runnable) -> LiveBaseline:
        """Run `program` as a baseline. If it fails only with probes, go on without the data check."""
        try:
            return LiveBaseline(program, functools.partial(self.emulated, program.limits))
        except ConcludedError as end:
            if not program.limits or end.verdict in (Verdict.TIMEOUT, Verdict.UNSUPPORTED):
                raise
            program.limits = None
            baseline = LiveBaseline(program, functools.partial(self.emulated, None))
            self._notes.append(f"device data was not compared: with probes, {end.reason}")
            return baseline
