"""What a project's files refer to, inside the project and outside it. Nothing is executed to find out."""

from __future__ import annotations

import functools
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from xlate.cpp import encodings, limits
from xlate.cpp.tokens import BOM, read_source
from xlate.project import projects

if TYPE_CHECKING:
    from xlate.project.builds.reading import MakeFile

HERE = (
    r"(?:\./|\$[({](?:CURDIR|PWD|shell pwd|CMAKE_CURRENT_(?:SOURCE|LIST)_DIR|CMAKE_SOURCE_DIR|PROJECT_SOURCE_DIR)[)}]/)"
)
_UPWARD_PATH = rf"(?:(?<=-[IL])|(?<![\w./)}}-])){HERE}?(\.\.(?![\w.])(?:/[\w.+@~\x80-\xff-]*)*)"
_INCLUDE = re.compile(r'#[ \t]*include[ \t]*([<"])([^>"\n\0]+)')
_STRING_PATH = r'"(\.\./[^"\\%\n\0]+)'
_DATABASE = "compile_commands.json"
_is_file = os.path.isfile
"""Unlike pathlib's, it says no to a name that is too long or has a NUL in it."""


class Reference(NamedTuple):
    """`text`, at the offset `start` of a file, names `target` relative to the directory `base`."""

    start: int
    text: str
    target: Path
    base: Path
    in_string: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def _joined(base: Path, text: str) -> str:
    return os.path.normpath(os.path.join(base, os.fsdecode(text.encode("latin-1", "replace"))))


def spelled_path(base: Path, text: str) -> Path:
    return Path(_joined(base, text))


def upward_paths(text: str, base: Path, offset: int = 0) -> Iterator[Reference]:
    """The `../` paths in a Makefile's word, each up to its last literal component."""
    for found in re.finditer(_UPWARD_PATH, text):
        literal = found[1]
        if text[found.end() : found.end() + 1] in ("$", "%", "*"):
            literal = literal.rpartition("/")[0] or literal
        yield Reference(offset + found.start(1), literal.rstrip("/"), spelled_path(base, literal), base)


def named_by(argument: str, base: Path) -> list[Path]:
    """The `../` paths in an argument of a program's."""
    whole = [projects.normalized(base / argument)] * (argument.startswith("../") and os.path.exists(base / argument))
    return whole or [found.target for found in upward_paths(os.fsencode(argument).decode("latin-1"), base)]


