"""Spread work over processes, each with its own copy of what all items share, such as the rules."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import Any, TypeVar

from xlate.base.errors import BrokenEnvironmentError

_Item = TypeVar("_Item")
_Shared = TypeVar("_Shared")
_Result = TypeVar("_Result")
_worker: list[Any] = []
"""The function, the items and what they share. A forked process has them without any pickling."""


def _end_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _start(*work: object) -> None:
    _worker[:] = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, args=(os.getppid(),), daemon=True).start()


def _call(number: int) -> Any:
    function, items, shared = _worker
    return function(items[number], shared)


def map_in_processes(
    function: Callable[[_Item, _Shared], _Result], items: Sequence[_Item], shared: _Shared, processes: int
) -> Iterator[_Result]:
    """The part of `workers.parallel_map` that needs multiprocessing."""
    # Forking is the cheaper start, but is safe only while there are no other threads.
    context = multiprocessing.get_context("fork" if threading.active_count() == 1 else "spawn")
    pool = ProcessPoolExecutor(processes, context, _start, (function, items, shared))
    try:
        yield from pool.map(_call, range(len(items)), chunksize=len(items) // (32 * processes) + 1)
    except BrokenProcessPool as error:
        raise BrokenEnvironmentError("a worker process was killed, perhaps for want of memory. Try -j 1.") from error
    finally:
        pool.shutdown(cancel_futures=True)
