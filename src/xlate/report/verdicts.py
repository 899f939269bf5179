"""Verdicts for the terminal."""

import re
from collections import Counter
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from xlate.verify.result import Result, Side, Verdict

_COLOURS = {Verdict.MATCH: "green", Verdict.BUILDS: "yellow", Verdict.INCONCLUSIVE: "yellow"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _plain(text: str, style: str = "") -> Text:
    """A program's output is text: neither markup nor commands for the terminal."""
    return Text(_CONTROL.sub(lambda found: repr(found[0])[1:-1], text), style)


def _seconds(side: Side) -> str:
    return "" if side.run_seconds is None else f"{side.run_seconds:.2f} s"


def _place(side: Side) -> str:
    return f"{side.toolchain} on {side.device}" if side.device else side.toolchain


def print_verdicts(results: Sequence[Result]) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = 240
    for result in results:
        if result.details:
            console.print(_plain(f"{result.benchmark} ({result.port.toolchain}): {result.verdict}", "bold"))
            for line in result.details.splitlines():
                style = (
                    {"-": "red", "+": "green", "@": "cyan"}.get(line[:1], "")
                    if result.verdict is Verdict.MISMATCH
                    else ""
                )
                console.print(_plain(f"  {line}", style), soft_wrap=True)
            console.print()
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for title in ("benchmark", "toolchain", "verdict", "original", "port"):
        table.add_column(title, no_wrap=True, justify="right" if title in ("original", "port") else "left")
    table.add_column("evidence or reason", overflow="fold")
    for result in results:
        verdict = Text(result.verdict, _COLOURS.get(result.verdict, "red"))
        times = _seconds(result.original), _seconds(result.port)
        table.add_row(_plain(result.benchmark), result.port.toolchain, verdict, *times, _plain(result.reason[:300]))
    with console.capture() as captured:
        console.print(table)
    print(*map(str.rstrip, captured.get().splitlines()), "", sep="\n")

    ran = [result for result in results if result.port.run_seconds is not None]
    for original, port in dict.fromkeys((_place(result.original), _place(result.port)) for result in ran):
        print(f"Original: {original}. Port: {port}.")
    if any(side.toolchain.endswith("-emu") for result in ran for side in (result.original, result.port)):
        print("Times are wall times of whole runs. Those of the emulator are CPU times, and say nothing about a GPU.")
    counts = Counter(result.verdict for result in results)
    print(", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict]))
