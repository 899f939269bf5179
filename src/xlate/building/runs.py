"""Decide what to run in a built project, and run it."""

import os
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from xlate.base import process
from xlate.base.errors import InputError
from xlate.building.driver import Build
from xlate.project.config import Settings
from xlate.project.projects import normalized


def chosen_runs(arguments: Sequence[str] | None, settings: Settings, on_cpu: bool) -> list[list[str]] | None:
    """The arguments of each run: from the command line, or else `xlate.toml`. None leaves it to the Makefile."""
    return settings.runs(on_cpu) if arguments is None else [list(arguments)]


def commands(build: Build, runs: list[list[str]] | None) -> list[str]:
    """Shell commands, to be run in the build's directory."""
    if build.executables:
        return _of_executable(build, runs)
    recipe = build.system.recipe()
    if runs is None and recipe and build.settings.program is None:
        return recipe
    program = _program(build, recipe)
    return [shlex.join([program, *arguments]) for arguments in runs or [[]]]


def _of_executable(build: Build, runs: list[list[str]] | None) -> list[str]:
    chosen = build.executable()
    if chosen is None:
        made = ", ".join(each.path for each in build.executables)
        raise InputError(f"{build.project} has the programs {made}. Choose one with --program, or in xlate.toml.")
    program = f"./{os.path.relpath(chosen.path, chosen.directory)}"
    start = f"cd {shlex.quote(chosen.directory)} && " if chosen.directory != "." else ""
    return [start + shlex.join([program, *arguments]) for arguments in runs or chosen.runs or [[]]]


def _program(build: Build, recipe: list[str]) -> str:
    if named := build.settings.program:
        if not (build.directory / named).is_file():
            raise InputError(f"{build.project}: the build made no `{named}`, which xlate.toml names as the program")
        return f"./{named}"
    built = build.programs()
    mentioned = [normalized(build.directory / word) for line in recipe for word in line.split()]
    distinct = list({path.resolve(): path for path in built}.values())
    chosen = next((path for path in mentioned if path in built), distinct[0] if len(distinct) == 1 else None)
    if chosen is None:
        made = ", ".join(path.name for path in built) or "no program"
        raise InputError(
            f"{build.project}: the build made {made}. Set `program` in xlate.toml, or add a `run:` target."
        )
    return f"./{Path(chosen).relative_to(build.directory)}"


def execute(
    build: Build,
    shell_commands: Sequence[str],
    timeout: float | None,
    *,
    capture: bool = True,
    extra_environment: Mapping[str, str] | None = None,
) -> process.Outcome:
    """Run the commands in turn, as make would, up to the first that fails. They share the time limit."""
    environment = {**build.environment, **(extra_environment or {})}
    if build.witness is None:
        return _in_turn(build, shell_commands, timeout, capture, environment)
    with build.witness.watching_run(build.stage.root, environment) as watched:
        return _in_turn(build, shell_commands, timeout, capture, watched)


def _in_turn(
    build: Build, shell_commands: Sequence[str], timeout: float | None, capture: bool, environment: Mapping[str, str]
) -> process.Outcome:
    stdout, stderr, seconds = "", "", 0.0
    last = process.Outcome(0, "", "", 0.0)
    for command in shell_commands:
        left = None if timeout is None else timeout - seconds
        last = process.run(["sh", "-c", command], cwd=build.directory, env=environment, timeout=left, capture=capture)
        stdout, stderr, seconds = stdout + last.stdout, stderr + last.stderr, seconds + last.seconds
        if last.timed_out or last.flooded or last.status not in (0, build.settings.exit_status):
            break
    return process.Outcome(last.status, stdout, stderr, seconds, last.timed_out, last.flooded)
