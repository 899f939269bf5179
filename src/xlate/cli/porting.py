"""The command that ports to a target: `xlate hipify`, `syclify` and `modernize` are this."""

import sys
from pathlib import Path

import click

from xlate import projects
from xlate.cli import options
from xlate.errors import EXIT_FINDINGS, InputError
from xlate.report.progress import progress_bar
from xlate.report.translation import print_findings
from xlate.rewrite.rules import RuleSet
from xlate.translate.output import unified_diff, write_port
from xlate.translate.tree import translate


def porting_command(name: str, target: str, summary: str = "") -> click.Command:
    @click.command(name, help=summary or f"Port a file, a project or a suite to {target.upper()}.")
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
        if output in sources:
            raise InputError(f"{output} is also a source; xlate does not translate in place")
        directory, file_name = output, None
        if output and len(sources) == 1 and sources[0].is_file() and projects.is_source(output) and not output.is_dir():
            directory, file_name = output.parent, output.name
        elif output and output.is_file():
            raise InputError(f"{output} is a file, and this port needs a directory")

        with progress_bar("translating") as progress:
            rules = RuleSet(target, rule_files)
            port = translate(
                list(dict.fromkeys(sources)), rules, output=directory, file_name=file_name, jobs=jobs, progress=progress
            )
        if diff:
            sys.stdout.buffer.writelines(unified_diff(port, directory or Path(target)))
        if directory and not dry_run:
            write_port(port, directory, force=force)
        print_findings(port, None if dry_run else output)
        return EXIT_FINDINGS if any(found.unsupported for found in port.diagnostics) else 0

    return command
