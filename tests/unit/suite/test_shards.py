"""How a suite is split."""

from pathlib import Path

from xlate.checking.running.workshop import Benchmark
from xlate.project.config import Settings
from xlate.suite import shards
from xlate.suite.tasks import Task


def test_shards_are_balanced_by_time():
    seconds = [100, 1, 50, 2, 49, 3]
    tasks = [Task(Benchmark(Path(f"/p{n}"), Settings()), "hip") for n in range(6)]
    parts = [shards.split(tasks, seconds, index, 2) for index in (1, 2)]
    assert sorted(sum(seconds[place] for place in part.places) for part in parts) == [102, 103]
    assert parts[0].plan == parts[1].plan
