"""What a project's files refer to, inside the project and outside it. Nothing is executed to find out."""

import functools
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from xlate.cpp import limits
from xlate.cpp.tokens import BOM, read_source
from xlate.project import config, projects
from xlate.project.builds.reading import BuildFacts, BuildReader
from xlate.project.choices import Choices, matcher
from xlate.project.paths import Reference, joined, spelled_path

_INCLUDE = re.compile(r'#[ \t]*include[ \t]*([<"])([^>"\n\0]+)')
_STRING_PATH = re.compile(r'"(\.\./[^"\\%\n\0]+)')
_DATABASE = "compile_commands.json"
_is_file = os.path.isfile
"""Unlike pathlib's, it says no to a name that is too long or has a NUL in it."""


class ProjectFiles(BuildFacts):
    """The files of one project, and everything that they refer to, however indirectly."""

    def __init__(
        self,
        directory: Path,
        files: Iterable[Path],
        in_place: bool = False,
        for_port: Collection[Path] = (),
        choices: Choices | None = None,
    ) -> None:
        """With `in_place` all `files` are sources, and a header that was ported in place is read from its backup.

        The headers `for_port` were written for the port, and are sources only if the program includes them.
        A translation gives its `choices`. Then excluded files are no sources, nor are vendored ones that nothing uses.
        """
        super().__init__(directory, include_dirs=[directory])
        self.in_place = in_place
        self.own = list(files)
        self.included: dict[Path, dict[str, Path]] = defaultdict(dict)
        """For each source, the file that each of its includes names, where that is one of the user's."""
        self.sources: set[Path] = set()
        """The sources that are part of the program, wherever they are."""
        self.outside: set[Path] = set()
        """Every other file that the project needs."""
        self.size = 0
        """The size of the sources, in bytes."""

        self.unresolved: dict[Path, set[str]] = defaultdict(set)
        """For each source, the includes that name no file of the user's."""
        self.choices = choices or Choices()
        self.settings = (choices.settings or config.load(directory)) if choices else config.Settings()
        self.is_excluded = matcher((*self.settings.exclude, *self.choices.exclude))

        files = [path for path in self.own if _is_file(path) and not self.is_excluded(path)]
        self._pending = [path for path in files if in_place or projects.is_source(path)]
        self._by_name: dict[str, list[Path]] = defaultdict(list)
        for path in self._pending:
            self._by_name[path.name].append(path)
        self._pending = [path for path in self._pending if path not in for_port]
        databases = self._databases()
        if databases or len(files) > len(self._pending):
            BuildReader(self).read(files, databases)
        if choices and self.build_files:
            self._pending = list(filter(self._may_be_compiled, self._pending))
        for target in self.named_paths:
            self._take(target)
        while self._pending:
            self._read_source(self._pending.pop())
        self.outside = (self.outside | self.sources | set(self.make_files)) - set(self.own)

    def _may_be_compiled(self, path: Path) -> bool:
        if not projects.is_vendored(path, self.directory):
            return True
        is_unit = path.suffix.lower() not in projects.HEADERS
        return is_unit and ((self.compiles_unnamed and path.suffix == ".cu") or path.stem in self._words_of_build)

    @functools.cached_property
    def _words_of_build(self) -> set[str]:
        """Those of the project's own build files. A vendored one counts only if it is named there."""
        text = {path: read_source(path) for path in self.build_files}
        own = " ".join(text[path] for path in text if not projects.is_vendored(path, self.directory))
        used = (
            text[path]
            for path in text
            if re.search(rf"(add_subdirectory|-C|cd)\b.*\b{re.escape(path.parent.name)}\b", own)
        )
        return set(re.findall(r"[\w+-]+", " ".join([own, *used])))

    def _databases(self) -> list[Path]:
        """The compile_commands.json files in the project and in the directories directly under it."""
        with os.scandir(self.directory) as entries:
            homes = [str(self.directory), *(entry.path for entry in entries if entry.is_dir(follow_symlinks=False))]
        return sorted(Path(home, _DATABASE) for home in homes if _is_file(f"{home}/{_DATABASE}"))

    @property
    def c_files(self) -> list[Path]:
        """Those that are compiled, rather than included."""
        included = {path for named in self.included.values() for path in named.values()}
        return [path for path in self.sources - included if path.suffix == ".c"]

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

    def _take(self, target: Path) -> None:
        """Add a file, or a directory with all it holds. One that holds the project itself is too much to take."""
        if _is_file(target) and projects.is_source(target):
            self._pending.append(target)
        elif _is_file(target):
            self.outside.add(target)
        elif (
            os.path.isdir(target)
            and not self.directory.is_relative_to(target)
            and not target.is_relative_to(self.directory)
        ):
            self.outside.update(projects.walk(target))

    def _read_source(self, path: Path) -> None:
        """Note what a source includes, and the `../` paths in its strings."""
        if path in self.sources:
            return
        if self.is_excluded(path):
            self.outside.add(path)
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
            base = next((base for base in bases if _is_file(joined(base, name))), None)
            if base is not None:
                target = spelled_path(base, name)
                if self.in_place and _is_file(f"{target}{projects.BACKUP}"):
                    target = Path(f"{target}{projects.BACKUP}")
                if not self.is_excluded(target):
                    self.included[path][name] = target
                self._pending.append(target)
                if "/" in name or base != path.parent or target.suffix.lower() == ".cu":
                    self.references[path].append(Reference(found.start(2), name, target, base))
            elif quoted or self.cmake_files or self.configure_scripts:
                # The build adds an include directory that no Makefile shows.
                namesakes = [f for f in self._by_name.get(name.rpartition("/")[2], []) if str(f).endswith("/" + name)]
                if namesakes:
                    self.included[path][name] = max(namesakes, key=lambda file: len(os.path.commonpath([file, path])))
                    self._pending.append(self.included[path][name])
            if base is None and name not in self.included[path]:
                self.unresolved[path].add(name)
        for found in _STRING_PATH.finditer(source):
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
