"""Results, stored under a hash of what is known of their inputs beforehand, with the rest that they read."""

import dataclasses
import functools
import hashlib
from pathlib import Path
from typing import Any

import msgspec

from xlate.base import cache_entries
from xlate.base.errors import XlateError
from xlate.base.locations import PACKAGE, RULES, cache_dir, fingerprint
from xlate.building import environment, runs
from xlate.building.reads.inputs import Inputs, Survey
from xlate.building.stage import Stage
from xlate.checking import stored
from xlate.checking.result import Result
from xlate.checking.running.workshop import Benchmark, Workshop
from xlate.checking.timing.figures import patterns_for
from xlate.project import projects
from xlate.rules import rule_files
from xlate.suite.tasks import Options
from xlate.toolchains import devices, search


@functools.cache
def _product() -> str:
    return fingerprint([PACKAGE, RULES])


class _Entry(msgspec.Struct, frozen=True):
    """A `Kept` as its file has it."""

    result: dict[str, Any]
    is_complete: bool
    inputs: Inputs


@dataclasses.dataclass(frozen=True)
class Kept:
    """A result, and what its builds and runs read."""

    result: Result
    is_complete: bool
    """False if it has yet to be timed."""
    inputs: Inputs


def _inputs(directory: Path, benchmark: Benchmark, arguments: list[list[str]]) -> object:
    stage = Stage(directory, arguments, benchmark.project)
    return stage.fingerprint(), environment.relevant(stage.files.values())


class ResultCache:
    """The results of earlier verifications, each in a file named by a hash of its inputs."""

    def __init__(self, workshop: Workshop, options: Options) -> None:
        self._workshop, self._options = workshop, options
        request = dataclasses.replace(options.request, rule_files=(), runs_per_gpu=1)
        self._rules = functools.cache(lambda *paths: fingerprint(rule_files.inputs(paths)))
        self._common = _product(), (request, options.retries), environment.host_tools()
        self._survey = Survey()

    def place(self, benchmark: Benchmark, pair: tuple[str, str]) -> Path | None:
        """The file for this result, or None if an input cannot be read. The verification will then say why."""
        settings = msgspec.structs.replace(benchmark.settings, expected_failure=False, rules=())
        chosen = (runs.chosen_runs(self._options.request.arguments, settings, on_cpu) for on_cpu in (True, False))
        arguments = [run for each in chosen for run in each or ()]
        arguments += [variant.run.split() for variant in settings.variants.values()]
        variants = (projects.normalized(benchmark.project / each.directory) for each in settings.variants.values())
        try:
            tools = [self._workshop.find(name) for name in pair]
            directories = filter(Path.is_dir, [benchmark.project, *filter(None, [benchmark.port]), *variants])
            facts = (
                self._common,
                self._rules(*benchmark.settings.rule_files(), *self._options.request.rule_files),
                (benchmark.name, settings, patterns_for(benchmark.project, settings), bool(benchmark.port)),
                [(each, search.stamps(each), devices.identity(each.device)) for each in tools],
                [_inputs(directory, benchmark, arguments) for directory in directories],
            )
        except (XlateError, OSError):
            return None
        return cache_dir() / "results" / f"{hashlib.sha256(ascii(facts).encode()).hexdigest()}.json"

    def load(self, place: Path | None) -> Kept | None:
        """The stored result, if it is whole and may be reused."""
        entry = cache_entries.load(place, _Entry) if place else None
        if entry is None:
            return None
        result = stored.decode(entry.result)
        is_good = self._options.reuse.allows(result) and self._survey.confirms(entry.inputs)
        return Kept(result, entry.is_complete, entry.inputs) if is_good else None

    @staticmethod
    def store(place: Path, kept: Kept) -> None:
        cache_entries.store(place, _Entry(stored.encode(kept.result), kept.is_complete, kept.inputs))
