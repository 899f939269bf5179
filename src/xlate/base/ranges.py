"""A union of half-open ranges that is quick to ask, however many there are."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable


class Ranges:
    """A set of integers, given as half-open ranges."""

    def __init__(self, spans: Iterable[tuple[int, int]] = ()) -> None:
        self._bounds: list[int] = []
        """Starts and ends in turn."""
        for span in spans:
            self.add(span)

    def add(self, span: tuple[int, int]) -> None:
        first, last = bisect_left(self._bounds, span[0]), bisect_right(self._bounds, span[1])
        # An end of the new span is a bound only if it falls between the ranges that are there.
        bounds = []
        if first % 2 == 0:
            bounds.append(span[0])
        if last % 2 == 0:
            bounds.append(span[1])
        self._bounds[first:last] = bounds

    def holds(self, place: int) -> bool:
        return bisect_right(self._bounds, place) % 2 == 1

    def spans(self) -> Iterable[tuple[int, int]]:
        return zip(self._bounds[::2], self._bounds[1::2], strict=True)

    def __bool__(self) -> bool:
        return bool(self._bounds)
