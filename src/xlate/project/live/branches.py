"""Nested branches whose conditions are true, false or unknown (None)."""

from collections.abc import Iterable

Truth = bool | None


def all_of(values: Iterable[Truth]) -> Truth:
    seen = set(values)
    return False if False in seen else None if None in seen else True


def negated(value: Truth) -> Truth:
    return None if value is None else not value


def any_of(values: Iterable[Truth]) -> Truth:
    return negated(all_of(map(negated, values)))


class Branches:
    def __init__(self, outer: Truth = True) -> None:
        self._outer = outer
        self._open: list[list[Truth]] = []
        """For each `if`, the conditions of its branches so far."""

    def enter(self, condition: Truth) -> None:
        self._open.append([condition])

    def otherwise(self, condition: Truth) -> None:
        """An `else`, or an `else if`. One without its `if` is ignored, as is such an end."""
        for conditions in self._open[-1:]:
            conditions.append(condition)

    def leave(self) -> None:
        del self._open[-1:]

    @property
    def is_taken(self) -> Truth:
        """Whether the present branch is."""
        own = (all_of([*map(negated, conditions[:-1]), conditions[-1]]) for conditions in self._open)
        return all_of([self._outer, *own])
