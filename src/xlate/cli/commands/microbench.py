"""`xlate microbench`."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from xlate.base import atomic
from xlate.base.errors import EXIT_FINDINGS, InputError
from xlate.base.words import counted
from xlate.checking.running.workshop import Request, Workshop
from xlate.cli import options
from xlate.microbench.measure import Case, measure
from xlate.microbench.regressions import LEAST_SAMPLES, Change, change
from xlate.report import overheads
from xlate.toolchains import find
from xlate.toolchains.model import KINDS

_FORMATS = ("table", "csv", "json")


def _sizes(ctx: click.Context, parameter: click.Parameter, value: str) -> list[int]:
    parts = [re.fullmatch(r"([1-9]\d{0,11})([KMG]?)(I?B)?", part.strip().upper()) for part in value.split(",")]
    if not all(parts):
        raise click.BadParameter(f"`{value}` is not a list of sizes such as 4,64K,16M")
    return sorted({int(part[1]) << 10 * " KMG".index(part[2] or " ") for part in parts if part})


def _usable() -> list[str]:
    real = [name for name, kind in KINDS.items() if kind.runs_on != "emulator" and find.is_present(name)]
    return [name for name in real if find.toolchain(name).device] or ["cuda-emu", "hip-emu"]


def _compare(cases: Sequence[Case], old: Mapping[str, list[float]], threshold: float) -> dict[str, Change]:
    common = (case for case in cases if len(old.get(case.name, ())) >= LEAST_SAMPLES)
    return {case.name: change(old[case.name], case.seconds, threshold / 100) for case in common}


@click.command("microbench")
@options.toolchains("each that has a device here, or else the emulators")
@click.option("--repeat", type=click.IntRange(min=1), default=10, help="Samples of each case. Default: 10.")
@click.option("--sizes", default="4,4K,256K,16M", callback=_sizes, show_default=True, help="Of buffers, in bytes.")
@click.option("--timer", type=click.Choice(["host", "device"]), help="Default: both.")
@click.option("--format", "form", type=click.Choice(_FORMATS), help="Default: by the suffix of -o, or else table.")
@click.option("-o", "--output", type=options.OUTPUT, default="-", help="Default: standard output.")
@click.option("--compare", "old_file", metavar="OLD", type=options.FILE, help="Fail on regressions from this result.")
@click.option("--threshold", type=click.FloatRange(min=0), default=10, help="Percent that is no change. Default: 10.")
@options.arch
@options.device
@options.grouped(request=Request)
def command(
    request: Request,
    repeat: int,
    sizes: list[int],
    timer: str | None,
    form: str | None,
    output: Path,
    old_file: Path | None,
    threshold: float,
) -> int:
    """Measure each runtime's overheads: start-up, streams, allocation, copies, fills, launches and events."""
    atomic.require_place(output)
    old, old_devices = overheads.load_samples(old_file) if old_file else ({}, set())
    if old_file and min(repeat, max(map(len, old.values()), default=0)) < LEAST_SAMPLES:
        raise InputError(f"telling a change from noise takes --repeat {LEAST_SAMPLES} or more, in both runs")
    cases = measure(Workshop(request), request.toolchains or _usable(), sizes, repeat, options.announce)
    cases = [case for case in cases if timer in (None, case.timer)]
    changes = _compare(cases, old, threshold)
    form = form or options.format_of(output, _FORMATS)
    write = {"csv": overheads.overheads_csv, "json": overheads.overheads_json}.get(form)
    atomic.write_text(output, write(cases) if write else overheads.overheads_table(cases, changes))
    if old_file is None:
        return 0
    if not changes:
        raise InputError(f"{old_file} has none of these cases, so nothing was compared")
    for other in {case.device for case in cases if case.name in changes} - old_devices:
        options.announce(f"xlate: warning: {old_file} is not from {other}")
    slower = {name: found for name, found in changes.items() if found.verdict == "regression"}
    for name, found in slower.items():
        options.announce(f"regression: {name} takes {found.ratio:.2f} times as long")
    options.announce(f"{counted(len(slower), 'regression')} in {counted(len(changes), 'case')} compared")
    return EXIT_FINDINGS if slower else 0
