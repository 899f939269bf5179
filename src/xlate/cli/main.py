"""The `xlate` command."""

import importlib
import os
import signal
import sys
from types import FrameType

import click

from xlate import __version__, process
from xlate.errors import EXIT_ENVIRONMENT, EXIT_USAGE, XlateError

_COMMANDS = (
    "hipify syclify modernize scan explain verify record suite merge report microbench build run doctor toolchain"
).split()


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return importlib.import_module(f"xlate.cli.{cmd_name}").command if cmd_name in _COMMANDS else None


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="xlate")
def _xlate() -> None:
    """Port CUDA projects to HIP or SYCL, then check that the port computes the same thing.

    Exit status: 0 all is well, 1 findings, 2 wrong usage or bad input, 3 broken environment.
    """


def _stop(number: int, frame: FrameType | None) -> None:
    process.interrupt_all()
    raise KeyboardInterrupt


def main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    try:
        sys.exit(_xlate.main(prog_name="xlate", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(EXIT_USAGE)
    except click.Abort:
        sys.exit(130)
    except XlateError as error:
        click.echo(f"xlate: error: {error}", err=True)
        sys.exit(error.exit_status)
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        click.echo(f"xlate: error: {place}{error.strerror}", err=True)
        bad_path = PermissionError | FileNotFoundError | NotADirectoryError | IsADirectoryError | FileExistsError
        sys.exit(EXIT_USAGE if isinstance(error, bad_path) else EXIT_ENVIRONMENT)
