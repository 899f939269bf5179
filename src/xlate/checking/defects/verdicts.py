"""What the defects of an original and of its port add to a verdict."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from xlate.base.errors import XlateError
from xlate.checking.defects.checker import TOOLCHAINS, check
from xlate.checking.defects.findings import Finding, Report
from xlate.checking.result import Result, Verdict
from xlate.checking.running.workshop import Benchmark, Request

_LEAST_SECONDS = 20
_SLOWDOWN = 40
"""These limit the check that no one has asked for, of the original of a mismatch."""


def add_defects(result: Result, benchmark: Benchmark, port: Path | None, request: Request) -> None:
    """Say whether the original of a mismatch has a defect and, with the setting `check`, fail a port with a new one."""
    if benchmark.settings.check and result.verdict in (
        Verdict.MATCH,
        Verdict.MISMATCH,
        Verdict.INCONCLUSIVE,
        Verdict.BUILDS,
    ):
        if port and result.target == "hip":
            _compare(
                result, check(benchmark, benchmark.project, "cuda", request), check(benchmark, port, "hip", request)
            )
            return
        result.notes.append(f"the port was not checked for defects: only HIP can be, on {TOOLCHAINS['hip']}")
    if result.verdict is Verdict.MISMATCH:
        try:
            report = check(_hurried(benchmark, result), benchmark.project, "cuda", request)
        except (XlateError, OSError):
            return
        _remark_on_original(result, report)


def _hurried(benchmark: Benchmark, result: Result) -> Benchmark:
    emulated = (side.run_seconds or 0 for side in (result.original, result.port) if side.is_emulated)
    limit = min(max(_SLOWDOWN * max(emulated, default=0), _LEAST_SECONDS), benchmark.settings.timeout)
    return replace(benchmark, settings=msgspec.structs.replace(benchmark.settings, timeout=limit))


def _first_of(findings: Sequence[Finding]) -> str:
    return f"{findings[0]}{f' (and {len(findings) - 1} more)' if len(findings) > 1 else ''}"


def _remark_on_original(result: Result, report: Report) -> None:
    result.original_defects = report.findings
    if report.findings:
        result.notes.append(f"the original itself has a defect, as `xlate check` shows: {_first_of(report.findings)}")


def _compare(result: Result, original: Report, port: Report) -> None:
    _remark_on_original(result, original)
    new = _beyond(port.findings, [*original.findings, *original.suppressed])
    if new and not original.complete:
        why = original.programs[0].reason
        result.notes.append(f"the port has a defect, and the original was not checked whole ({why}): {_first_of(new)}")
    elif new:
        result.port_defects = new
        reason = f"the port has a defect that the original lacks: {_first_of(new)}"
        if result.verdict is Verdict.MISMATCH:
            result.notes.append(reason)
        else:
            result.verdict, result.reason, result.details = Verdict.MISMATCH, reason, "\n".join(map(str, new))
        return
    elif not port.complete:
        result.notes.append(f"the port was not checked whole for defects: {port.programs[0].reason}")
    if (new or not port.complete) and result.verdict is Verdict.MATCH:
        result.verdict, result.reason = Verdict.INCONCLUSIVE, f"the results match, but {result.notes.pop()}"


def _sort_of(finding: Finding) -> Hashable:
    """What a defect keeps in a port, where files and lines may be others."""
    return finding.kind, finding.memory, frozenset(each.kernel for each in finding.accesses)


def _beyond(ports: Sequence[Finding], originals: Sequence[Finding]) -> list[Finding]:
    """The port's defects that are left when each of the original's has excused one of its sort."""
    excuses = Counter(map(_sort_of, originals))
    lines = {frozenset(each.source for each in finding.accesses) for finding in originals}
    left = []
    # Those on lines that the original has too are excused first.
    for finding in sorted(ports, key=lambda found: frozenset(each.source for each in found.accesses) not in lines):
        excuses[_sort_of(finding)] -= 1
        if excuses[_sort_of(finding)] < 0:
            left.append(finding)
    return left
