"""`xlate verify`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from xlate import projects
from xlate.cli import checking, options
from xlate.errors import InputError
from xlate.rewrite.rules import RuleSet
from xlate.toolchains.devices import DeviceChoice
from xlate.toolchains.model import KINDS
from xlate.translate.tree import TARGETS
from xlate.verify.pairing import choose_pairs
from xlate.verify.verifier import Verification
from xlate.verify.workshop import Request, Workshop

_TOLERANCE = click.FloatRange(min=0)


def _existing_port(project: Path, port: Path, target: str, alone: bool) -> Path:
    named = (port / projects.ported_name(project.name, target), port / project.name)
    found = next((path for path in (*[port] * alone, *named) if projects.build_system(path)), None)
    if found is None:
        raise InputError(f"{port} holds no port of {project.name} with its build files")
    return found


@click.command("verify", cls=options.WithProgramArguments)
@click.option(
    "--target",
    "targets",
    multiple=True,
    metavar="hip,sycl",
    callback=options.listed(TARGETS),
    help="Default: those of the toolchains named, or else hip.",
)
@click.option(
    "--toolchain",
    "named",
    multiple=True,
    metavar="T,..",
    callback=options.listed(KINDS),
    help="Default: the best present, or else the emulator.",
)
@click.option("--port", type=options.DIRECTORY, help="Verify this port instead of making one.")
@click.option("--rtol", type=_TOLERANCE, help="Relative tolerance for reals. Default: 1e-5.")
@click.option("--atol", type=_TOLERANCE, help="Absolute tolerance for reals. Default: 1e-6.")
@click.option(
    "--max-slowdown",
    type=click.FloatRange(min=0, min_open=True),
    help="Fail a port that is slower than the original by more than this factor, on the same device.",
)
@options.wave
@options.device
@options.rules
@checking.shared_options
def command(
    sources: tuple[Path, ...],
    targets: list[str],
    named: list[str],
    port: Path | None,
    json_file: Path | None,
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
    found = checking.benchmarks(sources, config_file, overrides)
    targets = targets or [target for target in TARGETS if any(KINDS[name].language == target for name in named)]
    # clang is the baseline of ports if it is the only CUDA compiler named, and otherwise is itself on trial.
    if "cuda-clang" in named and (not targets or {"cuda-nvcc", "cuda-emu"} & {*named}):
        targets.append("cuda")
    targets = targets or ["hip"]
    rules = {target: RuleSet(target, rule_files) for target in targets if target in TARGETS}
    workshop = Workshop(Request(rules, named, arch, wave, options.program_arguments(), device, clocks, runs_per_gpu))
    pairs = [pair for target in targets for pair in choose_pairs(target, named, device)]
    work = []
    for benchmark in found:
        for baseline, toolchain in pairs:
            language, alone = KINDS[toolchain].language, len({each.project for each in found}) == 1
            existing = _existing_port(benchmark.project, port, language, alone) if port and language != "cuda" else None
            work.append(Verification(workshop, replace(benchmark, port=existing), baseline, toolchain))
    return checking.carry_out(work, jobs, json_file)
