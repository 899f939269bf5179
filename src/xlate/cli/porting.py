"""The command that ports to a target: `xlate hipify`, `syclify` and `modernize` are this."""

from __future__ import annotations

import functools
import gc
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xlate.base.errors import EXIT_FINDINGS
from xlate.base.locations import cpu_count

if TYPE_CHECKING:
    import click

_TARGETS = {"hipify": "hip", "syclify": "sycl", "modernize": "cuda"}


def _port(
    target: str,
    sources: Sequence[Path],
    output: Path | None,
    jobs: int,
    rule_files: Sequence[Path] = (),
    diff: bool = False,
    dry_run: bool = False,
    force: bool = False,
) -> int:
    # A translation makes millions of objects and hardly a cycle.
    gc.set_threshold(200_000)
    from xlate.porting.tree.output import write_port
    from xlate.porting.tree.translation import destination, translate
    from xlate.report.progress import progress_bar
    from xlate.report.translation import print_findings
    from xlate.rules.rules import RuleSet

    directory, file_name = destination(sources, output)
    with progress_bar("translating") as progress:
        rules = RuleSet(target, rule_files)
        port = translate(sources, rules, output=directory, file_name=file_name, jobs=jobs, progress=progress)
    if diff:
        from xlate.report.differences import unified_diff

        sys.stdout.buffer.writelines(unified_diff(port, directory or Path(target)))
    if directory and not dry_run:
        write_port(port, directory, force=force)
    print_findings(port, None if dry_run else output)
    gc.freeze()
    return EXIT_FINDINGS if any(found.unsupported for found in port.diagnostics) else 0


def plain_form(words: Sequence[str]) -> Callable[[], int] | None:
    """`COMMAND SRC... -o DST` and no more. Importing click takes longer than porting a file, so this goes without."""
    if len(words) < 4 or words[0] not in _TARGETS or words[-2] != "-o":
        return None
    *sources, output = (*words[1:-2], words[-1])
    if any(word[:1] in "-" for word in (*sources, output)) or not all(os.access(each, os.R_OK) for each in sources):
        return None
    *paths, destination = (Path(os.path.realpath(each)) for each in (*sources, output))
    return functools.partial(_port, _TARGETS[words[0]], paths, destination, cpu_count())


def porting_command(name: str, summary: str = "") -> click.Command:
    import click

    from xlate.cli import options

    target = _TARGETS[name]
    declare = options.together(
        click.argument("sources", metavar="SRC...", nargs=-1, required=True, type=options.EXISTING),
        click.option("-o", "--output", type=click.Path(resolve_path=True, path_type=Path), help="Where the port goes."),
        click.option("--diff", is_flag=True, help="Print the changes. Without -o, nothing is written."),
        click.option("--dry-run", is_flag=True, help="Translate and report, but write nothing."),
        click.option("--force", is_flag=True, help="Overwrite files that were edited, or that xlate did not write."),
        options.rules,
        options.jobs,
    )

    def run(**given: Any) -> int:
        if given["output"] is None and not (given["diff"] or given["dry_run"]):
            raise click.UsageError("Say where the port goes with -o, or ask for --diff or --dry-run.")
        return _port(target, **given)

    summary = summary or f"Port a file, a project or a suite to {target.upper()}."
    return click.command(name, help=summary)(declare(run))
