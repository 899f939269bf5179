"""Time a port against its original, and check the limit on its slowdown."""

from collections.abc import Collection, Sequence

from xlate.checking.result import Result
from xlate.checking.running.recording import Entry
from xlate.checking.running.runnable import Runnable
from xlate.checking.timing import kernels, sampling
from xlate.checking.timing.ratios import Timings


def _caveat(result: Result) -> str:
    if result.original.is_emulated or result.port.is_emulated:
        return "emulator"
    if result.original.device != result.port.device:
        return "different devices"
    return "recording" if result.original.recording else ""


def add_timings(
    result: Result, original: Runnable | Entry, port: Runnable, clocks: Collection[str], patterns: Sequence[str]
) -> None:
    """Time both sides, or only the port if `original` is a recording, and put the ratios in `result`."""
    programs = [port] if isinstance(original, Entry) else [original, port]
    limit, timings = port.build.settings.max_slowdown, Timings(caveat=_caveat(result))
    plan = sampling.plan(programs, clocks)
    try:
        samples = sampling.take_samples(programs, plan, patterns)
        if isinstance(original, Entry):
            samples.insert(0, {(each.name, each.unit): each.samples for each in original.timings})
        timings.measures, timings.kernels = sampling.measures(*samples), kernels.by_kernel(*samples)
    except sampling.TimedRunError as error:
        result.notes.append(f"no timings: {error}")
    result.timings = timings if plan.repeat else None
    if limit is not None:
        hold_to_limit(result, timings, limit)


def hold_to_limit(result: Result, timings: Timings, limit: float) -> None:
    """Mark the port as too slow if the whole interval lies above `limit`, so that noise cannot fail a run."""
    main = timings.main
    if timings.caveat:
        result.notes.append(f"the limit on slowdown does not apply to this ratio ({timings.caveat})")
    elif main is None or main.interval is None:
        result.notes.append("the limit on slowdown was not checked: that takes three timed runs or more")
    elif main.interval[0] > limit:
        timings.too_slow = True
        result.reason = f"too slow: {main.slowdown:.2f} times the {main.name} time, over {limit:g}; {result.reason}"
    elif main.interval[1] > limit:
        result.notes.append(f"the slowdown may exceed {limit:g}: raise --repeat to find out")
