"""Compare new samples with old ones."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from xlate.checking.timing.ratios import student

LEAST_SAMPLES = 3
_RESOLUTION = 1e-7
"""Seconds. A smaller change is within what reading a clock takes."""


@dataclass(frozen=True)
class Change:
    """How the time of one case has changed."""

    ratio: float
    """New over old, of the geometric means."""
    interval: tuple[float, float]
    verdict: Literal["regression", "improvement", ""]

    def __str__(self) -> str:
        return f"{self.ratio:.2f} [{self.interval[0]:.2f}, {self.interval[1]:.2f}] {self.verdict}"


def change(old: Sequence[float], new: Sequence[float], threshold: float) -> Change:
    """Compare two sets of samples.

    A change counts if all of Welch's 95% interval lies beyond the threshold, which is a fraction.
    """
    before, after = ([math.log(max(sample, _RESOLUTION / 100)) for sample in samples] for samples in (old, new))
    shift = statistics.fmean(after) - statistics.fmean(before)
    parts = [(statistics.variance(logs) / len(logs), len(logs) - 1) for logs in (before, after)]
    variance = sum(part for part, _ in parts)
    degrees = variance**2 / sum(part**2 / count for part, count in parts) if variance else 1
    half, limit = student(max(int(degrees), 1)) * math.sqrt(variance), math.log1p(threshold)
    beyond = abs(shift) - half > limit and abs(statistics.median(new) - statistics.median(old)) > _RESOLUTION
    interval = math.exp(shift - half), math.exp(shift + half)
    return Change(math.exp(shift), interval, "" if not beyond else "regression" if shift > 0 else "improvement")
