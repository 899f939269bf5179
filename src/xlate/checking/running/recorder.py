"""Run an original, and make an entry of a recording."""

import datetime

from xlate.base.version import __version__
from xlate.checking.data.limits import RECORDED
from xlate.checking.result import Side
from xlate.checking.running import recording
from xlate.checking.running.original import Original
from xlate.checking.running.recording import Entry, StoredRun, StoredTiming
from xlate.checking.running.runnable import Runnable
from xlate.checking.running.workshop import Benchmark, Workshop
from xlate.checking.timing import sampling
from xlate.checking.timing.figures import patterns_for
from xlate.tracing.instrument import Instrumentation


class Recorder:
    """Records one original with one set of arguments.

    `observe` can run for many benchmarks at once, and `finish` for one at a time. Both raise ConcludedError.
    """

    def __init__(
        self, workshop: Workshop, benchmark: Benchmark, toolchain: str, arguments: list[list[str]] | None
    ) -> None:
        self.benchmark, self.notes = benchmark, list[str]()
        self._workshop, self._side, self._arguments = workshop, Side(toolchain), arguments
        self._patterns = patterns_for(benchmark.project, benchmark.settings)

    def observe(self) -> tuple[Entry, Runnable]:
        benchmark, side = self.benchmark, self._side
        hashes = recording.source_hashes(benchmark.project, self._arguments)
        with benchmark.reserved() as scratch:
            original = Original(self._workshop, benchmark, self._arguments, scratch, self.notes)
            program = original.build(side, Instrumentation.PROBES, RECORDED if benchmark.settings.data_check else None)
            baseline = original.baseline(program)
            while baseline.add_run():
                pass
            first, *others = map(StoredRun.of, baseline.runs)
            baseline.try_without_kernels()
            without_kernels = StoredRun.of(baseline.control) if baseline.control else None
        if side.modernized:
            self.notes.append("the original builds only after `xlate modernize`")
        runs = [first]
        for run in others:
            if run.traces == first.traces:
                run.traces = None
            if run not in runs and (run.traces is not None or _text(run) != _text(first)):
                runs.append(run)
        if without_kernels:
            without_kernels.traces = []
        entry = Entry(
            arguments=self._arguments,
            make_args=benchmark.settings.make_args,
            commands=side.commands,
            toolchain=side.toolchain,
            device=side.device or "",
            date=datetime.date.today().isoformat(),
            xlate=__version__,
            source_hashes={name: digest for name, digest in hashes.items() if name not in first.files},
            limits=program.limits,
            timings=[],
            runs=runs,
            without_kernels=without_kernels,
            program=benchmark.settings.program,
            configure_args=benchmark.settings.configure_args,
        )
        return entry, program

    def finish(self, entry: Entry, program: Runnable) -> None:
        """Take the timings, and store the entry."""
        with self.benchmark.reserved():
            try:
                plan = sampling.plan([program], self._workshop.request.clocks)
                (samples,) = sampling.take_samples([program], plan, self._patterns)
                entry.timings = [StoredTiming(*figure, values) for figure, values in samples.items()]
            except sampling.TimedRunError as error:
                self.notes.append(f"no timings: {error}")
            recording.store(self.benchmark.project, entry)


def _text(run: StoredRun) -> object:
    return run.stdout, run.stderr, run.files
