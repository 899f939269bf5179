"""Current CUDA as a target. Only what a compiler would reject is changed."""

from pathlib import Path

from xlate.porting import support
from xlate.porting.builds.compiler import BuildEdits
from xlate.porting.cuda.architectures import current_architectures
from xlate.porting.cuda.linking import runtime_for_host_links
from xlate.porting.draft import Draft, each_file
from xlate.porting.hip.includes import rewrite_includes
from xlate.porting.passes import pasted_names
from xlate.porting.passes.renames import rename
from xlate.porting.passes.symbols import SYMBOL_PLACES
from xlate.porting.passes.texture_references import rewrite_texture_references
from xlate.porting.target import Target
from xlate.project.references import ProjectFiles
from xlate.rules.unit import Unit


def _leave_support_headers(draft: Draft) -> None:
    """Those that an earlier run has added."""
    draft.units = [unit for unit in draft.units if support.DIRECTORY not in unit.file.path.parts]


@each_file
def _leave_dead_code(draft: Draft, unit: Unit) -> None:
    """Branches for older versions of CUDA are right as they are."""
    unit.settled.update(filter(unit.is_dead, unit.tokens.find_any(draft.rules.names)))


@each_file
def _unquote_symbols(draft: Draft, unit: Unit) -> None:
    """Up to CUDA 4 a symbol could be named by a string. That still compiles, and fails when it runs."""
    tokens = unit.tokens
    for name, place in SYMBOL_PLACES.items():
        for index in tokens.find_all(name):
            for first, stop in (tokens.arguments(index + 1) or ([], 0))[0][place : place + 1]:
                text = tokens.text[first]
                if stop == first + 1 and text[0] == '"' and text[1:-1].isidentifier():
                    unit.replace((first, stop), "symbol-name", text[1:-1])


class CudaTarget(Target):
    passes = (
        _leave_support_headers,
        _leave_dead_code,
        pasted_names.settle_operands,
        rewrite_includes,
        rewrite_texture_references,
        _unquote_symbols,
        rename,
    )

    def finished_source(self, path: Path) -> str:
        return self._with_includes(path, self.rewritten[path].headers)

    def makefile(self, path: Path, source: str) -> BuildEdits:
        project = self.layout.owner[path]
        links = runtime_for_host_links(project, source) if path in project.configure_scripts else ()
        return BuildEdits([*current_architectures(source), *links], [])

    def compiler(self, project: ProjectFiles) -> None:
        return None
