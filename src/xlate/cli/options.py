"""Options that several commands share."""

import dataclasses
import functools
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from xlate.base.locations import cpu_count
from xlate.base.words import printable
from xlate.rules.rules import TARGETS
from xlate.toolchains import devices
from xlate.toolchains.model import KINDS

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
EXISTING = click.Path(exists=True, resolve_path=True, path_type=Path)
DIRECTORY = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)
OUTPUT = click.Path(dir_okay=False, allow_dash=True, path_type=Path)
SECONDS = click.FloatRange(min=0, min_open=True)

toolchain = click.option("--toolchain", required=True, type=click.Choice(list(KINDS)))
arch = click.option("--arch", help="GPU architecture, such as gfx942 or sm_90. Default: that of the GPU present.")
wave = click.option("--wave", type=click.Choice([32, 64]), help="Lanes in a wavefront on the CPU. Default: 64.")
config = click.option("--config", "config_file", type=FILE, help="Settings that override every xlate.toml.")
rules = click.option("--rules", "rule_files", multiple=True, type=EXISTING, help="Your own rules: a file or directory.")
jobs = click.option("-j", "--jobs", type=click.IntRange(min=1), default=cpu_count, help="Default: one per core.")
only = click.option("--only", type=FILE, help="Only the benchmarks in this list, such as `suite select` writes.")
history = click.option(
    "--history",
    "history_file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The database of earlier runs. Default: XLATE_HISTORY, or else history.sqlite in the cache.",
)


def _device_choice(ctx: click.Context, parameter: click.Parameter, value: str | None) -> devices.DeviceChoice | None:
    return None if value is None else devices.DeviceChoice.parse(value)


program = click.option("--program", metavar="NAME", help="Which one, of a project that builds several.")
device = click.option(
    "--device",
    metavar="VENDOR:TYPE",
    envvar=devices.VARIABLE,
    callback=_device_choice,
    help=f"Where to run, such as intel:cpu or *:gpu. Default: {devices.VARIABLE}, or else the best device.",
)


def listed(choices: Iterable[str]) -> Callable[[click.Context, click.Parameter, tuple[str, ...]], list[str]]:
    """The callback of an option that takes several of `choices`, separated by commas."""
    choice = click.Choice(list(choices))
    return lambda ctx, parameter, values: list(
        dict.fromkeys(choice.convert(name, parameter, ctx) for value in values for name in value.split(","))
    )


def targets(default: str) -> Decorator:
    callback, text = listed(TARGETS), f"Default: {default}."
    return click.option("--target", "targets", multiple=True, metavar="hip,sycl", callback=callback, help=text)


def toolchains(default: str) -> Decorator:
    callback, text = listed(KINDS), f"Default: {default}."
    return click.option("--toolchain", "toolchains", multiple=True, metavar="T,..", callback=callback, help=text)


def together(*decorators: Decorator) -> Decorator:
    """One decorator that applies several."""
    return lambda command: functools.reduce(lambda inner, each: each(inner), reversed(decorators), command)


choices = together(
    click.option("-D", "defines", metavar="NAME[=VALUE]", multiple=True, help="A macro that the build defines."),
    click.option("-U", "undefines", metavar="NAME", multiple=True, help="A macro that the build does not define."),
    click.option("--exclude", metavar="GLOB", multiple=True, help="Files to leave as they are, as in a .gitignore."),
)


def grouped(**kinds: type) -> Decorator:
    """Pass a command dataclasses instead of single options. Each takes the options that are named like its fields."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(command)
        def with_groups(**given: Any) -> Any:
            groups = {}
            for name, kind in kinds.items():
                fields = [field.name for field in dataclasses.fields(kind) if field.name in given]
                groups[name] = kind(**{field: given.pop(field) for field in fields})
            return command(**groups, **given)

        return with_groups

    return decorate


def format_of(output: Path, formats: Sequence[str]) -> str:
    """The format that the suffix of `output` names, or else the first."""
    suffix = output.suffix.lower().removeprefix(".")
    return suffix if suffix in formats else formats[0]


def announce(message: str) -> None:
    """Print progress or a warning on standard error."""
    click.echo(printable(message), err=True)


class WithProgramArguments(click.Command):
    """A command that gets the words after `--` as its parameter `arguments`, which is None without `--`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        split = args.index("--") if "--" in args else None
        rest = super().parse_args(ctx, args[:split])
        ctx.params["arguments"] = None if split is None else args[split + 1 :]
        return rest

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- ARGS]"]
