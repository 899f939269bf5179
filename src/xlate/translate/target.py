"""What a target adds to the translation of a tree."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from xlate.locations import INCLUDE
from xlate.rewrite.rules import RuleSet
from xlate.translate import support
from xlate.translate.job import ProjectJob, Rewritten
from xlate.translate.layout import Layout
from xlate.translate.makefiles import MakefileRewriter
from xlate.translate.port import Port, PortFile


class Target(ABC):
    def __init__(self, layout: Layout, port: Port, units: Collection[Path]) -> None:
        """`units` are the files that nvcc compiles as CUDA."""
        self.layout, self.port, self.units = layout, port, units
        self.rewritten: dict[Path, Rewritten] = {}

    @abstractmethod
    def rewrite(self, work: Sequence[ProjectJob], rules: RuleSet, jobs: int) -> Iterator[tuple[Path, Rewritten]]:
        """Each source once, with up to `jobs` processes."""

    @abstractmethod
    def finished_source(self, path: Path) -> str:
        """A rewritten source with its includes. The support headers that those name join the port."""

    @abstractmethod
    def makefile(self, path: Path, source: str) -> MakefileRewriter: ...

    def rename_files(self, path: Path, makefile: str) -> str:
        """Follow the files whose names the target changes."""
        return makefile

    def _carry(self, headers: Iterable[str], home: Path) -> None:
        for header in support.closure(headers):
            self.port.files[home / support.DIRECTORY / header] = PortFile(INCLUDE / header)
