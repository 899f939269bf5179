"""A port in the making. Every pass takes one: it asks the model, and adds edits and diagnostics."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from xlate.base.diagnostics import Code
from xlate.cpp import limits
from xlate.cpp.edits import Edit
from xlate.cpp.model.reading.source import SourceFile
from xlate.porting.port import shown_path
from xlate.project.references import ProjectFiles
from xlate.rules.ownership import Ownership
from xlate.rules.unit import Unit

T = TypeVar("T")


class ProjectJob(NamedTuple):
    """One program's share of a translation."""

    project: ProjectFiles
    owned: frozenset[Path]
    """The files to rewrite. The others are rewritten in the light of another project."""
    cuda_units: frozenset[Path]
    """The files that nvcc compiles as CUDA."""
    as_cuda: frozenset[Path]
    """Those, and all that they include."""
    shared: frozenset[Path]
    """The files that other programs have too."""
    moves: Mapping[Path, Sequence[Edit]]
    """Changes that follow from the layout of the port."""
    suffixes: Mapping[str, str]
    """The new suffix for each file name that the target changes."""


class Draft:
    def __init__(self, job: ProjectJob, names: Ownership, files: Iterable[SourceFile]) -> None:
        """`files` are those that passes go through one by one."""
        self.job, self.project = job, job.project
        self.names, self.program, self.rules = names, names.program, names.rules
        self._units: dict[SourceFile, Unit] = {}
        self.units = list(map(self.unit, files))
        self.options: list[str] = []
        """The macros that turn on parts of the support headers."""
        self.kept: set[str] = set()
        """CUDA's names that stay in the port, because it defines them."""
        self._analyses: dict[Callable[[Draft], object], object] = {}

    def unit(self, file: SourceFile) -> Unit:
        """What is done to a file. If another program owns that file, it is thrown away."""
        if file not in self._units:
            self._units[file] = Unit(shown_path(file.path), file, self.names, file.path in self.job.as_cuda)
        return self._units[file]

    def analysis(self, make: Callable[["Draft"], T]) -> T:
        """What several passes need to know of the program. It is made once."""
        if make not in self._analyses:
            self._analyses[make] = make(self)
        return self._analyses[make]  # type: ignore[return-value]


Pass = Callable[[Draft], None]


def each_file(rewrite: Callable[[Draft, Unit], None]) -> Pass:
    """A pass that goes file by file. Code that it cannot follow costs only that file's share of it."""

    @functools.wraps(rewrite)
    def run(draft: Draft) -> None:
        for unit in draft.units:
            try:
                rewrite(draft, unit)
            except Exception as error:
                _report_failure(unit, rewrite.__name__, error)

    return run


def run_passes(draft: Draft, passes: Iterable[Pass]) -> None:
    """A pass that fails is a diagnostic. The others still run, so that the port gets its renames."""
    for each in passes:
        try:
            each(draft)
        except OSError:
            raise
        except Exception as error:
            for unit in [unit for unit in draft.units if unit.file.path in draft.job.owned][:1]:
                _report_failure(unit, each.__name__, error)


def _report_failure(unit: Unit, name: str, error: Exception) -> None:
    what, advice = (
        f"has code that xlate fails on ({error!r})",
        "If nvcc compiles it, report this as a fault of xlate's.",
    )
    if isinstance(error, RecursionError):
        what, advice = limits.TOO_DEEP
    unit.report_at(0, Code.UNREADABLE_SOURCE, f"this program {what}, so the step `{name}` is incomplete", advice)
