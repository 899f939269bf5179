"""The stages of one attempt at a verdict: choose the reference, translate, build both sides, and judge.

A stage that knows the verdict ends the attempt by raising ConcludedError.
"""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from xlate import emulator
from xlate.building import resources, runs
from xlate.building.driver import Build
from xlate.checking.data.limits import LIVE
from xlate.checking.deciding.judge import Judge
from xlate.checking.result import ConcludedError, Result, Side, Verdict, tail
from xlate.checking.running import recording
from xlate.checking.running.baseline import Baseline
from xlate.checking.running.original import NotBuiltError, Original
from xlate.checking.running.runnable import DEVICE, Runnable
from xlate.checking.running.traits import Traits
from xlate.checking.running.workshop import Benchmark, Workshop, write_scratch_port
from xlate.emulator import amd, gaps, stand_ins
from xlate.porting.port import Port
from xlate.toolchains import find
from xlate.toolchains.devices import devices_for
from xlate.toolchains.model import AMD_ON_CPU, KINDS
from xlate.tracing.instrument import Instrumentation


@dataclass
class Attempt:
    """What the stages work with, and the result that they fill in."""

    workshop: Workshop
    benchmark: Benchmark
    result: Result
    recordings: Sequence[recording.Entry]
    """Those that may stand in for the original."""
    translation: Callable[[], Port]
    """Translates the project at its first call. An existing port seldom needs that."""
    port_directory: Path | None = None
    """Where the port's sources are, once that is known."""


@dataclass(frozen=True)
class Reference:
    """What the port is compared with: the original run with `arguments`, or a recording of that."""

    arguments: list[list[str]] | None
    recorded: recording.Entry | None = None


@dataclass(frozen=True)
class Sides:
    """The original and the port, built and ready to run."""

    original: Runnable | recording.Entry
    port: Runnable


def prepare(attempt: Attempt, scratch: Path) -> tuple[Original, Sides]:
    """Do all that comes before the first run. Runs will keep their traces in `scratch`."""
    reference = _choose_reference(attempt)
    directory = attempt.port_directory = _translate(attempt)
    _require_devices(attempt, reference, directory)
    original = Original(attempt.workshop, attempt.benchmark, reference.arguments, scratch, attempt.result.notes)
    try:
        return original, _build_sides(attempt, reference, directory, original)
    except ConcludedError as end:
        if lacking := _lacking_in_emulator(attempt, reference, end):
            if stand_ins.nvidia_headers() is None:
                attempt.result.notes.append(f"`xlate toolchain install {stand_ins.TOOLCHAIN}` gives it more libraries")
            _build_only(attempt, reference, directory, f"the emulator lacks what this program uses: {lacking}")
        raise


def judge(attempt: Attempt, original: Original, sides: Sides) -> None:
    """Run both sides, compare them, and put the verdict in the result."""
    baseline: Baseline
    if isinstance(sides.original, Runnable):
        baseline = original.baseline(sides.original)
        # The original may have had to go on without its probes.
        sides.port.limits = sides.original.limits
    else:
        recorded, control = sides.original.observations(attempt.benchmark.project, attempt.benchmark.settings)
        baseline = Baseline(recorded, functools.partial(original.emulated, sides.port.limits), control)
    Judge(baseline, sides.port, attempt.result, Traits(attempt.benchmark.project)).decide()


def _choose_reference(attempt: Attempt) -> Reference:
    """Take a recording if a fresh one fits the arguments, and otherwise the original itself."""
    result, project, settings = attempt.result, attempt.benchmark.project, attempt.benchmark.settings
    given, port_on_cpu = attempt.workshop.request.arguments, attempt.workshop.toolchain(result.port).on_cpu
    arguments = runs.chosen_runs(given, settings, port_on_cpu)
    entry = next((each for each in attempt.recordings if each.is_for(arguments, settings)), None)
    stale = entry.staleness(project) if entry else None
    if entry and not stale:
        path = str(project / recording.FILE_NAME)
        result.original = Side(entry.toolchain, entry.device, entry.commands, recording=path)
        return Reference(arguments, entry)
    problem = f"the recording is stale: {stale}" if stale else "there is no recording for these arguments"
    if result.original.toolchain == result.port.toolchain:
        raise ConcludedError(Verdict.BASELINE_FAILED, f"{problem}. Run `xlate record`.")
    if attempt.recordings:
        result.notes.append(f"{problem}. `xlate record` makes a new one")
    return Reference(runs.chosen_runs(given, settings, port_on_cpu or result.original.is_emulated))


def _is_translated(attempt: Attempt) -> bool:
    """Whether the code under test is xlate's translation, and neither the user's port nor the original."""
    return attempt.result.target != "cuda" and attempt.benchmark.port is None


