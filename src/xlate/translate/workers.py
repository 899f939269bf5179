"""Spread work over processes, each with its own copy of what all items share, such as the rules."""

import functools
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from xlate.errors import BrokenEnvironmentError

_Item = TypeVar("_Item")
_Shared = TypeVar("_Shared")
_Result = TypeVar("_Result")
_worker: dict[str, Any] = {}


def _end_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        threading.Event().wait(0.5)
    os._exit(1)


def _start(shared: object) -> None:
    _worker["shared"] = shared
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, args=(os.getppid(),), daemon=True).start()


def _call(function: Callable[[Any, Any], _Result], item: Any) -> _Result:
    return function(item, _worker["shared"])


def parallel_map(
    function: Callable[[_Item, _Shared], _Result], items: Sequence[_Item], shared: _Shared, jobs: int, least: int = 16
) -> Iterator[_Result]:
    """A process is worth its start for `least` items."""
    processes = min(jobs, len(items) // least)
    if processes < 2:
        yield from (function(item, shared) for item in items)
        return
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    # Forking is the cheaper start, but is safe only while there are no other threads.
    context = multiprocessing.get_context("fork" if threading.active_count() == 1 else "spawn")
    pool = ProcessPoolExecutor(processes, context, _start, (shared,))
    try:
        yield from pool.map(functools.partial(_call, function), items, chunksize=max(least // 2, 1))
    except BrokenProcessPool as error:
        raise BrokenEnvironmentError("a worker process was killed, perhaps for want of memory. Try -j 1.") from error
    finally:
        pool.shutdown(cancel_futures=True)
