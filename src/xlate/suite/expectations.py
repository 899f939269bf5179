"""Expected failures. One that passes fails the run, so that the list cannot rot."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from xlate.base.errors import InputError
from xlate.base.words import suggestion
from xlate.checking.result import Result, Verdict
from xlate.checking.running.workshop import Benchmark
from xlate.suite import lists
from xlate.toolchains.model import KINDS

_PORTS = frozenset({*KINDS, *(kind.language for kind in KINDS.values())})
# A broken machine is never excused, and a match is no failure unless it is too slow.
_VERDICTS = frozenset(map(str, Verdict)) - {Verdict.ENV_FAILED}


@dataclass(frozen=True)
class Expectation:
    """A failure that is expected: of which ports, and with which verdicts."""

    ports: frozenset[str]
    """Targets and toolchains. Empty for all."""
    verdicts: frozenset[str]

    @classmethod
    def of(cls, words: Sequence[str], place: str) -> "Expectation":
        for word in words:
            if word not in _PORTS | _VERDICTS:
                hint = suggestion(word, _PORTS | _VERDICTS)
                raise InputError(f"{place}: `{word}` is no target, toolchain or verdict that can be expected.{hint}")
        return cls(_PORTS.intersection(words), _VERDICTS.intersection(words) or _VERDICTS)

    def covers(self, result: Result) -> bool:
        concerned = not self.ports or not self.ports.isdisjoint({result.target, result.port.toolchain})
        return concerned and (result.passed or result.verdict in self.verdicts)


def for_benchmark(benchmark: Benchmark, listed: Sequence[lists.Entry]) -> tuple[Expectation, ...]:
    """The failures that xlate.toml and the list expect of `benchmark`."""
    stated = benchmark.settings.expected_failure
    if isinstance(stated, bool):
        texts = [""] if stated else []
    else:
        texts = [stated] if isinstance(stated, str) else list(stated)
    own = [Expectation.of(text.split(), f"`expected_failure` of {benchmark.name}") for text in texts]
    names = lists.names_of(benchmark.project, benchmark.label)
    named = (entry for entry in listed if entry.name in names)
    return (*own, *(Expectation.of(entry.words, entry.place) for entry in named))


def read(path: Path) -> list[lists.Entry]:
    entries = lists.read(path)
    for entry in entries:
        Expectation.of(entry.words, entry.place)
    return entries


def likely_typos(listed: Sequence[lists.Entry], found: Sequence[Path], chosen: Sequence[Benchmark]) -> Iterator[str]:
    """Warnings about names that are close to a project's. They are no errors: one list serves every part of a suite."""
    of_projects = {name for project in found for name in lists.names_of(project)}
    known = of_projects.union(*(lists.names_of(each.project, each.label) for each in chosen))
    short = {name for project in found for name in (project.name, project.name.removesuffix("-cuda"))}
    for entry in listed:
        is_here = entry.name in known or entry.name.rpartition("/")[0] in of_projects
        if not is_here and (hint := suggestion(entry.name, short, 0.85)):
            yield f"{entry.place}: there is no benchmark `{entry.name}` here.{hint}"
