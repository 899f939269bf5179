"""Compare a port's run with the baseline, and decide the verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from xlate.checking.data.check import Criteria, DataComparison, Finding, compare_data
from xlate.checking.data.locate import locate
from xlate.checking.data.numbers import Tolerance
from xlate.checking.evidence import shows_results, weigh
from xlate.checking.files import FileComparison, compare_files
from xlate.checking.result import ConcludedError, Result, Verdict
from xlate.checking.running.baseline import Baseline
from xlate.checking.running.runnable import Observation, Runnable
from xlate.checking.text.compare import Comparison, Difference, Expectation
from xlate.checking.text.output import Kind
from xlate.emulator import amd

_SHOWN_DIFFERENCES = 12


@dataclass(frozen=True)
class _Findings:
    """All comparisons of one run of the port with the baseline."""

    run: Observation
    text: Comparison
    """Of both streams and of text files."""
    files: FileComparison
    data: DataComparison
    same_status: bool

    @property
    def differ(self) -> bool:
        return bool(self.text.differences or self.files.problems or self.data.first) or not self.same_status


def _diff(differences: list[Difference]) -> list[str]:
    lines = ["--- original", "+++ port"]
    for found in differences[:_SHOWN_DIFFERENCES]:
        lines.append(
            f"@@ {found.source or 'line'}{':' if found.source else ' '}{found.number} @@ {found.detail}".rstrip()
        )
        lines += [sign + line.text[:300] for sign, line in (("-", found.original), ("+", found.port)) if line]
    if len(differences) > _SHOWN_DIFFERENCES:
        lines.append(f"... and {len(differences) - _SHOWN_DIFFERENCES} more lines")
    return lines


class Judge:
    """Runs the port, compares it with the baseline, and writes the verdict into a result."""

    def __init__(self, baseline: Baseline, port: Runnable, result: Result, adapts_to_device: bool) -> None:
        self._baseline, self._port, self._result = baseline, port, result
        self._settings = settings = port.build.settings
        self._criteria = Criteria(Tolerance(settings.rtol, settings.atol), settings.ignore_buffers, adapts_to_device)

    def decide(self) -> None:
        """Fill in the result, or raise ConcludedError."""
        found = self._settled(self._run_port())
        # Probes wait for each kernel, which hides a missing synchronisation. The emulator is synchronous anyway.
        if not found.differ and self._port.limits and not self._port.build.toolchain.emulated:
            plain = self._settled(self._run_port(traced=False), found.data)
            if plain.differ:
                self._result.notes.append("this shows only without probes, which wait for each kernel")
                found = plain
        self._result.notes += found.files.notes
        if found.differ:
            self._blame(found)
        else:
            self._weigh(found)

    def _run_port(self, *, traced: bool = True) -> Observation:
        port, timeout = self._port, self._settings.timeout
        run = port.run(traced=traced)
        problem = run.breakdown(timeout)
        if problem is None:
            return run
        if traced and port.limits and not run.outcome.timed_out and not any(each.unfinished for each in run.traces):
            plain = port.run(traced=False)
            if not plain.breakdown(timeout):
                self._result.notes.append(f"device data was not compared: with probes, the port {problem}")
                port.limits = None
                return plain
        if lacking := amd.lacking(run.outcome.stderr):
            raise ConcludedError(Verdict.UNSUPPORTED, lacking)
        verdict = Verdict.TIMEOUT if run.outcome.timed_out else Verdict.RUN_FAILED
        finding = self._compare_data(run).first
        if finding:
            self._result.first_difference = locate(finding, None)
        details = "\n".join(map(str, filter(None, [self._result.first_difference, run.last_words])))
        raise ConcludedError(verdict, f"the port {problem}{self._fatal_launch(run)}", details)

    @staticmethod
    def _fatal_launch(run: Observation) -> str:
        number, site = next((trace.unfinished for trace in run.traces if trace.unfinished), (0, None))
        return f", in kernel `{site.label}` (launch {number}, {site})" if site else ""

    def _settled(self, run: Observation, data: DataComparison | None = None) -> _Findings:
        """Compare `run`. If it differs, run the original more often first, to see whether that varies as much."""
        found = self._compare(run, data)
        while found.differ and found.same_status and self._baseline.add_run():
            found = self._compare(run, data)
        if found.differ and not self._criteria.tolerance.lenient:
            if self._port.limits:
                self._baseline.try_rounding()
            self._criteria = replace(self._criteria, tolerance=replace(self._criteria.tolerance, lenient=True))
            found = self._compare(run, data)
        return found

    def _compare_data(self, run: Observation) -> DataComparison:
        if not self._port.limits:
            return DataComparison()
        first = self._baseline.runs[0]
        failed = run.outcome.status != first.outcome.status
        return compare_data(first.traces, run.traces, self._baseline.noise, self._criteria, failed=failed)

    def _compare(self, run: Observation, data: DataComparison | None = None) -> _Findings:
        data, runs, rounded = data or self._compare_data(run), self._baseline.runs, self._baseline.rounded
        # A printed rounding error, say, is masked only where device data vouches for the port.
        if rounded and data.suffices and not data.first and not rounded.failure(self._settings):
            runs = [*runs, rounded]
        stdout, stderr = (Expectation([each.streams[n] for each in runs], self._settings) for n in (0, 1))
        text = stdout.compare(run.streams[0])
        # Runtimes and drivers add warnings of their own there.
        text.extend(stderr.compare(run.streams[1], extra_lines_allowed=True))
        files = compare_files([each.files for each in runs], run.files, self._settings, self._criteria.tolerance)
        text.extend(files.text)
        return _Findings(run, text, files, data, run.outcome.status == runs[0].outcome.status)

    def _rerun(self, requests: Mapping[str, int]) -> Finding | None:
        original = self._baseline.rerun(requests)
        if original is None:
            return None
        run = self._port.run(requests=requests)
        failed = run.outcome.status != self._baseline.runs[0].outcome.status
        return compare_data(original[0], run.traces, original[1], self._criteria, failed=failed).first

    def _blame(self, found: _Findings) -> None:
        """Conclude with a mismatch, and describe the differences."""
        result, differences, run = self._result, found.text.differences, found.run
        result.evidence = weigh(found.text, None, found.data, found.files.agreed)
        reasons, details = [], []
        if found.data.first:
            first = result.first_difference = locate(found.data.first, self._rerun)
            reasons.append(f"{first.place}: {first.change}")
            details.append(str(first))
        if not found.same_status:
            expected = self._baseline.runs[0].outcome.status
            where = self._fatal_launch(run)
            reasons.append(f"the port ends with status {run.outcome.status}{where}, the original with {expected}")
        elif differences:
            detail = f": {differences[0].detail}" if differences[0].detail else ""
            place = f" in {differences[0].source}" if differences[0].source else ""
            reasons.append(
                f"{len(differences)} line{'s differ' if len(differences) > 1 else ' differs'}{place}{detail}"
            )
        details += found.files.problems
        if differences:
            details += _diff(differences)
        elif not found.same_status:
            details.append(run.last_words)
        raise ConcludedError(Verdict.MISMATCH, "; ".join(reasons + found.files.problems[:1]), "\n".join(details))

    def _weigh(self, found: _Findings) -> None:
        """With no difference found, decide whether enough was compared for a match."""
        result, data = self._result, found.data
        depends = data.suffices or self._depends_on_kernels()
        result.evidence = weigh(found.text, depends, data, found.files.agreed)
        gaps = data.gaps
        if not gaps and self._port.limits and not data.values:
            gaps = ["no probe saw a kernel write anything"]
        result.notes += [f"device data does not settle it: {gap}" for gap in gaps[:3]]
        arguments = {word for command in self._port.side.commands for word in command.split()}
        compared = bool(found.text.compared or found.files.agreed_binary)
        shown = (depends and compared) or found.files.agreed_binary or shows_results(found.text, arguments)
        if depends is False:
            result.reason = (
                "nothing that was compared depends on the kernels: the original prints the same without them"
            )
        elif not (data.suffices or shown):
            result.reason = "the program prints no result and no check of one"
        else:
            result.verdict, result.reason = Verdict.MATCH, str(result.evidence)
        if result.port.toolchain == "hip-emu":
            result.reason += "; AMD's code was not run"

    def _depends_on_kernels(self) -> bool | None:
        """Whether the original prints or writes anything else when its kernels do nothing."""
        control = self._baseline.without_kernels()
        if control is None:
            return None
        found = self._compare(control, DataComparison())
        # A line that holds a timing may hold another that was not recognised, and this run's are all far shorter.
        changed = [each.original or each.port for each in found.text.differences]
        if not found.same_status or found.files.problems or any(c and Kind.TIMING not in c.kinds for c in changed):
            return True
        return None if changed else False
