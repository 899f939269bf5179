"""Take a benchmark from source to verdict."""

import functools
import re
import traceback
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

import msgspec

from xlate import emulator
from xlate.base.errors import BrokenEnvironmentError, InputError
from xlate.building import runs
from xlate.building.driver import Build
from xlate.checking.data.limits import LIVE
from xlate.checking.excerpts import add_excerpts
from xlate.checking.judge import Judge
from xlate.checking.result import ConcludedError, Result, Side, Verdict, tail
from xlate.checking.running import recording
from xlate.checking.running.baseline import Baseline, RecordedBaseline
from xlate.checking.running.original import NotBuiltError, Original
from xlate.checking.running.runnable import Runnable
from xlate.checking.running.workshop import Benchmark, Workshop, write_scratch_port
from xlate.checking.timing import comparison
from xlate.checking.timing.figures import patterns_for
from xlate.checking.timing.variants import add_variants
from xlate.porting.port import Port
from xlate.toolchains import find
from xlate.toolchains.devices import devices_for
from xlate.toolchains.model import KINDS
from xlate.tracing.instrument import Instrumentation

_NO_ROOM = re.compile("No space left on device|Disk quota exceeded")


class Verification:
    """One benchmark with one pair of toolchains. Many can `check` at once; `time` is for one at a time, afterwards.

    With a CUDA toolchain for the port, the original itself is held against the other toolchain's build of it, or if
    the two are the same, against its recording.
    """

    def __init__(self, workshop: Workshop, benchmark: Benchmark, baseline: str, port: str) -> None:
        self._workshop, self._request, self._benchmark = workshop, workshop.request, benchmark
        self._toolchains, self._judging = (baseline, port), True
        self._patterns = patterns_for(benchmark.project, benchmark.settings)
        self._entries = recording.load(benchmark.project) if self._wants_recording() else []
        self._start()

    def _start(self) -> None:
        project, (baseline, port) = self._benchmark.project, self._toolchains
        self.result = Result(self._benchmark.name, str(project), KINDS[port].language, Side(baseline), Side(port))
        self._runs: list[list[str]] | None = None
        self._entry: recording.Entry | None = None
        self._programs: Sequence[Runnable] = ()
        self._directory: Path | None = None

    def _wants_recording(self) -> bool:
        baseline, port = self._toolchains
        if port == baseline:
            return True
        named = baseline in self._request.named_toolchains
        return not named if KINDS[baseline].runs_on == "emulator" else not devices_for(KINDS[baseline].runs_on)

    def check(self) -> Result:
        result = self._check()
        if not result.passed:
            add_excerpts(result, self._directory)
        return result

    def _in_lockstep(self) -> None:
        settings = msgspec.structs.replace(self._benchmark.settings, lockstep=True)
        self._benchmark = replace(self._benchmark, settings=settings)
        self._start()
        self.result.lockstep = True

    def _check(self) -> Result:
        first, benchmark = self._attempt(), self._benchmark
        emulated = first.port if first.original.recording else first.original
        faults = (Verdict.MISMATCH, Verdict.RUN_FAILED) if first.original.recording else (Verdict.BASELINE_FAILED,)
        ran = emulated.run_seconds is not None and KINDS[emulated.toolchain].runs_on == "emulator"
        if first.verdict in faults and ran and not benchmark.settings.lockstep and not self._passes_as_it_is():
            # The original may count on a warp's lanes keeping step without saying so, as they do on most GPUs.
            self._in_lockstep()
            second = self._attempt()
            if second.port.run_seconds is not None and not (first.original.recording and second.failed):
                second.reason += "; the original needs its warps in lockstep"
                return second
        self.result = first
        return first

    def _passes_as_it_is(self) -> bool:
        """Whether the original agrees with its recording on the emulator. Then lockstep must not excuse the port."""
        if not self.result.original.recording or self.result.target == "cuda":
            return False
        control = Verification(self._workshop, replace(self._benchmark, port=None), "cuda-emu", "cuda-emu")
        return not control._attempt().failed

    @property
    def is_to_be_timed(self) -> bool:
        settings = self._benchmark.settings
        wanted = settings.repeat != 0 or settings.max_slowdown is not None
        return wanted and self.result.verdict in (Verdict.MATCH, Verdict.INCONCLUSIVE)

    def time(self, checked: Result | None = None) -> None:
        """`checked` may be the result of an earlier run's check. Then the programs are only built."""
        if checked and checked is not self.result:
            if checked.lockstep:
                self._in_lockstep()
            self._judging = False
            rebuilt, self.result = self._attempt(), checked
            if not self._programs:
                checked.notes.append(f"no timings: {rebuilt.reason}")
                return
            for program, side in zip(reversed(self._programs), (checked.port, checked.original), strict=False):
                program.side = side
        with self._benchmark.reserved():
            comparison.add_timings(self.result, self._programs, self._entry, self._request.clocks, self._patterns)
            add_variants(self.result, self._programs[-1], self._benchmark.project, self._patterns)

    def _attempt(self) -> Result:
        result = self.result
        try:
            with self._benchmark.reserved() as scratch:
                self._stages(scratch)
        except ConcludedError as end:
            result.verdict, result.reason, result.details = end.verdict, end.reason, end.details
        except BrokenEnvironmentError as error:
            result.verdict, result.reason = Verdict.ENV_FAILED, str(error)
        except (InputError, OSError) as error:
            result.verdict = Verdict.BUILD_FAILED if result.original.commands else Verdict.BASELINE_FAILED
            result.reason = str(error)
        except Exception as error:  # one benchmark must not cost a suite its other verdicts
            place = traceback.extract_tb(error.__traceback__)[-1]
            result.verdict, result.reason = Verdict.ENV_FAILED, f"xlate itself failed: {error!r}"
            result.details = f"in {place.name}, {Path(place.filename).name}:{place.lineno}"
        if not result.passed and _NO_ROOM.search(f"{result.reason}\n{result.details}"):
            result.verdict, result.reason = Verdict.ENV_FAILED, f"the disk is full: {result.reason}"
        for side in (result.original, result.port):
            result.notes += [f"{side.toolchain} builds the original only after `xlate modernize`"] * side.modernized
        return result

    def _stages(self, scratch: Path) -> None:
        result, benchmark = self.result, self._benchmark
        tools = self._workshop.toolchain(result.port)
        self._choose_recording(tools.on_cpu)
        port = self._workshop.port(benchmark, result.target)
        directory = benchmark.project if result.target == "cuda" else benchmark.port or self._write(port)
        self._directory = directory
        has_baseline = self._entry or devices_for(KINDS[result.original.toolchain].runs_on)
        if tools.device is None or not has_baseline:
            name = result.port.toolchain if tools.device is None else result.original.toolchain
            self._build_port(directory, Instrumentation.NONE)
            result.run_expected = name not in self._request.named_toolchains
            device = "device" if KINDS[name].runs_on == "any" else "GPU"
            raise ConcludedError(Verdict.BUILDS, f"not run: there is no {device} for {name}")
        original = Original(self._workshop, benchmark, self._runs, scratch)
        try:
            self._compare(original, port, directory, scratch)
        except ConcludedError as end:
            side = result.original if isinstance(end, NotBuiltError) else result.port
            not_built = isinstance(end, NotBuiltError) or (self._entry and end.verdict is Verdict.BUILD_FAILED)
            if not_built and KINDS[side.toolchain].runs_on == "emulator" and port.families - emulator.FAMILIES:
                lacking = ", ".join(sorted(port.families - emulator.FAMILIES))
                self._build_only(directory, f"the emulator lacks what this program uses: {lacking}")
            raise
        finally:
            result.notes[:0] = original.notes

    def _choose_recording(self, port_on_cpu: bool) -> None:
        result, request, settings = self.result, self._request, self._benchmark.settings
        self._runs = runs.chosen_runs(request.arguments, settings, port_on_cpu)
        entry = next((each for each in self._entries if each.is_for(self._runs, settings)), None)
        stale = entry and entry.staleness(self._benchmark.project)
        if entry and not stale:
            self._entry = entry
            path = str(self._benchmark.project / recording.FILE_NAME)
            result.original = Side(entry.toolchain, entry.device, entry.commands, recording=path)
            return
        problem = f"the recording is stale: {stale}" if stale else "there is no recording for these arguments"
        if len(set(self._toolchains)) == 1:
            raise ConcludedError(Verdict.BASELINE_FAILED, f"{problem}. Run `xlate record`.")
        if self._entries:
            result.notes.append(f"{problem}. `xlate record` makes a new one")
        on_cpu = port_on_cpu or KINDS[result.original.toolchain].runs_on == "emulator"
        self._runs = runs.chosen_runs(request.arguments, settings, on_cpu)

    def _compare(self, original: Original, port: Port, directory: Path, scratch: Path) -> None:
        result, settings, entry = self.result, self._benchmark.settings, self._entry
        limits = (entry.limits if entry else LIVE) if settings.data_check else None
        needs_events = settings.repeat or settings.max_slowdown or not self._workshop.toolchain(result.port).on_cpu
        level = Instrumentation.PROBES if limits or needs_events else Instrumentation.SEEDS
        live = None if entry else original.program(result.original, level, limits)
        built, why = self._build_port(directory, level)
        result.port.commands = runs.commands(built, self._runs)
        if settings.data_check and (why or not limits):
            result.notes.append(f"device data was not compared: {why or 'the recording has none'}")
            limits = None
        spellings = {} if self._benchmark.port or result.target == "cuda" else port.spellings
        ported = Runnable(built, result.port, self._workshop.access, scratch, limits, spellings)
        self._programs = [live, ported] if live else [ported]
        if not self._judging:
            return
        baseline: Baseline
        if live:
            live.limits = live.limits and limits
            baseline, ported.limits = original.baseline(live), live.limits
        elif entry:
            emulated = functools.partial(original.emulated, limits)
            baseline = RecordedBaseline(*entry.observations(self._benchmark.project, settings), emulated)
        Judge(baseline, ported, result, original.adapts_to_device()).decide()

    def _write(self, port: Port) -> Path:
        self.result.diagnostics = port.diagnostics
        return write_scratch_port(port, self._benchmark.project, self.result.target)

    def _build_port(self, directory: Path, level: Instrumentation) -> tuple[Build, str | None]:
        built, why = self._workshop.build(self._benchmark, directory, self.result.port, self._runs, level)
        diagnostics = self.result.diagnostics
        if built.ok:
            return built, why
        if blocker := next((found for found in diagnostics if found.unsupported), None):
            raise ConcludedError(Verdict.UNSUPPORTED, blocker.reason, "\n".join(map(str, diagnostics)))
        raise ConcludedError(Verdict.BUILD_FAILED, built.first_error, tail(built.log))

    def _build_only(self, directory: Path, why: str) -> NoReturn:
        """With nothing to run, the most that can be said is whether a real compiler takes the port."""
        if KINDS[self.result.port.toolchain].runs_on == "emulator":
            if self._request.named_toolchains or not find.is_present("hip-amd"):
                raise ConcludedError(Verdict.UNSUPPORTED, why)
            self.result.port = Side("hip-amd")
        self._build_port(directory, Instrumentation.NONE)
        raise ConcludedError(Verdict.BUILDS, f"not run: {why}")
