"""How far each number of a buffer may be from the original's. docs/device-data.md has the rules in words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from xlate.checking.variation import (
    MASKING_SHARE,
    NOISE_MARGIN,
    Array,
    Cause,
    Tolerance,
    Variation,
    apart,
    is_rounding_known,
    stray,
)

_ROUNDING_SHARE = 0.01
"""A real that moves by more than this share of its size does so for another reason than rounding, or has cancelled."""
_ENOUGH_FOR_A_SCALE = 8
_SAMPLE = 1 << 16
_NEIGHBOURS = 16
_LAST_BITS = 4
_PEERS = 32
_TERM_FOR_A_STRAY = 2.0**25
"""How much larger than a sum's error its terms are taken to be. That is ample for floats, and doubles get no more."""


@dataclass(frozen=True)
class Numbers:
    """One field of a buffer: in the original, in the port, and in the original's variations."""

    expected: Array
    actual: Array
    variations: Sequence[Variation[Array]]

    def none(self) -> Array:
        return np.zeros(self.expected.shape, bool)


@dataclass(frozen=True)
class Judgement:
    """Which numbers are wrong, and which say nothing. `Tally` explains the last two."""

    wrong: Array
    masked: Array
    undecided: Array
    excused: Array


def _moves(variation: Variation[Array]) -> Array:
    """Which numbers have other bits in another run."""
    bits = variation.map(lambda numbers: numbers.view(f"u{numbers.itemsize}"))
    return np.asarray(np.any([each != bits.base for each in bits.moved], axis=0))


def with_excuses(numbers: Numbers, wrong: Array, masked: Array, is_within_range: Array, final: bool) -> Judgement:
    """A few runs do not show every number that varies now and then. Where several do, a few more may, as far."""
    excused = numbers.none()
    if final and wrong.any() and masked.any():
        reordered = [_moves(each) for each in numbers.variations if each.cause is Cause.SCHEDULE]
        now_and_then = masked & (np.sum(reordered, axis=0) <= 1)
        if np.count_nonzero(wrong) <= 2 * (np.count_nonzero(now_and_then) - 1):
            excused = wrong & is_within_range
    return Judgement(wrong & ~excused, masked, numbers.none(), excused)


def judge_integers(numbers: Numbers, tolerance: Tolerance) -> Judgement:
    def distance(a: Array, b: Array) -> Array:
        return np.asarray(np.maximum(a, b) - np.minimum(a, b)).view(f"u{a.itemsize}")

    masked, furthest = numbers.none(), 0
    for variation in numbers.variations:
        masked |= _moves(variation)
        furthest = max(furthest, *(int(distance(variation.base, each).max()) for each in variation.moved))
    off = distance(numbers.expected, numbers.actual)
    return with_excuses(numbers, (off > 0) & ~masked, masked, off <= 2.0 * furthest, tolerance.is_final)


def _sampled(values: Array) -> Array:
    return values[:: len(values) // _SAMPLE + 1]


def typical(sizes: Array, strays: Array) -> tuple[float, float]:
    """The median size and stray of the reals that rounding moves. Equal ones, such as sentinels, count once."""
    moved = _sampled(np.flatnonzero((strays > 0) & (strays < _ROUNDING_SHARE * sizes)))
    distinct, places = np.unique(sizes.flat[moved], return_index=True)
    if len(distinct) < _ENOUGH_FOR_A_SCALE:
        return 0, 0
    return float(np.median(distinct)), float(np.median(strays.flat[moved[places]]))


def _strays_of_peers(sizes: Array, strays: Array) -> Array:
    """For each real, the furthest that rounding moves the smaller ones and the next few. They show if sums cancel."""
    moved = _sampled(np.flatnonzero((strays > 0) & np.isfinite(strays)))
    moved = moved[np.argsort(sizes.flat[moved])]
    places = np.minimum(np.searchsorted(sizes.flat[moved], sizes) + _PEERS, len(moved) - 1)
    return np.asarray(np.maximum.accumulate(strays.flat[moved])[places])


def _guessed_size(sizes: Array) -> float:
    ordinary = sizes[(sizes > 0) & (sizes < 1e30)]
    return float(np.median(np.unique(_sampled(ordinary)))) if ordinary.size else 0


def judge_reals(numbers: Numbers, tolerance: Tolerance, narrow_kind: str = "") -> Judgement:
    """A sum that cancels keeps the errors of its terms, and a few runs may not show that. So the typical error of the
    buffer's other reals is allowed too, unless those of a like size show that no sum cancels there.

    The emulator's 16-bit reals do not follow its rounding, so theirs is a guess.
    """
    sizes = np.where(np.isfinite(numbers.expected), np.abs(numbers.expected), 0)
    strays = np.zeros(sizes.shape, sizes.dtype)
    for variation in numbers.variations:
        strays = np.maximum(strays, stray(variation))
    size, usual_stray = typical(sizes, strays)
    guessed = bool(narrow_kind) or (tolerance.is_final and not is_rounding_known(numbers.variations))
    absolute = tolerance.absolute(guessed=guessed)
    if guessed:
        size = _guessed_size(sizes)
        absolute *= min(size or 1, 1) if tolerance.atol is None else 1
    terms, their_strays = np.full_like(sizes, size), np.full_like(sizes, usual_stray)
    if size and not guessed:
        peers = np.where(strays > 0, np.maximum(_strays_of_peers(sizes, strays), np.finfo(sizes.dtype).tiny), np.inf)
        terms, their_strays = np.minimum(terms, _TERM_FOR_A_STRAY * peers), np.minimum(their_strays, peers)
    sizes = np.maximum(sizes, terms)
    allowed = tolerance.relative(narrow_kind) * sizes + absolute + NOISE_MARGIN * their_strays
    masked = NOISE_MARGIN * strays > np.maximum(MASKING_SHARE * sizes, allowed)
    off = apart(numbers.expected, numbers.actual)
    wrong = off > allowed + NOISE_MARGIN * strays
    return with_excuses(numbers, wrong, masked, off <= NOISE_MARGIN * strays.max(), tolerance.is_final)


def judge_unknown(numbers: Numbers, tolerance: Tolerance) -> Judgement:
    """Bytes that look like reals are taken for reals only where the original varies in or near them.

    Elsewhere a difference that reals would excuse is wrong, unless it is in the last bits or rounding was never tried.
    """
    as_reals = judge_reals(numbers, tolerance)
    moved = numbers.none()
    for variation in numbers.variations:
        moved |= _moves(variation)
    groups = np.logical_or.reduceat(moved.reshape(-1), np.arange(0, moved.size, _NEIGHBOURS))
    are_reals = np.repeat(groups, _NEIGHBOURS)[: moved.size].reshape(moved.shape)
    off = apart(numbers.expected, numbers.actual)
    unexplained = _moves(Variation(Cause.SCHEDULE, numbers.expected, (numbers.actual,))) & ~are_reals & ~as_reals.wrong
    undecided = numbers.none()
    if tolerance.is_final:
        is_slight = off <= _LAST_BITS * np.spacing(np.abs(numbers.expected))
        undecided = unexplained & is_slight if is_rounding_known(numbers.variations) else unexplained
    return replace(as_reals, wrong=as_reals.wrong | (unexplained & ~undecided), undecided=undecided)
