"""`xlate report`."""

from pathlib import Path

import click

from xlate.base import atomic
from xlate.base.errors import InputError
from xlate.base.tables import read_json
from xlate.checking.defects.findings import Report
from xlate.cli import options
from xlate.report import defects, scans
from xlate.report.html.page import to_html
from xlate.report.verdicts import json_results
from xlate.suite import history, shards


@click.command("report")
@click.argument("files", metavar="JSON...", nargs=-1, required=True, type=options.FILE)
@click.option("-o", "--output", type=options.OUTPUT, default="xlate-report.html", show_default=True)
@options.history
def command(files: tuple[Path, ...], output: Path, history_file: Path | None) -> None:
    """Make one self-contained HTML page from the JSON of `verify`, `check` and `scan`."""
    atomic.require_place(output)
    if output.resolve() in files:
        raise InputError(f"{output} is also an input")
    if history_file and not history_file.exists():
        raise InputError(f"{history_file} does not exist")
    reports = {path: read_json(path, json_results.SCHEMA) for path in files}
    verified = {path: json_results.parse(report, path) for path, report in reports.items() if "results" in report}
    results = shards.merge(verified)
    checked = {path: defects.parse(report, path) for path, report in reports.items() if "findings" in report}
    scanned = [scans.parse(report, path) for path, report in reports.items() if path not in (*verified, *checked)]
    past = history_file or history.default_path()
    records = history.load(past, options.announce).records if results or history_file else []
    atomic.write_text(output, to_html(results, scanned, records, sum(checked.values(), Report()) if checked else None))
    if output != atomic.STDOUT:
        options.announce(f"written to {output}")
