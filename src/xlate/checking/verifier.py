"""Take a benchmark from source to verdict: attempts at the stages, and then the timings."""

import contextlib
import functools
import traceback
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from xlate.base import disk
from xlate.base.errors import BrokenEnvironmentError, InputError
from xlate.checking import stages
from xlate.checking.defects.verdicts import add_defects
from xlate.checking.excerpts import add_excerpts
from xlate.checking.result import ConcludedError, Result, Side, Verdict
from xlate.checking.running import recording
from xlate.checking.running.runnable import Runnable
from xlate.checking.running.workshop import Benchmark, Workshop
from xlate.checking.stages import Attempt, Sides
from xlate.checking.timing.comparison import add_timings
from xlate.checking.timing.figures import patterns_for
from xlate.checking.timing.variants import add_variants
from xlate.porting.port import Port
from xlate.toolchains.devices import devices_for
from xlate.toolchains.model import KINDS


class Verification:
    """One benchmark with one pair of toolchains. Many can `check` at once; `time` is for one at a time, afterwards.

    If `port` is a CUDA toolchain, its build of the original is what is tested: against the baseline's build, or, if
    the two toolchains are the same, against the recording.
    """

    def __init__(self, workshop: Workshop, benchmark: Benchmark, baseline: str, port: str) -> None:
        """Raises InputError if the benchmark's rules, patterns or recording cannot be read."""
        self._workshop, self._benchmark = workshop, benchmark
        self._baseline, self._port, self._target = baseline, port, KINDS[port].language
        workshop.rules(benchmark, self._target)
        self._patterns = patterns_for(benchmark.project, benchmark.settings)
        self._recordings = recording.load(benchmark.project) if self._wants_recording() else []
        self._sides: Sides | None = None

    def check(self) -> Result:
        """Translate, build, run and compare."""
        translation = self._lazy_translation()
        attempt = self._new_attempt(translation)
        self._sides = _carry_out(attempt)
        if self._may_need_lockstep(attempt.result):
            second = self._new_attempt(translation, lockstep=True)
            sides = _carry_out(second)
            if _lockstep_helped(attempt.result, second.result):
                second.result.reason += "; the original needs its warps in lockstep"
                attempt, self._sides = second, sides
        with _concluding(attempt.result):
            add_defects(attempt.result, attempt.benchmark, attempt.port_directory, self._workshop.request)
        if not attempt.result.passed:
            add_excerpts(attempt.result, attempt.port_directory)
        return attempt.result

    def is_to_be_timed(self, result: Result) -> bool:
        settings = self._benchmark.settings
        wanted = settings.repeat != 0 or settings.max_slowdown is not None
        return wanted and result.verdict in (Verdict.MATCH, Verdict.INCONCLUSIVE)

    def time(self, result: Result) -> None:
        """Add timings to the result of `check`, or to one that an earlier run of xlate stored."""
        sides = self._sides or self._rebuild(result)
        if sides is None:
            return
        with self._benchmark.reserved():
            add_timings(result, sides.original, sides.port, self._workshop.request.clocks, self._patterns)
            add_variants(result, sides.port, self._benchmark.project, self._patterns)

    def _wants_recording(self) -> bool:
        runs_on = KINDS[self._baseline].runs_on
        if self._port == self._baseline:
            return True
        if runs_on == "emulator":
            return self._baseline not in self._workshop.request.toolchains
        return not devices_for(runs_on)

    def _lazy_translation(self) -> Callable[[], Port]:
        """Attempts share a translation. It is not kept here, since a suite keeps every Verification to its end."""
        return functools.cache(functools.partial(self._workshop.port, self._benchmark, self._target))

    def _new_attempt(self, translation: Callable[[], Port], *, lockstep: bool = False) -> Attempt:
        benchmark = self._benchmark
        if lockstep:
            benchmark = replace(benchmark, settings=msgspec.structs.replace(benchmark.settings, lockstep=True))
        sides = Side(self._baseline), Side(self._port)
        result = Result(benchmark.name, str(benchmark.project), self._target, *sides, lockstep=lockstep)
        return Attempt(self._workshop, benchmark, result, self._recordings, translation)

    def _may_need_lockstep(self, result: Result) -> bool:
        """Whether a failure on the emulator may come from an original that relies on a warp's lanes keeping step."""
        if result.original.recording:
            side, failed = result.port, result.verdict in (Verdict.MISMATCH, Verdict.RUN_FAILED)
        else:
            side, failed = result.original, result.verdict is Verdict.BASELINE_FAILED
        if not failed or side.run_seconds is None or not side.is_emulated or self._benchmark.settings.lockstep:
            return False
        if not result.original.recording or self._target == "cuda":
            return True
        # If the original agrees with its recording on the emulator as it is, lockstep must not excuse the port.
        control = Verification(self._workshop, replace(self._benchmark, port=None), "cuda-emu", "cuda-emu")
        attempt = control._new_attempt(control._lazy_translation())
        _carry_out(attempt)
        return attempt.result.failed

    def _rebuild(self, stored: Result) -> Sides | None:
        """Build both sides again for a stored result. A failure becomes a note in it."""
        attempt, sides = self._new_attempt(self._lazy_translation(), lockstep=stored.lockstep), None
        with _concluding(attempt.result), attempt.benchmark.reserved() as scratch:
            _, sides = stages.prepare(attempt, scratch)
        if sides is None:
            stored.notes.append(f"no timings: {attempt.result.reason}")
            return None
        sides.port.side = stored.port
        if isinstance(sides.original, Runnable):
            sides.original.side = stored.original
        return sides


def _carry_out(attempt: Attempt) -> Sides | None:
    """Go through the stages, and leave the verdict in the attempt's result. Returns the sides, if they were built."""
    result, sides, disk_is_full = attempt.result, None, False
    with _concluding(result), attempt.benchmark.reserved() as scratch:
        try:
            original, sides = stages.prepare(attempt, scratch)
            stages.judge(attempt, original, sides)
        finally:
            # A program need not say that it could not write. Ask now, while its traces and files take their room.
            disk_is_full = not result.passed and disk.is_full(scratch)
    if disk_is_full and not result.passed and result.verdict is not Verdict.ENV_FAILED:
        result.verdict, result.reason = Verdict.ENV_FAILED, f"the disk is full: {result.reason}"
    for side in (result.original, result.port):
        if side.modernized:
            result.notes.append(f"{side.toolchain} builds the original only after `xlate modernize`")
    return sides


def _lockstep_helped(first: Result, second: Result) -> bool:
    """Whether the attempt in lockstep came as far as running the port and, against a recording, passed."""
    return second.port.run_seconds is not None and not (first.original.recording and second.failed)


@contextlib.contextmanager
def _concluding(result: Result) -> Iterator[None]:
    """Turn any exception into the verdict of `result`, so that one benchmark cannot cost a suite its others."""
    try:
        yield
    except ConcludedError as end:
        result.verdict, result.reason, result.details = end.verdict, end.reason, end.details
    except BrokenEnvironmentError as error:
        result.verdict, result.reason = Verdict.ENV_FAILED, str(error)
    except (InputError, OSError) as error:
        if disk.was_full(error):
            result.verdict, result.reason = Verdict.ENV_FAILED, f"the disk is full: {error}"
        else:
            result.verdict = Verdict.BUILD_FAILED if result.original.commands else Verdict.BASELINE_FAILED
            result.reason = str(error)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        result.verdict, result.reason = Verdict.ENV_FAILED, f"xlate itself failed: {error!r}"
        result.details = f"in {place.name}, {Path(place.filename).name}:{place.lineno}"
