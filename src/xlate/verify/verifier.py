"""Take benchmarks from source to verdict."""

import shutil
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NoReturn

import msgspec

from xlate import projects
from xlate.build import emulator, runs
from xlate.build.driver import Build, build, scratch_dir
from xlate.config import Settings
from xlate.errors import BrokenEnvironmentError, InputError
from xlate.locations import locked
from xlate.rewrite.rules import RuleSet
from xlate.toolchains import find
from xlate.toolchains.devices import DeviceChoice, devices_for
from xlate.toolchains.model import KINDS, Toolchain
from xlate.translate.output import write_port
from xlate.translate.port import Port
from xlate.translate.tree import translate
from xlate.verify import canary
from xlate.verify.judge import ConcludedError, Program, judge, tail
from xlate.verify.result import Result, Side, Verdict


@dataclass(frozen=True)
class Benchmark:
    project: Path
    settings: Settings
    port: Path | None = None
    """An existing port, to be verified instead of a new one."""


@dataclass(frozen=True)
class Request:
    rules: Mapping[str, RuleSet]
    """By target."""
    named_toolchains: Sequence[str] = ()
    arch: str | None = None
    wave: int | None = None
    arguments: Sequence[str] | None = None
    device: DeviceChoice | None = None
    """Where ports run. The original runs wherever its toolchain does."""


@dataclass(frozen=True)
class _Checked:
    toolchain: Toolchain | None
    health: canary.Health


class Verifier:
    """Safe to use from several threads. Each toolchain's canary runs once."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self._checked: dict[str, _Checked] = {}
        self._locks = {name: threading.Lock() for name in KINDS}

    def check(self, name: str) -> _Checked:
        with self._locks[name]:
            if name not in self._checked:
                request, kind = self.request, KINDS[name]
                # An architecture concerns one vendor's toolchains, and a wave size only HIP's emulator.
                concerned = kind.language != "cuda" or (request.arch or "").startswith(("sm_", "compute_"))
                try:
                    wave = request.wave if kind.language == "hip" else None
                    device = request.device if kind.language != "cuda" else None
                    tools = find.toolchain(name, request.arch if concerned else None, wave, device)
                    self._checked[name] = _Checked(tools, canary.check(tools))
                except BrokenEnvironmentError as error:
                    self._checked[name] = _Checked(None, canary.Health("broken", problem=str(error)))
            return self._checked[name]

    def verify(self, benchmark: Benchmark, baseline: str, port: str) -> Result:
        # The lock keeps two verifications of one benchmark out of each other's scratch directories.
        with locked(scratch_dir("ports", benchmark.project, KINDS[port].language)):
            result = _Verification(self, benchmark, baseline, port).run()
            wrong = result.verdict is Verdict.BASELINE_FAILED and result.original.run_seconds is not None
            if wrong and KINDS[baseline].runs_on == "emulator" and not benchmark.settings.lockstep:
                # The original may count on a warp's lanes keeping step without saying so, as they do on most GPUs.
                slower = replace(benchmark, settings=msgspec.structs.replace(benchmark.settings, lockstep=True))
                second = _Verification(self, slower, baseline, port).run()
                if second.port.run_seconds is not None:
                    second.reason += "; the original needs its warps in lockstep"
                    return second
        return result


class _Verification:
    """One benchmark with one pair of toolchains."""

    def __init__(self, verifier: Verifier, benchmark: Benchmark, baseline: str, port: str) -> None:
        self._verifier, self._request, self._benchmark = verifier, verifier.request, benchmark
        project = benchmark.project
        self._result = Result(project.name, str(project), KINDS[port].language, Side(baseline), Side(port))
        ported = verifier.check(port).toolchain
        on_cpu = KINDS[baseline].runs_on == "emulator" or (ported is not None and ported.on_cpu)
        self._runs = runs.chosen_runs(self._request.arguments, benchmark.settings, on_cpu)

    def run(self) -> Result:
        result = self._result
        try:
            self._stages()
        except ConcludedError as end:
            result.verdict, result.reason, result.details = end.verdict, end.reason, end.details
        except (InputError, OSError) as error:
            result.verdict = Verdict.BUILD_FAILED if result.original.commands else Verdict.BASELINE_FAILED
            result.reason = str(error)
        return result

    def _stages(self) -> None:
        result, benchmark = self._result, self._benchmark
        can_run = {
            result.port.toolchain: self._toolchain(result.port).device is not None,
            result.original.toolchain: bool(devices_for(KINDS[result.original.toolchain].runs_on)),
        }
        port = translate([benchmark.project], self._request.rules[result.target])
        directory = benchmark.port or self._write(port)
        for name in can_run:
            if not can_run[name]:
                self._build_port(directory)
                result.run_expected = name not in self._request.named_toolchains
                raise ConcludedError(
                    Verdict.BUILDS,
                    f"not run: there is no {'device' if KINDS[name].runs_on == 'any' else 'GPU'} for {name}",
                )
        original = self._build(benchmark.project, result.original)
        if not original.ok:
            if original.toolchain.emulated and (lacking := port.families - emulator.FAMILIES):
                self._build_only(directory, f"the emulator lacks what this program uses: {', '.join(sorted(lacking))}")
            reason = f"the original does not build: {original.first_error}"
            raise ConcludedError(Verdict.BASELINE_FAILED, reason, tail(original.log))
        result.original.commands = runs.commands(original, self._runs)
        ported = self._build_port(directory)
        result.port.commands = runs.commands(ported, self._runs)
        spellings = {} if benchmark.port else port.spellings
        judge(Program(original, result.original), Program(ported, result.port, spellings), result)

    def _toolchain(self, side: Side) -> Toolchain:
        checked = self._verifier.check(side.toolchain)
        if checked.toolchain is None or checked.health.state == "broken":
            raise ConcludedError(Verdict.ENV_FAILED, f"{side.toolchain}: {checked.health.problem}", checked.health.mend)
        side.device = checked.health.device or None
        return checked.toolchain

    def _write(self, port: Port) -> Path:
        project, target = self._benchmark.project, self._result.target
        directory = scratch_dir("ports", project, target) / projects.ported_name(project.name, target)
        shutil.rmtree(directory, ignore_errors=True)
        write_port(port, directory, force=True)
        self._result.diagnostics = port.diagnostics
        return directory

    def _build(self, project: Path, side: Side) -> Build:
        benchmark = self._benchmark
        built = build(project, self._toolchain(side), benchmark.settings, runs=self._runs, data_home=benchmark.project)
        side.build_seconds, side.directory, side.build_log = built.seconds, str(built.directory), str(built.log_file)
        return built

    def _build_port(self, directory: Path) -> Build:
        built, diagnostics = self._build(directory, self._result.port), self._result.diagnostics
        if built.ok:
            return built
        if blocker := next((found for found in diagnostics if found.unsupported), None):
            raise ConcludedError(Verdict.UNSUPPORTED, blocker.reason, "\n".join(map(str, diagnostics)))
        raise ConcludedError(Verdict.BUILD_FAILED, built.first_error, tail(built.log))

    def _build_only(self, directory: Path, why: str) -> NoReturn:
        """With no baseline to be had, the most that can be said is whether a real compiler takes the port."""
        if KINDS[self._result.port.toolchain].runs_on == "emulator":
            if self._request.named_toolchains or not find.is_present("hip-amd"):
                raise ConcludedError(Verdict.UNSUPPORTED, why)
            self._result.port = Side("hip-amd")
        self._build_port(directory)
        raise ConcludedError(Verdict.BUILDS, f"not run: {why}")
