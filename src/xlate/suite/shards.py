"""Split a run among machines, and put the parts together again."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from xlate.base.errors import InputError
from xlate.checking.result import Result
from xlate.suite.tasks import Task


@dataclass(frozen=True)
class Shard:
    """One part of a run that was split."""

    index: int
    """From 1."""
    count: int
    plan: str
    """A hash of the whole split. Shards that share it cover the run exactly."""
    places: list[int]
    """Where each of the shard's results stands in the whole."""


def split(tasks: Sequence[Task], seconds: Sequence[float], index: int, count: int) -> Shard:
    """Shard `index` of `count`. Whole projects are dealt out, the longest first, to the shard with the least work."""
    groups: dict[Path, list[int]] = {}
    for place, task in enumerate(tasks):
        groups.setdefault(task.benchmark.project, []).append(place)
    shards, loads = [list[int]() for _ in range(count)], [0.0] * count
    for places in sorted(groups.values(), key=lambda places: -sum(seconds[place] for place in places)):
        least = min(range(count), key=lambda number: (loads[number], len(shards[number])))
        shards[least] += places
        loads[least] += sum(seconds[place] for place in places)
    names = [(task.benchmark.name, task.target, task.toolchain) for task in tasks]
    plan = hashlib.sha256(ascii((names, list(map(sorted, shards)))).encode()).hexdigest()[:16]
    return Shard(index, count, plan, sorted(shards[index - 1]))


def merge(parts: Mapping[Path, tuple[Shard | None, list[Result]]]) -> list[Result]:
    """Join the results of shards and of whole runs. Raises InputError if a shard is missing or repeated."""
    plans: dict[str, dict[int, Path]] = {}
    placed: dict[tuple[int, int], Result] = {}
    for number, (path, (shard, results)) in enumerate(parts.items()):
        if shard is None:
            placed |= {(len(parts) + number, place): result for place, result in enumerate(results)}
            continue
        if len(shard.places) != len(results):
            raise InputError(f"{path} has {len(results)} results, but its shard has {len(shard.places)}")
        other = plans.setdefault(shard.plan, {}).setdefault(shard.index, path)
        if other != path:
            raise InputError(f"{other} and {path} are both shard {shard.index}/{shard.count}")
        order = list(plans).index(shard.plan)
        placed |= {(order, place): result for place, result in zip(shard.places, results, strict=True)}
    for path, (shard, _) in parts.items():
        if shard and (missing := sorted(set(range(1, shard.count + 1)) - set(plans[shard.plan]))):
            listed = ", ".join(f"{index}/{shard.count}" for index in missing)
            message = f"the run of {path} lacks shard {listed}."
            if len(plans) > 1:
                message += " The others were split differently: give every shard the same benchmarks and history."
            raise InputError(message)
    return [placed[key] for key in sorted(placed)]
