"""The flags in a project's compile_commands.json."""

import shlex
from collections.abc import Iterator
from pathlib import Path

import msgspec

from xlate.base.errors import InputError


class _Entry(msgspec.Struct):
    """One compilation in the database."""

    directory: str
    command: str = ""
    arguments: list[str] = []


def command_lines(database: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each command's directory and words."""
    try:
        entries = msgspec.json.decode(database.read_bytes(), type=list[_Entry])
        lines = {(entry.directory, *(entry.arguments or shlex.split(entry.command))) for entry in entries}
    except (msgspec.DecodeError, ValueError) as error:
        raise InputError(f"{database} is not a compilation database: {error}") from error
    for directory, *words in sorted(lines):
        yield database.parent / directory, words
