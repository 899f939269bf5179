"""Translate files, projects and suites. The result is in memory; `output` writes it."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from xlate import projects
from xlate.diagnostics import Code, Diagnostic
from xlate.locations import INCLUDE
from xlate.rewrite.edits import apply_edits, line_end
from xlate.rewrite.rules import RuleSet
from xlate.syntax.tokens import read_source
from xlate.translate import support
from xlate.translate.facts import gather
from xlate.translate.hip.includes import RUNTIME
from xlate.translate.hip.makefile import MakefileRewriter
from xlate.translate.hip.source import Job, Rewritten, rewrite_source
from xlate.translate.layout import Layout
from xlate.translate.program import cuda_units, summarize
from xlate.translate.relocation import Relocation, relocate, rename_directories
from xlate.translate.workers import parallel_map

Progress = Callable[[int, int], None]
"""Called with the steps done and the steps in all."""


@dataclass(frozen=True)
class PortFile:
    origin: Path
    content: bytes | None = None
    """None for a plain copy of `origin`."""
    link: str | None = None
    """What a symbolic link points to."""


@dataclass
class Port:
    files: dict[Path, PortFile] = field(default_factory=dict)
    """By path under the output directory."""
    diagnostics: list[Diagnostic] = field(default_factory=list)
    families: set[str] = field(default_factory=set)
    spellings: dict[str, str] = field(default_factory=dict)
    """The original spelling of each path that the port spells differently."""
    left_out: list[Path] = field(default_factory=list)
    """Products of earlier builds."""


def shown_path(path: Path) -> str:
    """`path` as diagnostics show it: relative to the current directory, unless that is longer."""
    return min(os.path.relpath(path), str(path), key=len)


def translate(
    sources: Sequence[Path],
    rules: RuleSet,
    *,
    output: Path | None = None,
    file_name: str | None = None,
    jobs: int = 1,
    progress: Progress = lambda done, total: None,
) -> Port:
    """Port `sources`, which are absolute paths. `file_name` is the new name of a single source file."""
    return _Translation(Layout(sources, rules.target, output, file_name), rules, output).run(jobs, progress)


class _Translation:
    def __init__(self, layout: Layout, rules: RuleSet, output: Path | None) -> None:
        self._layout, self._rules, self._output = layout, rules, output
        self._port = Port()

    def run(self, jobs: int, progress: Progress) -> Port:
        layout = self._layout
        sources = sorted({path for project in layout.projects for path in project.sources})
        facts = {}
        for path, found in zip(sources, parallel_map(gather, sources, self._rules, jobs), strict=True):
            facts[path] = found
            progress(len(facts), 2 * len(sources))

        units = {path for project in layout.projects for path in cuda_units(project, facts)}
        as_cuda = {path for project in layout.projects for path in project.reachable(units & project.sources)}
        programs = {project: summarize(project, facts, self._rules) for project in layout.projects}
        work = []
        for path in sources:
            project = layout.owner[path]
            edits = tuple(self._relocate(path, read_source(path)).edits) if project.references.get(path) else ()
            own_headers = frozenset(project.included[path])
            work.append(
                Job(path, shown_path(path), facts[path], programs[project], path in as_cuda, own_headers, edits)
            )
        rewritten = {}
        for path, result in zip(sources, parallel_map(rewrite_source, work, self._rules, jobs), strict=True):
            rewritten[path] = result
            progress(len(sources) + len(rewritten), 2 * len(sources))

        renamed = layout.renamed_directories()
        for path, project in layout.owner.items():
            if path in rewritten:
                self._add(path, self._with_includes(path, rewritten, path in units))
            elif path in project.make_files:
                self._add(path, rename_directories(self._makefile(path), renamed))
            else:
                self._copy(path)
        self._port.diagnostics.sort(key=lambda found: (found.path, found.line, found.column))
        return self._port

    def _relocate(self, path: Path, source: str) -> Relocation:
        relocation = relocate(self._layout, path, shown_path(path), source, self._output)
        self._port.diagnostics += [] if path in self._layout.bystanders else relocation.diagnostics
        self._port.spellings |= relocation.spellings
        return relocation

    def _with_includes(self, path: Path, rewritten: dict[Path, Rewritten], is_unit: bool) -> str:
        """Add the runtime's header where nvcc would, and the support headers.

        A `.cu` file also includes those that its own headers need, so that they are first read at file scope even
        when the header is included inside a function or an `extern "C"` block.
        """
        project, own = self._layout.owner[path], rewritten[path]
        if path not in self._layout.bystanders:
            self._port.diagnostics += own.diagnostics
            self._port.families |= own.families
        headers, lines = set(own.headers), []
        if is_unit:
            reached = [rewritten[file] for file in project.reachable([path])]
            headers = headers.union(*(file.headers | file.root_headers for file in reached))
            if not own.has_runtime and (headers or any(file.families for file in reached)):
                lines.append(f"#include <{RUNTIME}>")
        home, place = self._layout.place(project.directory), self._layout.place(path)
        lines += [support.include_line(header, home, place) for header in sorted(headers)]
        lines = [line for line in lines if line.endswith(">") or line not in own.tail]
        for header in support.closure(headers):
            self._port.files[home / support.DIRECTORY / header] = PortFile(INCLUDE / header)
        return own.head + "".join(line + line_end(own.head + own.tail) for line in lines) + own.tail

    def _makefile(self, path: Path) -> str:
        source = read_source(path)
        rewriter = MakefileRewriter(shown_path(path), source, self._layout.owner[path].make_files[path].lines)
        self._port.diagnostics += rewriter.diagnostics
        moves = self._relocate(path, source).edits
        # A word that was replaced whole has no path left in it to move.
        moves = [move for move in moves if not any(e.start <= move.start < e.end for e in rewriter.edits)]
        return apply_edits(source, [*rewriter.edits, *moves])

    def _add(self, path: Path, text: str) -> None:
        content = text.encode("latin-1")
        changed = content != path.read_bytes()
        self._port.files.setdefault(self._layout.place(path), PortFile(path, content if changed else None))

    def _copy(self, path: Path) -> None:
        layout, link = self._layout, None
        if projects.is_build_product(path):
            self._port.left_out.append(path)
            return
        if path.is_symlink():
            target = projects.normalized(path.parent / path.readlink())
            link = layout.relative(target, path.parent) if layout.holds(target) else str(target)
        elif _is_only_cuda_build(path, layout.owner[path].directory):
            reason = "CMake files are copied, not translated"
            advice = "Change the language from CUDA to HIP in it, or build with a Makefile."
            self._port.diagnostics.append(Diagnostic(shown_path(path), 1, 1, Code.UNSUPPORTED_BUILD, reason, advice))
        self._port.files.setdefault(layout.place(path), PortFile(path, link=link))


def _is_only_cuda_build(path: Path, project: Path) -> bool:
    """Whether `path` is the CMake file of a CUDA project that has no Makefile."""
    alone = path == project / "CMakeLists.txt" and not projects.makefile_of(project)
    return alone and "cuda" in read_source(path).lower() and any(p.suffix == ".cu" for p in projects.walk(project))
