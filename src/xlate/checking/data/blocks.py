"""Compare contents by the summaries of their blocks, which cover the values that a trace does not keep."""

from collections.abc import Sequence

import numpy as np

from xlate.checking.data.allowance import Numbers, typical, with_excuses
from xlate.checking.data.trace import SUMMARY, Content, Layout
from xlate.checking.variation import MASKING_SHARE, NOISE_MARGIN, Array, Tolerance, Variation, stray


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


def relative_tolerance(layout: Layout, tolerance: Tolerance) -> float:
    return max((tolerance.relative(field.narrow_kind) for field in layout.fields), default=tolerance.rtol)


def compare_blocks(
    original: Content, port: Content, variations: Sequence[Variation[Content]], tolerance: Tolerance
) -> tuple[Array, Array]:
    """Which blocks are wrong, and which are masked."""
    contents = [original, port, *(content for each in variations for content in each.all)]
    alike = len({content.block_length for content in contents}) == 1
    summaries = {content: content.summaries if alike else _total(content) for content in contents}
    expected, actual = summaries[original], summaries[port]
    noise = [each.map(summaries.__getitem__) for each in variations]
    # Errors of a relative size r move a randomly weighted sum by about r times the root of the sum of squares.
    sizes = np.sqrt(expected["squares"])
    sizes = np.maximum(sizes, np.median(sizes[sizes > 0]) if sizes.any() else 0)
    root = np.sqrt(original.elements / len(expected))
    floor = tolerance.absolute(guessed=tolerance.is_final) * (min(root, sizes.max()) or root)
    allowed = 3 * (relative_tolerance(original.layout, tolerance) * sizes + floor)
    strays, unsteady = np.zeros(len(expected)), np.zeros(len(expected), bool)
    for variation in noise:
        strays = np.maximum(strays, stray(variation.map(lambda each: each["weighted"])))
        for moved in variation.moved:
            unsteady |= moved["placed"] != variation.base["placed"]
    margin = NOISE_MARGIN * (strays + typical(sizes, strays)[1])
    masked = unsteady | (margin > np.maximum(MASKING_SHARE * sizes, allowed))
    wrong = np.abs(expected["weighted"] - actual["weighted"]) > allowed + margin
    wrong |= (expected["placed"] != actual["placed"]) & ~unsteady
    hashes = Numbers(expected["placed"], actual["placed"], [each.map(lambda run: run["placed"]) for each in noise])
    found = with_excuses(hashes, wrong, masked, np.ones_like(wrong), tolerance.is_final)
    return found.wrong, masked | found.excused


def hold_the_same_values(first: Content, second: Content, rtol: float) -> bool:
    """Whether two contents have the same values, in any order."""
    a, b = _total(first)[0], _total(second)[0]
    return bool(
        a["unplaced"] == b["unplaced"]
        and abs(a["plain"] - b["plain"]) <= rtol * np.sqrt(first.elements * a["squares"])
        and abs(a["squares"] - b["squares"]) <= 2 * rtol * a["squares"]
    )
