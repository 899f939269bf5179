"""What `verify`, `record` and `merge` share: their options, and the way from results to files and an exit status."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import click

from xlate.base import atomic
from xlate.base.errors import EXIT_ENVIRONMENT, EXIT_FINDINGS, InputError
from xlate.checking.result import Result, Verdict
from xlate.checking.running.workshop import Benchmark
from xlate.checking.timing.sampling import CLOCKS
from xlate.cli import options
from xlate.report.verdicts.json_results import to_json
from xlate.report.verdicts.junit import to_junit
from xlate.report.verdicts.summaries import job_summary, results_csv
from xlate.report.verdicts.terminal import print_verdicts
from xlate.suite import tasks
from xlate.suite.shards import Shard

_COUNT = click.IntRange(min=0)
_FORMATS = {"json": "JSON", "junit": "JUnit XML", "csv": "CSV", "markdown": "a Markdown job summary"}

shared_options = options.together(
    click.argument("sources", metavar="SRC...", nargs=-1, required=True, type=options.DIRECTORY),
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
    options.only,
    options.program,
    options.arch,
    options.config,
    options.jobs,
)


@dataclass(frozen=True)
class Overrides:
    """The keys of xlate.toml that the command line can set. None leaves a key alone."""

    program: str | None = None
    rtol: float | None = None
    atol: float | None = None
    timeout: float | None = None
    data_check: bool | None = None
    check: bool | None = None
    repeat: int | None = None
    warmup: int | None = None
    max_slowdown: float | None = None


@dataclass(frozen=True)
class Selection:
    """Which benchmarks to take, and the files that say more about them."""

    sources: Sequence[Path]
    only: Path | None = None
    config_file: Path | None = None
    port: Path | None = None
    expected_file: Path | None = None

    @functools.cached_property
    def projects(self) -> list[Path]:
        """All that are under `sources`, whatever `only` lists."""
        return tasks.find_projects(self.sources)

    def benchmarks(self, overrides: Overrides) -> list[Benchmark]:
        return tasks.benchmarks(self.projects, self.config_file, asdict(overrides), self.only)


@dataclass(frozen=True)
class Outputs:
    """The file for each format that was asked for."""

    files: dict[str, Path]

    def deliver(self, results: Sequence[Result], shard: Shard | None = None) -> int:
        """Write each file, print the table of verdicts, and return the exit status."""
        writers: dict[str, Callable[[Sequence[Result]], str]] = {
            "json": functools.partial(to_json, shard=shard),
            "junit": to_junit,
            "csv": results_csv,
            "markdown": job_summary,
        }
        try:
            for name, path in self.files.items():
                atomic.write_text(path, writers[name](results))
        finally:
            if atomic.STDOUT not in self.files.values():
                print_verdicts(results)
        if any(result.verdict is Verdict.ENV_FAILED for result in results):
            return EXIT_ENVIRONMENT
        return EXIT_FINDINGS if any(result.failed for result in results) else 0


def with_outputs(command: Callable[..., int]) -> Callable[..., int]:
    """Adds an option for each format, and passes them on as `outputs`."""

    @functools.wraps(command)
    def gather(**given: Any) -> int:
        files = {name: path for name in _FORMATS if (path := given.pop(f"{name}_file"))}
        if len(set(files.values())) < len(files):
            raise InputError("each format needs a file of its own")
        atomic.require_place(*files.values())
        return command(outputs=Outputs(files), **given)

    helps = {name: f"Write {title} there; - prints it instead of the table." for name, title in _FORMATS.items()}
    added = (click.option(f"--{name}", f"{name}_file", type=options.OUTPUT, help=text) for name, text in helps.items())
    return options.together(*added)(gather)
