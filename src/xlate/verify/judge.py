"""Run an original and its port, both built, and decide the verdict."""

import tempfile
import threading
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from xlate.build import emulator, runs
from xlate.build.driver import Build
from xlate.process import OUTPUT_LIMIT, Outcome
from xlate.verify.compare import Comparison, Difference, Expectation
from xlate.verify.evidence import shows_results, weigh
from xlate.verify.output import Kind, Line, read_lines
from xlate.verify.result import Result, Side, Verdict

_BASELINE_RUNS = 2
_RUNS_BEFORE_BLAME = 5
"""A value that seldom varies may be alike in two runs, so a difference is checked against this many."""
_SHOWN_DIFFERENCES = 12
_GPU = threading.Lock()


class ConcludedError(Exception):
    """Ends a verification early, with its verdict."""

    def __init__(self, verdict: Verdict, reason: str, details: str = "") -> None:
        super().__init__(reason)
        self.verdict, self.reason, self.details = verdict, reason, details


def tail(text: str, lines: int = 15) -> str:
    return "\n".join(line[:300] for line in text.splitlines()[-lines:])


@dataclass(frozen=True)
class _Run:
    outcome: Outcome
    streams: tuple[list[Line], list[Line]]

    @property
    def last_words(self) -> str:
        return tail(self.outcome.stdout + self.outcome.stderr)


@dataclass
class Program:
    """One side, ready to run."""

    build: Build
    side: Side
    spellings: Mapping[str, str] = field(default_factory=dict)
    """Texts that this side prints where the other prints something else, with what to read them as."""

    def run(self, timeout: float | None = None, environment: Mapping[str, str] | None = None) -> _Run:
        settings = self.build.settings
        with nullcontext() if self.build.toolchain.on_cpu else _GPU:
            outcome = runs.execute(
                self.build, self.side.commands, timeout or settings.timeout, extra_environment=environment
            )
        if self.side.run_seconds is None:
            self.side.run_seconds, self.side.exit_status = outcome.seconds, outcome.status
        stdout, stderr = (
            [] if outcome.flooded or outcome.timed_out else self._read(text)
            for text in (outcome.stdout, outcome.stderr)
        )
        return _Run(outcome, (stdout, stderr))

    def _read(self, text: str) -> list[Line]:
        same = {str(self.build.directory): ".", self.side.device or "": "DEVICE", **self.spellings}
        for printed in sorted(filter(None, same), key=len, reverse=True):
            text = text.replace(printed, same[printed])
        return read_lines(text, self.build.settings)


def _breakdown(outcome: Outcome, timeout: float) -> str | None:
    """Why a run did not come to an orderly end."""
    if outcome.timed_out:
        return f"ran for over {timeout:g} s"
    if outcome.flooded:
        return f"printed over {OUTPUT_LIMIT >> 20} MiB"
    said = next((f": {line}" for line in outcome.stderr.splitlines() if line.startswith("xlate emulator")), "")
    if outcome.signal_name:
        return f"was killed by {outcome.signal_name}{said}"
    return "could not be started" if outcome.status in (126, 127) else None


def _run_original(original: Program) -> _Run:
    run, settings = original.run(), original.build.settings
    if run.outcome.timed_out:
        hint = "Give it `small_args` in xlate.toml" if original.build.toolchain.emulated else "Raise --timeout"
        raise ConcludedError(Verdict.TIMEOUT, f"the original ran for over {settings.timeout:g} s. {hint}.")
    problem = _breakdown(run.outcome, settings.timeout)
    if not problem and run.outcome.status != settings.exit_status:
        problem = f"ended with status {run.outcome.status}"
    if not problem and (failure := next((line for lines in run.streams for line in lines if line.fails), None)):
        problem = f"fails its own check: {failure.text.strip()[:100]}"
    if problem:
        raise ConcludedError(Verdict.BASELINE_FAILED, f"the original {problem}", run.last_words)
    return run


def _compare(baseline: list[_Run], run: _Run, original: Program) -> Comparison:
    stdout, stderr = (Expectation([each.streams[n] for each in baseline], original.build.settings) for n in (0, 1))
    comparison = stdout.compare(run.streams[0])
    # Runtimes and drivers add warnings of their own there.
    comparison.extend(stderr.compare(run.streams[1], extra_lines_allowed=True))
    return comparison


def _depends_on_kernels(original: Program, baseline: list[_Run]) -> bool | None:
    """A control experiment on the emulator: does the original print anything else when its kernels do nothing?"""
    if not original.build.toolchain.emulated:
        return None
    with tempfile.TemporaryDirectory() as directory:
        marker, timeout = Path(directory, "launched"), 2 * baseline[0].outcome.seconds + 2
        control = original.run(timeout, {emulator.SKIP_KERNELS: str(marker)})
        if not marker.exists() or _breakdown(control.outcome, timeout):
            return None
    if control.outcome.status != baseline[0].outcome.status:
        return True
    # A line that holds a timing may hold another that was not recognised, and this run's are all far shorter.
    changed = [found.original or found.port for found in _compare(baseline, control, original).differences]
    if any(line and Kind.TIMING not in line.kinds for line in changed):
        return True
    return None if changed else False


def _diff(differences: list[Difference]) -> str:
    lines = ["--- original", "+++ port"]
    for found in differences[:_SHOWN_DIFFERENCES]:
        lines.append(f"@@ line {found.number} @@ {found.detail}".rstrip())
        lines += [sign + line.text[:300] for sign, line in (("-", found.original), ("+", found.port)) if line]
    if len(differences) > _SHOWN_DIFFERENCES:
        lines.append(f"... and {len(differences) - _SHOWN_DIFFERENCES} more lines")
    return "\n".join(lines)


def judge(original: Program, port: Program, result: Result) -> None:
    """Fill in `result`, or raise ConcludedError."""
    baseline = [_run_original(original) for _ in range(_BASELINE_RUNS)]
    run = port.run()
    if problem := _breakdown(run.outcome, port.build.settings.timeout):
        verdict = Verdict.TIMEOUT if run.outcome.timed_out else Verdict.RUN_FAILED
        raise ConcludedError(verdict, f"the port {problem}", run.last_words)
    status, expected = run.outcome.status, baseline[0].outcome.status
    comparison = _compare(baseline, run, original)
    while comparison.differences and status == expected and len(baseline) < _RUNS_BEFORE_BLAME:
        baseline.append(_run_original(original))
        comparison = _compare(baseline, run, original)
    differences = comparison.differences
    if differences or status != expected:
        result.evidence = weigh(comparison, None)
        reason = f"the port ends with status {status}, the original with {expected}"
        if status == expected:
            first = f": {differences[0].detail}" if differences[0].detail else ""
            reason = f"{len(differences)} line{'s differ' if len(differences) > 1 else ' differs'}{first}"
        raise ConcludedError(Verdict.MISMATCH, reason, _diff(differences) if differences else run.last_words)

    depends = _depends_on_kernels(original, baseline)
    result.evidence = weigh(comparison, depends)
    arguments = {word for command in original.side.commands for word in command.split()}
    if depends is False:
        result.reason = "nothing that was compared depends on the kernels: the original prints the same without them"
    elif not (depends and comparison.compared) and not shows_results(comparison, arguments):
        result.reason = "the program prints no result and no check of one"
    else:
        result.verdict, result.reason = Verdict.MATCH, str(result.evidence)
