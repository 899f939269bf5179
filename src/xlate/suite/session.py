"""One `verify` from its tasks to its results: shard, schedule, run and remember."""

from collections.abc import Sequence
from pathlib import Path

from xlate.base.errors import XlateError
from xlate.checking.result import Result
from xlate.suite import cluster, history, runner, shards
from xlate.suite.tasks import Options, Task


def run(
    tasks: Sequence[Task],
    options: Options,
    *,
    jobs: int,
    history_file: Path,
    announce: runner.Announce,
    shard: tuple[int, int] | None = None,
    cluster_file: Path | None = None,
) -> tuple[list[Result], shards.Shard | None]:
    past = history.History(history_file)
    costs = history.estimates([past.cost(task.benchmark.name, task.target, task.toolchain) for task in tasks])
    part = shards.split(tasks, [cost.seconds for cost in costs], *shard) if shard else None
    # The longest go first, so that none is left running by itself at the end.
    order = sorted(part.places if part else range(len(tasks)), key=lambda place: -costs[place].seconds)
    local = runner.Runner(options)
    if cluster_file:
        results = cluster.carry_out([tasks[place] for place in order], options, cluster.load(cluster_file), announce)
    else:
        results = runner.carry_out([runner.Work(local, tasks[place]) for place in order], jobs, announce)
    results = [result for _, result in sorted(zip(order, results, strict=True), key=lambda pair: pair[0])]
    # A shard that wrote would change the split for those that start later. Their merge writes instead.
    if part is None:
        remember(history_file, results, announce)
    return results, part


def remember(history_file: Path, results: Sequence[Result], announce: runner.Announce) -> None:
    """The results matter more than their record."""
    try:
        history.append(history_file, results)
    except (XlateError, OSError) as error:
        announce(f"xlate: warning: the history was not written: {error}")
