"""Spread work on files over processes, each with its own copy of the rules."""

import functools
import multiprocessing
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

from xlate.rewrite.rules import RuleSet

_FILES_PER_PROCESS = 16
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_worker: dict[str, RuleSet] = {}


def _start(rules: RuleSet) -> None:
    _worker["rules"] = rules


def _call(function: Callable[[Any, RuleSet], _Result], item: Any) -> _Result:
    return function(item, _worker["rules"])


def parallel_map(
    function: Callable[[_Item, RuleSet], _Result], items: Sequence[_Item], rules: RuleSet, jobs: int
) -> Iterator[_Result]:
    processes = min(jobs, len(items) // _FILES_PER_PROCESS)
    if processes < 2:
        yield from (function(item, rules) for item in items)
        return
    # Forking is the cheaper start, but is safe only while there are no other threads.
    context = multiprocessing.get_context("fork" if threading.active_count() == 1 else "spawn")
    with ProcessPoolExecutor(processes, context, _start, (rules,)) as pool:
        yield from pool.map(functools.partial(_call, function), items, chunksize=_FILES_PER_PROCESS // 2)
