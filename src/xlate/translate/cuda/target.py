"""Current CUDA as a target. Only what a compiler would reject is changed."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from xlate.rewrite.edits import line_end
from xlate.rewrite.engine import apply_rules
from xlate.rewrite.rules import RuleSet
from xlate.rewrite.unit import Unit
from xlate.syntax import directives
from xlate.syntax.tokens import read_source
from xlate.translate import support
from xlate.translate.builds.compiler import BuildEdits
from xlate.translate.cuda.architectures import living_architectures
from xlate.translate.cuda.linking import runtime_for_host_links
from xlate.translate.hip.includes import rewrite_includes
from xlate.translate.job import Job, ProjectJob, Rewritten, begin, finish
from xlate.translate.references import ProjectFiles
from xlate.translate.target import Target
from xlate.translate.texture_references import rewrite_texture_references
from xlate.translate.workers import parallel_map

_SYMBOL_PLACES = {"cudaMemcpyToSymbol": 0, "cudaMemcpyToSymbolAsync": 0, "cudaMemcpyFromSymbol": 1}
_SYMBOL_PLACES |= {"cudaMemcpyFromSymbolAsync": 1, "cudaGetSymbolAddress": 1, "cudaGetSymbolSize": 1}


def _unquote_symbols(unit: Unit) -> None:
    """Up to CUDA 4 a symbol could be named by a string. That still compiles, and fails when it runs."""
    tokens = unit.tokens
    for name, place in _SYMBOL_PLACES.items():
        for index in tokens.find_all(name):
            for first, stop in (tokens.arguments(index + 1) or ([], 0))[0][place : place + 1]:
                text = tokens.text[first]
                if stop == first + 1 and text[0] == '"' and text[1:-1].isidentifier():
                    unit.replace((first, stop), "symbol-name", text[1:-1])


def _modernize(job: Job, rules: RuleSet) -> Rewritten:
    unit = begin(job, rules)
    if isinstance(unit, Rewritten):
        return unit
    if support.DIRECTORY in job.path.parts:
        return Rewritten("", read_source(job.path), [])
    # Branches for older versions of CUDA are right as they are.
    unit.settled.update(
        index for index, text in enumerate(unit.tokens.text) if text in rules.names and unit.is_dead(index)
    )
    rewrite_includes(unit, job.own_headers)
    rewrite_texture_references(unit, job.program.references)
    _unquote_symbols(unit)
    apply_rules(unit)
    return finish(unit, directives.top_of_file(unit.tokens))


class CudaTarget(Target):
    def rewrite(self, work: Sequence[ProjectJob], jobs: int) -> Iterator[tuple[Path, Rewritten]]:
        files = [job for project in work for job in project.files if job.path in project.owned]
        return zip((job.path for job in files), parallel_map(_modernize, files, self.rules, jobs), strict=True)

    def finished_source(self, path: Path) -> str:
        project, own = self.layout.owner[path], self.rewritten[path]
        home, place = self.layout.place(project.directory), self.layout.place(path)
        lines = [support.include_line(header, home, place) for header in sorted(own.headers)]
        self._carry(own.headers, project)
        return (
            own.head
            + "".join(line + line_end(own.head + own.tail) for line in lines if line not in own.tail)
            + own.tail
        )

    def makefile(self, path: Path, source: str) -> BuildEdits:
        project = self.layout.owner[path]
        links = runtime_for_host_links(project, source) if path in project.configure_scripts else ()
        return BuildEdits([*living_architectures(source), *links], [])

    def compiler(self, project: ProjectFiles) -> None:
        return None
