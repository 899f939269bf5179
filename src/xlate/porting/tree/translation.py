"""Translate files, projects and suites. The result is in memory; `output` writes it."""

import os
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from xlate.base import lazy
from xlate.base.diagnostics import Code, Diagnostic
from xlate.base.errors import InputError
from xlate.cpp import limits
from xlate.cpp.edits import Edit, apply_edits
from xlate.cpp.model.files import Sources
from xlate.cpp.tokens import read_source
from xlate.porting.builds.link_flags import LinkFlags
from xlate.porting.draft import ProjectJob
from xlate.porting.job import Context, refuse
from xlate.porting.port import Port, PortFile, shown_path
from xlate.porting.target import Target
from xlate.porting.tree.charsets import charset_flags
from xlate.porting.tree.cuda_units import cuda_units
from xlate.porting.tree.layout import Layout, Placement
from xlate.porting.tree.liveness import Liveness
from xlate.porting.tree.relocation import Relocation, relocate, rename_directories
from xlate.project import projects
from xlate.project.choices import Choices
from xlate.project.references import ProjectFiles
from xlate.rules.rules import RuleSet

_BYTES_PER_PROCESS = 2 << 20
"""With less to do, a process costs more than it saves."""
_LINK_ADVICE = "The port has the files that are included through it. Link to any others that it needs."
Progress = Callable[[int, int], None]
"""Called with the steps done and the steps in all."""


def destination(sources: Sequence[Path], output: Path | None) -> Placement:
    """The directory that `output` means, and the new name of a single source if it gives one."""
    if output in sources:
        raise InputError(f"{output} is also a source; --in-place ports a tree where it stands")
    if output and len(sources) == 1 and sources[0].is_file() and projects.is_source(output) and not output.is_dir():
        return Placement(output.parent, output.name)
    if output and output.exists() and not output.is_dir():
        raise InputError(f"{output} is a file, and this port needs a directory")
    return Placement(output)


def translate(
    sources: Sequence[Path],
    rules: RuleSet,
    placement: Placement | None = None,
    *,
    choices: Choices | None = None,
    jobs: int = 1,
    progress: Progress = lambda done, total: None,
    reader: Sources | None = None,
) -> Port:
    """Port `sources`, which are absolute paths.

    A `reader` that keeps its files saves the next translation of them the reading.
    """
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 10 * limits.MAX_NESTING))
    placement = placement or Placement()
    layout = Layout(list(dict.fromkeys(sources)), rules, placement, choices or Choices())
    return _Translation(layout, rules, placement.output).run(jobs, progress, reader)


def _holds_sources(target: Path, link: Path) -> bool:
    """Whether a link that was not followed leads to sources. One that would have made a loop does."""
    if not os.path.isdir(target):
        return False
    return not projects.leads_elsewhere(link, ()) or any(map(projects.is_source, projects.walk(target)))


