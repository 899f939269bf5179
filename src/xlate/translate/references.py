"""What a project's files refer to, inside the project and outside it. Nothing is executed to find out."""

import functools
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from xlate import projects
from xlate.projects import normalized
from xlate.syntax import cmake, makefile
from xlate.syntax.tokens import read_source
from xlate.translate import compile_commands
from xlate.translate.builds import autoconf
from xlate.translate.builds.cmake import uses_cuda
from xlate.translate.nvcc_usage import NvccUsage

_HERE = (
    r"(?:\./|\$[({](?:CURDIR|PWD|shell pwd|CMAKE_CURRENT_(?:SOURCE|LIST)_DIR|CMAKE_SOURCE_DIR|PROJECT_SOURCE_DIR)[)}]/)"
)
_UPWARD_PATH = re.compile(rf"(?:(?<=-[IL])|(?<![\w./)}}-])){_HERE}?(\.\.(?![\w.])(?:/[\w.+@~-]*)*)")
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*([<"])([^>"\n]+)', re.MULTILINE)
_SEARCH = re.compile(r"\$\((wildcard|shell find)|^vpath$|/[%*]\.")
_STRING_PATH = re.compile(r'(?<=")\.\./[^"\\%\n]+')


@dataclass(frozen=True)
class Reference:
    """The text at `start:end` of a file names `target`, relative to the directory `base`."""

    start: int
    end: int
    target: Path
    base: Path
    in_string: bool = False


@dataclass(frozen=True)
class MakeFile:
    base: Path
    """The directory in which make reads it."""
    lines: list[makefile.Line]
    """Its own lines and those of every file that is read with it."""


def _path(base: Path, text: str) -> Path:
    return normalized(base / os.fsdecode(text.encode("latin-1")))


def upward_paths(text: str, base: Path, offset: int = 0) -> Iterator[Reference]:
    """The `../` paths in a Makefile's word or a command's argument, each up to its last literal component."""
    for found in _UPWARD_PATH.finditer(text):
        literal = found[1]
        if text[found.end() : found.end() + 1] in ("$", "%", "*"):
            literal = literal.rpartition("/")[0] or literal
        start = offset + found.start(1)
        yield Reference(start, start + len(literal.rstrip("/")), _path(base, literal), base)


def _written_lines(path: Path) -> list[makefile.Line]:
    """Of a Makefile.in, only the few lines that automake took from its author."""
    lines, model = makefile.parse(read_source(path)), path.with_suffix(".am")
    if path.suffix != ".in" or not model.is_file():
        return lines
    written = {tuple(word.text for word in line.words) for line in makefile.parse(read_source(model))}
    return [line for line in lines if tuple(word.text for word in line.words) in written]


