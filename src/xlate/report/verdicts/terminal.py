"""Verdicts and timings for the terminal."""

import itertools
import statistics
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from xlate.base.words import printable
from xlate.checking.result import Result, Side, Verdict
from xlate.checking.timing.ratios import Measure
from xlate.report.kernels import TITLES, kernel_rows
from xlate.report.verdicts.means import CAVEATS, means
from xlate.report.verdicts.summaries import tally

_DIFF_COLOURS = {"-": "red", "+": "green", "@": "cyan"}
_SHOWN_MEASURES, _SHOWN_KERNELS = 5, 10


def _plain(text: str, style: str = "") -> Text:
    """`text` without markup and without control characters, since it may be a program's output."""
    return Text(printable(text), style)


def _place(side: Side) -> str:
    place = f"{side.toolchain} on {side.device}" if side.device else side.toolchain
    return f"{place}, from a recording" if side.recording else place


def _print_table(console: Console, titles: Sequence[str], rows: Sequence[Sequence[Text]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for title in titles:
        is_long, is_number = title in ("evidence or reason", "measure"), title in ("original", "port")
        table.add_column(title, no_wrap=not is_long, overflow="fold", justify="right" if is_number else "left")
    for row in rows:
        table.add_row(*row)
    with console.capture() as captured:
        console.print(table)
    print(*map(str.rstrip, captured.get().splitlines()), "", sep="\n")


def _verdict_row(result: Result) -> list[Text]:
    colour = "red" if result.failed else "green" if result.verdict is Verdict.MATCH and not result.flaky else "yellow"
    reason = "\n".join([result.reason[:300], *(f"note: {note}" for note in result.notes)])
    return [_plain(result.benchmark), Text(result.port.toolchain), Text(result.summary, colour), _plain(reason)]


def _timing_rows(result: Result) -> list[list[Text]]:
    rows = []
    for measure in result.timings.measures[:_SHOWN_MEASURES] if result.timings else ():
        caveat = f" ({result.timings.caveat})" if result.timings and result.timings.caveat else ""
        cells = result.benchmark, result.port.toolchain, measure.name[:60], *_medians(measure), f"{measure}{caveat}"
        rows.append(list(map(_plain, cells)))
    for variant in result.variants:
        for measure in variant.measures[:_SHOWN_MEASURES]:
            against = f"{result.port.toolchain} against {variant.name}"
            rows.append(
                list(map(_plain, (result.benchmark, against, measure.name[:60], *_medians(measure), str(measure))))
            )
    return rows


def _medians(measure: Measure) -> list[str]:
    return [f"{statistics.median(samples):.4g} {measure.unit}" for samples in (measure.original, measure.port)]


def print_verdicts(results: Sequence[Result]) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = 400
    for result in results:
        if result.details and (result.failed or result.flaky):
            console.print(_plain(f"{result.benchmark} ({result.port.toolchain}): {result.verdict}", "bold"))
            for line in result.details.splitlines():
                style = _DIFF_COLOURS.get(line[:1], "") if result.verdict is Verdict.MISMATCH else ""
                console.print(_plain(f"  {line}", style), soft_wrap=True)
            console.print()
    if kernels := [row for result in results for row in itertools.islice(kernel_rows(result), _SHOWN_KERNELS)]:
        known = [place for place in range(len(TITLES)) if any(row[place] != "-" for row in kernels)]
        _print_table(console, [TITLES[p] for p in known], [[_plain(row[p]) for p in known] for row in kernels])
    if timed := [row for result in results for row in _timing_rows(result)]:
        _print_table(console, ("benchmark", "toolchain", "measure", "original", "port", "slowdown"), timed)
    _print_table(console, ("benchmark", "toolchain", "verdict", "evidence or reason"), list(map(_verdict_row, results)))

    ran = [result for result in results if result.port.run_seconds is not None]
    for original, port in dict.fromkeys((_place(result.original), _place(result.port)) for result in ran):
        console.print(_plain(f"Original: {original}. Port: {port}."), soft_wrap=True)
    for mean in means(results):
        if mean.benchmarks > 1:
            print(mean)
    for caveat in dict.fromkeys(result.timings.caveat for result in results if result.timings):
        if caveat:
            print(CAVEATS[caveat])
    print(tally(results))
