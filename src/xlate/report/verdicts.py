"""Verdicts and timings for the terminal."""

import re
import statistics
from collections import Counter
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from xlate.report.means import means
from xlate.verify.result import Result, Side, Verdict
from xlate.verify.timing.ratios import Measure

_COLOURS = {Verdict.MATCH: "green", Verdict.BUILDS: "yellow", Verdict.INCONCLUSIVE: "yellow"}
_DIFF_COLOURS = {"-": "red", "+": "green", "@": "cyan"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SHOWN_MEASURES = 5
_CAVEATS = {
    "emulator": "Times of the emulator are CPU times, and say nothing about a GPU.",
    "different devices": "A ratio across different devices compares the devices more than the programs.",
    "recording": "Recorded times were taken on another day, and perhaps another machine.",
}


def _plain(text: str, style: str = "") -> Text:
    """A program's output is text: neither markup nor commands for the terminal."""
    return Text(_CONTROL.sub(lambda found: repr(found[0])[1:-1], text), style)


def _place(side: Side) -> str:
    return side.toolchain + f" on {side.device}" * bool(side.device) + ", from a recording" * bool(side.recording)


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
    colour = "red" if result.timings and result.timings.too_slow else _COLOURS.get(result.verdict, "red")
    reason = "\n".join([result.reason[:300], *(f"note: {note}" for note in result.notes)])
    return [_plain(result.benchmark), Text(result.port.toolchain), Text(result.verdict, colour), _plain(reason)]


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
        if result.details:
            console.print(_plain(f"{result.benchmark} ({result.port.toolchain}): {result.verdict}", "bold"))
            for line in result.details.splitlines():
                style = _DIFF_COLOURS.get(line[:1], "") if result.verdict is Verdict.MISMATCH else ""
                console.print(_plain(f"  {line}", style), soft_wrap=True)
            console.print()
    if timed := [row for result in results for row in _timing_rows(result)]:
        _print_table(console, ("benchmark", "toolchain", "measure", "original", "port", "slowdown"), timed)
    _print_table(console, ("benchmark", "toolchain", "verdict", "evidence or reason"), list(map(_verdict_row, results)))

    ran = [result for result in results if result.port.run_seconds is not None]
    for original, port in dict.fromkeys((_place(result.original), _place(result.port)) for result in ran):
        console.print(_plain(f"Original: {original}. Port: {port}."), soft_wrap=True)
    for mean in means(results):
        if mean.benchmarks > 1:
            label = f"{mean.toolchain}, {mean.clock} time" + f" ({mean.caveat})" * bool(mean.caveat)
            print(f"Geometric mean of {mean.benchmarks} slowdowns, {label}: {mean.slowdown:.3f}")
    for caveat in dict.fromkeys(result.timings.caveat for result in results if result.timings):
        if caveat:
            print(_CAVEATS[caveat])
    counts = Counter(result.verdict for result in results)
    print(", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict]))