class ProjectFiles:
    """The files of one project, and the closure of what they refer to."""

    def __init__(self, directory: Path, files: Iterable[Path]) -> None:
        self.directory = directory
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
        self.include_dirs = [directory]
        self._by_name: dict[str, list[Path]] = defaultdict(list)

        files = [path for path in self.own if path.is_file()]
        self._pending = [path for path in files if projects.is_source(path)]
        for path in self._pending:
            self._by_name[path.name].append(path)
        for path in sorted(filter(projects.is_make_file, files), key=lambda path: path.name not in projects.MAKEFILES):
            if path not in self.make_files:
                self._read_make(path)
        if projects.build_system(directory) == "autoconf":
            self._read_autotools(files)
        self._read_cmake({path: read_source(path) for path in files if projects.is_cmake_file(path)})
        for base, words in compile_commands.command_lines(directory):
            self._follow_words([self._relative(word, base) for word in words if not word.endswith(".o")], base)
        while self._pending:
            self._read_source(self._pending.pop())
        self.outside = (self.outside | self.sources | set(self.make_files)) - set(self.own)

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

    def _read_make(self, top: Path) -> None:
        shared = MakeFile(top.parent, [])
        pending = [top]
        while pending:
            path = pending.pop()
            lines = _written_lines(path)
            shared.lines.extend(lines)
            self.make_files[path] = shared
            variables = makefile.Variables(shared.lines)
            for line in lines:
                texts = [word.text for word in line.words]
                if "cd" not in texts:
                    for word in line.words:
                        self.references[path] += upward_paths(word.text, shared.base, word.start)
                if line.kind == "other" and texts[0] in ("include", "-include", "sinclude"):
                    named = (_path(shared.base, name) for text in texts[1:] for name in variables.expand(text))
                    pending += [file for file in named if os.path.isfile(file) and file not in self.make_files]  # noqa: PTH113
        variables = makefile.Variables(shared.lines)
        self.compiles_unnamed |= any(
            line.variable == "VPATH" or _SEARCH.search(word.text) for line in shared.lines for word in line.words
        )
        self.relocatable |= NvccUsage(shared.lines).relocatable
        for line in shared.lines:
            self._follow_words([text for word in line.words for text in variables.expand(word.text)], shared.base)

    def _read_autotools(self, files: list[Path]) -> None:
        """What a Makefile includes depends on configure, so each is read with all fragments."""
        self.configure_scripts = set(filter(autoconf.is_script, files))
        fragments = [made for path, made in self.make_files.items() if not path.name.lower().startswith("makefile")]
        common = [line for made in fragments for line in made.lines]
        self.make_files = {path: MakeFile(made.base, [*made.lines, *common]) for path, made in self.make_files.items()}

    def _read_cmake(self, sources: dict[Path, str]) -> None:
        has_project = any(
            c.name == "project" for c in cmake.commands(sources.get(self.directory / "CMakeLists.txt", ""))
        )
        if not (has_project and any(map(uses_cuda, sources.values()))):
            return
        self.cmake_files = set(sources)
        for path, source in sources.items():
            self.relocatable |= projects.compiles_separately(source)
            for command in cmake.commands(source):
                self.compiles_unnamed |= command.name in ("file", "aux_source_directory")
                prefix = "-I" * command.name.endswith("include_directories") + "-D" * command.name.endswith(
                    "compile_definitions"
                )
                self._follow_words([prefix + text.removeprefix(prefix) for text in command.texts if text], path.parent)
                for word in command.arguments:
                    self.references[path] += upward_paths(word.text, path.parent, word.start)

    def _relative(self, word: str, base: Path) -> str:
        """A compilation database has absolute paths. Those near the project are followed like relative ones."""
        option, path = ("-I", word[2:]) if word.startswith("-I") else ("", word)
        near = path.startswith("/") and Path(path).is_relative_to(self.directory.parent)
        return option + os.path.relpath(path, base) if near else word

    def _follow_words(self, words: list[str], base: Path) -> None:
        for before, word in zip(["", *words], words, strict=False):
            self.compiles_all_as_cuda |= f"{before} {word}".endswith(("-x cu", "-x=cu"))
            if word.startswith("-D") and word not in self.defines:
                self.defines.append(word)
            if word.startswith("-I") or before in ("-I", "-isystem"):
                directory = _path(base, re.sub(f"^(-I)?{_HERE}?", "", word))
                if word[:3] != "-I/" and word[0] != "/" and directory not in self.include_dirs:
                    self.include_dirs.append(directory)
            for reference in upward_paths(word, base):
                self.take(reference.target)

    def take(self, target: Path) -> None:
        """Add a file, or a directory with all it holds. One that holds the project itself is too much to take."""
        if target.is_file():
            (self._pending.append if projects.is_source(target) else self.outside.add)(target)
        elif (
            target.is_dir() and not self.directory.is_relative_to(target) and not target.is_relative_to(self.directory)
        ):
            self.outside.update(projects.walk(target))

    def _read_source(self, path: Path) -> None:
        if path in self.sources:
            return
        self.sources.add(path)
        source = read_source(path)
        for found in _INCLUDE.finditer(source):
            quoted, name = found[1] == '"', found[2]
            if name.startswith("/"):
                continue
            bases = [path.parent, *self.include_dirs] if quoted else self.include_dirs[1:]
            base = next((base for base in bases if os.path.isfile(_path(base, name))), None)  # noqa: PTH113
            if base is not None:
                self.included[path][name] = _path(base, name)
                self.references[path].append(Reference(*found.span(2), _path(base, name), base))
                self._pending.append(_path(base, name))
            elif quoted or self.cmake_files or self.configure_scripts:
                # The build adds an include directory that no Makefile shows.
                namesakes = [f for f in self._by_name.get(name.rpartition("/")[2], []) if str(f).endswith("/" + name)]
                if namesakes:
                    self.included[path][name] = max(namesakes, key=lambda file: len(os.path.commonpath([file, path])))
        for found in _STRING_PATH.finditer(source):
            if found[0] not in self.included[path]:
                target = _path(self.directory, found[0])
                self.references[path].append(Reference(*found.span(), target, self.directory, in_string=True))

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
