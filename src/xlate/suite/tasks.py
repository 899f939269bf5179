"""The work of one `verify`, as plain data that can go to another machine."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from xlate.base.errors import InputError
from xlate.building import programs
from xlate.checking.running.pairing import choose_pairs
from xlate.checking.running.workshop import Benchmark, Request
from xlate.porting.checked_rules import load_rules
from xlate.project import config, projects
from xlate.rules.rules import TARGETS
from xlate.suite import expectations, lists
from xlate.toolchains.devices import DeviceChoice
from xlate.toolchains.model import KINDS


@dataclass(frozen=True)
class Options:
    """What holds for every task."""

    targets: Sequence[str] = ()
    toolchains: Sequence[str] = ()
    arch: str | None = None
    wave: int | None = None
    arguments: Sequence[str] | None = None
    device: DeviceChoice | None = None
    clocks: Sequence[str] = ()
    rule_files: Sequence[Path] = ()
    retries: int = 0
    runs_per_gpu: int = 1
    reuse_passes: bool = True
    reuse_failures: bool = True

    def chosen_targets(self) -> list[str]:
        named = self.toolchains
        targets = [*self.targets] or [each for each in TARGETS if any(KINDS[name].language == each for name in named)]
        # clang is the baseline of ports if it is the only CUDA compiler named, and otherwise is itself on trial.
        if "cuda-clang" in named and (not targets or {"cuda-nvcc", "cuda-emu"} & {*named}):
            targets.append("cuda")
        return targets or ["hip"]

    def request(self) -> Request:
        rules = {target: load_rules(target, self.rule_files) for target in self.chosen_targets() if target in TARGETS}
        return Request(
            rules, self.toolchains, self.arch, self.wave, self.arguments, self.device, self.clocks, self.runs_per_gpu
        )


@dataclass(frozen=True)
class Task:
    benchmark: Benchmark
    target: str
    toolchain: str = ""
    """Empty for the best that the machine has on which the task runs."""
    expected: Sequence[expectations.Expectation] = ()

    def pair(self, options: Options) -> tuple[str, str]:
        pairs = choose_pairs(self.target, options.toolchains, options.device)
        return next(pair for pair in pairs if self.toolchain in ("", pair[1]))


def find_projects(sources: Iterable[Path]) -> list[Path]:
    suites = (projects.cuda_projects(projects.require_projects(source)) for source in sources)
    return list(dict.fromkeys(project for suite in suites for project in suite))


def benchmarks(
    found: Sequence[Path], config_file: Path | None, overrides: Mapping[str, Any], only: Path | None = None
) -> list[Benchmark]:
    given = {name: value for name, value in overrides.items() if value is not None}
    entries = lists.read_names(only) if only else []

    def settings(project: Path, program: str = "") -> config.Settings:
        loaded = msgspec.structs.replace(config.load(project, config_file, program), **given)
        return msgspec.structs.replace(loaded, program=program or loaded.program)

    every = [
        Benchmark(project, settings(project, program), label=label)
        for project in (lists.chosen_projects(entries, found) if only else found)
        for label, program in programs.several_of(project, settings(project)).items() or [("", "")]
    ]
    for entry in entries:
        if not any(entry.names(each.project, each.label) for each in every):
            raise lists.unknown(entry, [each.name for each in every])
    return [each for each in every if not only or any(entry.names(each.project, each.label) for entry in entries)]


def plan(
    found: Sequence[Benchmark], options: Options, port: Path | None = None, expected: Sequence[lists.Entry] = ()
) -> list[Task]:
    """`port` holds existing ports."""
    tasks, alone = [], len({each.project for each in found}) == 1
    for benchmark in found:
        for target in options.chosen_targets():
            named = [name for name in options.toolchains if KINDS[name].language == target != "cuda"]
            existing = _existing_port(benchmark.project, port, target, alone) if port and target != "cuda" else None
            excuses = expectations.for_benchmark(benchmark, expected)
            tasks += [Task(replace(benchmark, port=existing), target, name, excuses) for name in named or [""]]
    return tasks


def _existing_port(project: Path, port: Path, target: str, alone: bool) -> Path:
    places = [port / projects.ported_name(project.name, target), port / project.name]
    if alone:
        places.insert(0, port)
    found = next(filter(projects.build_system, places), None)
    if found is None:
        raise InputError(f"{port} holds no port of {project.name} with its build files")
    return found