class ProjectFiles:
    """The files of one project, and the closure of what they refer to."""

    def __init__(self, directory: Path, files: Iterable[Path], in_place: bool = False) -> None:
        """With `in_place` all `files` are sources, and a header that was ported so is read from its backup."""
        self.directory, self.in_place = directory, in_place
        self.own = list(files)
        self.references: dict[Path, list[Reference]] = defaultdict(list)
        self.included: dict[Path, dict[str, Path]] = defaultdict(dict)
        """For each source, the file that each of its includes names, where that is one of the user's."""
        self.make_files: dict[Path, MakeFile] = {}
        self.cmake_files: set[Path] = set()
        """None unless the project's CMake build uses CUDA."""
        self.configure_scripts: set[Path] = set()
        self.sources: set[Path] = set()
        """The sources that are part of the program, wherever they are."""
        self.outside: set[Path] = set()
        """Every other file that the project needs."""
        self.compiles_all_as_cuda = False
        self.compiles_unnamed = False
        """Whether make searches for sources, so that any in a directory that it names may be compiled."""
        self.relocatable = False
        """Whether device code is compiled separately and linked."""
        self.defines: list[str] = []
        """The -D flags that the Makefiles may give."""
        self.named_charsets: dict[str, Path] = {}
        """Each value of -finput-charset, with a build file that gives it."""
        self.include_dirs = [directory]
        self._by_name: dict[str, list[Path]] = defaultdict(list)

        self.unreadable: dict[Path, limits.Refusal] = {}
        """Build files that cannot be read."""
        self.size = 0
        """Of the sources, in bytes."""

        files = list(filter(_is_file, self.own))
        self._pending = [path for path in files if in_place or projects.is_source(path)]
        for path in self._pending:
            self._by_name[path.name].append(path)
        databases = self._databases()
        if databases or len(files) > len(self._pending):
            from xlate.project.builds.reading import BuildReader

            BuildReader(self).read(files, databases)
        while self._pending:
            self._read_source(self._pending.pop())
        self.outside = (self.outside | self.sources | set(self.make_files)) - set(self.own)

    def _databases(self) -> list[Path]:
        """A compilation database is in the project, or in a build directory there."""
        with os.scandir(self.directory) as entries:
            homes = [str(self.directory), *(entry.path for entry in entries if entry.is_dir(follow_symlinks=False))]
        return sorted(Path(home, _DATABASE) for home in homes if _is_file(f"{home}/{_DATABASE}"))

    @functools.cached_property
    def charset(self) -> str | None:
        """The character set of the sources, where the build names one other than UTF-8."""
        known = filter(encodings.is_known, self.named_charsets)
        return next((name for name in known if not encodings.is_same(name, "utf-8")), None)

    @functools.cached_property
    def build_files(self) -> set[Path]:
        return {*self.make_files, *self.cmake_files, *self.configure_scripts}

    @functools.cached_property
    def search_path(self) -> list[Path]:
        """The include directories, and those in which includes were found by their names alone."""
        found = (
            file.parents[name.count("/")]
            for named in self.included.values()
            for name, file in named.items()
            if ".." not in name
        )
        return list(dict.fromkeys([*self.include_dirs, *(found if self.cmake_files or self.configure_scripts else ())]))

    def take(self, target: Path) -> None:
        """Add a file, or a directory with all it holds. One that holds the project itself is too much to take."""
        if _is_file(target):
            (self._pending.append if projects.is_source(target) else self.outside.add)(target)
        elif (
            os.path.isdir(target)
            and not self.directory.is_relative_to(target)
            and not target.is_relative_to(self.directory)
        ):
            self.outside.update(projects.walk(target))

    def _read_source(self, path: Path) -> None:
        if path in self.sources:
            return
        self.sources.add(path)
        source = read_source(path) if path.stat().st_size <= limits.MAX_BYTES else ""
        self.size += len(source)
        for found in _INCLUDE.finditer(source):
            quoted, name = found[1] == '"', found[2]
            before = source[source.rfind("\n", 0, found.start()) + 1 : found.start()].removeprefix(BOM).strip(" \t")
            if name.startswith("/") or (before and not before.endswith("*/")):
                continue
            bases = [path.parent, *self.include_dirs] if quoted else self.include_dirs[1:]
            base = next((base for base in bases if _is_file(_joined(base, name))), None)
            if base is not None:
                backup = projects.BACKUP * (self.in_place and _is_file(_joined(base, name + projects.BACKUP)))
                target = self.included[path][name] = spelled_path(base, name + backup)
                self._pending.append(target)
                if "/" in name or base != path.parent or target.suffix.lower() == ".cu":
                    self.references[path].append(Reference(found.start(2), name, target, base))
            elif quoted or self.cmake_files or self.configure_scripts:
                # The build adds an include directory that no Makefile shows.
                namesakes = [f for f in self._by_name.get(name.rpartition("/")[2], []) if str(f).endswith("/" + name)]
                if namesakes:
                    self.included[path][name] = max(namesakes, key=lambda file: len(os.path.commonpath([file, path])))
        for found in re.finditer(_STRING_PATH, source) if '"../' in source else ():
            if found[1] not in self.included[path]:
                target = spelled_path(self.directory, found[1])
                self.references[path].append(
                    Reference(found.start(1), found[1], target, self.directory, in_string=True)
                )

    def reachable(self, start: Iterable[Path]) -> set[Path]:
        """`start`, and the sources that those include, however indirectly."""
        seen, pending = set(), list(start)
        while pending:
            path = pending.pop()
            if path not in seen:
                seen.add(path)
                pending += self.included[path].values()
        return seen

    def named_in_strings(self) -> list[Path]:
        """What the program's string literals name outside the project."""
        references = (reference for listed in self.references.values() for reference in listed)
        return [reference.target for reference in references if reference.in_string]
