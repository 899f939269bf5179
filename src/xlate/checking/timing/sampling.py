"""Timed runs. They have no data probes at work, and kernel times come from runs of their own."""

import tempfile
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from xlate.base.process import Outcome
from xlate.checking.data.trace import read_traces
from xlate.checking.running.runnable import Runnable
from xlate.checking.timing import kernels
from xlate.checking.timing.figures import Figure, find_figures, is_rate
from xlate.checking.timing.ratios import KERNEL, WALL, Measure
from xlate.tracing.library import trace_environment

CLOCKS = (WALL[0], KERNEL[0])
_USUAL_REPEAT = 5
_USUAL_SECONDS = 60
# Otherwise CUDA loads a kernel at its first launch, between the events, and SYCL's events have no times.
_FOR_EVENTS = {"CUDA_MODULE_LOADING": "EAGER", "XLATE_PROFILE": "1"}

Samples = Mapping[Figure, list[float]]


class TimedRunError(Exception):
    """A timed run failed, so there are no timings."""


@dataclass(frozen=True)
class Plan:
    """How many timed and untimed runs to make, and with which clocks."""

    repeat: int
    warmup: int
    clocks: Collection[str]


def plan(programs: Sequence[Runnable], clocks: Collection[str]) -> Plan:
    """The plan that the settings ask for. By default it is up to five rounds in a minute on GPUs, and one on a CPU."""
    settings = programs[0].build.settings
    if settings.repeat is not None or settings.max_slowdown is not None:
        return Plan(_USUAL_REPEAT if settings.repeat is None else settings.repeat, settings.warmup, clocks or CLOCKS)
    if any(program.build.toolchain.on_cpu for program in programs):
        return Plan(1, 0, clocks or [WALL[0]])
    a_round = len(clocks or CLOCKS) * sum(program.side.run_seconds or 0 for program in programs)
    repeat = min(max(int(_USUAL_SECONDS / (a_round or 1)), 1), _USUAL_REPEAT)
    return Plan(repeat, settings.warmup if repeat > 1 else 0, clocks or CLOCKS)


def _execute(program: Runnable, variables: Mapping[str, str]) -> Outcome:
    outcome = program.execute(variables, alone=True)
    if outcome.timed_out or outcome.status != program.build.settings.exit_status:
        how = "ran out of time" if outcome.timed_out else f"ended with status {outcome.status}"
        raise TimedRunError(f"a timed run with {program.side.toolchain} {how}")
    return outcome


def _sample(program: Runnable, clock: str, patterns: Sequence[str]) -> dict[Figure, float]:
    if clock == WALL[0]:
        outcome = _execute(program, {})
        return {WALL: outcome.seconds} | find_figures(f"{outcome.stdout}\n{outcome.stderr}", patterns)
    if not program.build.instrumentation.has_probes:
        return {}
    with tempfile.TemporaryDirectory() as name:
        _execute(program, trace_environment(Path(name), {"TIMES": 1}) | _FOR_EVENTS)
        return kernels.kernel_figures(read_traces(Path(name)))


def take_samples(programs: Sequence[Runnable], chosen: Plan, patterns: Sequence[str]) -> list[Samples]:
    """Time each program. They take turns, in alternating order, so that a drifting clock rate affects all alike."""
    samples: list[dict[Figure, list[float]]] = [defaultdict(list) for _ in programs]
    for _ in range(chosen.warmup if chosen.repeat else 0):
        for program in programs:
            _execute(program, {})
    for number in range(chosen.repeat):
        for clock in chosen.clocks:
            for program, own in list(zip(programs, samples, strict=True))[:: -1 if number % 2 else 1]:
                for figure, value in _sample(program, clock, patterns).items():
                    own[figure].append(value)
    return [{figure: values for figure, values in own.items() if len(values) == chosen.repeat} for own in samples]


def measures(original: Samples, port: Samples) -> list[Measure]:
    common = [figure for figure in original if figure in port and figure[1] not in kernels.UNITS]
    common.sort(key=lambda figure: figure not in (WALL, KERNEL))
    return [Measure.of(*figure, original[figure], port[figure], is_rate(figure)) for figure in common]
