"""What xlate asks of a build system."""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from xlate.base import process
from xlate.base.errors import BrokenEnvironmentError
from xlate.project.config import Settings
from xlate.toolchains.model import Toolchain


@dataclass(frozen=True)
class Shell:
    """The scratch copy of a project, and how commands run in it."""

    directory: Path
    environment: Mapping[str, str]
    settings: Settings
    toolchain: Toolchain

    def run(self, command: Sequence[str], *, merge_stderr: bool = False) -> process.Outcome:
        environment, limit = self.environment, self.settings.build_timeout
        return process.run(command, cwd=self.directory, env=environment, timeout=limit, merge_stderr=merge_stderr)

    def require(self, program: str, advice: str = "Install it, or run `xlate toolchain install build-tools`.") -> None:
        if shutil.which(program, path=self.environment["PATH"]) is None:
            raise BrokenEnvironmentError(f"{program} is not on PATH. {advice}")


@dataclass(frozen=True)
class Executable:
    """A program that a build system says it makes."""

    path: str
    """Relative to the project."""
    directory: str
    """Where it runs."""
    runs: tuple[tuple[str, ...], ...] = ()
    """The arguments that the project's tests give it."""

    @property
    def name(self) -> str:
        return Path(self.path).name


class BuildSystem(ABC):
    """The commands that build a scratch copy, and what the build system knows of its programs."""

    def __init__(self, shell: Shell) -> None:
        self.shell = shell

    def configure_steps(self) -> list[list[str]]:
        """Prepares the copy, and returns the commands that come before the build."""
        return []

    @abstractmethod
    def build_steps(self) -> list[list[str]]: ...

    def executables(self) -> list[Executable]:
        """The programs that a configured project will build. Empty if the build system cannot say."""
        return []

    def recipe(self) -> list[str]:
        """The shell commands with which the project itself runs its program."""
        return []
