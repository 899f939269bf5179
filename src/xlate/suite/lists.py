"""Lists of benchmarks: a name to a line, quoted as in a shell, with `#` comments."""

import re
import shlex
from collections import defaultdict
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
    """A line of a list: a benchmark's name, the words after it, and its file and line."""

    name: str
    words: tuple[str, ...]
    place: str


def names_of(project: Path, label: str = "") -> set[str]:
    """The names that a list may use: each end of the path, with or without `-cuda`, and with or without `/label`."""
    paths = [str(project), str(project.with_name(projects.split_variant(project.name)[0]))]
    if label:
        paths += [f"{path}/{label}" for path in paths]
    return {*paths, *(path[slash.end() :] for path in paths for slash in re.finditer("/", path))}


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
    """The projects that `entries` name, in the order of the list."""
    by_name = defaultdict(list)
    for project in found:
        for name in names_of(project):
            by_name[name].append(project)
    chosen = []
    for entry in entries:
        named = by_name[entry.name]
        if not named:
            # It may be PROJECT/PROGRAM, in a project that can build several.
            named = [each for each in by_name[entry.name.rpartition("/")[0]] if projects.build_system(each) != "make"]
        if not named:
            raise unknown(entry, [project.name for project in found])
        chosen += named
    return list(dict.fromkeys(chosen))


def unknown(entry: Entry, names: Sequence[str]) -> InputError:
    return InputError(f"{entry.place}: there is no benchmark `{entry.name}`.{suggestion(entry.name, names)}")
