"""Translate files, projects and suites. The result is in memory; `output` writes it."""

from collections.abc import Callable, Sequence
from pathlib import Path

from xlate import projects
from xlate.rewrite.edits import apply_edits
from xlate.rewrite.rules import RuleSet
from xlate.syntax.tokens import read_source
from xlate.translate.cuda.target import CudaTarget
from xlate.translate.facts import gather
from xlate.translate.hip.target import HipTarget
from xlate.translate.job import Job, ProjectJob
from xlate.translate.layout import Layout
from xlate.translate.port import Port, PortFile, shown_path
from xlate.translate.program import cuda_units, summarize
from xlate.translate.relocation import Relocation, relocate, rename_directories
from xlate.translate.sycl.target import SyclTarget
from xlate.translate.target import Target
from xlate.translate.workers import parallel_map

TARGETS: dict[str, type[Target]] = {"hip": HipTarget, "sycl": SyclTarget}
_TRANSLATIONS = TARGETS | {"cuda": CudaTarget}
Progress = Callable[[int, int], None]
"""Called with the steps done and the steps in all."""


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
        target = _TRANSLATIONS[self._rules.target](layout, self._port, units, self._rules)
        moves = {
            path: tuple(self._relocate(path, read_source(path)).edits)
            for path in sources
            if layout.owner[path].references.get(path)
        }
        work = []
        for project in layout.projects:
            program = target.programs[project] = summarize(project, facts, self._rules)
            self._port.defines.update(word[2:].partition("=")[0] for word in project.defines)
            files = [
                Job(
                    path,
                    shown_path(path),
                    facts[path],
                    program,
                    path in as_cuda,
                    frozenset(project.included[path]),
                    moves.get(path, ()),
                )
                for path in sorted(project.sources)
            ]
            owned = frozenset(path for path in project.sources if layout.owner[path] is project)
            work.append(ProjectJob(project, files, owned))
        for done, (path, result) in enumerate(target.rewrite(work, jobs), len(sources) + 1):
            target.rewritten[path] = result
            if path not in layout.bystanders:
                self._port.diagnostics += result.diagnostics
                self._port.families |= result.families
                self._port.uses[path] = result.uses
            progress(done, 2 * len(sources))

        renamed = layout.renamed_directories()
        for path, project in layout.owner.items():
            if path in target.rewritten:
                self._add(path, target.finished_source(path))
            elif path in project.build_files:
                self._add(path, rename_directories(self._makefile(path, target), renamed))
            else:
                self._copy(path)
        self._port.diagnostics.sort(key=lambda found: (found.path, found.line, found.column))
        return self._port

    def _relocate(self, path: Path, source: str) -> Relocation:
        relocation = relocate(self._layout, path, shown_path(path), source, self._output)
        self._port.diagnostics += [] if path in self._layout.bystanders else relocation.diagnostics
        self._port.spellings |= relocation.spellings
        return relocation

    def _makefile(self, path: Path, target: Target) -> str:
        source = read_source(path)
        rewriter = target.build_file(path, source)
        self._port.diagnostics += rewriter.diagnostics
        moves = self._relocate(path, source).edits
        # A word that was replaced whole has no path left in it to move.
        moves = [move for move in moves if not any(e.start <= move.start < e.end for e in rewriter.edits)]
        return target.rename_files(path, apply_edits(source, [*rewriter.edits, *moves]))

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
        self._port.files.setdefault(layout.place(path), PortFile(path, link=link))
