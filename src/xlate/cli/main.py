"""The `xlate` program."""

import gc
import sys

import click

from xlate.base import lazy
from xlate.base.errors import EXIT_USAGE
from xlate.base.version import __version__
from xlate.cli.endings import guarded

_COMMANDS = (
    "hipify syclify modernize scan explain verify check record suite merge report microbench build run doctor toolchain"
).split()


class _LazyGroup(click.Group):
    """A group that loads only the command that is used."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        # Importing makes many objects and no garbage.
        gc.disable()
        command: click.Command = lazy.load(f"xlate.cli.commands.{cmd_name}").command
        gc.freeze()
        gc.enable()
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            raise click.Abort from None  # which click passes on without printing an empty line


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="xlate")
def group() -> None:
    """Port CUDA projects to HIP or SYCL, then check that the port computes the same thing.

    Exit status: 0 all is well, 1 findings, 2 wrong usage or bad input, 3 broken environment.
    """


def _run() -> int:
    try:
        return int(group.main(prog_name="xlate", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return EXIT_USAGE
    except click.Abort:
        raise KeyboardInterrupt from None


def main() -> None:
    sys.exit(guarded("xlate", _run))
