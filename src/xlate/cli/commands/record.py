"""`xlate record`."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import click

from xlate.base.errors import EXIT_FINDINGS, InputError
from xlate.building.runs import chosen_runs
from xlate.checking.result import ConcludedError, Result, Side
from xlate.checking.running import recording
from xlate.checking.running.pairing import best_baseline
from xlate.checking.running.recorder import Recorder
from xlate.checking.running.workshop import Benchmark, Request, Workshop
from xlate.cli import checking, options
from xlate.suite import runner, tasks
from xlate.toolchains.model import KINDS


def _recorders(benchmarks: list[Benchmark], toolchain: str, request: Request) -> list[Recorder]:
    """A recorder for each benchmark and each set of arguments that a port of it may get."""
    workshop, recorders = Workshop(request), []
    tools = workshop.toolchain_with_device(Side(toolchain))
    for each in benchmarks:
        recording.load(each.project)  # one that cannot be read must not be overwritten
        # A port that runs on a CPU gets the small arguments, so those are recorded on a GPU too.
        small, usual = (chosen_runs(request.arguments, each.settings, on_cpu) for on_cpu in (True, tools.on_cpu))
        recorders.append(Recorder(workshop, each, toolchain, usual))
        if small != usual:
            recorders.append(Recorder(workshop, each, toolchain, small))
    return recorders


def _check(benchmarks: list[Benchmark], toolchain: str, request: Request, jobs: int) -> list[Result]:
    """Compare each original with its recording."""
    local = runner.Runner(tasks.Options(request, reuse=tasks.Reuse(no_cache=True)))
    work = [runner.Work(local, tasks.Task(each, "cuda"), (toolchain, toolchain)) for each in benchmarks]
    return runner.carry_out(work, jobs, options.announce)


def _record(recorders: list[Recorder], jobs: int) -> int:
    status = 0
    with ThreadPoolExecutor(jobs) as pool:
        futures = [pool.submit(each.observe) for each in recorders]
        try:
            for done, future in enumerate(futures, 1):
                future.exception()
                click.echo(f"[{done}/{len(futures)}] ran {recorders[done - 1].benchmark.project.name}", err=True)
        finally:
            pool.shutdown(cancel_futures=True)
    for recorder, future in zip(recorders, futures, strict=True):
        project = recorder.benchmark.project
        try:
            entry, program = future.result()
            recorder.finish(entry, program)
            click.echo(f"{project / recording.FILE_NAME}: {entry.toolchain} on {entry.device}")
        except (ConcludedError, InputError) as error:
            click.echo(f"{project.name}: not recorded: {error}", err=True)
            status = EXIT_FINDINGS
        for note in recorder.notes:
            click.echo(f"{project.name}: note: {note}", err=True)
    return status


@click.command("record", cls=options.WithProgramArguments)
@click.option(
    "--toolchain",
    type=click.Choice([name for name, kind in KINDS.items() if kind.language == "cuda"]),
    help="Default: nvcc if there is an NVIDIA GPU, or else the emulator.",
)
@click.option("--check", "compares", is_flag=True, help="Write nothing: compare the original with its recording.")
@checking.shared_options
@checking.with_outputs
@options.grouped(selection=checking.Selection, overrides=checking.Overrides, request=Request)
def command(
    selection: checking.Selection,
    overrides: checking.Overrides,
    toolchain: str | None,
    request: Request,
    compares: bool,
    jobs: int,
    outputs: checking.Outputs,
) -> int:
    """Store each original's output, data fingerprints and timings in its xlate-recording.json.

    `verify` uses that file where there is no NVIDIA GPU.
    """
    if outputs.files and not compares:
        raise InputError(f"--{next(iter(outputs.files))} goes with --check")
    toolchain, benchmarks = toolchain or best_baseline(), selection.benchmarks(overrides)
    request = replace(request, toolchains=[toolchain])
    if compares:
        return outputs.deliver(_check(benchmarks, toolchain, request, jobs))
    return _record(_recorders(benchmarks, toolchain, request), jobs)
