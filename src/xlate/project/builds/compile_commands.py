"""The flags in a project's compile_commands.json."""

import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from xlate.base.errors import InputError


class _Entry(msgspec.Struct):
    directory: str
    command: str = ""
    arguments: list[str] = []


def command_lines(databases: Iterable[Path]) -> Iterator[tuple[Path, list[str]]]:
    """Each command's directory and words."""
    for path in databases:
        try:
            entries = msgspec.json.decode(path.read_bytes(), type=list[_Entry])
            lines = {(entry.directory, *(entry.arguments or shlex.split(entry.command))) for entry in entries}
        except (msgspec.DecodeError, ValueError) as error:
            raise InputError(f"{path} is not a compilation database: {error}") from error
        yield from ((path.parent / directory, words) for directory, *words in sorted(lines))
