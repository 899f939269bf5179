"""Build a project in a scratch copy, through its own build files."""

import contextlib
import functools
import hashlib
import os
import re
import shlex
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from xlate.base import cache_entries
from xlate.base.locations import PACKAGE, cache_dir, locked, product_fingerprint
from xlate.building import environment, logs
from xlate.building.reads.inputs import Inputs, Survey
from xlate.building.reads.witness import Witness
from xlate.building.stage import Stage, is_program
from xlate.building.systems.base import BuildSystem, Executable, Shell
from xlate.building.systems.methods import OWN_SYSTEM, Method
from xlate.porting.hip.single_source.spelling import spell_as_hip
from xlate.project import projects
from xlate.project.config import Settings
from xlate.toolchains import search
from xlate.toolchains.model import Toolchain
from xlate.tracing.instrument import Instrumentation, instrument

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
    inputs: Inputs = field(default_factory=Inputs)
    """What it read from outside the scratch copy."""
    witness: Witness | None = None
    """Is told what its programs read when they run."""

    @property
    def directory(self) -> Path:
        """The scratch copy of the project."""
        return self.stage.directory

    @property
    def log(self) -> str:
        return self.log_file.read_text()

    @property
    def first_error(self) -> str:
        return logs.first_error(self.log)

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
        # A Makefile may have run CMake, whose directories `walk` leaves out.
        caches = (
            path.parent
            for path in self.directory.glob("*/CMakeCache.txt")
            if not path.with_name("CMakeLists.txt").exists()
        )
        found = (
            path for home in (self.directory, *caches) for path in projects.walk(home) if "CMakeFiles" not in path.parts
        )
        files = [self.directory / each.path for each in self.executables] or dict.fromkeys(found)
        return [path for path in files if is_program(path) and path.stat().st_mtime > 1]


class _Stamp(msgspec.Struct, frozen=True):
    """The last thing that a build writes, if it can be reused."""

    key: str
    is_complete: bool
    """False if it made only some of its programs."""
    inputs: Inputs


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
                cache_entries.remove(other / _STAMP)
                cache_entries.remove(other)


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
    """Build `project`, or reuse a build of the same inputs if it is still whole.

    `runs` are the arguments that the program will get, so that the files they name can be put in place. Of a project
    with several programs, the build is good if it made the one that the settings name.
    """
    toolchain = replace(toolchain, lockstep=settings.lockstep and toolchain.emulated)
    parts = toolchain.name, toolchain.arch or str(toolchain.wave), instrumentation, method.label
    variant = "-".join(filter(None, parts))
    stage = Stage(project, runs or (), data_home)
    arguments = settings.configure_args, settings.make_args
    given = stage.fingerprint(), environment.relevant(stage.files.values(), for_build=True), arguments
    tools = toolchain, search.stamps(toolchain), environment.host_tools(), environment.include_dirs(toolchain)
    identity = ascii((given, tools, sys.executable, str(PACKAGE), product_fingerprint()))
    key = hashlib.sha256(identity.encode()).hexdigest()
    root = stage.root = root or scratch_dir("builds", f"{project.name}-{variant}", key)
    variables = environment.variables(toolchain, root, filter(projects.is_source, stage.files.values()))
    shell = Shell(stage.directory, variables, settings, toolchain)
    shell.require("make", "Install GNU make.")
    system = method.system(project, shell)
    built = Build(
        project, toolchain, settings, stage, variables, root / "build.log", True, 0.0, instrumentation, system
    )
    with locked(root):
        stamp = cache_entries.load(root / _STAMP, _Stamp)
        fits = stamp and stamp.key == key and (stamp.is_complete or settings.program)
        if stamp and fits and Survey().confirms(stamp.inputs) and stage.is_whole():
            os.utime(root)
            built = replace(built, ok=stamp.is_complete, inputs=stamp.inputs)
        else:
            built = _build_afresh(built, shell)
            if built.ok or built.executables:
                cache_entries.store(root / _STAMP, _Stamp(key, built.ok, built.inputs))
        if built.ok:
            return built
        wanted = built.executable() if settings.program else None
        return replace(built, ok=wanted is not None and stage.directory / wanted.path in built.programs())


def _build_afresh(planned: Build, shell: Shell) -> Build:
    stage, system, witness = planned.stage, planned.system, Witness()
    if stage.root.parent == cache_dir() / "builds":
        _evict_others(stage.root)
    stage.fill()
    if planned.instrumentation:
        if planned.toolchain.kind.language == "hip":
            spell_as_hip(stage.tree)
        instrument(stage.tree, planned.toolchain.kind.language, planned.instrumentation)
    environment.install_wrappers(planned.toolchain, stage.root)
    steps = [*system.configure_steps(), *system.build_steps()]
    with witness.watching_build(stage.root, shell.environment) as variables:
        ok, seconds = _run_steps(replace(shell, environment=variables), steps, planned.log_file)
    stage.remember()
    return replace(planned, ok=ok, seconds=seconds, inputs=witness.conclude())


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
