"""`xlate run`."""

from pathlib import Path

import click
import msgspec

from xlate.base.errors import BrokenEnvironmentError, XlateError
from xlate.building import runs
from xlate.building.driver import build
from xlate.checking.running import canary
from xlate.cli import options
from xlate.project import config
from xlate.toolchains import find
from xlate.toolchains.devices import DeviceChoice
from xlate.toolchains.model import AMD_ON_CPU

_TIMED_OUT = 124  # as timeout(1) has it


@click.command("run", cls=options.WithProgramArguments)
@click.argument("directory", metavar="DIR", type=options.DIRECTORY)
@options.toolchain
@options.program
@options.arch
@options.wave
@options.device
@options.config
@click.option("--timeout", type=options.SECONDS, help="Seconds after which the program is killed. Default: none.")
def command(
    directory: Path,
    toolchain: str,
    program: str | None,
    arch: str | None,
    wave: int | None,
    device: DeviceChoice | None,
    config_file: Path | None,
    timeout: float | None,
    arguments: list[str] | None,
) -> int:
    """Build a project and run it. Standard output and the exit status are the program's own."""
    tools, settings = find.toolchain(toolchain, arch, wave, device), config.load(directory, config_file, program or "")
    settings = msgspec.structs.replace(settings, program=program or settings.program)
    if tools.device is None:
        language = tools.kind.language
        other = (
            "`xlate doctor` shows what there is."
            if language == "sycl"
            else f"--toolchain {AMD_ON_CPU if toolchain == 'hip-amd' else language + '-emu'} runs on the CPU."
        )
        needed = f"{'an' if 'GPU' in tools.needed_device else 'a'} {tools.needed_device}"
        raise BrokenEnvironmentError(f"{toolchain} needs {needed}, and there is none here. {other}")
    chosen = runs.chosen_runs(arguments, settings, tools.on_cpu)
    built = build(directory, tools, settings, runs=chosen)
    if not built.ok:
        click.echo(built.log, err=True, nl=False)
        canary.require_compiler(tools)
        raise XlateError(f"the build failed: {built.first_error}")
    outcome = runs.execute(built, runs.commands(built, chosen), timeout, capture=False)
    if outcome.timed_out:
        click.echo(f"xlate: the program was killed after {timeout:g} s", err=True)
    return _TIMED_OUT if outcome.timed_out else outcome.status
