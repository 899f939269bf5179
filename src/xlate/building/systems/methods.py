"""The ways to build a project: by its own build system, only as far as configuring it, or by a shell command."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from xlate.base.errors import InputError
from xlate.building.systems.autotools import Autotools
from xlate.building.systems.base import BuildSystem, Executable, Shell
from xlate.building.systems.cmake import CMake
from xlate.building.systems.make import Make
from xlate.project import projects

_SYSTEMS: dict[str, type[BuildSystem]] = {"make": Make, "cmake": CMake, "autoconf": Autotools}


@dataclass(frozen=True)
class Method:
    """A way to build. Its `label` keeps its builds apart from those of the others."""

    label: str
    system: Callable[[Path, Shell], BuildSystem]
    """Makes the build system from the project's directory and its scratch copy."""


def _own_system(project: Path, shell: Shell) -> BuildSystem:
    name = projects.build_system(project)
    if name is None:
        raise InputError(f"{project} has no Makefile, CMakeLists.txt or configure script")
    return _SYSTEMS[name](shell)


class _ConfigureOnly(BuildSystem):
    """The project's own build system, stopped as soon as it can name its programs."""

    def __init__(self, project: Path, shell: Shell) -> None:
        super().__init__(shell)
        self._own = _own_system(project, shell)

    def configure_steps(self) -> list[list[str]]:
        return self._own.configure_steps()

    def build_steps(self) -> list[list[str]]:
        return []

    def executables(self) -> list[Executable]:
        return self._own.executables()


class _Script(BuildSystem):
    """A shell command in the place of a build system."""

    def __init__(self, shell: Shell, script: str) -> None:
        super().__init__(shell)
        self._script = script

    def build_steps(self) -> list[list[str]]:
        return [["sh", "-c", self._script]]


OWN_SYSTEM = Method("", _own_system)
CONFIGURE_ONLY = Method("configured", _ConfigureOnly)


def by_script(script: str) -> Method:
    return Method(hashlib.sha256(script.encode()).hexdigest()[:8], lambda project, shell: _Script(shell, script))
