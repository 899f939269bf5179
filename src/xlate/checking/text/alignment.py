"""Pair the lines of two outputs, in about linear time."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import zip_longest

_LOOK_AHEAD = 32


class _Text:
    def __init__(self, shapes: Sequence[Hashable]) -> None:
        self.shapes = shapes
        self._places: dict[Hashable, list[int]] = defaultdict(list)
        for index, shape in enumerate(shapes):
            self._places[shape].append(index)

    def meetings(self, start: int, other: "_Text", other_start: int) -> Iterator[tuple[int, int]]:
        """For each of the next lines that `other` has too, how many lines each text has to skip to get there."""
        for skipped, shape in enumerate(self.shapes[start : start + _LOOK_AHEAD]):
            places = other._places.get(shape, [])
            for earliest in {other_start, other_start + skipped}:
                if (found := bisect_left(places, earliest)) < len(places):
                    yield skipped, places[found] - other_start


def _skips(first: _Text, i: int, second: _Text, j: int) -> tuple[int, int]:
    """The shortest way back to lines of one shape. The lines by which one text then stays longer count too."""
    surplus = len(first.shapes) - i - (len(second.shapes) - j)
    ways = [*first.meetings(i, second, j), *((a, b) for b, a in second.meetings(j, first, i))]

    if not ways:
        in_place = min(_LOOK_AHEAD, len(first.shapes) - i, len(second.shapes) - j)
        return in_place, in_place
    return min(ways, key=lambda way: (max(way) + abs(surplus - way[0] + way[1]), max(way)))


def align(a: Sequence[Hashable], b: Sequence[Hashable]) -> Iterator[tuple[int | None, int | None]]:
    """Pair the indices of lines of one shape, in order. Those left over pair with each other, then with None."""
    first, second, i, j = _Text(a), _Text(b), 0, 0
    while i < len(a) and j < len(b):
        ours, theirs = (1, 1) if a[i] == b[j] else _skips(first, i, second, j)
        yield from zip_longest(range(i, i + ours), range(j, j + theirs))
        i, j = i + ours, j + theirs
    yield from zip_longest(range(i, len(a)), range(j, len(b)))
