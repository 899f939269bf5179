"""The toolchains, rules and builds that all verifications of one command share."""

import contextlib
import functools
import tempfile
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from xlate.base import cache_entries, disk
from xlate.base.errors import BrokenEnvironmentError
from xlate.base.locations import locked
from xlate.building.driver import Build, build, scratch_dir
from xlate.building.reads.witness import Witness
from xlate.building.resources import of_build
from xlate.checking.result import ConcludedError, Side, Verdict
from xlate.checking.running import canary
from xlate.checking.running.device_access import DeviceAccess
from xlate.porting.checked_rules import load_rules
from xlate.porting.port import Port
from xlate.porting.tree.output import write_port
from xlate.porting.tree.translation import translate
from xlate.project import projects
from xlate.project.choices import Choices
from xlate.project.config import Settings
from xlate.rules.rules import RuleSet
from xlate.toolchains import find
from xlate.toolchains.devices import DeviceChoice
from xlate.toolchains.model import KINDS, Toolchain
from xlate.tracing.instrument import Instrumentation


@dataclass(frozen=True)
class Benchmark:
    """One program to verify, with its settings."""

    project: Path
    settings: Settings
    port: Path | None = None
    """An existing port, to be verified instead of a new one."""
    label: str = ""
    """Which program of several in the project this is."""
    witness: Witness | None = field(default=None, compare=False)
    """Is told what its builds and runs read, if the result is to be kept."""

    @property
    def name(self) -> str:
        return f"{self.project.name}/{self.label}" if self.label else self.project.name

    @contextlib.contextmanager
    def reserved(self) -> Iterator[Path]:
        """Lock this benchmark's builds against other threads and processes. Yields a temporary directory."""
        place = scratch_dir("runs", self.project.name, "")
        with locked(place), tempfile.TemporaryDirectory(dir=place.parent, prefix=place.name) as name:
            yield Path(name)


@dataclass(frozen=True)
class Request:
    """What the user asks of every build and run."""

    toolchains: Sequence[str] = ()
    """Those that the user named. Where none fits, xlate chooses."""
    rule_files: Sequence[Path] = ()
    arch: str | None = None
    wave: int | None = None
    arguments: Sequence[str] | None = None
    device: DeviceChoice | None = None
    """Where ports run. The original runs wherever its toolchain does."""
    clocks: Sequence[str] = ()
    runs_per_gpu: int = 1


@dataclass(frozen=True)
class Checked:
    """A toolchain, or None if it is missing, with the outcome of its canary."""

    toolchain: Toolchain | None
    health: canary.Health


