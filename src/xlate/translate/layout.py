"""Which files a port holds, and where each goes."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from xlate import projects
from xlate.errors import InputError
from xlate.locations import cache_dir
from xlate.translate.references import ProjectFiles


@dataclass(frozen=True)
class _Root:
    directory: Path
    destination: Path


class Layout:
    """Destinations are relative to the output directory."""

    def __init__(self, sources: Sequence[Path], target: str, output: Path | None, file_name: str | None = None) -> None:
        self.target = target
        self.projects: list[ProjectFiles] = []
        self._roots: list[_Root] = []
        self._project_dirs: set[Path] = set()
        self._named = {sources[0]: Path(file_name)} if file_name else {}
        self.suffixes: dict[Path, str] = {}
        """The files that get another suffix, and which."""
        loose: dict[Path, list[Path]] = defaultdict(list)
        for source in sources:
            if source.is_dir():
                name = projects.ported_name(source.name, target) if len(sources) > 1 else ""
                self._add_tree(source, Path(name), frozenset({cache_dir(), *([output] if output else [])}))
            else:
                loose[source.parent].append(source)
        for directory, files in loose.items():
            self._roots.append(_Root(directory, Path()))
            self._project_dirs.add(directory)
            self.projects.append(ProjectFiles(directory, files))

        self.bystanders = self._add_bystanders()
        """Sources that came along in a directory, and that no build uses."""

        needed = {path for project in self.projects for path in project.outside}
        referred = (r.target for p in self.projects for rs in p.references.values() for r in rs if r.target.is_dir())
        self._anchor = Path(os.path.commonpath([*(root.directory.parent for root in self._roots), *needed, *referred]))
        self.owner = {path: project for project in self.projects for path in project.own}
        """The project in whose light each file is translated."""
        for project in self.projects:
            for path in sorted(project.outside):
                if path not in self.owner or (path in project.sources and path not in self.owner[path].sources):
                    self.owner[path] = project
        self._check_distinct()

    def _add_tree(self, root: Path, destination: Path, skip: frozenset[Path]) -> None:
        self._roots.append(_Root(root, destination))
        found = {project for project in projects.find_projects(root) if project not in skip}
        self._project_dirs |= found
        groups: dict[Path, list[Path]] = defaultdict(list)

        def visit(directory: Path) -> None:
            for child in sorted(directory.iterdir()):
                if child in skip or child.name in projects.VERSION_CONTROL:
                    continue
                if child.is_symlink() or not child.is_dir():
                    groups[directory].append(child)
                elif projects.is_other_variant(child):
                    continue
                elif child in found or not any(project.is_relative_to(child) for project in found):
                    groups[child] += projects.walk(child, skip)
                else:
                    visit(child)

        if found - {root}:
            visit(root)
        else:
            groups[root] += projects.walk(root, skip)
        self.projects += [ProjectFiles(directory, files) for directory, files in groups.items()]

    def _add_bystanders(self) -> set[Path]:
        """Sources that no program includes or names are translated too, each directory as a program of its own."""
        claimed = {path for project in self.projects for path in project.sources}
        groups: dict[Path, set[Path]] = defaultdict(set)
        compiled = set()
        for project in self.projects:
            for path in project.outside - claimed:
                if projects.is_source(path) and path.is_file():
                    groups[path.parent].add(path)
                    compiled.update([path] if project.compiles_unnamed else [])
        self.projects += [ProjectFiles(directory, sorted(files)) for directory, files in sorted(groups.items())]
        return {path for project in self.projects for path in project.sources} - claimed - compiled

    def _check_distinct(self) -> None:
        taken: dict[Path, Path] = {}
        for path in self.owner:
            other = taken.setdefault(self.place(path), path)
            if other != path:
                raise InputError(f"{other} and {path} would both be written to {self.place(path)}")

    def holds(self, path: Path) -> bool:
        """Whether `path` is under one of the directories that are ported."""
        return any(path.is_relative_to(root.directory) for root in self._roots)

    def place(self, path: Path) -> Path:
        if path in self._named:
            return self._named[path]
        path = path.with_suffix(self.suffixes[path]) if path in self.suffixes else path
        for root in self._roots:
            if path.is_relative_to(root.directory) and (inner := self._inside(root.directory, path)) is not None:
                return root.destination / inner
        return projects.EXTERNAL / path.relative_to(self._anchor)

    def _inside(self, directory: Path, path: Path) -> Path | None:
        """Rename the directories down to the project. None for an existing port, whose name ours takes."""
        parts = list(path.relative_to(directory).parts)
        for depth, part in enumerate(parts):
            if directory in self._project_dirs:
                break
            directory /= part
            if projects.split_variant(part)[1] == self.target and projects.is_other_variant(directory):
                return None
            if directory.is_dir():
                parts[depth] = projects.ported_name(part, self.target)
        return Path(*parts)

    def relative(self, target: Path, base: Path) -> str:
        """How the port spells `target` from `base`."""
        return os.path.relpath(self.place(target), self.place(base))

    def still_reaches(self, spelling: str, target: Path, base: Path, output: Path) -> bool:
        """Whether `spelling` leads from the port of `base` to `target` or to its copy."""
        reached = projects.normalized(output / self.place(base) / spelling)
        return reached == target or (self.holds(target) and reached == output / self.place(target))

    def renamed_directories(self) -> dict[str, str]:
        pairs = ((directory.name, self.place(directory).name) for directory in self._project_dirs)
        return {old: new for old, new in pairs if new and old != new}
