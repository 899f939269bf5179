"""Which files a port holds, and where each goes."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from xlate.base.errors import InputError
from xlate.base.locations import cache_dir
from xlate.porting.hip import single_source
from xlate.project import projects
from xlate.project.choices import Choices
from xlate.project.references import ProjectFiles
from xlate.rules.rules import RuleSet


class _Root(NamedTuple):
    """A directory that is ported, and where it goes."""

    rank: int
    directory: Path
    destination: Path


class Placement(NamedTuple):
    """Where a port is to go."""

    output: Path | None = None
    file_name: str | None = None
    """The new name of a single source file."""
    stands: bool = False
    """Whether it takes the place of its sources. Its files then have absolute paths, and none moves."""
    file_by_file: bool = False
    """Whether the sources are files of any name that will stay where they are, each with its own includes."""


class Layout:
    """The files of a port, and the destination of each, relative to the output directory."""

    def __init__(self, sources: Sequence[Path], rules: RuleSet, placement: Placement, choices: Choices) -> None:
        target, (output, file_name, self.stands, in_place) = rules.target, placement
        self.target, self.in_place, self.choices = target, in_place, choices
        self._for_port = frozenset(rules.user.headers.values())
        self.projects: list[ProjectFiles] = []
        self._roots: list[_Root] = []
        self._project_dirs: set[Path] = set()
        self._named = {sources[0]: Path(file_name)} if file_name else {}
        self.suffixes: dict[Path, str] = {}
        """The files that get another suffix, and which."""
        loose: dict[Path, list[Path]] = defaultdict(list)
        skip = frozenset({cache_dir(), *([output] if output else [])})
        for source in sources:
            if source.is_dir():
                name = projects.ported_name(source.name, target) if len(sources) > 1 else ""
                self._add_tree(source, Path(name), skip)
            elif not source.is_file():
                raise InputError(f"{source} is neither a file nor a directory")
            else:
                loose[source.parent].append(source)
        for directory, files in loose.items():
            self._roots.append(_Root(len(self._roots), directory, Path()))
            self._project_dirs.add(directory)
            self.projects.append(ProjectFiles(directory, files, in_place, choices=choices))

        self.trees = [root.destination for root in self._roots if root.directory not in loose]
        """Where the sources go that are directories."""
        self._roots_at: dict[str, list[_Root]] = defaultdict(list)
        for root in self._roots:
            self._roots_at[str(root.directory)].append(root)
        self._above: dict[str, list[_Root]] = {}
        self._places: dict[Path, Path] = {}
        self._project_names = set(map(str, self._project_dirs))
        self._parents = {parent for root in self._roots for parent in root.directory.parents}
        self.bystanders = self._add_bystanders()
        """Sources that came along in a directory, and that no build uses."""

        needed = {path for project in self.projects for path in project.outside}
        referred = (
            r.target for p in self.projects for rs in p.references.values() for r in rs if os.path.isdir(r.target)
        )
        self._anchor = Path(os.path.commonpath([*(root.directory.parent for root in self._roots), *needed, *referred]))
        self.owner = {path: project for project in self.projects for path in project.own}
        """The project in whose light each file is translated."""
        for project in self.projects:
            for path in sorted(project.outside):
                if path not in self.owner or (path in project.sources and path not in self.owner[path].sources):
                    self.owner[path] = project
        self._check_distinct()

    def _add_tree(self, root: Path, destination: Path, skip: frozenset[Path]) -> None:
        self._roots.append(_Root(len(self._roots), root, destination))
        found = set(projects.find_projects(root, skip))
        above = {parent for project in found for parent in project.parents}
        self._project_dirs |= found
        groups: dict[Path, list[Path]] = defaultdict(list)

        def visit(directory: Path, within: tuple[Path, ...]) -> None:
            for child in sorted(directory.iterdir()):
                if child in skip or projects.is_ignored(child.name):
                    continue
                is_link = child.is_symlink()
                if not (projects.leads_elsewhere(child, (*within, *skip)) if is_link else child.is_dir()):
                    groups[directory].append(child)
                elif projects.is_other_variant(child):
                    continue
                elif child in above and child not in found:
                    visit(child, (*within, child) if is_link else within)
                elif not is_link:
                    groups[child] += projects.walk_linked(child, skip)
                elif (linked := projects.followed(child, skip, ())) != [child]:
                    groups[child] += linked
                else:
                    groups[directory].append(child)

        if found - {root}:
            visit(root, (root,))
        else:
            groups[root] += projects.walk_linked(root, skip)
        self.projects += [
            ProjectFiles(directory, files, for_port=self._for_port, choices=self._choices_for(directory))
            for directory, files in groups.items()
        ]

    def _choices_for(self, project: Path) -> Choices:
        """A single-source tree is its own HIP port."""
        if self.target == "hip" and (project / projects.SUPPORT / single_source.HEADER).is_file():
            return self.choices._replace(exclude=("*",))
        return self.choices

    def _add_bystanders(self) -> set[Path]:
        """Sources that no program includes or names are translated too, each directory as a program of its own."""
        claimed = {path for project in self.projects for path in project.sources}
        groups: dict[Path, set[Path]] = defaultdict(set)
        compiled = set()
        for project in self.projects:
            for path in project.outside - claimed:
                if projects.is_source(path) and path.is_file() and not project.is_excluded(path):
                    groups[path.parent].add(path)
                    if project.compiles_unnamed:
                        compiled.add(path)
        self.projects += [
            ProjectFiles(directory, sorted(files), choices=self.choices) for directory, files in sorted(groups.items())
        ]
        return {path for project in self.projects for path in project.sources} - claimed - compiled

    def _check_distinct(self) -> None:
        taken: dict[Path, Path] = {}
        for path in self.owner:
            other = taken.setdefault(self.place(path), path)
            if other != path:
                raise InputError(f"{other} and {path} would both be written to {self.place(path)}")

    def holds(self, path: Path) -> bool:
        """Whether `path` is under one of the directories that are ported."""
        return bool(self._roots_above(str(path)))

    def link_target(self, link: Path) -> Path:
        """Where a link leads, spelled so that the layout `holds` it if that can be done."""
        step = Path(projects.reached(os.path.join(os.path.realpath(link.parent), link.readlink())))
        spellings = [projects.as_reached(target, link) for target in (step, Path(os.path.realpath(link)))]
        return next(filter(self.holds, spellings), step)

    def _roots_above(self, path: str) -> list[_Root]:
        if path not in self._above:
            above = self._roots_above(os.path.dirname(path)) if path.strip("/") else []
            self._above[path] = sorted([*above, *self._roots_at.get(path, ())])
        return self._above[path]

    def place(self, path: Path) -> Path:
        if path in self._named:
            return self._named[path]
        path = path.with_suffix(self.suffixes[path]) if path in self.suffixes else path
        if self.stands:
            return path
        if path not in self._places:
            inside = (self._inside(root, path) for root in self._roots_above(str(path)))
            self._places[path] = next(filter(None, inside), None) or self._outside(path)
        return self._places[path]

    def _inside(self, root: _Root, path: Path) -> Path | None:
        """The destination of a path under `root`, with `foo-cuda` renamed.

        None if it is in an existing port, whose name the new one takes.
        """
        directory, parts = str(root.directory), list(path.parts[len(root.directory.parts) :])
        for depth, part in enumerate(parts):
            if directory in self._project_names:
                break
            directory = os.path.join(directory, part)
            variant = projects.split_variant(part)[1]
            if variant == self.target and projects.is_other_variant(Path(directory)):
                return None
            if variant == "cuda" and (directory in self._project_names or os.path.isdir(directory)):
                parts[depth] = projects.ported_name(part, self.target)
        return Path(*root.destination.parts, *parts)

    def _outside(self, path: Path) -> Path:
        """The destination under `_external`. Directories above a project get names that are safe in a build file."""
        parts, directory = [], self._anchor
        for part in path.relative_to(self._anchor).parts:
            directory /= part
            parts.append(re.sub(r"[^\w.+@-]", "_", part) if directory in self._parents else part)
        return Path(projects.EXTERNAL, *parts)

    def origins(self) -> dict[Path, Path]:
        """The original of `_external`, and of each directory in it that may have another name than its original."""
        if all(self.holds(path) for path in self._places):
            return {}
        first, above = self._roots[0].directory, (each for each in self._parents if each.is_relative_to(self._anchor))
        return {self._outside(each): Path(os.path.relpath(each, first)) for each in above}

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
