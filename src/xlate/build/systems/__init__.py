"""The build systems that xlate drives, each in a scratch copy of the project."""

from pathlib import Path

from xlate import projects
from xlate.build.systems.autotools import Autotools
from xlate.build.systems.base import BuildSystem, Shell
from xlate.build.systems.cmake import CMake
from xlate.build.systems.make import Make
from xlate.errors import InputError

_SYSTEMS: dict[str, type[BuildSystem]] = {"make": Make, "cmake": CMake, "autoconf": Autotools}


def system_of(project: Path, shell: Shell) -> BuildSystem:
    name = projects.build_system(project)
    if name is None:
        raise InputError(f"{project} has no Makefile, CMakeLists.txt or configure script")
    return _SYSTEMS[name](shell)
