"""The work of one `verify`, as plain data that can go to another machine."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec

from xlate.base.errors import InputError
from xlate.building import programs
from xlate.checking.result import Result
from xlate.checking.running.pairing import choose_pairs
from xlate.checking.running.workshop import Benchmark, Request
from xlate.project import config, projects
from xlate.rules.rules import TARGETS
from xlate.suite import expectations, lists
from xlate.toolchains.model import KINDS


@dataclass(frozen=True)
class Reuse:
    """Which results of earlier runs are made again, and not taken from the cache."""

    no_cache: bool = False
    rerun_failed: bool = False

    def allows(self, result: Result) -> bool:
        return not self.no_cache and (result.passed or not self.rerun_failed)


@dataclass(frozen=True)
class Options:
    """What holds for every task."""

    request: Request = field(default_factory=Request)
    targets: Sequence[str] = ()
    retries: int = 0
    reuse: Reuse = Reuse()

    def chosen_targets(self) -> list[str]:
        named = self.request.toolchains
        targets = [*self.targets] or [each for each in TARGETS if any(KINDS[name].language == each for name in named)]
        # clang is the baseline of ports if it is the only CUDA compiler named, and otherwise is itself on trial.
        if "cuda-clang" in named and (not targets or {"cuda-nvcc", "cuda-emu"} & {*named}):
            targets.append("cuda")
        return targets or ["hip"]

    def ports(self) -> list[tuple[str, str]]:
        """Each target with each toolchain that was named for it, or with "" if none was."""
        ports = []
        for target in self.chosen_targets():
            named = [name for name in self.request.toolchains if KINDS[name].language == target and target != "cuda"]
            ports += [(target, name) for name in named or [""]]
        return ports


@dataclass(frozen=True)
class Task:
    """One benchmark to verify for one target."""

    benchmark: Benchmark
    target: str
    toolchain: str = ""
    """Empty for the best that the machine has on which the task runs."""
    expected: Sequence[expectations.Expectation] = ()

    def pair(self, options: Options) -> tuple[str, str]:
        pairs = choose_pairs(self.target, options.request)
        return next(pair for pair in pairs if self.toolchain in ("", pair[1]))


def find_projects(sources: Iterable[Path]) -> list[Path]:
    suites = (projects.cuda_projects(projects.require_projects(source)) for source in sources)
    return list(dict.fromkeys(project for suite in suites for project in suite))


def benchmarks(
    found: Sequence[Path], config_file: Path | None, overrides: Mapping[str, Any], only: Path | None = None
) -> list[Benchmark]:
    """Each program of the projects `found`, with its settings. `only` is a list that narrows them."""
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
    if not only:
        return every
    known = {name for each in every for name in lists.names_of(each.project, each.label)}
    for entry in entries:
        if entry.name not in known:
            raise lists.unknown(entry, [each.name for each in every])
    listed = {entry.name for entry in entries}
    return [each for each in every if not listed.isdisjoint(lists.names_of(each.project, each.label))]


def plan(
    found: Sequence[Benchmark], options: Options, port: Path | None = None, expected: Sequence[lists.Entry] = ()
) -> list[Task]:
    """A task for each benchmark, target and toolchain. `port` is a directory of existing ports."""
    tasks, alone = [], len({each.project for each in found}) == 1
    for benchmark in found:
        excuses = expectations.for_benchmark(benchmark, expected)
        for target, toolchain in options.ports():
            existing = _existing_port(benchmark.project, port, target, alone) if port and target != "cuda" else None
            tasks.append(Task(replace(benchmark, port=existing), target, toolchain, excuses))
    return tasks


def _existing_port(project: Path, port: Path, target: str, alone: bool) -> Path:
    places = [port / projects.ported_name(project.name, target), port / project.name]
    if alone:
        places.insert(0, port)
    found = next(filter(projects.build_system, places), None)
    if found is None:
        raise InputError(f"{port} holds no port of {project.name} with its build files")
    return found
