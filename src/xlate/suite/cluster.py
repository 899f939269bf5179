"""Carry out tasks with Parsl: on this machine, or on the nodes that Slurm or PBS grants.

A task is a whole verification, so an original and its port run on one worker, and a worker has one GPU.
"""

import functools
import logging
import os
import pickle
import shlex
import sys
import tempfile
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from xlate.base import lazy, settings_files
from xlate.base.errors import BrokenEnvironmentError, XlateError
from xlate.base.locations import cache_dir
from xlate.base.words import counted
from xlate.checking.result import Result, Side, Verdict
from xlate.checking.running.workshop import Workshop
from xlate.suite import pinning, pool_guard
from xlate.suite.runner import Announce, Runner, Work, announce_result
from xlate.suite.tasks import Options, Task
from xlate.toolchains import devices

VERSION = 1
_LOST_WORKER_RETRIES = 2
_POLL_SECONDS = 1
_CPUS_PER_GPU = 2
"""One for the program, and one for the threads of its driver."""
_Count = Annotated[int, msgspec.Meta(ge=1)]


class Cluster(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The contents of a cluster file. docs/suites.md describes the keys."""

    scheduler: Literal["local", "slurm", "pbs"] = "local"
    nodes: _Count = 1
    gpus_per_node: _Count | None = None
    workers_per_node: _Count | None = None
    cpus_per_node: _Count | None = None
    queue: str | None = None
    account: str | None = None
    walltime: Annotated[str, msgspec.Meta(pattern=r"^\d+:\d\d:\d\d$")] = "01:00:00"
    directives: tuple[str, ...] = ()
    worker_init: str = ""
    address: str | None = None

    def __post_init__(self) -> None:
        if self.gpus_per_node and self.workers_per_node:
            raise ValueError("give `gpus_per_node` or `workers_per_node`, not both: each GPU has one worker")
        if self.cpus_per_node and self.cpus_per_node < self.workers:
            raise ValueError(f"`cpus_per_node` must be at least {self.workers}, one for each worker")

    @property
    def workers(self) -> int:
        """On each node."""
        return self.gpus_per_node or self.workers_per_node or 1


def load(path: Path) -> Cluster:
    return settings_files.convert(settings_files.read(path, VERSION), Cluster, path)


def _provider(cluster: Cluster) -> Any:
    """Parsl's description of how to get nodes. Each job asks for one node, so work starts as soon as any is free."""
    providers = lazy.load("parsl.providers")
    blocks = cluster.nodes if cluster.scheduler != "local" else 1
    common: dict[str, Any] = {"init_blocks": blocks, "min_blocks": 0, "max_blocks": blocks}
    common["worker_init"] = f"export XLATE_CACHE={shlex.quote(str(cache_dir()))}\n{cluster.worker_init}"
    if cluster.scheduler == "local":
        return providers.LocalProvider(**common)
    prefix = "#SBATCH" if cluster.scheduler == "slurm" else "#PBS"
    common |= {"account": cluster.account, "walltime": cluster.walltime}
    common["scheduler_options"] = "\n".join(f"{prefix} {line}" for line in cluster.directives)
    if cluster.scheduler == "pbs":
        gpus = f"ngpus={cluster.gpus_per_node}" if cluster.gpus_per_node else ""
        cpus = cluster.cpus_per_node or cluster.workers * (_CPUS_PER_GPU if gpus else 1)
        return providers.PBSProProvider(queue=cluster.queue, cpus_per_node=cpus, select_options=gpus, **common)
    if cluster.gpus_per_node:
        common["scheduler_options"] += f"\n#SBATCH --gpus-per-node={cluster.gpus_per_node}"
    launcher = lazy.load("parsl.launchers").SrunLauncher()
    return providers.SlurmProvider(partition=cluster.queue, launcher=launcher, **common)


def configuration(cluster: Cluster, run_dir: str) -> Any:
    """Parsl's configuration for `cluster`, with its logs in `run_dir`."""
    # Parsl's scripts are not on PATH unless the environment that has them is active.
    python, package = [sys.executable, "-m"], "parsl.executors.high_throughput"
    pool = shlex.join([*python, pool_guard.__name__, run_dir]).replace("{", "{{").replace("}", "}}")
    high_throughput = lazy.load(f"{package}.executor")
    executor = high_throughput.HighThroughputExecutor(
        label="xlate",
        provider=_provider(cluster),
        address=cluster.address or ("127.0.0.1" if cluster.scheduler == "local" else None),
        max_workers_per_node=cluster.workers,
        cores_per_worker=1e-3,
        launch_cmd=high_throughput.DEFAULT_LAUNCH_CMD.replace("process_worker_pool.py", pool),
        interchange_launch_cmd=[*python, f"{package}.interchange"],
        encrypted=True,
    )
    return lazy.load("parsl").Config([executor], run_dir=run_dir, retries=_LOST_WORKER_RETRIES, usage_tracking=0)


@functools.cache
def _runner(options: bytes) -> Runner:
    return Runner(pickle.loads(options))


@functools.cache
def _take_gpu() -> None:
    """Parsl's own way overwrites what the scheduler has granted, and leaves HIP no GPU on any worker but the first."""
    os.environ.update(pinning.variables(int(os.environ["PARSL_WORKER_RANK"]), os.environ, devices.nvidia_count()))


def _on_worker(task: Task, options: bytes, directory: Path, has_gpu: bool) -> Result | XlateError:
    """Carry out one task. An XlateError is returned and not raised, since Parsl would retry the task."""
    os.chdir(directory)
    if has_gpu:
        _take_gpu()
    try:
        work = Work(_runner(options), task)
        work.check()
        if not work.is_complete:
            work.time()
    except XlateError as error:
        return error
    return work.result


def _lost(task: Task, error: BaseException) -> Result:
    benchmark, reason = task.benchmark, f"no worker finished it: {' '.join(str(error).split())[:500]}"
    sides = Side("unknown"), Side(task.toolchain or "unknown")
    return Result(benchmark.name, str(benchmark.project), task.target, *sides, Verdict.ENV_FAILED, reason)


def _killed(executor: Any, cluster: Cluster, run_dir: str) -> str | None:
    """Which of Parsl's own processes has been killed, if one has. Parsl itself would wait for it."""
    if executor.interchange_proc.poll() is not None:
        return "Parsl's interchange"
    if Path(run_dir, pool_guard.NOTE).exists():
        return Path(run_dir, pool_guard.NOTE).read_text()
    states = {status.state.name for status in list(executor.status_facade.values())}
    return "Parsl's pool of workers" if cluster.scheduler == "local" and states & {"CANCELLED", "FAILED"} else None


def _completed(
    futures: Collection[Future[Any]], executor: Any, cluster: Cluster, run_dir: str
) -> Iterator[Future[Any]]:
    """Each of `futures` as it ends. Raises BrokenEnvironmentError once the rest cannot."""
    pending = set(futures)
    while pending:
        done, pending = wait(pending, _POLL_SECONDS, FIRST_COMPLETED)
        yield from done
        if pending and (killed := _killed(executor, cluster, run_dir)):
            raise BrokenEnvironmentError(
                f"{killed} was killed, with {counted(len(pending), 'verification')} left. "
                f"The same command goes on from the cache. Parsl's logs are in {run_dir}"
            )


def _shut_down(kernel: Any, executor: Any) -> None:
    if executor.interchange_proc.poll() is None:
        kernel.cleanup()
    else:
        # Parsl's own way asks the interchange which jobs there are, and waits for the answer.
        executor.provider.cancel(list(executor.blocks_to_job_id.values()))


def carry_out(tasks: Sequence[Task], options: Options, cluster: Cluster, announce: Announce) -> list[Result]:
    lazy.require("parsl", "--cluster needs Parsl: install xlate with its `cluster` extra")
    parsl = lazy.load("parsl")
    # A wrong rule is reported now, and not after a wait in the queue.
    workshop = Workshop(options.request)
    for task in tasks:
        workshop.rules(task.benchmark, task.target)
    logging.getLogger("parsl").addHandler(logging.NullHandler())
    (cache_dir() / "parsl").mkdir(parents=True, exist_ok=True)
    run_dir = tempfile.mkdtemp(dir=cache_dir() / "parsl")
    announce(f"waiting for workers; Parsl's logs are in {run_dir}")
    results: dict[int, Result] = {}
    kernel = parsl.DataFlowKernel(configuration(cluster, run_dir))
    (executor,) = kernel.config.executors
    try:
        app, packed = parsl.python_app(_on_worker, data_flow_kernel=kernel), pickle.dumps(options)
        has_gpu = bool(cluster.gpus_per_node)
        futures = {app(task, packed, Path.cwd(), has_gpu): place for place, task in enumerate(tasks)}
        for future in _completed(futures, executor, cluster, run_dir):
            place, error = futures[future], future.exception()
            result = _lost(tasks[place], error) if error else future.result()
            if isinstance(result, XlateError):
                raise result
            results[place] = result
            announce_result(announce, result, len(results), len(tasks))
    finally:
        _shut_down(kernel, executor)
    return [results[place] for place in range(len(tasks))]
