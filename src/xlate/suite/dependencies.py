"""The directories that a set of benchmarks refers to, however indirectly."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from xlate.base import process
from xlate.project import config, projects
from xlate.project.paths import named_by
from xlate.project.references import ProjectFiles


def repository_of(root: Path) -> Path:
    """The top of the git repository that holds `root`, or `root` itself if there is none."""
    return next((directory for directory in (root, *root.parents) if (directory / ".git").exists()), root)


def _referred(project: Path, config_file: Path | None) -> Iterator[Path]:
    files, settings = ProjectFiles(project, projects.walk(project)), config.load(project, config_file)
    if files.compiles_unnamed:
        files = ProjectFiles(project, [*files.own, *filter(projects.is_source, files.outside)])
    words = [word for on_cpu in (True, False) for run in settings.runs(on_cpu) or () for word in run]
    words += [*settings.make_args, *settings.configure_args]
    words += [word for each in settings.variants.values() for word in (each.directory, *each.run.split())]
    yield from (*files.own, *files.outside, *files.include_dirs)
    yield from (reference.target for listed in files.references.values() for reference in listed)
    yield from (path for word in words for path in named_by(word, project))
    yield from (Path(os.path.realpath(path)) for path in (*files.own, *files.outside) if path.is_symlink())


def _tracked_directories(top: Path) -> set[Path]:
    """All directories that git has, including those that a sparse checkout leaves out."""
    listed = process.run(["git", "-C", top, "ls-tree", "-r", "-d", "-z", "--name-only", "HEAD"], timeout=120)
    return {top / name for name in listed.stdout.split("\0")} if listed.ok else set()


def closure(chosen: Iterable[Path], top: Path, config_file: Path | None) -> tuple[list[Path], list[Path]]:
    """The fewest directories under `top` that hold all that is needed, and the needed paths that they cannot hold.

    Those are outside `top`, or files directly in a directory above a project.
    """
    directories, loose = set(), set()
    for project in chosen:
        directories.add(project)
        for path in {project.resolve(), *_referred(project, config_file)}:
            if path.is_relative_to(project) or project.is_relative_to(path):
                continue
            beside = project.is_relative_to(path.parent)
            is_directory = os.path.isdir(path) or (beside and not path.suffix and not os.path.exists(path))
            if path.is_relative_to(top) and (is_directory or not beside):
                directories.add(path if is_directory else path.parent)
            elif os.path.exists(path):
                loose.add(path)
    if absent := {each for each in directories if not os.path.isdir(each)}:
        directories -= absent - _tracked_directories(top)
    fewest = (each for each in directories if directories.isdisjoint(each.parents))
    return sorted(each.relative_to(top) for each in fewest), sorted(loose)


def for_git(directory: Path) -> bytes:
    """A line for `git sparse-checkout set --stdin`, which takes odd names in C's quotes."""
    name = os.fsencode(directory)
    if any(byte < 32 or byte in b'"\\' for byte in name):
        return b'"%s"' % b"".join(b"\\%03o" % byte if byte < 32 or byte in b'"\\' else bytes([byte]) for byte in name)
    return name
