"""When a difference between two measurements counts."""

import random

from xlate.microbench.regressions import change


def test_a_change_must_exceed_the_noise():
    generator = random.Random(1)

    def samples(centre, spread):
        return [centre * generator.lognormvariate(0, spread) for _ in range(10)]

    assert not any(change(samples(1, 0.2), samples(1, 0.2), 0.1).verdict for _ in range(200))
    assert change(samples(1, 0.02), samples(1.3, 0.02), 0.1).verdict == "regression"
    assert change(samples(1, 0.02), samples(0.5, 0.02), 0.1).verdict == "improvement"
    assert not change([1.0] * 3, [1.05] * 3, 0.1).verdict
    assert not change([1, 2, 4], [1.5, 3, 6], 0.1).verdict
