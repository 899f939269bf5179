"""From addresses in a built program to the lines of the project."""

import itertools
import os
import re
from collections.abc import Iterable
from pathlib import Path

from xlate.base import process
from xlate.base.errors import BrokenEnvironmentError
from xlate.base.locations import PACKAGE
from xlate.building.driver import Build
from xlate.checking.defects.findings import Place
from xlate.checking.defects.log import Frame
from xlate.porting.support import DIRECTORY as SUPPORT_DIRECTORY
from xlate.project.projects import normalized

_LINE = re.compile(r"(/.*?):(\d+)(?: \(discriminator \d+\))?")
_BATCH = 4000


class Places:
    """Resolves some frames at once. Lines of the emulator, of a port's support and of the system are left out."""

    def __init__(self, build: Build, frames: Iterable[Frame]) -> None:
        self._build, self._tree = build, build.stage.tree.resolve()
        self._lines: dict[Frame, list[Place]] = {}
        self._in_support: set[Frame] = set()
        self._texts: dict[str, list[str]] = {}
        for module, own in itertools.groupby(sorted(set(frames)), key=lambda frame: frame[0]):
            path = (build.directory / os.fsdecode(module.encode("latin-1"))).resolve()
            wanted = list(own) if path.is_relative_to(self._tree) and path.is_file() else []
            for first in range(0, len(wanted), _BATCH):
                self._resolve(path, wanted[first : first + _BATCH])

    def of(self, frames: Iterable[Frame]) -> list[Place]:
        """The line of a call chain's innermost frame, and then those of its callers."""
        lines = (place for frame in frames for place in self._lines.get(frame, ()))
        return [place for place, _ in itertools.groupby(lines)]

    def is_in_support(self, frames: Iterable[Frame]) -> bool:
        """Whether a call chain leads into the support headers of a port."""
        return not self._in_support.isdisjoint(frames)

    def text(self, place: Place) -> str:
        if place.file not in self._texts:
            path = Path(place.file)
            self._texts[place.file] = path.read_text(errors="replace").split("\n") if path.is_file() else []
        return "".join(self._texts[place.file][place.line - 1 : place.line]).strip()[:200]

    def _resolve(self, module: Path, frames: list[Frame]) -> None:
        outcome = process.run(["addr2line", "-a", "-i", "-e", module, *(hex(address) for _, address in frames)])
        if not outcome.ok:
            raise BrokenEnvironmentError(f"addr2line cannot read {module}: {outcome.stderr.strip()}")
        answers = re.split(r"^0x[0-9a-f]+\n", outcome.stdout, flags=re.MULTILINE)[1:]
        for frame, answer in zip(frames, answers, strict=True):
            found = filter(None, map(_LINE.fullmatch, answer.splitlines()))
            named = ((self._own_name(Path(each[1]).resolve()), int(each[2])) for each in found)
            if f"/{SUPPORT_DIRECTORY}/" in answer:
                self._in_support.add(frame)
            self._lines[frame] = [Place(name, line) for name, line in named if name and line]

    def _own_name(self, compiled: Path) -> str | None:
        """The user's file that was compiled under this name, relative to the working directory if it is below that."""
        path = compiled
        if compiled.is_relative_to(self._tree):
            if SUPPORT_DIRECTORY in compiled.relative_to(self._tree).parts:
                return None
            path = normalized(self._build.project / os.path.relpath(compiled, self._build.directory.resolve()))
            path = path if path.is_file() else compiled  # the build has generated it
        elif compiled.is_relative_to(PACKAGE) or {"include", "c++"} <= {*compiled.parts} or compiled.parts[1] == "usr":
            return None
        return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
