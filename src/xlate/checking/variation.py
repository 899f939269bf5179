"""How far the original's results move when it runs in other ways. A port is allowed as much, value by value."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
T = TypeVar("T")
U = TypeVar("U")

NOISE_MARGIN = 8
"""A port may stray this many times as far as the original did in a few runs."""
MASKING_SHARE = 0.1
"""A real that may stray by this share of its size says nothing, and counts as masked."""
_SHARE_OF_BIAS = 1 / 128
"""Rounding in one direction adds up every error. Rounding to the nearest keeps only a small share of that."""
_LAST_PLACES = {"half": 2**-8, "bfloat16": 2**-5}
_GUESSED_ATOL = 1e-6


class Cause(Enum):
    SCHEDULE = auto()
    """Another run, perhaps in another order."""
    ROUNDING = auto()


@dataclass(frozen=True)
class Variation(Generic[T]):
    """A run of the original, or a part of one, with its like from another run, or from rounding up and down."""

    cause: Cause
    base: T
    moved: tuple[T, ...]

    @property
    def all(self) -> tuple[T, ...]:
        return self.base, *self.moved

    def map(self, part: Callable[[T], U]) -> "Variation[U]":
        return Variation(self.cause, part(self.base), tuple(map(part, self.moved)))

    def find(self, part: Callable[[T], U | None]) -> "Variation[U] | None":
        """As `map`, but None unless every run has the part."""
        found = [each for each in map(part, self.all) if each is not None]
        return Variation(self.cause, found[0], tuple(found[1:])) if len(found) == len(self.all) else None


@dataclass(frozen=True)
class Runs(Generic[T]):
    """The original's runs and experiments, or one part of each. The first of `plain` is the model."""

    plain: Sequence[T]
    rounded: Sequence[Variation[T]] = ()
    with_fast_clocks: T | None = None
    without_kernels: T | None = None

    def map(self, part: Callable[[T], U | None]) -> "Runs[U]":
        """Those that lack the part are left out."""
        fast, without = (None if each is None else part(each) for each in (self.with_fast_clocks, self.without_kernels))
        plain = [each for each in map(part, self.plain) if each is not None]
        return Runs(plain, list(filter(None, (each.find(part) for each in self.rounded))), fast, without)


def is_rounding_known(variations: Sequence[Variation[T]]) -> bool:
    return any(each.cause is Cause.ROUNDING for each in variations)


def apart(a: Array, b: Array) -> Array:
    """The distance between reals. NaN equals NaN, and is infinitely far from any number."""
    same = (a == b) | (np.isnan(a) & np.isnan(b))
    return np.where(same, 0, np.nan_to_num(np.abs(a - b), nan=np.inf, posinf=np.inf))


def stray(variation: Variation[Array]) -> Array:
    """How far each real moves. Of rounding up and down, that is mostly what is left when their biases cancel."""
    if len(variation.moved) == 1:
        return apart(variation.base, variation.moved[0])
    up, down = (apart(variation.base, each) * np.where(each < variation.base, -1, 1) for each in variation.moved)
    left = np.abs(up + down) / 2 + _SHARE_OF_BIAS * np.abs(up - down)
    return np.asarray(np.nan_to_num(left, nan=np.inf, posinf=np.inf))


@dataclass(frozen=True)
class Tolerance:
    """How far a real of the port may be from the original's, beside what the original's variations allow."""

    rtol: float
    atol: float | None
    """None unless the user set it."""
    is_final: bool = False
    """Whether all variations have been tried. Only then is anything guessed."""

    def relative(self, kind: str = "") -> float:
        """`half` and `bfloat16` get at least four units in the last place."""
        return max(self.rtol, _LAST_PLACES.get(kind, 0))

    def absolute(self, *, guessed: bool) -> float:
        if self.atol is not None:
            return self.atol
        return _GUESSED_ATOL if guessed else 0