class _Translation:
    """One translation of a layout: first its sources, then its build files, then what is only copied."""

    def __init__(self, layout: Layout, rules: RuleSet, output: Path | None) -> None:
        self._layout, self._rules, self._output = layout, rules, output
        self._port = Port()
        self._link_edits: dict[Path, list[Edit]] = defaultdict(list)

    def run(self, jobs: int, progress: Progress, reader: Sources | None) -> Port:
        layout = self._layout
        units = {path for project in layout.projects for path in cuda_units(project)}
        name = "hip.single_source" if layout.choices.single_source else self._rules.target
        kind = getattr(
            lazy.load(f"xlate.porting.{name}.target"), f"{name.rpartition('.')[2].title().replace('_', '')}Target"
        )
        target: Target = kind(layout, self._port, units, self._rules)
        work = self._work(units)
        total = sum(len(each.owned) for each in work)
        jobs = min(jobs, sum(project.size for project in layout.projects) * target.effort // _BYTES_PER_PROCESS)
        context = Context(self._rules, reader or Sources({path for job in work for path in job.shared}))
        for done, (path, result) in enumerate(target.rewrite(work, context, jobs), 1):
            target.rewritten[path] = result
            if path not in layout.bystanders:
                self._port.diagnostics += result.diagnostics
                self._port.doubles += filter(None, [result.first_double])
                self._port.families |= result.families
                if not result.refused:
                    self._port.uses[path] = result.uses
            if result.refusal:
                self._port.refusals[path] = result.refusal
            progress(done, total)

        for project in layout.projects:
            self._add_link_flags(project, target)
        renamed = layout.renamed_directories()
        for path, project in layout.owner.items():
            if path in target.rewritten and not target.rewritten[path].refused:
                self._add(path, target.finished_source(path))
            elif path in project.build_files:
                self._add(path, rename_directories(self._makefile(path, target), renamed))
            else:
                self._copy(path)
        self._port.origins, self._port.roots = layout.origins(), layout.trees
        liveness = Liveness(layout.projects, units, context.sources)
        self._port.diagnostics += dict.fromkeys(liveness.missing_includes(self._rules))
        self._port.diagnostics.sort(key=lambda found: (found.path, found.line, found.column))
        liveness.set_aside(self._port)
        return self._port

    def _work(self, units: set[Path]) -> list[ProjectJob]:
        layout, work = self._layout, []
        users = Counter(path for project in layout.projects for path in project.sources)
        as_cuda = {path for project in layout.projects for path in project.reachable(project.sources & units)}
        for project in layout.projects:
            self._port.included |= project.included
            self._port.defines.update(project.defined_macros)
            self._port.diagnostics += (
                d for path, why in project.unreadable.items() for d in refuse(path, why).diagnostics
            )
            self._port.diagnostics += charset_flags(project, self._rules.target)
            owned = frozenset(path for path in project.sources if layout.owner[path] is project)
            shared = frozenset(path for path in project.sources if users[path] > 1)
            moved = () if layout.in_place else filter(project.references.get, owned)
            moves = {path: self._relocate(path).edits for path in moved}
            suffixes = {path.name: layout.suffixes[path] for path in project.sources if path in layout.suffixes}
            as_units, in_units = frozenset(project.sources & units), frozenset(project.sources & as_cuda)
            work.append(ProjectJob(project, owned, as_units, in_units, shared, moves, suffixes))
        return work

    def _add_link_flags(self, project: ProjectFiles, target: Target) -> None:
        sources = project.sources - self._layout.bystanders
        links = LinkFlags(project, {path: target.rewritten[path].link_flags for path in sources})
        self._port.diagnostics += links.diagnostics
        for path, edits in links.edits.items():
            self._link_edits[path] += [edit for edit in edits if edit not in self._link_edits[path]]

    def _relocate(self, path: Path) -> Relocation:
        relocation = relocate(self._layout, path, self._output)
        if path not in self._layout.bystanders:
            self._port.diagnostics += relocation.diagnostics
        self._port.spellings |= relocation.spellings
        return relocation

    def _makefile(self, path: Path, target: Target) -> str:
        source = read_source(path)
        rewriter = target.build_file(path, source)
        self._port.diagnostics += rewriter.diagnostics
        moves = self._relocate(path).edits
        # A word that was replaced whole has no path left in it to move.
        left = [move for move in moves if not any(e.start <= move.start < e.end for e in rewriter.edits)]
        ported = apply_edits(source, [*rewriter.edits, *left, *self._link_edits[path]])
        return target.finished_build_file(path, apply_edits(source, moves), ported)

    def _add(self, path: Path, text: str) -> None:
        content = None if text == read_source(path) else text.encode("latin-1")
        self._port.files.setdefault(self._layout.place(path), PortFile(path, content))

    def _copy(self, path: Path) -> None:
        layout, link = self._layout, None
        if projects.is_build_product(path):
            self._port.left_out.append(path)
            return
        if path.is_symlink():
            target = layout.link_target(path)
            if not layout.holds(target) and _holds_sources(target, path):
                reason, advice = f"this link to {target} is left out, since it leads to unported sources", _LINK_ADVICE
                self._port.diagnostics.append(Diagnostic(shown_path(path), 1, 1, Code.OUTSIDE_PATH, reason, advice))
                return
            link = layout.relative(target, path.parent) if layout.holds(target) else str(target)
        self._port.files.setdefault(layout.place(path), PortFile(path, link=link))
