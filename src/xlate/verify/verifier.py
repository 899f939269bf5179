"""Take benchmarks from source to verdict."""

import shutil
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from xlate import projects
from xlate.build import emulator, runs
from xlate.build.driver import Build, build, scratch_dir
from xlate.config import Settings
from xlate.errors import BrokenEnvironmentError, InputError
from xlate.locations import locked
from xlate.rewrite.rules import RuleSet
from xlate.toolchains import find
from xlate.toolchains.devices import can_run
from xlate.toolchains.model import KINDS, Toolchain
from xlate.translate.output import write_port
from xlate.translate.tree import Port, translate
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
    rules: RuleSet
    named_toolchains: Sequence[str] = ()
    arch: str | None = None
    wave: int | None = None
    arguments: Sequence[str] | None = None


@dataclass(frozen=True)
class _Checked:
    toolchain: Toolchain | None
    health: canary.Health


class Verifier:
    """Safe to use from several threads. Each toolchain's canary runs once."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._checked: dict[str, _Checked] = {}
        self._locks = {name: threading.Lock() for name in KINDS}

    def check(self, name: str) -> _Checked:
        with self._locks[name]:
            if name not in self._checked:
                request, kind = self._request, KINDS[name]
                # An architecture concerns one vendor's toolchains, and a wave size only HIP's emulator.
                concerned = kind.language != "cuda" or (request.arch or "").startswith(("sm_", "compute_"))
                try:
                    tools = find.toolchain(
                        name, request.arch if concerned else None, request.wave if kind.language != "cuda" else None
                    )
                    self._checked[name] = _Checked(tools, canary.check(tools))
                except BrokenEnvironmentError as error:
                    self._checked[name] = _Checked(None, canary.Health("broken", problem=str(error)))
            return self._checked[name]

    def verify(self, benchmark: Benchmark, baseline: str, port: str) -> Result:
        project = benchmark.project
        result = Result(project.name, str(project), self._request.rules.target, Side(baseline), Side(port))
        # The lock keeps two verifications of one benchmark out of each other's scratch directories.
        with locked(scratch_dir("ports", project, result.target)):
            try:
                self._verify(benchmark, result)
            except ConcludedError as end:
                result.verdict, result.reason, result.details = end.verdict, end.reason, end.details
            except (InputError, OSError) as error:
                at_fault = Verdict.BUILD_FAILED if result.original.commands else Verdict.BASELINE_FAILED
                result.verdict, result.reason = at_fault, str(error)
        return result

    def _toolchain(self, side: Side) -> Toolchain:
        checked = self.check(side.toolchain)
        if checked.toolchain is None or checked.health.state == "broken":
            raise ConcludedError(Verdict.ENV_FAILED, f"{side.toolchain}: {checked.health.problem}", checked.health.mend)
        side.device = checked.health.device or None
        return checked.toolchain

    def _verify(self, benchmark: Benchmark, result: Result) -> None:
        port_tools = self._toolchain(result.port)
        sides = (result.port, result.original)
        idle = next((side.toolchain for side in sides if not can_run(KINDS[side.toolchain].runs_on)), None)
        base_tools = None if idle else self._toolchain(result.original)
        port = translate([benchmark.project], self._request.rules)
        directory = benchmark.port or self._write(benchmark.project, port)
        if benchmark.port is None:
            result.diagnostics = port.diagnostics
        on_cpu = port_tools.emulated or (base_tools is not None and base_tools.emulated)
        chosen = runs.chosen_runs(self._request.arguments, benchmark.settings, on_cpu)
        arguments = [word for run in chosen or () for word in run]

        def build_side(project: Path, tools: Toolchain, side: Side) -> Build:
            built = build(project, tools, benchmark.settings, arguments=arguments, data_home=benchmark.project)
            side.build_seconds, side.directory, side.build_log = (
                built.seconds,
                str(built.directory),
                str(built.log_file),
            )
            return built

        def build_port(tools: Toolchain) -> Build:
            built = build_side(directory, tools, result.port)
            if built.ok:
                return built
            if blocker := next((found for found in result.diagnostics if found.unsupported), None):
                raise ConcludedError(Verdict.UNSUPPORTED, blocker.reason, "\n".join(map(str, result.diagnostics)))
            raise ConcludedError(Verdict.BUILD_FAILED, built.first_error, tail(built.log))

        if base_tools is None:
            build_port(port_tools)
            result.run_expected = idle not in self._request.named_toolchains
            raise ConcludedError(Verdict.BUILDS, f"not run: there is no GPU for {idle}")
        original = build_side(benchmark.project, base_tools, result.original)
        if not original.ok:
            if not (base_tools.emulated and (lacking := ", ".join(sorted(port.families - emulator.FAMILIES)))):
                reason = f"the original does not build: {original.first_error}"
                raise ConcludedError(Verdict.BASELINE_FAILED, reason, tail(original.log))
            # No baseline is to be had, so the most that can be said is whether a real compiler takes the port.
            if port_tools.emulated and not self._request.named_toolchains and find.is_present("hip-amd"):
                result.port = Side("hip-amd")
                port_tools = self._toolchain(result.port)
            if port_tools.emulated:
                raise ConcludedError(Verdict.UNSUPPORTED, f"the emulator lacks what this program uses: {lacking}")
            build_port(port_tools)
            raise ConcludedError(Verdict.BUILDS, f"not run: the emulator lacks what this program uses: {lacking}")
        result.original.commands = runs.commands(original, chosen)
        ported = build_port(port_tools)
        result.port.commands = runs.commands(ported, chosen)
        judge(
            Program(original, result.original),
            Program(ported, result.port, {} if benchmark.port else port.spellings),
            result,
        )

    def _write(self, project: Path, port: Port) -> Path:
        target = self._request.rules.target
        directory = scratch_dir("ports", project, target) / projects.ported_name(project.name, target)
        shutil.rmtree(directory, ignore_errors=True)
        write_port(port, directory, force=True)
        return directory
