"""`xlate check`."""

from collections.abc import Callable
from pathlib import Path

import click

from xlate.base import atomic
from xlate.base.errors import EXIT_FINDINGS, EXIT_USAGE, InputError
from xlate.checking.defects.checker import check_all
from xlate.checking.defects.findings import Report
from xlate.checking.running.workshop import Request
from xlate.cli import checking, options
from xlate.report import defects
from xlate.report.html.page import to_html
from xlate.report.sarif import defects_to_sarif
from xlate.toolchains.model import KINDS

_INSTEAD = "- prints it instead of the text."


@click.command("check", cls=options.WithProgramArguments)
@click.argument("sources", metavar="SRC...", nargs=-1, required=True, type=options.DIRECTORY)
@click.option(
    "--toolchain",
    type=click.Choice(list(KINDS)),
    metavar="cuda-emu|hip-emu",
    help="Default: by the sources. With hip-emu, a CUDA project is ported first.",
)
@click.option("--json", "json_file", type=options.OUTPUT, help=f"Write JSON there; {_INSTEAD}")
@click.option("--sarif", "sarif_file", type=options.OUTPUT, help=f"Write SARIF there; {_INSTEAD}")
@click.option("--html", "html_file", type=options.OUTPUT, help=f"Write the report page there; {_INSTEAD}")
@click.option("--timeout", type=options.SECONDS, help="Seconds allowed for one program. Default: 300.")
@options.wave
@options.only
@options.program
@options.config
@options.jobs
@options.grouped(selection=checking.Selection, overrides=checking.Overrides)
def command(
    selection: checking.Selection,
    overrides: checking.Overrides,
    toolchain: str | None,
    json_file: Path | None,
    sarif_file: Path | None,
    html_file: Path | None,
    wave: int | None,
    jobs: int,
    arguments: list[str] | None,
) -> int:
    """Run CUDA or HIP programs on the CPU, and report races, memory errors and missing synchronisation.

    Exit status: 0 clean, 1 findings, 2 no findings, but a program could not be checked to its end.
    """
    writers: list[tuple[Path | None, Callable[[Report], str]]] = [
        (json_file, defects.to_json),
        (sarif_file, defects_to_sarif),
        (html_file, lambda report: to_html(defects=report)),
    ]
    files = {path: writer for path, writer in writers if path}
    if len(files) < sum(path is not None for path, _ in writers):
        raise InputError("each format needs a file of its own")
    atomic.require_place(*files)
    request = Request([toolchain] if toolchain else [], wave=wave, arguments=arguments)
    report = check_all(selection.benchmarks(overrides), request, jobs, options.announce)
    for path, writer in ({atomic.STDOUT: defects.to_text} | files).items():
        atomic.write_text(path, writer(report))
    if report.findings:
        return EXIT_FINDINGS
    return 0 if report.clean else EXIT_USAGE
