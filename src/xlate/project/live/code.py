"""The lines of a project's sources that its build compiles. This follows the preprocessor, without expanding macros."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from xlate.base.catalogue.libraries import libraries
from xlate.cpp.model.files import Sources
from xlate.cpp.model.reading.source import HIP_COMPILER_MACROS, OTHER_PLATFORMS, SourceFile
from xlate.cpp.syntax.conditions import CONDITIONALS, holds, number
from xlate.cpp.syntax.directives import Include
from xlate.cpp.syntax.standard import STANDARD_MACROS
from xlate.cpp.tokens import Directive, is_identifier
from xlate.project import projects
from xlate.project.live.branches import Branches, Truth
from xlate.project.live.definitions import definitions
from xlate.project.references import ProjectFiles

_UNKNOWN = "?"
_LIBRARIES = tuple({prefix.upper() for each in libraries().values() if not each.toolkit for prefix in each.prefixes})
_INCLUDED_TOO = {"CUSOLVER": ("CUBLAS", "CUSPARSE"), "NPP": ("NV_NPP",)}
_MAX_READS = 4
"""A header without a guard is read so often for one unit. What it defines is then unknown."""


class _Stretch(NamedTuple):
    first_line: int
    last_line: int
    is_read: Truth
    macros: tuple[str, ...]
    """Those in the conditions that skip it."""


class _Macros(Mapping[str, int | str | None]):
    """What is known of the macros at one point of one translation unit."""

    def __init__(self, possible: Collection[str], own: Collection[str]) -> None:
        """The build may define the macros `possible`. The sources define those that are their `own`."""
        self._possible, self._own = possible, own
        self.state: dict[str, int | str | None] = dict.fromkeys(HIP_COMPILER_MACROS | OTHER_PLATFORMS)
        self.prefixes: tuple[str, ...] = ("CUDART_", "CUDA_VERSION", "CUDA_API")
        """How the macros start that the libraries included so far may have defined."""

    def __getitem__(self, name: str) -> int | str | None:
        bare = name.lstrip("_").upper()
        is_reserved = name.startswith("_") and name not in self._own and not bare.startswith(_LIBRARIES)
        may_be_set = is_reserved or name in self._possible or name in STANDARD_MACROS or bare.startswith(self.prefixes)
        value = self.state.get(name, _UNKNOWN if may_be_set else None)
        if value == _UNKNOWN:
            raise KeyError(name)
        return value

    def __iter__(self) -> Iterator[str]:
        return iter(self.state)

    def __len__(self) -> int:
        return len(self.state)

    def define(self, name: str, text: str | None) -> None:
        value = number(text.strip("() ")) if text else None
        self.state[name] = text if value is None else value

    def note_library(self, header: str) -> None:
        if word := re.match("[a-z]{3,}|[A-Z]{2,}", header):
            prefix = word[0].upper()
            self.prefixes += () if prefix == "CUDA" else (prefix, *_INCLUDED_TOO.get(prefix, ()))


class LiveCode:
    def __init__(self, project: ProjectFiles, cuda_units: Collection[Path], sources: Sources) -> None:
        self._project, self._build = project, definitions(project)
        read = {path: sources.read(path, project.charset) for path in project.sources}
        self._files = {path: file for path, file in read.items() if isinstance(file, SourceFile)}
        self._own = {macro.name for file in self._files.values() for macro in file.macros}
        self._stretches: dict[Path, set[_Stretch]] = defaultdict(set)
        self._skipped: dict[Path, tuple[str, ...]] = {}
        """The headers of includes that are switched off, with the macros."""
        self.includes: dict[tuple[SourceFile, Include], None] = {}
        """Those that are read for certain, and name no file of the user's."""
        self._has_computed_include = False
        units = {path: truth for path in sorted(self._files) if (truth := self._is_compiled(path)) is not False}
        for path, is_read in units.items():
            self._read_unit(path, is_cuda=path in cuda_units, is_read=is_read)
        if self._has_computed_include or not units:
            for path in sorted(self._files.keys() - self._stretches.keys() - self._skipped.keys()):
                self._read_unit(path, is_cuda=False, is_read=None)

    def switch(self, path: Path, line: int) -> tuple[str, ...] | None:
        """None for a line that may be compiled. Otherwise the macros that switch it off, if any do."""
        if path not in self._files:
            return None
        around = [each for each in self._stretches.get(path, ()) if each.first_line <= line <= each.last_line]
        if any(each.is_read is not False for each in around):
            return None
        return min((each.macros for each in around), default=self._skipped.get(path, ()))

    def names(self, word: str) -> bool:
        """Whether the build files have a word."""
        return word in self._build.words

    def _is_compiled(self, path: Path) -> Truth:
        project, is_header = self._project, path.suffix.lower() in projects.HEADERS
        if is_header:
            return path.name in project.forced_includes
        return not project.build_files or self.names(path.stem.rpartition(".")[2]) or self._build.searches

    def _read_unit(self, path: Path, *, is_cuda: bool, is_read: Truth) -> None:
        has_build = bool(self._project.build_files)
        macros = _Macros(self._build.possible if has_build else self._all_conditions, self._own)
        given = {**(self._build.certain if is_cuda else {}), **self._project.choices.macros}
        for name, text in (given | {"__cplusplus": None if path.suffix == ".c" else "some"}).items():
            macros.define(name, text)
        self._read(self._files[path], is_read, macros, Counter())

    @functools.cached_property
    def _all_conditions(self) -> set[str]:
        """Without build files, any macro may be defined."""
        return {word for file in self._files.values() for word in file.tokens.words}

    def _read(self, file: SourceFile, outer: Truth, macros: _Macros, reads: Counter[Path]) -> None:
        reads[file.path] += 1
        tokens, branches, line, switches = file.tokens, Branches(outer), 1, tuple[str, ...]()
        includes = {each.token: each for each in file.includes}
        for directive in tokens.directives:
            is_read = branches.is_taken
            if directive.name in CONDITIONALS:
                before, line = line, tokens.position(tokens.start[directive.first])[0]
                self._stretches[file.path].add(_Stretch(before, line, is_read, switches))
                self._branch(file, directive, branches, macros)
                if is_read is not False or not switches:
                    switches = _tested(file, directive, macros)
            elif directive.name == "include":
                self._include(file, includes.get(directive.first + 2), is_read, switches, macros, reads)
            elif directive.name in ("define", "undef") and is_read is not False:
                text = (
                    " ".join(tokens.text[directive.first + 3 : directive.last]) if directive.name == "define" else None
                )
                macros.define(tokens.at(directive.first + 2), text if is_read else _UNKNOWN)
        self._stretches[file.path].add(_Stretch(line, len(tokens.source), outer, ()))

    @staticmethod
    def _branch(file: SourceFile, directive: Directive, branches: Branches, macros: _Macros) -> None:
        if directive.name == "endif":
            branches.leave()
        elif directive.name.startswith("if"):
            branches.enter(holds(file.tokens, directive, macros))
        else:
            branches.otherwise(holds(file.tokens, directive, macros))

    def _include(
        self,
        file: SourceFile,
        include: Include | None,
        is_read: Truth,
        switches: tuple[str, ...],
        macros: _Macros,
        reads: Counter[Path],
    ) -> None:
        path = self._project.included[file.path].get(include.name) if include else None
        if is_read is False:
            self._skipped = dict.fromkeys(self._project.reachable([path] if path else []), switches) | self._skipped
        elif include is None:
            self._has_computed_include = True
        elif path is None:
            macros.note_library(include.name)
            self.includes |= {(file, include): None} if is_read else {}
        elif header := self._files.get(path):
            is_once = header.tokens.text[:3] == ["#", "pragma", "once"]
            if reads[path] < (1 if is_once else _MAX_READS):
                self._read(header, is_read, macros, reads)
            elif not header.is_guarded:
                self._stretches[path].add(_Stretch(1, len(header.tokens.source), None, ()))
                macros.state |= dict.fromkeys((each.name for each in header.macros), _UNKNOWN)


def _tested(file: SourceFile, directive: Directive, macros: _Macros) -> tuple[str, ...]:
    """The known macros in the conditions of a branch, and of the branches before it."""
    tokens = file.tokens
    lines = (each for each in tokens.conditional_of(directive) if each.first <= directive.first)
    words = (word for each in lines for word in tokens.text[each.first + 2 : each.last])
    return tuple(dict.fromkeys(word for word in words if is_identifier(word) and word != "defined" and word in macros))
