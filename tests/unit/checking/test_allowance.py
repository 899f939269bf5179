"""How far a real in device memory may be from the original's."""

import numpy as np
import pytest

from xlate.checking.data.allowance import Numbers, judge_reals
from xlate.checking.variation import Cause, Tolerance, Variation


def wrong_places(expected, errors, actual):
    """`errors` is how far rounding in another way moves each real."""
    variation = Variation(Cause.ROUNDING, expected, ((expected + errors).astype(expected.dtype),))
    judged = judge_reals(Numbers(expected, actual, [variation]), Tolerance(1e-5, None, is_final=True))
    return list(np.flatnonzero(judged.wrong))


@pytest.mark.parametrize("kind", ["f4", "f8"])
def test_a_small_real_is_held_to_its_own_size_where_nothing_cancels(kind):
    expected = np.geomspace(1e-12, 1, 4000).astype(kind)
    actual = expected + np.spacing(expected)
    actual[3] *= 1.001
    assert wrong_places(expected, np.spacing(expected), actual) == [3]


def test_a_double_that_has_lost_a_few_digits_keeps_the_rest():
    expected = np.geomspace(1e-12, 1, 4000)
    actual = expected * (1 + 1e-10)
    actual[3] *= 1.001
    assert wrong_places(expected, expected * 1e-10, actual) == [3]


@pytest.mark.parametrize("kind", ["f4", "f8"])
def test_a_small_sum_keeps_the_errors_of_its_terms_though_its_own_did_not_show(kind):
    random, step = np.random.default_rng(1), np.finfo(kind).eps
    expected = random.normal(size=4000).astype(kind)
    errors = random.normal(size=4000) * step
    expected[3], errors[3] = 1e-6, 2e-6 * step
    actual = expected.copy()
    actual[3] += 30 * step
    assert wrong_places(expected, errors, actual) == []
    actual[3] += 1e-3
    assert wrong_places(expected, errors, actual) == [3]
