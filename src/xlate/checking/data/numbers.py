"""Compare the values that two contents keep, number by number."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xlate.checking.data.allowance import Judgement, Numbers, judge_integers, judge_reals, judge_unknown
from xlate.checking.data.trace import Bytes, Content, Field
from xlate.checking.variation import Array, Tolerance, Variation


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
    by_sums: int = 0
    """Of those compared, how many only as a part of their block's sums."""
    undecided: int = 0
    """Of those masked, how many differ, and would agree if they were reals."""
    excused: int = 0
    """Of those masked, how many differ, and were not themselves seen to vary."""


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


def holds_only_nan(content: Content) -> bool:
    """Whether its numbers are all NaN, but for zeros that no kernel may have touched."""
    fields = content.layout.fields
    if not fields or any(field.kind not in "fb" for field in fields) or content.summaries["squares"].any():
        return False
    kept = content.values.reshape(-1, content.layout.size)
    return any(np.isnan(_decode(kept, field)).any() for field in fields)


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


def _judge(declared: Field, field: Field, numbers: Numbers, tolerance: Tolerance) -> Judgement:
    if field.kind not in "fb":
        return judge_integers(numbers, tolerance)
    if declared.kind == "o":
        return judge_unknown(numbers, tolerance)
    return judge_reals(numbers, tolerance, field.narrow_kind)


def compare_numbers(
    expected: Content, actual: Content, variations: Sequence[Variation[Content]], tolerance: Tolerance
) -> Tally:
    """Compare the values that the original, its variations and the port all keep."""
    contents = list(dict.fromkeys([expected, actual, *(content for each in variations for content in each.all)]))
    indices, elements = _common(contents)
    tally = Tally()
    if not len(indices):
        return tally
    wrong, undecided, excused = (np.zeros(len(indices), bool) for _ in range(3))
    masked_bytes = np.zeros(len(indices), np.uint32)
    for declared in expected.layout.fields:
        field = _guess(declared, elements[0]) if declared.kind == "o" else declared
        decoded = {content: _decode(each, field) for content, each in zip(contents, elements, strict=True)}
        numbers = Numbers(decoded[expected], decoded[actual], [each.map(decoded.__getitem__) for each in variations])
        found = _judge(declared, field, numbers, tolerance)
        masked_bytes += found.masked.sum(axis=1, dtype=np.uint32) * np.uint32(field.width)
        undecided |= found.undecided.any(axis=1)
        excused |= found.excused.any(axis=1)
        if found.wrong.any():
            wrong |= found.wrong.any(axis=1)
            row, column = divmod(int(found.wrong.argmax()), field.length)
            if tally.index is None or indices[row] < tally.index:
                tally.index = int(indices[row])
                tally.member = f"{field.name}[{column}]" if field.length > 1 else field.name
                tally.expected, tally.actual = str(numbers.expected[row, column]), str(numbers.actual[row, column])
    known_bytes = sum(field.width * field.length for field in expected.layout.fields)
    tally.differing, tally.undecided, tally.excused = int(wrong.sum()), int(undecided.sum()), int(excused.sum())
    tally.masked = int(((2 * masked_bytes >= known_bytes) | undecided | excused).sum())
    tally.compared = len(indices) - tally.masked
    return tally
