"""Compare the values that two contents keep, number by number."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlate.checking.data.trace import Bytes, Content, Field

Array = NDArray[Any]
NOISE_MARGIN = 8
"""A port may stray this many times as far as the original did in a few runs."""
MASKING_SHARE = 0.1
"""A real that may stray by this share of its size says nothing, and counts as masked."""
_LAST_PLACES = {("f", 2): 2**-8, ("b", 2): 2**-5}


@dataclass(frozen=True)
class Tolerance:
    """How far a real of the port may be from the original's."""

    rtol: float
    atol: float
    lenient: bool = False
    """A few runs do not show every value that can vary. This allows two more for each that did."""

    def relative(self, fields: Sequence[Field]) -> float:
        """The relative tolerance for these fields. 16-bit reals get at least four units in the last place."""
        return max(self.rtol, *(_LAST_PLACES.get((field.kind, field.width), 0) for field in fields), 0)

    def excuses(self, wrong: Array, masked: Array) -> bool:
        return self.lenient and bool(np.count_nonzero(wrong) <= 2 * np.count_nonzero(masked))


@dataclass
class Tally:
    """The counts of elements compared, masked and differing, and the first that differs."""

    compared: int = 0
    masked: int = 0
    differing: int = 0
    index: int | None = None
    member: str = ""
    expected: str = ""
    actual: str = ""


def _common(contents: Sequence[Content]) -> tuple[Array, list[Bytes]]:
    """The indices of the elements that all contents keep, and those elements' bytes in each."""
    size, length = contents[0].layout.size, contents[0].block_length
    if all(content.is_whole for content in contents):
        count = min(content.elements * content.layout.size for content in contents) // size
        kept = [content.values.reshape(-1)[: count * size].reshape(count, size) for content in contents]
        return np.arange(count, dtype=np.uint32), kept
    first = max(content.first_block for content in contents)
    stop = min(content.first_block + len(content.values) for content in contents)
    if stop <= first or any((content.layout.size, content.block_length) != (size, length) for content in contents):
        return np.zeros(0, int), []
    each = min(content.values.shape[1] for content in contents)
    indices = (np.arange(first, stop)[:, None] * length + np.arange(each)).reshape(-1)
    count = int(np.searchsorted(indices, contents[0].elements))
    parts = (content.values[first - content.first_block : stop - content.first_block, :each] for content in contents)
    return indices[:count], [part.reshape(-1, size)[:count] for part in parts]


def _decode(elements: Bytes, field: Field) -> Array:
    """The numbers of one field, with a row for each element."""
    raw = np.ascontiguousarray(elements[:, field.offset : field.offset + field.width * field.length])
    if field.kind == "b":
        return (raw.view("<u2").astype(np.uint32) << 16).view(np.float32)
    numbers = raw.view(f"<{field.kind}{field.width}")
    return numbers.astype(np.float32) if numbers.dtype == np.float16 else numbers


def _guess(field: Field, elements: Bytes) -> Field:
    """What the original's bytes of unknown meaning look like.

    Floats come first: two of them also make a plausible double, in which one would hide below the tolerance.
    """
    size = field.width * field.length
    for width, usual in ((4, 1e15), (8, 1e30)):
        if size % width == 0 and field.offset % width == 0:
            reading = field._replace(kind="f", width=width, length=size // width)
            numbers = _decode(elements, reading)
            sizes = np.abs(numbers[numbers != 0])
            if sizes.size and sizes.min() > 1e-37 and np.mean((sizes > 1 / usual) & (sizes < usual)) > 0.9:
                return reading
    return field._replace(kind="u")


def _apart(a: Array, b: Array) -> Array:
    """The distance between numbers. NaN equals NaN, and is infinitely far from any number."""
    same = (a == b) | (np.isnan(a) & np.isnan(b))
    return np.where(same, 0, np.nan_to_num(np.abs(a - b), nan=np.inf, posinf=np.inf))


def _judge_reals(field: Field, numbers: list[Array], tolerance: Tolerance) -> tuple[Array, Array]:
    expected, actual, *noise = numbers
    sizes = np.where(np.isfinite(expected), np.abs(expected), 0)
    ordinary = sizes[(sizes > 0) & (sizes < 1e30)]
    # A sum that cancels keeps the rounding error of its terms, so small values are judged by the typical one.
    typical, largest = (float(np.median(ordinary)), float(ordinary.max())) if ordinary.size else (0.0, 1.0)
    sizes = np.maximum(sizes, typical)
    allowed = tolerance.relative([field]) * sizes + tolerance.atol * min(largest, 1)
    masked = np.zeros(expected.shape, bool)
    if noise:
        strays = np.max([_apart(a, b) for a, b in zip(noise[::2], noise[1::2], strict=True)], axis=0)
        margin = NOISE_MARGIN * (strays + np.quantile(strays, 0.9, method="lower"))
        masked, allowed = margin > np.maximum(MASKING_SHARE * sizes, allowed), allowed + margin
    return _apart(expected, actual) > allowed, masked


def _judge(field: Field, elements: list[Bytes], tolerance: Tolerance) -> tuple[Field, Array, Array]:
    """How the field was read, which of its numbers are wrong, and which are masked."""
    field = _guess(field, elements[0]) if field.kind == "o" else field
    numbers = [_decode(each, field) for each in elements]
    if field.kind in "fb":
        return field, *_judge_reals(field, numbers, tolerance)
    masked = np.zeros(numbers[0].shape, bool)
    for a, b in zip(numbers[2::2], numbers[3::2], strict=True):
        masked |= a != b
    return field, (numbers[0] != numbers[1]) & ~masked, masked


def compare_numbers(contents: Sequence[Content], tolerance: Tolerance) -> Tally:
    """Compare kept values. `contents` are the original's, the port's, and then pairs of the original's own runs."""
    indices, elements = _common(contents)
    tally = Tally()
    if not len(indices):
        return tally
    any_wrong, masked_bytes = np.zeros(len(indices), bool), np.zeros(len(indices), np.uint32)
    for declared in contents[0].layout.fields:
        field, wrong, masked = _judge(declared, elements, tolerance)
        masked_bytes += masked.sum(axis=1, dtype=np.uint32) * np.uint32(field.width)
        if not wrong.any() or tolerance.excuses(wrong, masked):
            continue
        any_wrong |= wrong.any(axis=1)
        row, column = divmod(int(wrong.argmax()), field.length)
        if tally.index is None or indices[row] < tally.index:
            tally.index = int(indices[row])
            tally.member = f"{field.name}[{column}]" if field.length > 1 else field.name
            tally.expected, tally.actual = (
                str(_decode(each[row : row + 1], field)[0, column]) for each in elements[:2]
            )
    known_bytes = sum(field.width * field.length for field in contents[0].layout.fields)
    tally.differing, tally.masked = int(any_wrong.sum()), int((2 * masked_bytes >= known_bytes).sum())
    tally.compared = len(indices) - tally.masked
    return tally
