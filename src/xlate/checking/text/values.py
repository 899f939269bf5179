"""What the original's other runs show of one printed value, and whether a port's value agrees with it."""

import math
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from xlate.checking.text.output import Kind
from xlate.checking.variation import MASKING_SHARE, NOISE_MARGIN, Cause, Tolerance, Variation, stray

_MORE_THAN_ROUNDING = 1e-3


def real(token: str) -> float | None:
    try:
        return float(token)
    except ValueError:
        return None


def _last_digit(token: str) -> float:
    exponent = Decimal(token).as_tuple().exponent
    return float(Decimal(1).scaleb(exponent)) if isinstance(exponent, int) else 0


def is_whole(token: str) -> bool:
    return token.lstrip("+-").isdigit()


@dataclass
class Behaviour:
    """How a value of the original's changes from run to run."""

    stray: float = 0
    is_arbitrary: bool = False
    """Between two runs it changes by more than the order of a sum explains."""
    is_repeatable: bool = True
    follows_rounding: bool = False
    follows_clock: bool = False
    follows_kernels: bool = False

    def add(self, tokens: Variation[str], kind: Kind) -> None:
        numbers = tokens.find(real) if kind is not Kind.EXACT and not all(map(is_whole, tokens.all)) else None
        distance = float(stray(numbers.map(np.float64).map(np.asarray))) if numbers else math.inf
        self.stray = max(self.stray, distance) if numbers else self.stray
        if tokens.cause is Cause.ROUNDING:
            self.follows_rounding = True
        elif distance:
            self.is_repeatable = False
            self.is_arbitrary |= not (numbers and distance <= _MORE_THAN_ROUNDING * abs(numbers.base))

    def says_nothing(self, token: str) -> bool:
        """Whether it may stray so far that agreeing is no evidence."""
        return NOISE_MARGIN * self.stray > MASKING_SHARE * abs(real(token) or 0)


def is_far(a: str, b: str) -> bool:
    """Whether two values differ by more than the order of a sum explains."""
    x, y = real(a), real(b)
    if x is None or y is None or (is_whole(a) and is_whole(b)):
        return a != b
    return not (math.isclose(x, y, rel_tol=_MORE_THAN_ROUNDING) or (math.isnan(x) and math.isnan(y)))


def reals_agree(a: str, b: str, behaviour: Behaviour, tolerance: Tolerance, *, guessed: bool, vouched: bool) -> bool:
    """A real near a boundary may be printed one unit off, if it moved in the original or device data agrees."""
    x, y = real(a), real(b)
    if x is None or y is None:
        return False
    if not (math.isfinite(x) and math.isfinite(y)):
        return x == y or (math.isnan(x) and math.isnan(y))
    allowed = tolerance.absolute(guessed=guessed) + tolerance.rtol * abs(x) + NOISE_MARGIN * behaviour.stray
    if vouched or behaviour.stray:
        allowed += 1.001 * min(_last_digit(a), _last_digit(b))
    return abs(x - y) <= allowed
