"""The arguments on which device functions are compared: NaN, infinities, zeros, ties, subnormals and ends of ranges."""

import functools
import itertools
import math
import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# By the number of arguments: how many of a type's first values are taken in all combinations.
_CROSSED = {2: 24, 3: 9, 4: 5}
_MIXED_ROWS = 160


@dataclass(frozen=True)
class Type:
    """A type of arguments or results. Its values are kept as unsigned integers, one column for each lane."""

    spelling: str
    bits: int
    real: bool = False
    signed: bool = True
    lanes: int = 1

    def numbers(self, raw: Array) -> Array:
        """What the bits stand for, as doubles."""
        narrow = raw.astype(f"u{self.bits // 8}")
        with np.errstate(invalid="ignore"):
            if "bfloat" in self.spelling:
                return np.asarray((narrow.astype("u4") << 16).view("f4"), "f8")
            kind = "f" if self.real else "i" if self.signed else "u"
            return np.asarray(narrow.view(f"{kind}{self.bits // 8}"), "f8")


TYPES = {
    "float": Type("float", 32, real=True),
    "double": Type("double", 64, real=True),
    "half": Type("__half", 16, real=True),
    "bf16": Type("__nv_bfloat16", 16, real=True),
    "float2": Type("float2", 32, real=True, lanes=2),
    "double2": Type("double2", 64, real=True, lanes=2),
    "half2": Type("__half2", 16, real=True, lanes=2),
    "bf162": Type("__nv_bfloat162", 16, real=True, lanes=2),
    "short": Type("short", 16),
    "ushort": Type("unsigned short", 16, signed=False),
    "int": Type("int", 32),
    "uint": Type("unsigned", 32, signed=False),
    "ll": Type("long long", 64),
    "ull": Type("unsigned long long", 64, signed=False),
    "exponent": Type("int", 32),
    "order": Type("int", 32),
    "bit": Type("unsigned", 32, signed=False),
}
_SMALL = {
    "exponent": [0, 1, -1, 2, -2, 3, 24, 127, 128, -126, -149, -150, 1023, -1074, -1075, 2100, 2**31 - 1, -(2**31)],
    "order": [0, 1, 2, 3, 5, 10, 40, -1, -2],
    "bit": [0, 1, 31, 16, 5, 30, 8, 15, 2],
}
_RANGES = {"float": (24, -126, 127), "double": (53, -1022, 1023), "half": (11, -14, 15), "bf16": (8, -126, 127)}


def _scattered(*key: object) -> int:
    """A number that looks random, and is the same with every Python."""
    return zlib.crc32(repr(key).encode()) * 0x9E3779B97F4A7C15 >> 17 & (2**64 - 1)


