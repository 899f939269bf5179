"""The flags in a project's compile_commands.json."""

import shlex
from collections.abc import Iterator
from pathlib import Path

import msgspec

from xlate.errors import InputError

NAME = "compile_commands.json"


class _Entry(msgspec.Struct):
    directory: str
    command: str = ""
    arguments: list[str] = []


def command_lines(project: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each command's directory and words. The file is in the project, or in a build directory there."""
    for path in sorted([*project.glob(NAME), *project.glob(f"*/{NAME}")]):
        try:
            entries = msgspec.json.decode(path.read_bytes(), type=list[_Entry]) if path.is_file() else []
            lines = {(entry.directory, *(entry.arguments or shlex.split(entry.command))) for entry in entries}
        except (msgspec.DecodeError, ValueError) as error:
            raise InputError(f"{path} is not a compilation database: {error}") from error
        yield from ((path.parent / directory, words) for directory, *words in sorted(lines))
