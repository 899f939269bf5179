"""Lists of benchmarks: a name to a line, quoted as in a shell, with `#` comments."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from xlate.base.errors import InputError
from xlate.base.tables import versioned_lines
from xlate.base.words import suggestion
from xlate.project import projects

HEADER = "# version 1"


@dataclass(frozen=True)
class Entry:
    name: str
    words: tuple[str, ...]
    place: str

    def names(self, project: Path, label: str = "") -> bool:
        """A name is the end of the project's path, with or without `-cuda`, and may go on to `/program`."""
        paths = (project, project.with_name(projects.split_variant(project.name)[0]))
        ends = {str(path) for path in paths} | {f"{path}/{label}" for path in paths if label}
        return any(end == self.name or end.endswith(f"/{self.name}") for end in ends)


def read(path: Path) -> list[Entry]:
    entries = []
    for number, line in enumerate(versioned_lines(path), 1):
        try:
            words = shlex.split(line, comments=True)
        except ValueError as error:
            raise InputError(f"{path}:{number}: {str(error).lower()}") from error
        if words:
            entries.append(Entry(re.sub(r"^(\./)+|/+$", "", words[0]), tuple(words[1:]), f"{path}:{number}"))
    return entries


def read_names(path: Path) -> list[Entry]:
    """A list that chooses benchmarks. An empty one is refused, since a run of nothing would pass."""
    entries = read(path)
    for entry in entries:
        if entry.words:
            raise InputError(f"{entry.place}: a line holds one benchmark. Put a name that has blanks in quotes.")
    if not entries:
        raise InputError(f"{path} names no benchmark")
    return entries


def chosen_projects(entries: Sequence[Entry], found: Sequence[Path]) -> list[Path]:
    """In the order of the list."""
    chosen = []
    for entry in entries:
        parent = Entry(entry.name.rpartition("/")[0], (), entry.place)
        named = list(filter(entry.names, found))
        named = named or [each for each in filter(parent.names, found) if projects.build_system(each) != "make"]
        if not named:
            raise unknown(entry, [project.name for project in found])
        chosen += named
    return list(dict.fromkeys(chosen))


def unknown(entry: Entry, names: Sequence[str]) -> InputError:
    return InputError(f"{entry.place}: there is no benchmark `{entry.name}`.{suggestion(entry.name, names)}")
