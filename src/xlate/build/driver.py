"""Build a project in a scratch copy, through its own Makefile."""

import hashlib
import os
import re
import shlex
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from xlate import process, projects
from xlate.build import environment
from xlate.build.stage import Stage, is_program
from xlate.build.tracing.instrument import Instrumentation, instrument
from xlate.config import Settings
from xlate.errors import BrokenEnvironmentError, InputError
from xlate.locations import cache_dir, locked, product_fingerprint
from xlate.toolchains.model import Toolchain

_ERROR_LINE = re.compile(
    r"error\b|undefined (reference|symbol)|cannot find|No rule to make|not found|fatal", re.IGNORECASE
)


@dataclass(frozen=True)
class Build:
    project: Path
    toolchain: Toolchain
    settings: Settings
    stage: Stage
    environment: dict[str, str]
    log_file: Path
    ok: bool
    seconds: float
    instrumentation: Instrumentation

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
        echoed = re.compile(r"(nvcc|hipcc|icpx|g\+\+|gcc|cc) ")
        return next((line for line in lines if _ERROR_LINE.search(line) and not echoed.match(line)), lines[-1]).strip()

    def make(self, *words: str) -> process.Outcome:
        command = ["make", "--no-print-directory", *self.settings.make_args, *words]
        return process.run(command, cwd=self.directory, env=self.environment, timeout=self.settings.build_timeout)

    def programs(self) -> list[Path]:
        """The executables that the build made."""
        return [path for path in projects.walk(self.directory) if is_program(path) and path.stat().st_mtime > 1]


def scratch_dir(kind: str, project: Path, variant: str) -> Path:
    """A directory that is the same for the same project and variant. Its name is safe in a Makefile."""
    key = hashlib.sha256(os.fsencode(project) + variant.encode()).hexdigest()[:12]
    return cache_dir() / kind / re.sub(r"[^\w.+-]", "_", f"{project.name}-{variant}-{key}")


def build(
    project: Path,
    toolchain: Toolchain,
    settings: Settings,
    *,
    runs: Sequence[Sequence[str]] | None = None,
    data_home: Path | None = None,
    root: Path | None = None,
    instrumentation: Instrumentation = Instrumentation.NONE,
) -> Build:
    """`runs` are the arguments that the program will get, so that the files they name can be put in place.

    A build in `root` whose inputs have not changed is reused.
    """
    if projects.makefile_of(project) is None:
        raise InputError(f"{project} has no Makefile")
    if shutil.which("make") is None:
        raise BrokenEnvironmentError("make is not on PATH. Install GNU make.")
    toolchain = replace(toolchain, lockstep=settings.lockstep and toolchain.emulated)
    variant = "-".join(filter(None, [toolchain.name, toolchain.arch or str(toolchain.wave), instrumentation]))
    root = root or scratch_dir("builds", project, variant)
    stage = Stage(project, root, runs or (), data_home)
    compiler = Path(toolchain.compiler[0]).stat()
    inputs = (stage.fingerprint(), toolchain, compiler.st_mtime_ns, settings.make_args, product_fingerprint())
    stamp, log = root / "built", root / "build.log"
    variables = environment.variables(toolchain, root)
    with locked(root):
        if stamp.is_file() and stamp.read_text() == repr(inputs):
            return Build(project, toolchain, settings, stage, variables, log, True, 0.0, instrumentation)
        stage.fill()
        if instrumentation:
            instrument(stage.tree, toolchain.kind.language, instrumentation)
        environment.install_wrappers(toolchain, root)
        command = ["make", *settings.make_args]
        made = process.run(
            command, cwd=stage.directory, env=variables, timeout=settings.build_timeout, merge_stderr=True
        )
        late = f"error: {shlex.join(command)} took over {settings.build_timeout:g} s\n" if made.timed_out else ""
        log.write_text(made.stdout + made.stderr + late)
        if made.ok:
            stage.remember()
            stamp.write_text(repr(inputs))
    return Build(project, toolchain, settings, stage, variables, log, made.ok, made.seconds, instrumentation)
