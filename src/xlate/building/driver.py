"""Build a project in a scratch copy, through its own build files."""

import contextlib
import functools
import hashlib
import os
import re
import shlex
import shutil
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from xlate.base.locations import PACKAGE, cache_dir, locked, product_fingerprint
from xlate.building import environment
from xlate.building.stage import Stage, is_program
from xlate.building.systems.base import BuildSystem, Executable, Shell
from xlate.building.systems.methods import OWN_SYSTEM, Method
from xlate.project import projects
from xlate.project.config import Settings
from xlate.toolchains import search
from xlate.toolchains.model import Toolchain
from xlate.tracing.instrument import Instrumentation, instrument

_ERROR_LINE = re.compile(
    r"error\b|undefined (reference|symbol)|cannot find|No rule to make|not found|fatal", re.IGNORECASE
)
_STAMP = "built"
_KEY_LENGTH = 16
_KEPT_BUILDS = 3
_IN_USE_SECONDS = 86400


@dataclass(frozen=True)
class Build:
    """A finished build in its scratch directory, whether it succeeded or not."""

    project: Path
    toolchain: Toolchain
    settings: Settings
    stage: Stage
    environment: dict[str, str]
    log_file: Path
    ok: bool
    seconds: float
    instrumentation: Instrumentation
    system: BuildSystem

    @property
    def directory(self) -> Path:
        """The scratch copy of the project."""
        return self.stage.directory

    @property
    def log(self) -> str:
        return self.log_file.read_text()

    @property
    def first_error(self) -> str:
        lines = self.log.splitlines() or ["make printed nothing"]
        echoed = re.compile(r"(/\S*/)?(nvcc|hipcc|icpx|g\+\+|gcc|cc) |checking |-- |depbase=")
        return next((line for line in lines if _ERROR_LINE.search(line) and not echoed.match(line)), lines[-1]).strip()

    @functools.cached_property
    def executables(self) -> list[Executable]:
        """The programs that the build system names, built or not."""
        return self.system.executables()

    def executable(self) -> Executable | None:
        """The program that the settings name by its path or its name, or else the only one."""
        named = self.settings.program
        fitting = [each for each in self.executables if named in (None, each.path, each.name)]
        return fitting[0] if len(fitting) == 1 else None

    def programs(self) -> list[Path]:
        """The executables that the build made."""
        files = [self.directory / each.path for each in self.executables] or projects.walk(self.directory)
        return [path for path in files if is_program(path) and path.stat().st_mtime > 1]


def scratch_dir(kind: str, name: str, identity: str) -> Path:
    """A directory that is the same for the same name and identity. Its name is safe in a Makefile."""
    key = hashlib.sha256(os.fsencode(identity)).hexdigest()[:_KEY_LENGTH]
    return cache_dir() / kind / re.sub(r"[^\w.+-]", "_", f"{name[-150:]}-{key}", flags=re.ASCII)


def _evict_others(root: Path) -> None:
    """Delete a project's older builds for one toolchain. The latest few stay, and any that may be in use."""
    with contextlib.suppress(OSError):
        others = root.parent.glob(root.name[:-_KEY_LENGTH] + "[0-9a-f]" * _KEY_LENGTH)
        for used, other in sorted(((other.stat().st_mtime, other) for other in others), reverse=True)[_KEPT_BUILDS:]:
            if used < time.time() - _IN_USE_SECONDS:
                (other / _STAMP).unlink(missing_ok=True)
                shutil.rmtree(other)


def build(
    project: Path,
    toolchain: Toolchain,
    settings: Settings,
    *,
    runs: Sequence[Sequence[str]] | None = None,
    data_home: Path | None = None,
    root: Path | None = None,
    instrumentation: Instrumentation = Instrumentation.NONE,
    method: Method = OWN_SYSTEM,
) -> Build:
    """Build `project`, or reuse a build of the same inputs.

    `runs` are the arguments that the program will get, so that the files they name can be put in place. Of a project
    with several programs, the build is good if it made the one that the settings name.
    """
    toolchain = replace(toolchain, lockstep=settings.lockstep and toolchain.emulated)
    parts = toolchain.name, toolchain.arch or str(toolchain.wave), instrumentation, method.label
    variant = "-".join(filter(None, parts))
    stage = Stage(project, runs or (), data_home)
    arguments = settings.configure_args, settings.make_args
    given = stage.fingerprint(), environment.relevant(stage.files.values(), for_build=True), arguments
    inputs = ascii((given, toolchain, search.stamps(toolchain), sys.executable, str(PACKAGE), product_fingerprint()))
    root = stage.root = root or scratch_dir("builds", f"{project.name}-{variant}", inputs)
    variables = environment.variables(toolchain, root)
    shell = Shell(stage.directory, variables, settings, toolchain)
    shell.require("make", "Install GNU make.")
    system = method.system(project, shell)
    stamp, partial, log = root / _STAMP, root / "built-in-part", root / "build.log"
    built = Build(project, toolchain, settings, stage, variables, log, True, 0.0, instrumentation, system)
    with locked(root):
        if stamp.is_file() and stamp.read_text() == inputs:
            os.utime(root)
            return built
        if not (settings.program and partial.is_file() and partial.read_text() == inputs):
            if root.parent == cache_dir() / "builds":
                _evict_others(root)
            stage.fill()
            if instrumentation:
                instrument(stage.tree, toolchain.kind.language, instrumentation)
            environment.install_wrappers(toolchain, root)
            ok, seconds = _run_steps(shell, [*system.configure_steps(), *system.build_steps()], log)
            built = replace(built, seconds=seconds)
            stage.remember()
            if ok or built.executables:
                (stamp if ok else partial).write_text(inputs)
            if ok:
                return built
        wanted = built.executable() if settings.program else None
        return replace(built, ok=wanted is not None and stage.directory / wanted.path in built.programs())


def _run_steps(shell: Shell, steps: Sequence[Sequence[str]], log: Path) -> tuple[bool, float]:
    seconds = 0.0
    with log.open("w") as file:
        for command in steps:
            made, limit = shell.run(command, merge_stderr=True), shell.settings.build_timeout
            late = f"error: {shlex.join(command)} took over {limit:g} s\n" if made.timed_out else ""
            file.write(made.stdout + made.stderr + late)
            seconds += made.seconds
            if not made.ok:
                return False, seconds
    return True, seconds
