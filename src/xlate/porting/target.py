"""What a target adds to the translation of a tree."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from xlate.base.diagnostics import Code, Diagnostic
from xlate.base.locations import SUPPORT
from xlate.base.workers import parallel_map
from xlate.cpp.edits import apply_edits, line_end
from xlate.cpp.tokens import read_source
from xlate.porting import support
from xlate.porting.builds import autoconf, cmake, cmake_dialects
from xlate.porting.builds.compiler import BuildEdits, Compiler
from xlate.porting.draft import Pass, ProjectJob
from xlate.porting.job import Context, Outcome, Rewritten, rewrite_project
from xlate.porting.port import Port, PortFile, shown_path
from xlate.porting.tree.layout import Layout
from xlate.project.references import ProjectFiles
from xlate.rules.rules import RuleSet


class Target(ABC):
    """The part of a translation that differs between HIP, SYCL and current CUDA."""

    passes: Sequence[Pass]
    effort = 1
    """The time that a byte takes, in relation to other targets."""

    def __init__(self, layout: Layout, port: Port, units: Collection[Path], rules: RuleSet) -> None:
        """`units` are the files that nvcc compiles as CUDA."""
        self.layout, self.port, self.units, self.rules = layout, port, units, rules
        self.outcomes: dict[ProjectFiles, Outcome] = {}
        self._carried: set[tuple[ProjectFiles, str]] = set()
        self._configure_answers: dict[ProjectFiles, dict[str, str]] = {}
        self._cmake: dict[ProjectFiles, dict[Path, cmake.CMakeRewriter]] = {}
        self.rewritten: dict[Path, Rewritten] = {}

    def rewrite(self, work: Sequence[ProjectJob], context: Context, jobs: int) -> Iterator[tuple[Path, Rewritten]]:
        """Each source once, with up to `jobs` processes."""
        done = parallel_map(partial(rewrite_project, self.passes), work, context, jobs)
        for job, outcome in zip(work, done, strict=True):
            self.outcomes[job.project] = outcome
            yield from outcome.files.items()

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
        if project.configure_scripts and self.outcomes[project].already_ported:
            return BuildEdits()
        compiler = None if path in project.make_files else self.compiler(project)
        if compiler is None:
            return self.makefile(path, source)
        if path in project.configure_scripts:
            if project not in self._configure_answers:
                scripts = "\n".join(map(read_source, sorted(project.configure_scripts)))
                self._configure_answers[project] = autoconf.answers(scripts)
            return autoconf.ConfigureRewriter(shown_path(path), source, compiler, self._configure_answers[project])
        if path in project.setup_scripts:
            return self.setup_script(path, source)
        return self._cmake_files(project, compiler)[path]

    def _cmake_files(self, project: ProjectFiles, compiler: Compiler) -> dict[Path, cmake.CMakeRewriter]:
        """All at once, since the top one finds the packages for the others."""
        if project not in self._cmake:
            dialect, top = (
                cmake_dialects.SYCL if compiler.compiles_host_code else cmake_dialects.HIP,
                project.directory / "CMakeLists.txt",
            )
            sources = {path: read_source(path) for path in project.cmake_files}
            done = {
                path: cmake.CMakeRewriter(shown_path(path), text, compiler, dialect) for path, text in sources.items()
            }
            ported = " ".join(apply_edits(sources[path], each.edits) for path, each in done.items())
            done[top].start_project(cmake_dialects.packages(dialect, ported))
            for name, text in cmake_dialects.modules(dialect, compiler, sources.values()):
                self.port.files[self.layout.place(project.directory) / name] = PortFile(
                    top, text.encode(), generated=True
                )
            self._cmake[project] = done
        return self._cmake[project]

    def setup_script(self, path: Path, source: str) -> BuildEdits:
        """That of a PyTorch extension."""
        reason = f"this builds a PyTorch extension, which is not ported to {self.rules.target.upper()}"
        offset, advice = source.rindex("CUDAExtension"), "`xlate hipify` ports one."
        return BuildEdits([], [Diagnostic.at(shown_path(path), source, offset, Code.UNSUPPORTED_BUILD, reason, advice)])

    def finished_build_file(self, path: Path, moved: str, ported: str) -> str:
        """The text of a build file, given that with all edits, and that which only follows files that have moved."""
        return ported

    def _with_includes(self, path: Path, headers: Collection[str], first: Sequence[str] = ()) -> str:
        """A rewritten source with the lines `first`, and with the support headers that it does not include yet."""
        own, lines = self.rewritten[path], list(first)
        if headers:
            project = self.layout.owner[path]
            home, place = self.layout.place(project.directory), self.layout.place(path)
            wanted = (support.include_line(header, home, place) for header in sorted(headers))
            lines += [line for line in wanted if line not in own.tail]
            self._carry(headers, project)
        ending = line_end(own.head if "\n" in own.head else own.tail)
        return own.head + "".join(line + ending for line in lines) + own.tail

    def _carry(self, headers: Iterable[str], project: ProjectFiles) -> None:
        directory = self.layout.place(project.directory) / support.DIRECTORY
        for header in support.closure(headers, self.rules.user):
            if (project, header) in self._carried:
                continue
            self._carried.add((project, header))
            place = directory / header
            if origin := self.rules.user.headers.get(header):
                self.port.files[place] = support.own_header_file(origin, place, self.layout, project)
            elif header.startswith(support.WRITTEN_IN_CUDA) and self.rules.target != "cuda":
                text, needed = support.translated(header, self.rules, self.outcomes[project].used)
                self.port.files[place] = PortFile(SUPPORT / header, text.encode("latin-1"), generated=True)
                self._carry(needed, project)
            else:
                self.port.files[place] = support.header_file(header)
