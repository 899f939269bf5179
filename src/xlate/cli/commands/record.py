"""`xlate record`."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from xlate.base.errors import EXIT_FINDINGS, BrokenEnvironmentError, InputError
from xlate.building.runs import chosen_runs
from xlate.checking.result import ConcludedError, Side
from xlate.checking.running import recording
from xlate.checking.running.pairing import best_baseline
from xlate.checking.running.recorder import Recorder
from xlate.cli import checking, options
from xlate.suite import runner, tasks
from xlate.toolchains.model import KINDS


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
@click.option("--check", is_flag=True, help="Write nothing: compare the original with its recording.")
@checking.shared_options
@checking.with_outputs
def command(
    sources: tuple[Path, ...],
    toolchain: str | None,
    check: bool,
    only: Path | None,
    outputs: checking.Outputs,
    clocks: list[str],
    runs_per_gpu: int,
    arch: str | None,
    config_file: Path | None,
    jobs: int,
    **overrides: Any,
) -> int:
    """Store each original's output, data fingerprints and timings in its xlate-recording.json.

    `verify` uses that file where there is no NVIDIA GPU.
    """
    if outputs.files and not check:
        raise InputError(f"--{next(iter(outputs.files))} goes with --check")
    name, arguments = toolchain or best_baseline(), options.program_arguments()
    found = tasks.benchmarks(tasks.find_projects(sources), config_file, overrides, only)
    chosen = tasks.Options(["hip"], [name], arch, arguments=arguments, clocks=clocks, runs_per_gpu=runs_per_gpu)
    local = runner.Runner(replace(chosen, reuse_passes=False, reuse_failures=False))
    if check:
        work = [runner.Work(local, tasks.Task(each, "cuda"), (name, name)) for each in found]
        return outputs.deliver(runner.carry_out(work, jobs, options.announce))
    workshop = local.workshop
    try:
        tools = workshop.toolchain(Side(name))
    except ConcludedError as error:
        raise BrokenEnvironmentError(f"{error.reason}\n{error.details}") from error
    if tools.device is None:
        raise BrokenEnvironmentError(f"there is no {tools.needed_device} to record on")
    recorders = []
    for each in found:
        recording.load(each.project)  # one that cannot be read must not be overwritten
        # A port that runs on a CPU gets the small arguments, so those are recorded on a GPU too.
        small, usual = (chosen_runs(arguments, each.settings, on_cpu) for on_cpu in (True, tools.on_cpu))
        recorders.append(Recorder(workshop, each, name, usual))
        if small != usual:
            recorders.append(Recorder(workshop, each, name, small))
    return _record(recorders, jobs)
