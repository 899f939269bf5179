"""The build systems that xlate drives, each in a scratch copy of the project."""

from pathlib import Path

from xlate.base.errors import InputError
from xlate.building.systems.autotools import Autotools
from xlate.building.systems.base import BuildSystem, Shell
from xlate.building.systems.cmake import CMake
from xlate.building.systems.make import Make
from xlate.project import projects

_SYSTEMS: dict[str, type[BuildSystem]] = {"make": Make, "cmake": CMake, "autoconf": Autotools}


def system_of(project: Path, shell: Shell) -> BuildSystem:
    name = projects.build_system(project)
    if name is None:
        raise InputError(f"{project} has no Makefile, CMakeLists.txt or configure script")
    return _SYSTEMS[name](shell)
