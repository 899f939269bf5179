"""`xlate scan`."""

from pathlib import Path

import click

from xlate.base import atomic, garbage
from xlate.base.errors import EXIT_FINDINGS, InputError
from xlate.cli import options
from xlate.porting.checked_rules import load_rules
from xlate.project import config
from xlate.project.choices import choices_of
from xlate.report import scans
from xlate.report.html.page import to_html
from xlate.report.progress import progress_bar
from xlate.report.sarif import to_sarif
from xlate.rules.rules import TARGETS
from xlate.scanning.scan import scan

_FORMATS = ("text", "json", "csv", "sarif", "html")


@click.command("scan")
@click.argument("sources", metavar="SRC...", nargs=-1, required=True, type=options.EXISTING)
@options.targets("both")
@click.option("--format", "form", type=click.Choice(_FORMATS), help="Default: by the suffix of -o, or else text.")
@click.option("--table", type=click.Choice(scans.TABLES), help="Only this table, in full. Default for CSV: apis.")
@click.option("-o", "--output", type=options.OUTPUT, default="-", help="Default: standard output.")
@options.choices
@options.rules
@options.jobs
def command(
    sources: tuple[Path, ...],
    targets: list[str],
    form: str | None,
    table: str | None,
    output: Path,
    rule_files: tuple[Path, ...],
    jobs: int,
    **chosen: tuple[str, ...],
) -> int:
    """Say what will fail to port, and why. Needs no compiler, and executes nothing."""
    form = form or options.format_of(output, _FORMATS)
    if table and form not in ("text", "csv"):
        raise InputError(f"--table goes with text and csv; {form} holds all that it can")
    atomic.require_place(output)
    garbage.collect_seldom()
    files = [*config.rule_files(sources), *rule_files]
    rule_sets = [load_rules(target, files) for target in targets or TARGETS]
    with progress_bar("scanning") as progress:
        result = scan(sources, rule_sets, jobs, progress, choices_of(sources, **chosen))
    if form == "html":
        text = to_html(scans=[result])
    elif form in ("json", "sarif"):
        text = scans.scan_json(result) if form == "json" else to_sarif(result)
    else:
        text = scans.scan_csv(result, table or "apis") if form == "csv" else scans.scan_text(result, table)
    atomic.write_text(output, text)
    return EXIT_FINDINGS if result.blockers else 0
