"""The times and rates that a benchmark prints."""

import contextlib
import functools
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml

from xlate.base.errors import InputError
from xlate.checking.text.output import timings_with_units
from xlate.project import projects
from xlate.project.config import Settings

_MAX_FIGURES = 32
_MAX_LINES = 10_000
_RATE = re.compile(r"(/|per )\s*([mnu]?s|sec|second)\b|ops\b|ps\b|bandwidth|throughput|speed-?up", re.IGNORECASE)
_TIME = re.compile(r"([mnuµμ]?s|[mnuµμ]?secs?|\w*seconds?|min\w*|cycles|ticks)", re.IGNORECASE)

Figure = tuple[str, str]
"""A name and a unit."""


def is_rate(figure: Figure) -> bool:
    """Whether more is better."""
    name, unit = figure
    return not _TIME.fullmatch(unit) if unit else _RATE.search(name) is not None


@functools.cache
def _benchmark_list(path: Path) -> Any:
    try:
        return yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except yaml.YAMLError as error:
        raise InputError(f"{path}: {' '.join(str(error).split())}") from error


def patterns_for(project: Path, settings: Settings) -> Sequence[str]:
    """The patterns for printed timings: those of xlate.toml, or else the one in HeCBench's `benchmarks.yaml`."""
    lists = (directory / "benchmarks.yaml" for directory in project.parents[:2])
    path = next(filter(Path.is_file, lists), None)
    if path and not settings.figures:
        with contextlib.suppress(KeyError, TypeError, re.error):
            pattern = _benchmark_list(path)[projects.split_variant(project.name)[0]]["test"]["regex"]
            return [pattern] if re.compile(pattern).groups else []
    return settings.figures


def _by_patterns(text: str, patterns: Sequence[str]) -> Iterator[tuple[str, float, str]]:
    for found in (found for pattern in patterns for found in re.finditer(pattern, text, re.MULTILINE)):
        group = found.lastindex and next(n for n, matched in enumerate(found.groups(), 1) if matched is not None)
        with contextlib.suppress(ValueError):
            value, (start, end) = float(found[group or 0]), found.span(group or 0)
            line = text[text.rfind("\n", 0, start) + 1 : end] + text[end:].partition("\n")[0]
            unit = next((unit for _, number, unit in timings_with_units(line) if number == value), "")
            yield " ".join(f"{text[found.start() : start]}#{text[end : found.end()]}".split()), value, unit


def find_figures(text: str, patterns: Sequence[str]) -> dict[Figure, float]:
    """The times and rates in `text`, found by the patterns, or else by their units."""
    found = list(_by_patterns(text, patterns))
    found = found or [each for line in text.splitlines()[:_MAX_LINES] for each in timings_with_units(line)]
    figures, seen = {}, Counter[Figure]()
    for name, value, unit in found[:_MAX_FIGURES]:
        seen[name, unit] += 1
        if math.isfinite(value):
            label = f"{name} ({seen[name, unit]})" if seen[name, unit] > 1 else name
            figures[label, unit] = value
    return figures
