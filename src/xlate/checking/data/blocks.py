"""Compare contents by the summaries of their blocks, which cover the values that a trace does not keep."""

from collections.abc import Sequence

import numpy as np

from xlate.checking.data.numbers import MASKING_SHARE, NOISE_MARGIN, Array, Tolerance
from xlate.checking.data.trace import SUMMARY, Content, Layout


def _meaning(layout: Layout) -> tuple[int, frozenset[tuple[int, str, int]]]:
    return layout.size, frozenset(
        (field.offset + n * field.width, field.kind.replace("u", "i"), field.width)
        for field in layout.fields
        for n in range(field.length)
    )


def have_like_summaries(contents: Sequence[Content]) -> bool:
    """Whether the summaries can be compared: the element type is known, and every side saw it alike."""
    layouts = {content.layout for content in contents}
    known = any(field.kind != "o" for field in contents[0].layout.fields)
    return known and (len(layouts) == 1 or len(set(map(_meaning, layouts))) == 1)


def _total(content: Content) -> Array:
    return np.array([tuple(content.summaries[name].sum() for name in SUMMARY.names or ())], SUMMARY)


def compare_blocks(contents: Sequence[Content], tolerance: Tolerance) -> tuple[Array, Array]:
    """Which blocks are wrong, and which are masked. `contents` are as for compare_numbers."""
    alike = len({content.block_length for content in contents}) == 1
    expected, actual, *noise = (content.summaries if alike else _total(content) for content in contents)
    pairs = list(zip(noise[::2], noise[1::2], strict=True))
    # Errors of a relative size r move a randomly weighted sum by about r times the root of the sum of squares.
    sizes = np.sqrt(expected["squares"])
    sizes = np.maximum(sizes, np.median(sizes[sizes > 0]) if sizes.any() else 0)
    root = np.sqrt(contents[0].elements / len(expected))
    floor = tolerance.atol * (min(root, sizes.max()) or root)
    allowed = 3 * (tolerance.relative(contents[0].layout.fields) * sizes + floor)
    masked = np.zeros(len(expected), bool)
    if pairs:
        strays = np.max([np.abs(a["weighted"] - b["weighted"]) for a, b in pairs], axis=0)
        margin = NOISE_MARGIN * (strays + np.quantile(strays, 0.9))
        masked, allowed = margin > np.maximum(MASKING_SHARE * sizes, allowed), allowed + margin
    unsteady = np.any([a["placed"] != b["placed"] for a, b in pairs], axis=0)
    wrong = np.abs(expected["weighted"] - actual["weighted"]) > allowed
    wrong |= (expected["placed"] != actual["placed"]) & ~unsteady
    masked |= unsteady
    return wrong & (not tolerance.excuses(wrong, masked)), masked


def hold_the_same_values(first: Content, second: Content, rtol: float) -> bool:
    """Whether two contents have the same values, in any order."""
    a, b = _total(first)[0], _total(second)[0]
    return bool(
        a["unplaced"] == b["unplaced"]
        and abs(a["plain"] - b["plain"]) <= rtol * np.sqrt(first.elements * a["squares"])
        and abs(a["squares"] - b["squares"]) <= 2 * rtol * a["squares"]
    )
