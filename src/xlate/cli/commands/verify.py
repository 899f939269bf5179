"""`xlate verify`."""

import re
from pathlib import Path
from typing import Any

import click

from xlate.cli import checking, options
from xlate.suite import expectations, history, session, tasks
from xlate.toolchains.devices import DeviceChoice

_TOLERANCE = click.FloatRange(min=0)


def _shard(ctx: click.Context, parameter: click.Parameter, value: str | None) -> tuple[int, int] | None:
    found = re.fullmatch(r"(\d{1,4})/(\d{1,4})", value or "")
    if value is not None and not (found and 1 <= int(found[1]) <= int(found[2])):
        raise click.BadParameter(f"`{value}` is not I/N with I from 1 to N, such as 2/4")
    return (int(found[1]), int(found[2])) if found else None


@click.command("verify", cls=options.WithProgramArguments)
@options.targets("those of the toolchains named, or else hip")
@options.toolchains("the best present, or else the emulator")
@click.option("--port", type=options.DIRECTORY, help="Verify this port instead of making one.")
@click.option("--rtol", type=_TOLERANCE, help="Relative tolerance for reals. Default: 1e-5.")
@click.option("--atol", type=_TOLERANCE, help="Absolute tolerance for reals. Default: 1e-6.")
@click.option(
    "--max-slowdown",
    type=click.FloatRange(min=0, min_open=True),
    help="Fail a port that is slower than the original by more than this factor, on the same device.",
)
@click.option("--shard", metavar="I/N", callback=_shard, help="Take one of N parts of equal time.")
@click.option("--expected-failures", "expected_file", type=options.FILE, help="A list of benchmarks that must fail.")
@click.option("--retries", type=click.IntRange(min=0), default=0, help="Further tries. A pass in one is marked flaky.")
@click.option("--no-cache", is_flag=True, help="Reuse no earlier result.")
@click.option("--rerun-failed", is_flag=True, help="Reuse only the earlier results that passed.")
@click.option("--cluster", "cluster_file", type=options.FILE, help="Run on Parsl's workers, as this file describes.")
@options.history
@options.wave
@options.device
@options.rules
@checking.shared_options
@checking.with_outputs
def command(
    sources: tuple[Path, ...],
    targets: list[str],
    named: list[str],
    port: Path | None,
    only: Path | None,
    shard: tuple[int, int] | None,
    expected_file: Path | None,
    retries: int,
    no_cache: bool,
    rerun_failed: bool,
    cluster_file: Path | None,
    history_file: Path | None,
    outputs: checking.Outputs,
    clocks: list[str],
    runs_per_gpu: int,
    arch: str | None,
    wave: int | None,
    device: DeviceChoice | None,
    config_file: Path | None,
    rule_files: tuple[Path, ...],
    jobs: int,
    **overrides: Any,
) -> int:
    """Port each project, build and run it beside the original, and compare their data, output and timings."""
    chosen = tasks.Options(
        *(targets, named, arch, wave, options.program_arguments(), device, clocks, rule_files, retries, runs_per_gpu),
        reuse_passes=not no_cache,
        reuse_failures=not (no_cache or rerun_failed),
    )
    found, expected = tasks.find_projects(sources), expectations.read(expected_file) if expected_file else []
    for warning in expectations.likely_typos(expected, found):
        options.announce(f"xlate: warning: {warning}")
    results, part = session.run(
        tasks.plan(tasks.benchmarks(found, config_file, overrides, only), chosen, port, expected),
        chosen,
        jobs=jobs,
        history_file=history_file or history.default_path(),
        announce=options.announce,
        shard=shard,
        cluster_file=cluster_file,
    )
    if any(result.cached and result.failed for result in results):
        options.announce("Some failures come from the cache. --rerun-failed tries them again.")
    return outputs.deliver(results, part)
