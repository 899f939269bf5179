"""Verdicts as CSV, and as the Markdown summary of a CI job."""

from collections import Counter
from collections.abc import Sequence

from xlate.base.words import counted
from xlate.checking.result import Result, Verdict
from xlate.report.text import markdown_table, to_csv
from xlate.report.verdicts.means import means

_TITLES = (
    "benchmark target toolchain verdict failed expected_to_fail flaky cached reason seconds "
    "clock slowdown slowdown_low slowdown_high timing_caveat original_device port_device"
).split()
_MOST_ROWS = 500
"""GitHub drops a summary of over 1 MiB."""


def _row(result: Result) -> list[object]:
    main = result.timings.main if result.timings else None
    timing = [main.name, main.slowdown, *(main.interval or (None, None))] if main else [None] * 4
    return [
        *(result.benchmark, result.target, result.port.toolchain, result.verdict.value),
        *(result.failed, result.expected_to_fail, result.flaky, result.cached, result.reason),
        *(round(result.cost.seconds, 3), *timing, result.timings and result.timings.caveat),
        *(result.original.device, result.port.device),
    ]


def results_csv(results: Sequence[Result]) -> str:
    return to_csv(_TITLES, map(_row, results))


def tally(results: Sequence[Result]) -> str:
    counts, marks = Counter(each.verdict for each in results), Counter(m for each in results for m in each.marks)
    verdicts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict]) or "no benchmarks"
    marked = ", ".join(f"{count} {mark}" for mark, count in marks.items())
    return f"{verdicts} ({marked})" if marked else verdicts


def _table(results: Sequence[Result]) -> str:
    rows = ((each.benchmark, each.port.toolchain, each.summary, each.reason[:300]) for each in results[:_MOST_ROWS])
    more = f"\nAnd {len(results) - _MOST_ROWS} more.\n" if len(results) > _MOST_ROWS else ""
    return markdown_table(("Benchmark", "Toolchain", "Verdict", "Evidence or reason"), rows) + more


def job_summary(results: Sequence[Result]) -> str:
    failed = [each for each in results if each.failed]
    notable = [*failed, *(each for each in results if each.flaky and not each.failed)]
    rest = [each for each in results if not (each.failed or each.flaky)]
    outcome = f"{len(failed)} of {len(results)} failed" if failed else f"{counted(len(results), 'result')}, no failure"
    parts = [f"## xlate verify: {outcome}\n", tally(results) + "\n"]
    if notable:
        parts.append(_table(notable))
    parts += [f"{mean}\n" for mean in means(results) if mean.benchmarks > 1]
    if rest:
        parts += [f"<details><summary>{len(rest)} as expected</summary>\n", _table(rest), "</details>\n"]
    return "\n".join(parts)
