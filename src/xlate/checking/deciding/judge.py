"""Run the port, and decide the verdict."""

import functools
from dataclasses import replace

from xlate.base.words import counted
from xlate.checking.data.check import DataComparison
from xlate.checking.data.locate import locate
from xlate.checking.deciding.comparer import Comparer, Findings
from xlate.checking.deciding.trials import Trials
from xlate.checking.evidence import is_all_nan, shows_results, weigh
from xlate.checking.result import ConcludedError, Result, Verdict
from xlate.checking.running.baseline import Baseline
from xlate.checking.running.runnable import Observation, Runnable
from xlate.checking.running.traits import Traits
from xlate.checking.text.compare import Difference
from xlate.checking.text.output import Kind
from xlate.tracing.library import CLOCKS

_SHOWN_DIFFERENCES = 12
_STEADY = {CLOCKS: "steady"}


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


def _fatal_launch(run: Observation) -> str:
    number, site = next((trace.unfinished for trace in run.traces if trace.unfinished), (0, None))
    return f", in kernel `{site.label}` (launch {number}, {site})" if site else ""


class Judge:
    """Runs the port, compares it with the baseline, and writes the verdict into a result."""

    def __init__(self, baseline: Baseline, port: Runnable, result: Result, traits: Traits) -> None:
        self._port, self._result, self._traits = port, result, traits
        self._comparer = Comparer(baseline, port.build.settings, traits)

    def decide(self) -> None:
        """Fill in the result, or raise ConcludedError."""
        found = self._comparer.settled(self._run_port())
        found = self._with_steady_clocks(found) or found
        if found.differ:
            self._blame(self._comparer, found)
        if failure := Trials(self._comparer, self._port, found, self._result.notes).first_failure():
            self._result.notes.append(f"this shows only when {failure.condition}")
            self._require_an_end(failure.comparer, failure.findings.run)
            self._blame(failure.comparer, failure.findings)
        self._weigh(found)

    def _run_port(self) -> Observation:
        port = self._port
        run = port.run()
        problem = run.breakdown(port.time_limit)
        if problem and port.limits and not run.outcome.timed_out and not any(each.unfinished for each in run.traces):
            plain = replace(port, limits=None).run()
            if not plain.breakdown(port.time_limit):
                self._result.notes.append(f"device data was not compared: with probes, the port {problem}")
                port.limits = None
                return plain
        self._require_an_end(self._comparer, run)
        return run

    def _require_an_end(self, comparer: Comparer, run: Observation) -> None:
        problem = run.breakdown(self._port.time_limit)
        if problem is None:
            return
        if lacking := run.lacking:
            raise ConcludedError(Verdict.UNSUPPORTED, lacking)
        verdict = Verdict.TIMEOUT if run.outcome.timed_out else Verdict.RUN_FAILED
        if finding := comparer.compare_data(run).first:
            self._result.first_difference = locate(finding, None)
        details = "\n".join(map(str, filter(None, [self._result.first_difference, run.last_words])))
        raise ConcludedError(verdict, f"the port {problem}{_fatal_launch(run)}", details)

    def _with_steady_clocks(self, found: Findings) -> Findings | None:
        """Where the data falls short and follows the clock, as from a seed, go on with steady clocks on both sides."""
        baseline = self._comparer.baseline
        if not self._port.limits or found.data.vouches:
            return None
        baseline.try_fast_clocks()
        if baseline.with_fast_clocks is None or baseline.with_fast_clocks.hashes == baseline.runs[0].hashes:
            return None
        # Data that varies for another reason, such as the order of atomics, varies with steady clocks too.
        steady = baseline.changed(lambda program: program.under(_STEADY))
        if steady is None or not self._comparer.against(steady).compare_data(steady.runs[1]).suffices:
            return None
        if not found.data.problems and self._comparer.compare_data(steady.runs[0]).vouches:
            return None
        port = self._port.under(_STEADY)
        run = port.run()
        if run.breakdown(port.time_limit):
            return None
        self._port, self._comparer = port, self._comparer.against(steady)
        self._result.notes.append("the original's data follows the clock, so both sides were given steady clocks")
        return self._comparer.settled(run)

    def _blame(self, comparer: Comparer, found: Findings) -> None:
        """Conclude with a mismatch, and describe the differences."""
        result, differences, run = self._result, found.text.differences, found.run
        result.notes += found.files.notes
        result.evidence = weigh(found.text, None, found.data, found.files.agreed)
        reasons, details = [], []
        if found.data.first:
            first = result.first_difference = locate(found.data.first, functools.partial(comparer.rerun, run))
            reasons.append(f"{first.place}: {first.change}")
            details.append(str(first))
        reasons += found.data.problems[:1]
        if not found.same_status:
            expected, where = comparer.baseline.runs[0].outcome.status, _fatal_launch(run)
            reasons.append(f"the port ends with status {run.outcome.status}{where}, the original with {expected}")
        elif differences:
            detail = f": {differences[0].detail}" if differences[0].detail else ""
            place = f" in {differences[0].source}" if differences[0].source else ""
            reasons.append(
                f"{len(differences)} line{'s differ' if len(differences) > 1 else ' differs'}{place}{detail}"
            )
        details += found.data.problems + found.files.problems
        if differences:
            details += _diff(differences)
        elif not found.same_status:
            details.append(run.last_words)
        raise ConcludedError(Verdict.MISMATCH, "; ".join(reasons + found.files.problems[:1]), "\n".join(details))

    def _weigh(self, found: Findings) -> None:
        """With no difference found, decide whether enough was compared for a match."""
        result, data = self._result, found.data
        if not data.suffices:
            # Then the text has to show the result, and a timing that no word names must not pass for one.
            self._comparer.baseline.try_fast_clocks()
            found = self._comparer.compare(found.run, data)
        depends = data.suffices or self._depends_on_kernels()
        result.evidence = weigh(found.text, depends, data, found.files.agreed)
        gaps = data.gaps
        if not gaps and self._port.limits and not data.values:
            gaps = ["no probe saw a kernel write anything"]
        result.notes += [
            *found.files.notes,
            *data.notes[:3],
            *(f"device data does not settle it: {gap}" for gap in gaps[:3]),
        ]
        if extra := found.text.extra:
            result.notes.append(
                f"only the port prints {counted(len(extra), 'line')} on standard error: {extra[0].text[:100]}"
            )
        if lack := self._lack_of_evidence(found, depends):
            result.reason = lack
        else:
            result.verdict, result.reason = Verdict.MATCH, str(result.evidence)
        if result.port.toolchain == "hip-emu":
            result.reason += "; AMD's code was not run"
        if (result.original.is_emulated or result.port.is_emulated) and self._traits.math_libraries:
            result.reason += f"; the CPU stood in for {', '.join(self._traits.math_libraries)}"

    def _lack_of_evidence(self, found: Findings, depends_on_kernels: bool | None) -> str | None:
        if doubts := found.data.doubts + found.files.doubts:
            return doubts[0]
        if found.data.suffices:
            return None
        if self._launches_nothing():
            return "the program launches no kernel"
        if depends_on_kernels is False:
            return "nothing that was compared depends on the kernels: the original prints the same without them"
        if is_all_nan(found.text):
            return "the results that the program prints are all NaN"
        arguments = {word for command in self._port.side.commands for word in command.split()}
        if found.files.agreed_binary or (depends_on_kernels and found.text.compared):
            return None
        return None if shows_results(found.text, arguments) else "the program prints no result and no check of one"

    def _launches_nothing(self) -> bool:
        baseline = self._comparer.baseline
        known = baseline.launches_nothing()
        if known is not None:
            return known
        saw_none = baseline.runs[0].is_traced and not any(trace.kernels for trace in baseline.runs[0].traces)
        return saw_none and not self._traits.may_hide_launches

    def _depends_on_kernels(self) -> bool | None:
        """Whether the original prints or writes anything else when its kernels do nothing."""
        baseline = self._comparer.baseline
        baseline.try_without_kernels()
        if baseline.control is None:
            return None
        found = self._comparer.compare(baseline.control, DataComparison())
        changed = [each.original or each.port for each in found.text.differences]
        # Without the clocks, a line that holds a timing may hold another that no word names, and is far shorter here.
        telling = [line for line in changed if line and (baseline.with_fast_clocks or Kind.TIMING not in line.kinds)]
        if not found.same_status or found.files.problems or telling:
            return True
        return None if changed else False
