"""Copy a project to a scratch directory, with what it refers to in the same relative places."""

import hashlib
import itertools
import json
import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from xlate.base.locations import cache_dir, fingerprint
from xlate.cpp.tokens import read_source
from xlate.project import projects
from xlate.project.builds import makefile
from xlate.project.builds.nvcc_usage import is_toolkit_path
from xlate.project.paths import named_by
from xlate.project.references import ProjectFiles

_COMPILERS = ("nvcc", "hipcc", "icpx")
_STATE = "files.json"


class Stage:
    """The scratch copy of a project: which files it holds, and what runs have written to it."""

    root: Path
    """Where the copy goes. It can be chosen once the fingerprint is known."""

    def __init__(self, project: Path, runs: Iterable[Iterable[str]] = (), data_home: Path | None = None) -> None:
        """`runs` are the program's arguments, which may name files outside the project.

        For a port, `data_home` is the original: the paths in the program's strings and arguments start from there.
        """
        self._found = ProjectFiles(project, projects.walk(project, frozenset([cache_dir()])))
        home = data_home or project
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
                target = path.resolve()
                is_near = self._found.directory.is_relative_to(target) or target.is_relative_to(self._found.directory)
                digest.update(os.fsencode(os.path.relpath(target, path) if is_near else fingerprint([target])))
            if path.is_file():
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest() + bytes([os.access(path, os.X_OK)]))
        return digest.hexdigest()

    def fill(self) -> None:
        """Make the copy afresh. It is writable, and links to files become files, so no build can reach a source."""
        shutil.rmtree(self.root, ignore_errors=True)
        self.directory.mkdir(parents=True)
        for name, path in self._files.items():
            copy = projects.normalized(self.directory / name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if path in self._found.make_files and not self._found.configure_scripts:
                copy.write_bytes(_through_wrappers(read_source(path)).encode("latin-1"))
            elif path.is_file():
                shutil.copy2(path, copy)
                copy.chmod(copy.stat().st_mode | 0o600)
                if is_program(copy):
                    os.utime(copy, (1, 1))  # out of date, should the Makefile know how to build it
            elif path.is_symlink():
                self._link(path, copy)
            else:
                copy.mkdir(exist_ok=True)

    def _state(self) -> dict[str, int]:
        files = (path for path in projects.walk(self.tree) if path.is_file() and not path.is_symlink())
        return {os.path.relpath(path, self.directory): path.stat().st_mtime_ns for path in files}

    def remember(self) -> None:
        """Note the copy as the build left it."""
        (self.root / _STATE).write_text(json.dumps(self._state()))

    def written(self) -> list[str]:
        """The files that have been written since, relative to the project."""
        built = json.loads((self.root / _STATE).read_text())
        return [name for name, time in self._state().items() if built.get(name) != time]

    def restore(self) -> None:
        """Undo what runs have written, so that the next one starts as the first did."""
        built = json.loads((self.root / _STATE).read_text())
        for name in self.written():
            copy = projects.normalized(self.directory / name)
            if name not in built:
                copy.unlink()
                continue
            if Path(name) in self._files and not projects.is_source(copy):
                shutil.copyfile(self._files[Path(name)], copy)
            os.utime(copy, ns=(built[name], built[name]))

    def _link(self, link: Path, copy: Path) -> None:
        target = link.resolve() if os.path.exists(link) else None
        if target and target.is_relative_to(self._found.directory):
            copy.symlink_to(os.path.relpath(target, link.parent))
        elif target and not self._found.directory.is_relative_to(target):
            shutil.copytree(target, copy, symlinks=True)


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
