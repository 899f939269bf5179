"""Which of a project's files are CUDA."""

import os
from pathlib import Path

from xlate.cpp import limits
from xlate.cpp.tokens import Tokens, read_source
from xlate.project import projects
from xlate.project.references import ProjectFiles


def cuda_units(project: ProjectFiles) -> set[Path]:
    """The files that nvcc compiles as CUDA, and so gives the runtime's header unasked."""
    units = set()
    for path in project.sources:
        suffix = os.path.splitext(path.name.removesuffix(projects.BACKUP))[1].lower()  # noqa: PTH122
        is_host = suffix in projects.HOST_UNITS and (project.compiles_all_as_cuda or _has(path, "__global__"))
        is_host |= suffix in projects.HOST_UNITS and _is_marked(project, path)
        # A header that is ported by itself cannot count on the file that includes it.
        stands_alone = (
            project.in_place and path in project.own and (_has(path, "__global__") or _has(path, "__device__"))
        )
        if suffix in projects.CUDA_UNITS or is_host or stands_alone:
            units.add(path)
    return units


def _is_marked(project: ProjectFiles, path: Path) -> bool:
    """Whether CMake gives a file the language CUDA. Of those that a variable may name, the ones with device code."""
    if path.name in project.marked_as_cuda:
        return True
    by_variable = any(word.endswith("}") for word in project.marked_as_cuda)
    return by_variable and any(
        _has(each, "__global__") or _has(each, "__device__") for each in project.reachable([path])
    )


def _has(path: Path, word: str) -> bool:
    source = read_source(path) if path.stat().st_size <= limits.MAX_BYTES else ""
    return word in source and word in Tokens(source).text
