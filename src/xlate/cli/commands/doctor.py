"""`xlate doctor`."""

from concurrent.futures import ThreadPoolExecutor

import click

from xlate.base.errors import EXIT_ENVIRONMENT, BrokenEnvironmentError
from xlate.base.locations import cpu_count
from xlate.checking.running import canary
from xlate.cli import options
from xlate.toolchains import find
from xlate.toolchains.devices import DeviceChoice
from xlate.toolchains.model import KINDS


@click.command("doctor")
@options.toolchains("all")
@options.arch
@options.wave
@options.device
def command(toolchains: list[str], arch: str | None, wave: int | None, device: DeviceChoice | None) -> int:
    """Build and run a small kernel with each toolchain, the way that real projects go.

    A toolchain that is missing, or lacks the device, counts as a fault only if it was named, or if none is left.
    """
    if (arch or wave) and not toolchains:
        raise click.UsageError("--arch and --wave need --toolchain.")

    def examine(name: str) -> tuple[str, str]:
        try:
            tools = find.toolchain(name, arch, wave, device)
        except BrokenEnvironmentError as error:
            return "missing", str(error)
        health = canary.check(tools)
        if health.state == "broken":
            return "broken", f"{health.problem}\n{'':<20}{health.mend}"
        if health.state == "builds":
            return "builds", f"compiles for {tools.arch}; there is no {tools.needed_device} to run on"
        return "ok", f"runs on {health.device}"

    names, states = toolchains or list(KINDS), set()
    with ThreadPoolExecutor(cpu_count()) as pool:
        for name, (state, text) in zip(names, pool.map(examine, names), strict=True):
            click.echo(f"{name:<11} {state:<7} {text}")
            states.add(state)
    lacks_one = "missing" in states and (toolchains or states == {"missing"})
    return EXIT_ENVIRONMENT if "broken" in states or lacks_one else 0
