"""One `verify` from its tasks to its results: shard, schedule, run and remember."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from xlate.base.errors import XlateError
from xlate.checking.result import Result
from xlate.suite import cluster, history, runner, shards
from xlate.suite.tasks import Options, Task


@dataclass(frozen=True)
class Schedule:
    """Where tasks run, how many at once, and which share of them."""

    jobs: int = 1
    shard: tuple[int, int] | None = None
    """The part I of N."""
    cluster_file: Path | None = None
    history_file: Path | None = None


def run(
    tasks: Sequence[Task], options: Options, schedule: Schedule, announce: runner.Announce
) -> tuple[list[Result], shards.Shard | None]:
    """Carry out the tasks, or one shard of them. The results are in the order of the tasks."""
    history_file = schedule.history_file or history.default_path()
    past = history.load(history_file, announce)
    costs = history.estimates([past.cost(task.benchmark.name, task.target, task.toolchain) for task in tasks])
    part = shards.split(tasks, [cost.seconds for cost in costs], *schedule.shard) if schedule.shard else None
    # The longest go first, so that none is left running by itself at the end.
    order = sorted(part.places if part else range(len(tasks)), key=lambda place: -costs[place].seconds)
    chosen = [tasks[place] for place in order]
    if schedule.cluster_file:
        results = cluster.carry_out(chosen, options, cluster.load(schedule.cluster_file), announce)
    else:
        local = runner.Runner(options)
        results = runner.carry_out([runner.Work(local, task) for task in chosen], schedule.jobs, announce)
    results = [result for _, result in sorted(zip(order, results, strict=True), key=lambda pair: pair[0])]
    # A shard that wrote would change the split for those that start later. Their merge writes instead.
    if part is None:
        remember(history_file, results, announce)
    return results, part


def remember(history_file: Path, results: Sequence[Result], announce: runner.Announce) -> None:
    """Add results to the history. A failure is only a warning, so that the results are still delivered."""
    try:
        history.append(history_file, results)
    except (XlateError, OSError) as error:
        announce(f"xlate: warning: the history was not written: {error}")
