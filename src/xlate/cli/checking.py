"""What `verify` and `record` share: their options, and the way from a list of verifications to an exit status."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any, TypeVar

import click
import msgspec

from xlate import config, projects
from xlate.build import programs
from xlate.cli import options
from xlate.errors import EXIT_ENVIRONMENT, EXIT_FINDINGS, InputError
from xlate.report.json_results import to_json
from xlate.report.verdicts import print_verdicts
from xlate.verify.result import Verdict
from xlate.verify.timing.sampling import CLOCKS
from xlate.verify.verifier import Verification
from xlate.verify.workshop import Benchmark

_Command = TypeVar("_Command", bound=Callable[..., int])
_COUNT = click.IntRange(min=0)
_SHARED = (
    click.argument("sources", metavar="SRC...", nargs=-1, required=True, type=options.DIRECTORY),
    click.option(
        "--json",
        "json_file",
        type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
        help="Write the verdicts there; - prints them instead of the table.",
    ),
    click.option("--data-check/--no-data-check", default=None, help="Look at device data too. Default: on."),
    click.option("--timeout", type=options.SECONDS, help="Seconds allowed for one run. Default: 300."),
    click.option("--repeat", type=_COUNT, help="Timed runs of each side. Default: up to 5 on a GPU, else 1."),
    click.option("--warmup", type=_COUNT, help="Untimed runs before those. Default: 1."),
    click.option(
        "--clocks", multiple=True, metavar="wall,kernel", callback=options.listed(CLOCKS), help="Default: both."
    ),
    click.option(
        "--runs-per-gpu", type=click.IntRange(min=1), default=1, help="Untimed runs that may share a GPU. Default: 1."
    ),
    options.program,
    options.arch,
    options.config,
    options.jobs,
)


def shared_options(command: _Command) -> _Command:
    for option in reversed(_SHARED):
        command = option(command)
    return command


def benchmarks(sources: Iterable[Path], config_file: Path | None, overrides: Mapping[str, Any]) -> list[Benchmark]:
    found = dict.fromkeys(project for source in sources for project in projects.require_projects(source))
    given = {name: value for name, value in overrides.items() if value is not None}

    def settings(project: Path, program: str = "") -> config.Settings:
        loaded = msgspec.structs.replace(config.load(project, config_file, program), **given)
        return msgspec.structs.replace(loaded, program=program or loaded.program)

    return [
        Benchmark(project, settings(project, program), label=label)
        for project in found
        for label, program in programs.several_of(project, settings(project)).items() or [("", "")]
    ]


def carry_out(work: Sequence[Verification], jobs: int, json_file: Path | None) -> int:
    """Timed runs come last, when no build competes with them."""
    if json_file and not json_file.absolute().parent.is_dir():
        raise InputError(f"{json_file.parent} is not a directory, so {json_file.name} cannot be written there")
    with ThreadPoolExecutor(jobs) as pool:
        futures = [pool.submit(each.check) for each in work]
        try:
            for done, future in enumerate(as_completed(futures), 1):
                result = future.result()
                for diagnostic in result.diagnostics:
                    click.echo(diagnostic, err=True)
                click.echo(f"[{done}/{len(futures)}] {result.benchmark}: {result.verdict}", err=True)
        finally:
            pool.shutdown(cancel_futures=True)
    timed = [each for each in work if each.is_to_be_timed]
    for number, each in enumerate(timed, 1):
        click.echo(f"[{number}/{len(timed)}] timing {each.result.benchmark}", err=True)
        each.time()
    results = [each.result for each in work]
    if json_file == Path("-"):
        sys.stdout.write(to_json(results))
    else:
        print_verdicts(results)
        if json_file:
            json_file.write_text(to_json(results))
    if any(result.verdict is Verdict.ENV_FAILED for result in results):
        return EXIT_ENVIRONMENT
    return EXIT_FINDINGS if any(result.failed for result in results) else 0