def _reals(name: str) -> list[float]:
    """The first values matter most."""
    precision, least, most = _RANGES[name]
    step = 2.0 ** (1 - precision)
    largest, tiniest = (2 - step) * 2.0**most, step * 2.0**least
    found = [math.nan, math.inf, 0.0, largest, -(1 + step), -0.0, tiniest, 1.0, -math.inf, -1.0, 0.5, 2.0, -2.5, 3.0]
    found += [-largest, -tiniest, 2.0**least, 1 - step / 2, step / 2, 1 + step, 0.1, -3.0, 3 * 2.0 ** (most // 2 + 2)]
    found += [5 * 2.0 ** (least * 3 // 4), -math.nan]
    sizes = [0.25, 0.5, 0.5 - step / 4, 0.75, 1.5, 2 - step, 2.25, 2.5, 2.75, 3.5, 7.9, 8.5, 10.0, 26.5, 35.0, 100.5]
    sizes += [math.pi / 2, math.pi, 1e-3, 1e-10, 1e10, 1e22, 2.0**least - tiniest, 3 * tiniest]
    # Where exponentials overflow, and where they become subnormal.
    sizes += [11.0, 15.5, 38.5, 40.0, 88.5, 89.5, 95.0, 103.5, 127.5, 140.0, 171.5, 709.5, 710.25, 740.0, 1023.5]
    # The ends of the integers' ranges, and the ties and ends of narrower formats.
    sizes += [2.0**bits + nudge for bits in (7, 8, 15, 16, 31, 32) for nudge in (-1, -0.5, 0)]
    sizes += [2.0**bits * factor for bits in (31, 32, 63, 64) for factor in (1 - step / 2, 1)]
    sizes += [2.0 ** (precision - 1) - 0.5, 2.0 ** (precision - 1) + 1, 448.0, 464.0, 465.0, 57344.0, 61440.0]
    for narrow, its_least, its_most in [*_RANGES.values(), (4, -6, 8), (3, -14, 15)]:
        if narrow < precision:
            ties = [1 + 2.0**-narrow, 1 + 3 * 2.0**-narrow, (2 - 2.0**-narrow) * 2.0**its_most]
            ties += [2.0 ** (its_least - narrow), 3 * 2.0 ** (its_least - narrow)]
            sizes += [tie * factor for tie in ties for factor in (1, 1 + step, 1 - step)]
    sizes += [(1 + _scattered(name, n) / 2**64) * 2.0 ** (n % 10 - 6) for n in range(20)]
    return found + [sign * size for size in sizes for sign in (1, -1)]


def _integers(bits: int) -> list[int]:
    top = 2 ** (bits - 1)
    found = [0, 1, -1, top - 1, top, 32, 0x7F80FF01, 33, 0x3210, 2, 31, -2, top + 1, 0x8000_7FFF, 0x0180_80FF, 0xFFFFFF]
    found += [0x800000, 0x1000001, 0xFEDC_BA98, 0x7654, 64, 255, 2**32, 2**32 - 1]
    # Ties in each floating-point format, at the least and at the greatest exponent.
    for precision, _, _ in _RANGES.values():
        for shift in (0, max(0, bits - precision - 2)):
            ties = [(2**precision + odd) << shift for odd in (1, 3)]
            found += [sign * (tie + nudge) for tie in ties for nudge in (0, 1, -1) for sign in (1, -1)]
    found += [sign * size for size in (65504, 65519, 65520, 70000) for sign in (1, -1)]
    return found + [_scattered(bits, n) for n in range(16)]


@functools.cache
def _values(name: str) -> Array:
    """The bits of the values of a type with one lane."""
    kind = TYPES[name]
    if kind.real:
        with np.errstate(over="ignore"):
            stored = np.array(_reals(name)).astype("f4" if name == "bf16" else f"f{kind.bits // 8}")
        found = (stored.view(f"u{stored.itemsize}") >> (16 if name == "bf16" else 0)).tolist()
    else:
        found = [value % 2**kind.bits for value in _SMALL.get(name) or _integers(kind.bits)]
    return np.array(list(dict.fromkeys(found)), "u8")


@functools.cache
def arguments(signature: tuple[str, ...]) -> Array:
    """Bits by row, argument and lane. A pair's second lanes have the same rows as its first, in another order."""
    columns = [_values(name.removesuffix("2")) for name in signature]
    if len(columns) == 1:
        rows = [(value,) for value in columns[0]]
    elif "order" in signature:
        rows = list(itertools.product(*(column[:80] for column in columns)))
    else:
        rows = list(itertools.product(*(column[: _CROSSED[len(columns)]] for column in columns)))
        for row in range(_MIXED_ROWS):
            rows.append(tuple(each[_scattered(row, place) % len(each)] for place, each in enumerate(columns)))
    first = np.array(rows, "u8")
    if all(TYPES[name].lanes == 1 for name in signature):
        return np.stack([first, np.zeros_like(first)], axis=2)
    shuffled = first[sorted(range(len(first)), key=_scattered)]
    # Equal lanes too, since a test of both lanes would otherwise seldom hold.
    return np.stack([np.concatenate([first, first[::3]]), np.concatenate([shuffled, first[::3]])], axis=2)
