"""`xlate toolchain`."""

import functools
from pathlib import Path

import click

from xlate.base.errors import BrokenEnvironmentError
from xlate.building.environment import refuse_stand_in, shell_lines
from xlate.toolchains import find, rocm
from xlate.toolchains.install import ALIASES, RECIPES, Options, install
from xlate.toolchains.model import KINDS
from xlate.toolchains.packages import debian


@click.group("toolchain")
def command() -> None:
    """List or install toolchains, or set a shell up for one."""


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
@click.option(
    "--debian-keyring",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    envvar=debian.KEYRING_VARIABLE,
    help="The keys that sign the mirror. Default: the system's keyring of Debian's.",
)
def _install(names: tuple[str, ...], force: bool, debian_mirror: str | None, debian_keyring: Path | None) -> None:
    """Put toolchains in the user's cache. Needs no root."""
    for name in names:
        install(name, Options(functools.partial(click.echo, err=True), force, debian_mirror, debian_keyring))


@command.command("env")
@click.argument("name", metavar="NAME", type=click.Choice(sorted({*KINDS, *ALIASES, rocm.OLDER})))
def _env(name: str) -> None:
    """Print shell lines, after which plain make or cmake finds a toolchain.

    Use them with: eval "$(xlate toolchain env NAME)"
    """
    name = name if name in KINDS else ALIASES.get(name, name)
    if name != rocm.OLDER:
        refuse_stand_in(KINDS[name])
    click.echo("\n".join(shell_lines(rocm.older() if name == rocm.OLDER else find.toolchain(name))))
