"""Results, stored under a hash of all that they depend on."""

import dataclasses
import functools
import hashlib
import json
import os
import re
import shutil
from pathlib import Path

import msgspec

from xlate.base import atomic
from xlate.base.errors import XlateError
from xlate.base.locations import PACKAGE, RULES, cache_dir, fingerprint
from xlate.building import environment, runs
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


def _stamp(path: str | None) -> object:
    found = Path(path).stat() if path and os.path.exists(path) else None
    return found and (path, found.st_size, found.st_mtime_ns)


def _inputs(directory: Path, benchmark: Benchmark, arguments: list[list[str]]) -> object:
    stage = Stage(directory, arguments, benchmark.project)
    return stage.fingerprint(), environment.relevant(stage.files.values())


class ResultCache:
    """The results of earlier verifications, each in a file named by a hash of its inputs."""

    def __init__(self, workshop: Workshop, options: Options) -> None:
        self._workshop, self._options = workshop, options
        request = dataclasses.replace(options.request, rule_files=(), runs_per_gpu=1)
        self._rules = functools.cache(lambda *paths: fingerprint(rule_files.inputs(paths)))
        self._common = (
            _product(),
            (request, options.retries),
            [_stamp(shutil.which(name)) for name in ("g++", "cc", "make", "cmake")],
        )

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
                [_stamp(path) for run in arguments for word in run for path in re.findall(r"(?:^|=)(/.*)", word)],
            )
        except (XlateError, OSError):
            return None
        return cache_dir() / "results" / f"{hashlib.sha256(ascii(facts).encode()).hexdigest()}.json"

    def load(self, place: Path | None) -> tuple[Result | None, bool]:
        """The stored result, if it may be reused, and whether it is complete. If not, it has yet to be timed."""
        try:
            content = json.loads(place.read_bytes()) if place else {}
            result, complete = stored.decode(content["result"]), bool(content["complete"])
        except (OSError, ValueError, LookupError, TypeError):
            return None, False
        return (result, complete) if self._options.reuse.allows(result) else (None, False)

    @staticmethod
    def store(place: Path, result: Result, complete: bool) -> None:
        place.parent.mkdir(parents=True, exist_ok=True)
        atomic.write_text(place, json.dumps({"complete": complete, "result": stored.encode(result)}))
