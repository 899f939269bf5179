"""The command behind `xlate hipify`, `syclify` and `modernize`, which differ only in their target."""

import gc
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from xlate.base import garbage
from xlate.base.errors import EXIT_FINDINGS
from xlate.cli import options
from xlate.porting.checked_rules import load_rules
from xlate.porting.port import Port
from xlate.porting.tree import standing
from xlate.porting.tree.layout import Placement
from xlate.porting.tree.output import write_in_place, write_port
from xlate.porting.tree.translation import destination, translate
from xlate.project import config
from xlate.project.choices import choices_of
from xlate.report.differences import patch
from xlate.report.progress import progress_bar
from xlate.report.translation import print_findings


@dataclass(frozen=True)
class _Writing:
    """The options that say what becomes of a port."""

    output: Path | None
    in_place: bool
    diff: bool
    dry_run: bool
    force: bool

    def __post_init__(self) -> None:
        if self.output and self.in_place:
            raise click.UsageError("A port goes either to -o or --in-place.")
        if not (self.output or self.in_place or self.diff or self.dry_run):
            raise click.UsageError("Say where the port goes with -o or --in-place, or ask for --diff or --dry-run.")


_WRITING = options.together(
    click.option("-o", "--output", type=click.Path(resolve_path=True, path_type=Path), help="Where the port goes."),
    click.option("--in-place", is_flag=True, help="Port the sources where they stand, if git can undo that."),
    click.option("--diff", is_flag=True, help="Print a patch for `git apply`. By itself, this writes nothing."),
    click.option("--dry-run", is_flag=True, help="Translate and report, but write nothing."),
    click.option("--force", is_flag=True, help="Overwrite edits, and files that xlate did not write or git lacks."),
)
_SINGLE_SOURCE = click.option("--single-source", is_flag=True, help="Make one tree that builds as CUDA and as HIP.")


def porting_command(name: str, target: str, summary: str) -> click.Command:
    """The command `name`, which ports to `target`. `summary` is its help text."""

    @click.command(name, help=summary)
    @click.argument("sources", metavar="SRC...", nargs=-1, required=True, type=options.EXISTING)
    @options.together(_WRITING, *([_SINGLE_SOURCE] if target == "hip" else []))
    @options.choices
    @options.rules
    @options.jobs
    @options.grouped(writing=_Writing)
    def command(
        sources: tuple[Path, ...],
        writing: _Writing,
        rule_files: tuple[Path, ...],
        jobs: int,
        single_source: bool = False,
        **chosen: tuple[str, ...],
    ) -> int:
        garbage.collect_seldom()
        apart, together = destination(sources, writing.output), Placement(writing.output, stands=True)
        rules = load_rules(target, [*config.rule_files(sources, apart.output), *rule_files])
        choices = choices_of(sources, **chosen)._replace(single_source=single_source)

        def translated(placement: Placement) -> Port:
            with progress_bar("translating") as progress:
                return translate(sources, rules, placement, choices=choices, jobs=jobs, progress=progress)

        stands = writing.in_place or (writing.diff and not writing.output)
        port, home, conflicts = translated(together if stands else apart), _home(sources), {}
        if writing.diff:
            changes = standing.changes(port if stands else translated(together))
            sys.stdout.buffer.writelines(patch(changes, _where_to_apply(home)))
        written_to = None if writing.dry_run else home if writing.in_place else writing.output
        if written_to and apart.output:
            conflicts = write_port(port, apart.output, force=writing.force)
        elif written_to:
            write_in_place(port, home, force=writing.force)
        print_findings(port, written_to, conflicts)
        gc.freeze()
        return EXIT_FINDINGS if conflicts or any(found.unsupported for found in port.diagnostics) else 0

    return command


def _home(sources: Sequence[Path]) -> Path:
    """The directory that holds all sources."""
    return Path(os.path.commonpath([source if source.is_dir() else source.parent for source in sources]))


def _where_to_apply(home: Path) -> Path:
    """In a repository, git takes a patch's paths from its top."""
    return standing.top_of_repository(home) or (Path.cwd() if home.is_relative_to(Path.cwd()) else home)
