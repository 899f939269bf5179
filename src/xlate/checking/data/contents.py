"""Whether the port's content of a buffer agrees with the original's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from xlate.checking.data.blocks import compare_blocks, have_like_summaries, hold_the_same_values, relative_tolerance
from xlate.checking.data.numbers import Tally, compare_numbers
from xlate.checking.data.trace import Content
from xlate.checking.variation import Cause, Tolerance, Variation

_ORDER_OF_SUMS = 1e-12
Noise = Sequence[Variation[Content]]


@dataclass(frozen=True)
class Agreement:
    """How far two contents of a buffer agree."""

    tally: Tally
    is_counted: bool = True
    """False where more elements may differ than `tally.differing`."""
    first_block: int | None = None
    """The first whose summary differs, if that may come before `tally.index`."""
    remark: str = ""

    @property
    def differs(self) -> bool:
        return self.tally.differing > 0


def _moves(variation: Variation[Content]) -> bool:
    return any(each.hash != variation.base.hash for each in variation.moved)


def _all(expected: Content, actual: Content, noise: Noise) -> list[Content]:
    return [expected, actual, *(content for each in noise for content in each.all)]


def compare_contents(expected: Content, actual: Content, noise: Noise, tolerance: Tolerance) -> Agreement:
    """Compare two contents of a buffer. `noise` has the same content in the original's variations."""
    if any(each.bytes != variation.base.bytes for variation in noise for each in variation.moved):
        return Agreement(Tally(masked=expected.elements))
    if expected.bytes != actual.bytes:
        count = actual.bytes // expected.layout.size
        tally = Tally(differing=abs(expected.elements - count) or 1, index=min(expected.elements, count))
        return Agreement(tally, remark=f"it has {actual.bytes} bytes in the port and {expected.bytes} in the original")
    noise = [each for each in noise if each.base.bytes == expected.bytes]
    reordered = [each for each in noise if each.cause is Cause.SCHEDULE and _moves(each)]
    if expected.hash == actual.hash and not reordered:
        return Agreement(Tally(compared=expected.elements if expected.layout.fields else 0))
    # A content that did not move may keep fewer values, and stands for nothing but that.
    noise = [each if _moves(each) else each.map(lambda _: expected) for each in noise]
    with np.errstate(all="ignore"):
        agreement = _in_place(expected, actual, noise, tolerance)
        if not have_like_summaries(_all(expected, actual, noise)):
            return agreement
        rtol = max(relative_tolerance(expected.layout, tolerance), _ORDER_OF_SUMS)
        if agreement.tally.masked and _only_order_varies(reordered, rtol):
            if hold_the_same_values(expected, actual, rtol):
                return Agreement(Tally(compared=expected.elements, by_sums=expected.elements))
            remark = "its order varies between runs, but the port's values differ in any order"
            unmasked = _in_place(expected, actual, [], tolerance)
            return replace(unmasked, is_counted=False, remark=remark) if not agreement.differs else agreement
        if agreement.differs and hold_the_same_values(expected, actual, _ORDER_OF_SUMS):
            return replace(agreement, remark="the port has the same values in another order")
    return agreement


def _only_order_varies(reordered: Noise, rtol: float) -> bool:
    """Whether the original's runs have the same values in different orders, as when threads append to a list."""
    pairs = [(each.base, each.moved[0]) for each in reordered]
    exactly = any(hold_the_same_values(a, b, _ORDER_OF_SUMS) for a, b in pairs)
    return exactly and all(hold_the_same_values(a, b, rtol) for a, b in pairs)


def _in_place(expected: Content, actual: Content, noise: Noise, tolerance: Tolerance) -> Agreement:
    contents = _all(expected, actual, noise)
    tally = compare_numbers(expected, actual, noise, tolerance)
    if tally.compared + tally.masked == expected.elements:
        return Agreement(tally)
    if not have_like_summaries(contents):
        return Agreement(tally, is_counted=False)
    wrong, masked = compare_blocks(expected, actual, noise, tolerance)
    by_sums = max(expected.elements * int((~masked).sum()) // len(masked) - tally.compared, 0)
    tally.compared += by_sums
    tally.masked = expected.elements - tally.compared
    # The sums of integers are hashes, in which no difference hides.
    tally.by_sums = by_sums if any(field.kind in "fb" for field in expected.layout.fields) else 0
    if not wrong.any():
        return Agreement(tally, is_counted=False)
    first, length = int(wrong.argmax()), expected.block_length
    # Of the blocks that are kept whole, every differing element has been counted.
    whole = np.zeros(len(wrong), bool)
    if all(content.values.shape[1] == length for content in contents):
        whole[expected.first_block : expected.first_block + len(expected.values)] = True
    unseen = int((wrong & ~whole).sum())
    tally.differing = max(tally.differing, int(wrong.sum()))
    is_first = tally.index is not None and tally.index // length <= first
    return Agreement(tally, is_counted=not unseen, first_block=None if is_first and whole[first] else first)
