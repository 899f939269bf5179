"""Current CUDA as a target. Only what a compiler would reject is changed."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from xlate.cpp.syntax import directives
from xlate.porting import support
from xlate.porting.builds.compiler import BuildEdits
from xlate.porting.cuda.architectures import living_architectures
from xlate.porting.cuda.linking import runtime_for_host_links
from xlate.porting.hip.includes import rewrite_includes
from xlate.porting.job import Job, ProjectJob, Rewritten, finish
from xlate.porting.passes.symbols import SYMBOL_PLACES
from xlate.porting.passes.texture_references import rewrite_texture_references
from xlate.porting.target import Target
from xlate.project.references import ProjectFiles
from xlate.rules.engine import apply_rules
from xlate.rules.unit import Unit


def _unquote_symbols(unit: Unit) -> None:
    """Up to CUDA 4 a symbol could be named by a string. That still compiles, and fails when it runs."""
    tokens = unit.tokens
    for name, place in SYMBOL_PLACES.items():
        for index in tokens.find_all(name):
            for first, stop in (tokens.arguments(index + 1) or ([], 0))[0][place : place + 1]:
                text = tokens.text[first]
                if stop == first + 1 and text[0] == '"' and text[1:-1].isidentifier():
                    unit.replace((first, stop), "symbol-name", text[1:-1])


def _modernize(job: Job, unit: Unit) -> Rewritten:
    if support.DIRECTORY in job.path.parts:
        return Rewritten("", unit.tokens.source, [])
    # Branches for older versions of CUDA are right as they are.
    unit.settled.update(filter(unit.is_dead, unit.tokens.find_any(unit.rules.names)))
    rewrite_includes(unit, job.own_headers)
    rewrite_texture_references(unit, job.program.references)
    _unquote_symbols(unit)
    apply_rules(unit)
    return finish(unit, directives.top_of_file(unit.tokens))


class CudaTarget(Target):
    def rewrite(self, work: Sequence[ProjectJob], jobs: int) -> Iterator[tuple[Path, Rewritten]]:
        return self._each_file(_modernize, work, jobs)

    def finished_source(self, path: Path) -> str:
        return self._with_includes(path, self.rewritten[path].headers)

    def makefile(self, path: Path, source: str) -> BuildEdits:
        project = self.layout.owner[path]
        links = runtime_for_host_links(project, source) if path in project.configure_scripts else ()
        return BuildEdits([*living_architectures(source), *links], [])

    def compiler(self, project: ProjectFiles) -> None:
        return None