def _translate(attempt: Attempt) -> Path:
    """Return the directory of the code under test, and write a new port there if that is what is tested."""
    benchmark, result = attempt.benchmark, attempt.result
    if not _is_translated(attempt):
        return benchmark.port if benchmark.port and result.target != "cuda" else benchmark.project
    port = attempt.translation()
    result.diagnostics = port.diagnostics
    return write_scratch_port(port, benchmark.project, result.target)


def _require_devices(attempt: Attempt, reference: Reference, directory: Path) -> None:
    """If either side has no device to run on, only build the port."""
    result = attempt.result
    if attempt.workshop.toolchain(result.port).device is None:
        name = result.port.toolchain
    elif not (reference.recorded or devices_for(KINDS[result.original.toolchain].runs_on)):
        name = result.original.toolchain
    else:
        return
    _build_port(attempt, reference, directory, Instrumentation.NONE)
    result.run_expected = name not in attempt.workshop.request.toolchains
    device = "device" if KINDS[name].runs_on == "any" else "GPU"
    raise ConcludedError(Verdict.BUILDS, f"not run: there is no {device} for {name}")


def _build_sides(attempt: Attempt, reference: Reference, directory: Path, original: Original) -> Sides:
    """Build the port and, unless it is recorded, the original. Device data is compared only if both have probes."""
    result, settings, recorded = attempt.result, attempt.benchmark.settings, reference.recorded
    limits = None
    if settings.data_check:
        limits = recorded.limits if recorded else LIVE
    times_kernels = settings.repeat or settings.max_slowdown or not attempt.workshop.toolchain(result.port).on_cpu
    level = Instrumentation.PROBES if times_kernels else Instrumentation.SEEDS
    level = limits.instrumentation if limits else level

    baseline = recorded or original.build(result.original, level, limits)
    built, why_no_probes = _build_port(attempt, reference, directory, level)
    result.port.commands = runs.commands(built, reference.arguments)
    result.notes += resources.new_spills(result.original.resources, result.port.resources)
    if settings.data_check and (why_no_probes or not limits):
        result.notes.append(f"device data was not compared: {why_no_probes or 'the recording has none'}")
        limits = None
    if isinstance(baseline, Runnable) and limits is None:
        baseline.limits = None
    port = Runnable(built, result.port, attempt.workshop.access, original.scratch, limits)
    if _is_translated(attempt):
        port.spellings, port.origins = attempt.translation().spellings, attempt.translation().origins
    # Either side may print the other's device, as a program that lists the host's processor does.
    port.spellings = {result.original.device or "": DEVICE, **port.spellings}
    if isinstance(baseline, Runnable):
        baseline.spellings = {result.port.device or "": DEVICE}
    return Sides(baseline, port)


def _build_port(
    attempt: Attempt, reference: Reference, directory: Path, level: Instrumentation
) -> tuple[Build, str | None]:
    """As `Workshop.build`, but a failure is a verdict."""
    result = attempt.result
    built, why_no_probes = attempt.workshop.build(attempt.benchmark, directory, result.port, reference.arguments, level)
    if built.ok:
        return built, why_no_probes
    if blocker := next((found for found in result.diagnostics if found.unsupported), None):
        raise ConcludedError(Verdict.UNSUPPORTED, blocker.reason, "\n".join(map(str, result.diagnostics)))
    if lacking := gaps.lacking(built.log):
        _build_only(attempt, reference, directory, lacking)
    raise ConcludedError(Verdict.BUILD_FAILED, built.first_error, tail(built.log))


def _lacking_in_emulator(attempt: Attempt, reference: Reference, end: ConcludedError) -> str:
    """If `end` is a failed build for the emulator, the program's API families that the emulator does not have."""
    if isinstance(end, NotBuiltError):
        side = attempt.result.original
    elif reference.recorded and end.verdict is Verdict.BUILD_FAILED:
        side = attempt.result.port
    else:
        return ""
    present = amd.FAMILIES if side.toolchain == AMD_ON_CPU else emulator.FAMILIES
    return ", ".join(sorted(attempt.translation().families - present)) if side.is_emulated else ""


def _build_only(attempt: Attempt, reference: Reference, directory: Path, why: str) -> NoReturn:
    """Conclude a program that cannot run here, by whether a real compiler builds its port."""
    if attempt.result.port.is_emulated:
        if attempt.workshop.request.toolchains or not find.is_present("hip-amd"):
            raise ConcludedError(Verdict.UNSUPPORTED, why)
        attempt.result.port = Side("hip-amd")
    _build_port(attempt, reference, directory, Instrumentation.NONE)
    raise ConcludedError(Verdict.BUILDS, f"not run: {why}")
