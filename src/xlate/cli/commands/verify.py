"""`xlate verify`."""

import re

import click

from xlate.checking.running.workshop import Request
from xlate.cli import checking, options
from xlate.suite import expectations, session, tasks

_TOLERANCE = click.FloatRange(min=0)


def _shard(ctx: click.Context, parameter: click.Parameter, value: str | None) -> tuple[int, int] | None:
    found = re.fullmatch(r"(\d{1,4})/(\d{1,4})", value or "")
    if value is not None and not (found and 1 <= int(found[1]) <= int(found[2])):
        raise click.BadParameter(f"`{value}` is not I/N with I from 1 to N, such as 2/4")
    return (int(found[1]), int(found[2])) if found else None


def _plan(selection: checking.Selection, overrides: checking.Overrides, chosen: tasks.Options) -> list[tasks.Task]:
    expected = expectations.read(selection.expected_file) if selection.expected_file else []
    benchmarks = selection.benchmarks(overrides)
    for warning in expectations.likely_typos(expected, selection.projects, benchmarks):
        options.announce(f"xlate: warning: {warning}")
    return tasks.plan(benchmarks, chosen, selection.port, expected)


@click.command("verify", cls=options.WithProgramArguments)
@options.targets("those of the toolchains named, or else hip")
@options.toolchains("the best present, or else the emulator")
@click.option("--port", type=options.DIRECTORY, help="Verify this port instead of making one.")
@click.option("--rtol", type=_TOLERANCE, help="Relative tolerance for reals. Default: 1e-5.")
@click.option("--atol", type=_TOLERANCE, help="Absolute tolerance for reals. Default: measured for each.")
@click.option(
    "--max-slowdown",
    type=click.FloatRange(min=0, min_open=True),
    help="Fail a port that is slower than the original by more than this factor, on the same device.",
)
@click.option("--check/--no-check", default=None, help="Fail a HIP port with a defect that its original lacks.")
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
@options.grouped(
    selection=checking.Selection,
    overrides=checking.Overrides,
    request=Request,
    reuse=tasks.Reuse,
    schedule=session.Schedule,
)
def command(
    selection: checking.Selection,
    overrides: checking.Overrides,
    targets: list[str],
    request: Request,
    retries: int,
    reuse: tasks.Reuse,
    schedule: session.Schedule,
    outputs: checking.Outputs,
) -> int:
    """Port each project, build and run it beside the original, and compare their data, output and timings."""
    chosen = tasks.Options(request, targets, retries, reuse)
    results, shard = session.run(_plan(selection, overrides, chosen), chosen, schedule, options.announce)
    if any(result.cached and result.failed for result in results):
        options.announce("Some failures come from the cache. --rerun-failed tries them again.")
    return outputs.deliver(results, shard)
