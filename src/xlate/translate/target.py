"""What a target adds to the translation of a tree."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from xlate.locations import INCLUDE
from xlate.rewrite.rules import RuleSet
from xlate.syntax.tokens import read_source
from xlate.translate import support
from xlate.translate.builds import autoconf, cmake
from xlate.translate.builds.compiler import BuildEdits, Compiler
from xlate.translate.job import ProjectJob, Rewritten
from xlate.translate.layout import Layout
from xlate.translate.port import Port, PortFile, shown_path
from xlate.translate.program import Program
from xlate.translate.references import ProjectFiles


class Target(ABC):
    def __init__(self, layout: Layout, port: Port, units: Collection[Path], rules: RuleSet) -> None:
        """`units` are the files that nvcc compiles as CUDA."""
        self.layout, self.port, self.units, self.rules = layout, port, units, rules
        self.programs: dict[ProjectFiles, Program] = {}
        self.rewritten: dict[Path, Rewritten] = {}

    @abstractmethod
    def rewrite(self, work: Sequence[ProjectJob], jobs: int) -> Iterator[tuple[Path, Rewritten]]:
        """Each source once, with up to `jobs` processes."""

    @abstractmethod
    def finished_source(self, path: Path) -> str:
        """A rewritten source with its includes. The support headers that those name join the port."""

    @abstractmethod
    def makefile(self, path: Path, source: str) -> BuildEdits: ...

    @abstractmethod
    def compiler(self, project: ProjectFiles) -> Compiler | None:
        """What takes nvcc's place. With None, every build file is treated as a Makefile is."""

    def build_file(self, path: Path, source: str) -> BuildEdits:
        project = self.layout.owner[path]
        if project.configure_scripts and self.programs[project].already_ported:
            return BuildEdits()
        compiler = None if path in project.make_files else self.compiler(project)
        if compiler is None:
            return self.makefile(path, source)
        if path in project.configure_scripts:
            seeds = autoconf.answers("\n".join(map(read_source, sorted(project.configure_scripts))))
            return autoconf.ConfigureRewriter(shown_path(path), source, compiler, seeds)
        is_top = path == project.directory / "CMakeLists.txt"
        for name, text in cmake.modules(compiler, map(read_source, project.cmake_files)) if is_top else ():
            self.port.files[self.layout.place(project.directory) / name] = PortFile(path, text.encode(), generated=True)
        return cmake.CMakeRewriter(shown_path(path), source, compiler, is_top)

    def rename_files(self, path: Path, makefile: str) -> str:
        """Follow the files whose names the target changes."""
        return makefile

    def _carry(self, headers: Iterable[str], project: ProjectFiles) -> None:
        directory = self.layout.place(project.directory) / support.DIRECTORY
        for header in support.closure(headers):
            if directory / header in self.port.files:
                continue
            if header.startswith(support.WRITTEN_IN_CUDA) and self.rules.target != "cuda":
                text, needed = support.translated(header, self.rules, self.programs[project].names.used)
                self.port.files[directory / header] = PortFile(INCLUDE / header, text.encode(), generated=True)
                self._carry(needed, project)
            else:
                self.port.files[directory / header] = PortFile(INCLUDE / header)
