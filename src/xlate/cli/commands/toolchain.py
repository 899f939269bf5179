"""`xlate toolchain`."""

import functools

import click

from xlate.base.errors import BrokenEnvironmentError
from xlate.toolchains import find
from xlate.toolchains.install import ALIASES, RECIPES, Options, install
from xlate.toolchains.model import KINDS


@click.group("toolchain")
def command() -> None:
    """List or install toolchains."""


@command.command("list")
def _list() -> None:
    """Show each toolchain, and whether it is present."""
    for name, kind in KINDS.items():
        try:
            tools = find.toolchain(name)
            compiler, status = tools.compiler[0], "ready" if tools.device else "no GPU"
            click.echo(f"{name:<11} {status:<8} {kind.summary}: {compiler}")
        except BrokenEnvironmentError as error:
            click.echo(f"{name:<11} {'missing':<8} {error}")


@command.command("install")
@click.argument(
    "names", metavar="NAME...", nargs=-1, required=True, type=click.Choice(sorted({*KINDS, *RECIPES, *ALIASES}))
)
@click.option("--force", is_flag=True, help="Install again, even if the toolchain is present.")
@click.option("--debian-mirror", metavar="URL", help="Where Debian's packages come from. Default: apt's mirror.")
def _install(names: tuple[str, ...], force: bool, debian_mirror: str | None) -> None:
    """Put toolchains in the user's cache. Needs no root."""
    for name in names:
        install(name, Options(functools.partial(click.echo, err=True), force, debian_mirror))
