"""Whether the port's content of a buffer agrees with the original's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from xlate.checking.data.blocks import compare_blocks, have_like_summaries, hold_the_same_values
from xlate.checking.data.numbers import Tally, Tolerance, compare_numbers
from xlate.checking.data.trace import Content

_ORDER_OF_SUMS = 1e-12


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


def compare_contents(
    expected: Content, actual: Content, noise: Sequence[tuple[Content, Content]], tolerance: Tolerance
) -> Agreement:
    """Compare two contents of a buffer. `noise` has the same content from pairs of the original's own runs."""
    noise = [(a, b) for a, b in noise if a.hash != b.hash or a.bytes != b.bytes]
    if any(a.bytes != b.bytes for a, b in noise):
        return Agreement(Tally(masked=expected.elements))
    if expected.bytes != actual.bytes:
        count = actual.bytes // expected.layout.size
        tally = Tally(differing=abs(expected.elements - count) or 1, index=min(expected.elements, count))
        return Agreement(tally, remark=f"it has {actual.bytes} bytes in the port and {expected.bytes} in the original")
    noise = [pair for pair in noise if pair[0].bytes == expected.bytes]
    if expected.hash == actual.hash and not noise:
        return Agreement(Tally(compared=expected.elements if expected.layout.fields else 0))
    contents = [expected, actual, *(content for pair in noise for content in pair)]
    with np.errstate(all="ignore"):
        agreement = _in_place(contents, tolerance)
        if not have_like_summaries(contents):
            return agreement
        rtol = max(tolerance.relative(expected.layout.fields), _ORDER_OF_SUMS)
        reordered = hold_the_same_values(expected, actual, rtol)
        if agreement.tally.masked and _only_order_varies(noise, rtol):
            if reordered:
                return Agreement(Tally(compared=expected.elements))
            remark = "its order varies between runs, but the port's values differ in any order"
            unmasked = _in_place(contents[:2], tolerance)
            return replace(unmasked, is_counted=False, remark=remark) if not agreement.differs else agreement
        if agreement.differs and hold_the_same_values(expected, actual, _ORDER_OF_SUMS):
            return replace(agreement, remark="the port has the same values in another order")
    return agreement


def _only_order_varies(noise: Sequence[tuple[Content, Content]], rtol: float) -> bool:
    """Whether the original's runs have the same values in different orders, as when threads append to a list."""
    exactly = any(hold_the_same_values(a, b, _ORDER_OF_SUMS) for a, b in noise)
    return exactly and all(hold_the_same_values(a, b, rtol) for a, b in noise)


def _in_place(contents: Sequence[Content], tolerance: Tolerance) -> Agreement:
    expected = contents[0]
    tally = compare_numbers(contents, tolerance)
    if tally.compared + tally.masked == expected.elements:
        return Agreement(tally)
    if not have_like_summaries(contents):
        return Agreement(tally, is_counted=False)
    wrong, masked = compare_blocks(contents, tolerance)
    tally.compared = max(tally.compared, expected.elements * int((~masked).sum()) // len(masked))
    tally.masked = expected.elements - tally.compared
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
