"""Apply a function to many items, in several processes where there is enough to do."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from xlate.base import lazy

_Item = TypeVar("_Item")
_Shared = TypeVar("_Shared")
_Result = TypeVar("_Result")


def parallel_map(
    function: Callable[[_Item, _Shared], _Result], items: Sequence[_Item], shared: _Shared, jobs: int
) -> Iterator[_Result]:
    """Yield `function(item, shared)` for each item, in order, from up to `jobs` processes."""
    processes = min(jobs, len(items))
    if processes < 2:
        yield from (function(item, shared) for item in items)
    else:
        yield from lazy.load("xlate.base.pool").map_in_processes(function, items, shared, processes)
