"""The command behind `xlate hipify`, `syclify` and `modernize`, which differ only in their target."""

import gc
import sys
from pathlib import Path

import click

from xlate.base.errors import EXIT_FINDINGS
from xlate.cli import options
from xlate.porting.checked_rules import load_rules
from xlate.porting.tree.output import write_port
from xlate.porting.tree.translation import destination, translate
from xlate.project import config
from xlate.report.differences import unified_diff
from xlate.report.progress import progress_bar
from xlate.report.translation import print_findings


def porting_command(name: str, target: str, summary: str) -> click.Command:
    """The command `name`, which ports to `target`. `summary` is its help text."""

    @click.command(name, help=summary)
    @click.argument("sources", metavar="SRC...", nargs=-1, required=True, type=options.EXISTING)
    @click.option("-o", "--output", type=click.Path(resolve_path=True, path_type=Path), help="Where the port goes.")
    @click.option("--diff", is_flag=True, help="Print the changes. Without -o, nothing is written.")
    @click.option("--dry-run", is_flag=True, help="Translate and report, but write nothing.")
    @click.option("--force", is_flag=True, help="Overwrite files that were edited, or that xlate did not write.")
    @options.rules
    @options.jobs
    def command(
        sources: tuple[Path, ...],
        output: Path | None,
        diff: bool,
        dry_run: bool,
        force: bool,
        rule_files: tuple[Path, ...],
        jobs: int,
    ) -> int:
        if output is None and not (diff or dry_run):
            raise click.UsageError("Say where the port goes with -o, or ask for --diff or --dry-run.")
        # A translation makes millions of objects and hardly a cycle, so the garbage collector has little to find.
        gc.set_threshold(200_000)
        directory, file_name = destination(sources, output)
        with progress_bar("translating") as progress:
            rules = load_rules(target, [*config.rule_files(sources, directory), *rule_files])
            port = translate(sources, rules, output=directory, file_name=file_name, jobs=jobs, progress=progress)
        if diff:
            sys.stdout.buffer.writelines(unified_diff(port, directory or Path(target)))
        if directory and not dry_run:
            write_port(port, directory, force=force)
        print_findings(port, None if dry_run else output)
        gc.freeze()
        return EXIT_FINDINGS if any(found.unsupported for found in port.diagnostics) else 0

    return command
