"""The GPU's answers: how they are stored, and when another answer differs from them."""

import json
import lzma
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from overloads import Form
from program import RESULT_TYPES, Answer
from values import TYPES, Array, arguments

STORED = Path(__file__).with_name("answers.xz")
"""A line of JSON with the device and the forms, and then each form's results, lane by lane."""


def _checksum(form: Form) -> int:
    return zlib.crc32(arguments(form.signature).tobytes())


def store(device: str, forms: Sequence[Form], answers: Mapping[str, Answer]) -> None:
    listed, data = [], []
    for form in forms:
        answer = answers[form.title]
        data.append(answer.bits.T.astype(f"<u{answer.type.bits // 8}").tobytes())
        listed.append([form.title, _checksum(form), answer.type.spelling, len(data[-1])])
    head = json.dumps({"device": device, "forms": listed}).encode()
    STORED.write_bytes(lzma.compress(head + b"\n" + b"".join(data), preset=9))


def load(forms: Sequence[Form]) -> tuple[str, dict[str, Answer]]:
    """The device, and by title the answers for those of `forms` that were recorded with their present arguments."""
    line, _, data = lzma.decompress(STORED.read_bytes()).partition(b"\n")
    head, types = json.loads(line), {each.spelling: each for each in RESULT_TYPES}
    wanted, found, start = {(form.title, _checksum(form)) for form in forms}, {}, 0
    for title, checksum, spelling, size in head["forms"]:
        kind = types[spelling]
        bits = np.frombuffer(data[start : start + size], f"<u{kind.bits // 8}")
        start += size
        if (title, checksum) in wanted:
            found[title] = Answer(kind, bits.reshape(kind.lanes, -1).T.astype("u8"))
    return head["device"], found


def _steps_apart(ours: Answer, theirs: Answer) -> Array:
    """How many values of a floating-point type lie between the two, counting one end."""
    sign = np.uint64(1 << (theirs.type.bits - 1))
    a, b = ours.bits & ~sign, theirs.bits & ~sign
    return np.where((ours.bits ^ theirs.bits) & sign, a + b, np.maximum(a, b) - np.minimum(a, b))


def _wrong_rows(form: Form, given: list[Array], ours: Answer, theirs: Answer) -> Array:
    """Both answers may have CUDA's error, in opposite directions.

    All NaNs are alike. The two zeros are alike only for a function that has an error.
    """
    wrong = ours.bits != theirs.bits
    if theirs.type.real:
        a, b = ours.type.numbers(ours.bits), theirs.type.numbers(theirs.bits)
        ulps, absolute = (each(*given) if callable(each) else each for each in (form.ulps, form.absolute))
        is_near = np.greater(ulps, 0) & (_steps_apart(ours, theirs) <= 2 * ulps) & ~np.isnan(a) & ~np.isnan(b)
        is_near |= np.greater(absolute, 0) & (abs(a - b) <= 2 * absolute)
        wrong &= ~is_near & ~(np.isnan(a) & np.isnan(b))
    return np.flatnonzero((wrong & (form.domain(*given) if form.domain else True)).any(axis=1))


def _shown(answer: Answer, row: int) -> str:
    numbers = answer.type.numbers(answer.bits[row])
    return ", ".join(map(repr, numbers.tolist()) if answer.type.real else map(hex, answer.bits[row].tolist()))


def differences(form: Form, ours: Answer, theirs: Answer) -> list[str]:
    """Where our answer is further from the GPU's than CUDA's documented error allows."""
    if ours.type != theirs.type:
        return [f"its type is {ours.type.spelling}, not {theirs.type.spelling}"]
    bits, kinds = arguments(form.signature), [TYPES[name] for name in form.signature]
    inputs = [Answer(kind, bits[:, place, : kind.lanes]) for place, kind in enumerate(kinds)]
    with np.errstate(all="ignore"):
        rows = _wrong_rows(form, [each.type.numbers(each.bits) for each in inputs], ours, theirs)
    return [
        f"({'; '.join(_shown(each, row) for each in inputs)}) gives {_shown(ours, row)}, not {_shown(theirs, row)}"
        for row in rows
    ]
