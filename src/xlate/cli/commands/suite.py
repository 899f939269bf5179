"""`xlate suite`."""

import dataclasses
import json
import os
import re
import shlex
import sys
from pathlib import Path

import click

from xlate.base import atomic
from xlate.base.errors import EXIT_FINDINGS, InputError
from xlate.base.words import counted, duration, printable
from xlate.checking.running.pairing import choose_pairs
from xlate.checking.running.workshop import Request
from xlate.cli import options
from xlate.report.text import columns, to_csv
from xlate.rules.rules import RuleSet
from xlate.suite import dependencies, discover, history, lists, selection, tasks
from xlate.toolchains.model import KINDS

_UNITS = {"h": 3600, "m": 60, "s": 1, "": 1}
_PART = r"(\d+(?:\.\d+)?) ?(?:(h|m|s)(?:in|ec)?|$) ?"
_root = click.argument("root", default=".", type=options.DIRECTORY)


def _seconds(ctx: click.Context, parameter: click.Parameter, value: str) -> float:
    seconds = sum(float(number) * _UNITS[unit] for number, unit in re.findall(_PART, value))
    if not re.fullmatch(f"({_PART})+", value) or seconds <= 0:
        raise click.BadParameter(f"`{value}` is not a time such as 90s, 20m or 1h30m")
    return seconds


def _projects(root: Path, only: Path | None) -> list[Path]:
    found = tasks.find_projects([root])
    return lists.chosen_projects(lists.read_names(only), found) if only else found


def _row(listing: discover.Listing) -> tuple[str, ...]:
    mpi = "mpi" if listing.mpi else ""
    data = f"{listing.data}: {listing.missing[0]}" if listing.data else ""
    return listing.path, mpi, data, " ".join(listing.libraries), "; ".join(map(shlex.join, listing.arguments))


@click.group("suite")
def command() -> None:
    """List a suite's benchmarks, choose a subset, or find the directories that a subset needs."""


@command.command("list")
@_root
@click.option("--format", "form", type=click.Choice(["text", "json", "csv"]), default="text")
@options.only
@options.config
def _list(root: Path, form: str, only: Path | None, config_file: Path | None) -> None:
    """Show each benchmark under ROOT with its arguments, and whether it needs MPI, data or a library."""
    rules = RuleSet("hip")
    found = [discover.describe(project, root, rules, config_file) for project in _projects(root, only)]
    if form == "json":
        click.echo(json.dumps({"schema": 1, "benchmarks": list(map(dataclasses.asdict, found))}, indent=2))
        return
    rows = map(_row, found)
    write = to_csv if form == "csv" else columns
    atomic.write_text(atomic.STDOUT, write(("benchmark", "mpi", "data", "libraries", "arguments"), rows))


@command.command("select")
@_root
@click.option("--budget", required=True, metavar="TIME", callback=_seconds, help="Such as 90s, 20m or 1h30m.")
@click.option("--with-mpi", is_flag=True, help="Take benchmarks that need MPI too.")
@click.option("--with-downloads", is_flag=True, help="Take those whose data must be fetched or unpacked too.")
@click.option("-o", "--output", type=options.OUTPUT, default="-", help="Where the list goes. Default: standard output.")
@options.targets("those of the toolchains named, or else hip")
@options.toolchains("the one that each benchmark had last")
@options.only
@options.history
@options.config
@options.jobs
@options.grouped(wishes=selection.Wishes)
def _select(
    root: Path,
    wishes: selection.Wishes,
    output: Path,
    targets: list[str],
    toolchains: list[str],
    only: Path | None,
    history_file: Path | None,
    config_file: Path | None,
) -> None:
    """Choose what `verify -j JOBS` can do within a budget: earlier failures first, then the cheapest."""
    atomic.require_place(output)
    chosen, rules = tasks.Options(Request(toolchains), targets), RuleSet("hip")
    pairs = [pair for target in chosen.chosen_targets() for pair in choose_pairs(target, chosen.request)]
    on_cpu = any(KINDS[name].runs_on == "emulator" for pair in pairs for name in pair)
    found = [discover.describe(project, root, rules, config_file, on_cpu) for project in _projects(root, only)]
    past = history.load(history_file or history.default_path(), options.announce)
    choices, seconds = selection.select(found, past, dataclasses.replace(wishes, ports=chosen.ports()))
    taken = [each for each in choices if each.taken]
    lines = [f"{shlex.quote(each.path)}  # {each.reason}" for each in taken]
    lines += [f"# left out: {each.path}: {each.reason}" for each in choices if not each.taken]
    lines = [printable(line).replace("\n", "\\n") for line in lines]
    if not taken:
        raise InputError("\n".join([f"no benchmark fits into {duration(wishes.budget)}", *lines[:10]]))
    atomic.write_text(output, "\n".join([lists.HEADER, *lines, ""]))
    jobs = counted(wishes.jobs, "job")
    options.announce(f"{len(taken)} of {counted(len(choices), 'benchmark')}: about {duration(seconds)} with {jobs}")
    if not past.records:
        options.announce("There is no history, so these times are guesses. A run of `xlate verify` makes one.")


@command.command("deps")
@_root
@options.only
@click.option("--check", "stored", type=options.FILE, help="Print nothing, and fail if this list is stale.")
@options.config
def _deps(root: Path, only: Path | None, stored: Path | None, config_file: Path | None) -> int:
    """Print the directories that the benchmarks need, for `git sparse-checkout set --stdin`."""
    top = dependencies.repository_of(root)
    directories, loose = dependencies.closure(_projects(root, only), top, config_file)
    for path in loose:
        where = "git's cone mode checks it out" if path.is_relative_to(top) else f"it is outside {top}"
        options.announce(f"also needed: {path}; {where}")
    lines = list(map(dependencies.for_git, directories))
    if stored is None:
        sys.stdout.buffer.writelines(line + b"\n" for line in lines)
        return 0
    listed = {line.rstrip(b"/") for line in stored.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines()} - {b""}
    differences = [f"lacks {os.fsdecode(line)}" for line in lines if line not in listed]
    differences += [f"has {os.fsdecode(line)}, which is not needed" for line in sorted(listed.difference(lines))]
    for difference in differences:
        options.announce(f"{stored} is stale: it {difference}")
    return EXIT_FINDINGS if differences else 0
