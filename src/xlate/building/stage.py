"""Copy a project to a scratch directory, with what it refers to in the same relative places."""

import hashlib
import itertools
import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from xlate.base import cache_entries
from xlate.base.errors import BrokenEnvironmentError
from xlate.base.locations import cache_dir
from xlate.cpp.tokens import read_source
from xlate.project import projects
from xlate.project.builds import makefile
from xlate.project.builds.nvcc_usage import is_toolkit_path
from xlate.project.paths import named_by
from xlate.project.references import ProjectFiles

_COMPILERS = ("nvcc", "hipcc", "icpx")
_STATE = "files.json"


class _State(msgspec.Struct, frozen=True):
    """A scratch copy as its build left it."""

    times: dict[str, int]
    """Of each file, by its path relative to the project."""
    data: list[str]
    """Those among them that are plain copies of data. A run may write to them."""
    contents: dict[str, str]
    """Of everything else under the root."""


class Stage:
    """The scratch copy of a project: which files it holds, and what runs have written to it."""

    root: Path
    """Where the copy goes. It can be chosen once the fingerprint is known."""

    def __init__(self, project: Path, runs: Iterable[Iterable[str]] = (), data_home: Path | None = None) -> None:
        """`runs` are the program's arguments, which may name files outside the project.

        For a port, `data_home` is the original: the paths in the program's strings and arguments start from there.
        """
        # From a linked project, `..` leads to the parent of the link's target.
        project, home, skip = project.resolve(), (data_home or project).resolve(), frozenset([cache_dir()])
        self._found = ProjectFiles(project, projects.walk(project, skip))
        spellings = [os.path.relpath(path, project) for path in self._found.named_in_strings()]
        spellings += [os.path.relpath(path, home) for run in runs for word in run for path in named_by(word, home)]
        self._files: dict[Path, Path] = {}
        for base, spelling in itertools.product((project, home), spellings):
            path = projects.normalized(base / spelling)
            if os.path.exists(path) and not base.is_relative_to(path):
                self._files |= {Path(os.path.relpath(file, base)): file for file in _files(path)}
        for path in (*self._found.own, *self._found.outside):
            if not projects.is_build_product(path):
                self._files[Path(os.path.relpath(path, project))] = path
        for name, link in list(self._files.items()):
            if projects.leads_elsewhere(link, [project]):
                del self._files[name]
                linked = projects.walk_linked(link, skip, (project,), is_wanted=lambda _: True)
                self._files |= {name / path.relative_to(link): path for path in linked}
        # As many of the project's parents as the `../` paths climb, under their own names.
        climbed = max((path.parts.count("..") for path in self._files), default=0)
        self._place = Path(*project.parts[max(len(project.parts) - climbed - 1, 1) :])

    @property
    def tree(self) -> Path:
        return self.root / "tree"

    @property
    def directory(self) -> Path:
        return self.tree / self._place

    @property
    def files(self) -> Mapping[Path, Path]:
        """The files that are copied, by their paths relative to the project."""
        return self._files

    def fingerprint(self) -> str:
        digest = hashlib.sha256(os.fsencode(self._place))
        for name, path in sorted(self._files.items()):
            digest.update(os.fsencode(name) + b"\0")
            if path.is_symlink() and path.is_dir():
                digest.update(os.fsencode(self._link_text(path) or ""))
            if path.is_file():
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest() + bytes([os.access(path, os.X_OK)]))
        return digest.hexdigest()

    def fill(self) -> None:
        """Make the copy afresh. It is writable, and links to files become files, so no build can reach a source."""
        cache_entries.remove(self.root)
        self.directory.mkdir(parents=True)
        for name, path in self._files.items():
            copy = projects.normalized(self.directory / name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if path in self._found.make_files and not self._found.configure_scripts:
                copy.write_bytes(_through_wrappers(read_source(path)).encode("latin-1"))
            elif path.is_file():
                _copy_writable(path, copy)
                if is_program(copy):
                    os.utime(copy, (1, 1))  # out of date, should the Makefile know how to build it
            elif not path.is_symlink():
                copy.mkdir(exist_ok=True)
            elif text := self._link_text(path):
                copy.symlink_to(text)

    def _times(self) -> dict[str, int]:
        files = (path for path in projects.walk(self.tree) if path.is_file() and not path.is_symlink())
        return {os.path.relpath(path, self.directory): path.stat().st_mtime_ns for path in files}

    def _copy_of(self, name: str) -> Path:
        return projects.normalized(self.directory / name)

    def _is_data(self, name: str, time: int) -> bool:
        """Whether a file is neither code nor the build's work."""
        origin = self._files.get(Path(name))
        if origin is None or projects.is_source(origin):
            return False
        return origin.is_file() and origin.stat().st_mtime_ns == time

    def remember(self) -> None:
        """Note the copy as the build left it."""
        times = self._times()
        data = [name for name, time in times.items() if self._is_data(name, time)]
        others = projects.walk(self.root, frozenset(map(self._copy_of, data)))
        cache_entries.store(self.root / _STATE, _State(times, data, cache_entries.contents(self.root, others)))

    def is_whole(self) -> bool:
        """Whether the copy is as the build left it, apart from what `restore` undoes."""
        built = cache_entries.load(self.root / _STATE, _State)
        if built is None or not all(self._copy_of(name).is_file() for name in built.data):
            return False
        return cache_entries.still_holds(self.root, built.contents)

    def _remembered(self) -> _State:
        built = cache_entries.load(self.root / _STATE, _State)
        if built is None:
            raise BrokenEnvironmentError(f"{self.root} was damaged while it was in use. The next run builds it again.")
        return built

    def written(self) -> list[str]:
        """The files that have been written since, relative to the project."""
        built = self._remembered().times
        return [name for name, time in self._times().items() if built.get(name) != time]

    def restore(self) -> None:
        """Undo what runs have written or deleted, so that the next one starts as the first did."""
        built, now = self._remembered(), self._times()
        for name in now.keys() - built.times.keys():
            self._copy_of(name).unlink()
        for name in built.data:
            copy, origin = self._copy_of(name), self._files[Path(name)]
            if now.get(name) != built.times[name] or copy.stat().st_size != origin.stat().st_size:
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.unlink(missing_ok=True)
                _copy_writable(origin, copy)
                now[name] = -1
        for name, time in built.times.items():
            if now.get(name, time) != time:
                os.utime(self._copy_of(name), ns=(time, time))

    def _link_text(self, link: Path) -> str | None:
        """How the copy of a link leads to the copy of its directory. None if it leads nowhere, or to no copy."""
        if not os.path.exists(link):
            return None
        target = projects.as_reached(link.resolve(), link)
        is_copied = any(path.is_relative_to(target) for path in self._files.values())
        return (
            os.path.relpath(target, link.parent) if is_copied and target not in self._found.directory.parents else None
        )


def _copy_writable(origin: Path, copy: Path) -> None:
    shutil.copy2(origin, copy)
    copy.chmod(copy.stat().st_mode | 0o600)


def _files(path: Path) -> Iterable[Path]:
    return projects.walk(path) if path.is_dir() else [path]


def is_program(path: Path) -> bool:
    if not (path.is_file() and os.access(path, os.X_OK)) or ".so" in path.suffixes:
        return False
    with path.open("rb") as file:
        return file.read(4) in (b"\x7fELF", b"\xcf\xfa\xed\xfe")


def _through_wrappers(source: str) -> str:
    """A Makefile that names the compiler without a path, and leaves the toolkit's directories to the toolchain."""
    lines = makefile.parse(source)
    variables = makefile.Variables(lines)
    for word in reversed([word for line in lines if line.kind != "other" for word in line.words]):
        text = word.text.lstrip("@")
        name = text.strip('"').rpartition("/")[2]
        if name in _COMPILERS and text[0] != "-":
            source = source[: word.end - len(text)] + name + source[word.end :]
        elif text[:2] in ("-I", "-L") and any(map(is_toolkit_path, variables.expand(text[2:]))):
            source = source[: word.start] + source[word.end :]
    return source