class Workshop:
    """Finds and checks toolchains, translates and builds. It is safe in threads, and runs each canary once."""

    def __init__(self, request: Request) -> None:
        self.request, self.access = request, DeviceAccess(request.runs_per_gpu)
        self._found: dict[str, Toolchain] = {}
        self._checked: dict[str, Checked] = {}
        self._ports: dict[tuple[Path, str], Port] = {}
        self._load_rules = functools.cache(load_rules)
        self._locks = {name: threading.Lock() for name in KINDS}

    def find(self, name: str) -> Toolchain:
        """The toolchain `name`, without running its canary. Raises BrokenEnvironmentError."""
        if name not in self._found:
            request, kind = self.request, KINDS[name]
            # An architecture concerns one vendor's toolchains, and a wave size only HIP's emulator.
            concerned = kind.language != "cuda" or (request.arch or "").startswith(("sm_", "compute_"))
            wave = request.wave if kind.language == "hip" else None
            device = request.device if kind.language != "cuda" else None
            self._found[name] = find.toolchain(name, request.arch if concerned else None, wave, device)
        return self._found[name]

    def check(self, name: str) -> Checked:
        with self._locks[name]:
            if name not in self._checked:
                try:
                    tools = self.find(name)
                    self._checked[name] = Checked(tools, canary.check(tools))
                except BrokenEnvironmentError as error:
                    self._checked[name] = Checked(None, canary.Health("broken", problem=str(error)))
            return self._checked[name]

    def rules(self, benchmark: Benchmark, target: str) -> RuleSet:
        """The rules that port `benchmark`. An original is not ported, but HIP's rules tell which APIs it uses."""
        if target == "cuda":
            return self._load_rules("hip", ())
        return self._load_rules(target, (*benchmark.settings.rule_files(), *self.request.rule_files))

    def port(self, benchmark: Benchmark, target: str) -> Port:
        """The translation of a benchmark's project. It is kept only for a project with several programs."""
        key = benchmark.project, target
        sources, choices = [benchmark.project.resolve()], Choices(settings=benchmark.settings)
        port = self._ports.get(key) or translate(sources, self.rules(benchmark, target), choices=choices)
        return self._ports.setdefault(key, port) if benchmark.label else port

    def toolchain(self, side: Side) -> Toolchain:
        """The toolchain of `side`. Raises ConcludedError unless it passes its canary."""
        checked = self.check(side.toolchain)
        if checked.toolchain is None or checked.health.state == "broken":
            raise ConcludedError(Verdict.ENV_FAILED, f"{side.toolchain}: {checked.health.problem}", checked.health.mend)
        side.device = checked.health.device or None
        return checked.toolchain

    def toolchain_with_device(self, side: Side) -> Toolchain:
        """As `toolchain`, for work that has no verdict: raises BrokenEnvironmentError unless programs can run."""
        try:
            tools = self.toolchain(side)
        except ConcludedError as error:
            raise BrokenEnvironmentError(f"{error.reason}\n{error.details}".strip()) from error
        if tools.device is None:
            raise BrokenEnvironmentError(f"there is no {tools.needed_device} for {side.toolchain} to run on")
        return tools

    def build(
        self,
        benchmark: Benchmark,
        project: Path,
        side: Side,
        runs: list[list[str]] | None,
        level: Instrumentation,
        *,
        fused: bool = False,
    ) -> tuple[Build, str | None]:
        """Build `project` with `level`, or with less instrumentation if that fails.

        Returns the build, and why it has no probes if they were asked for.
        """
        toolchain, why = replace(self.toolchain(side), fused=fused), None

        def build_from(directory: Path, level: Instrumentation) -> Build:
            settings, home = benchmark.settings, benchmark.project
            built = build(directory, toolchain, settings, runs=runs, data_home=home, instrumentation=level)
            if not built.ok and disk.log_says_full(built.log):
                raise BrokenEnvironmentError(f"the disk is full: {built.first_error}")
            if benchmark.witness:
                benchmark.witness.add(built.inputs)
            return replace(built, witness=benchmark.witness)

        modernized = functools.cache(functools.partial(_modernized, project))

        def attempt(level: Instrumentation) -> Build:
            built = build_from(project, level)
            may_be_old = not built.ok and toolchain.kind.language == "cuda" and not toolchain.emulated
            if may_be_old and (modern := modernized()) and (second := build_from(modern, level)).ok:
                side.modernized = True
                return second
            return built

        built = attempt(level)
        if not built.ok and level:
            failed, built = built, attempt(Instrumentation.NONE)
            if built.ok and level.has_probes:
                why = f"the {toolchain.name} build fails with probes: {failed.first_error[:200]}"
                built = seeded if (seeded := attempt(Instrumentation.SEEDS)).ok else built
        side.build_seconds, side.directory, side.build_log = built.seconds, str(built.directory), str(built.log_file)
        side.resources = of_build(built)
        return built, why


def _modernized(project: Path) -> Path | None:
    """A copy as `xlate modernize` makes it, if that changes anything."""
    port = translate([project.resolve()], RuleSet("cuda"))
    return write_scratch_port(port, project, "cuda") if any(file.content for file in port.files.values()) else None


def write_scratch_port(port: Port, project: Path, target: str) -> Path:
    directory = scratch_dir("ports", f"{project.name}-{target}", str(project)) / projects.ported_name(
        project.name, target
    )
    cache_entries.remove(directory)
    write_port(port, directory, force=True)
    return directory
