"""Figures, ratios and the limit on slowdown."""

import math
import random
from types import SimpleNamespace

import pytest
from helpers import write

from xlate.base.process import Outcome
from xlate.checking.result import Result, Side, Verdict
from xlate.checking.timing import sampling
from xlate.checking.timing.comparison import add_timings
from xlate.checking.timing.figures import find_figures, is_rate, patterns_for
from xlate.checking.timing.ratios import Measure
from xlate.project.config import Settings
from xlate.report.verdicts.means import means


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Average kernel execution time: 0.25 (s)", {("Average kernel execution time: # (s)", "s"): (0.25, False)}),
        ("Time (ms): 12", {("Time (ms): #", "ms"): (12, False)}),
        ("size 64: 3.5 GB/s", {("size 64: # GB/s", "GB/s"): (3.5, True)}),
        ("Total GFLOP/s = 273.5", {("Total GFLOP/s = #", "GFLOP/s"): (273.5, True)}),
        ("checksum: 12.5, 100 runs", {}),
    ],
)
def test_figures_by_their_units(line, expected):
    assert {figure: (value, is_rate(figure)) for figure, value in find_figures(line, ()).items()} == expected


def test_figures_by_pattern(tmp_path):
    text = "setup 9 ms\nscore=41.5\nsolve took 2.5 (us)\n"
    write(tmp_path, {"benchmarks.yaml": r"fft: {test: {regex: '(?:solve took )([0-9.+-e]+)'}}", "src/fft-cuda/a": ""})
    project = tmp_path / "src" / "fft-cuda"
    assert find_figures(text, patterns_for(project, Settings())) == {("solve took #", "us"): 2.5}
    assert find_figures(text, patterns_for(project, Settings(figures=(r"score=(\S+)",)))) == {("score=#", ""): 41.5}
    assert patterns_for(project.with_name("other-cuda"), Settings()) == ()


def test_ratio_and_interval():
    measure = Measure.of("kernel", "s", [1, 1, 1], [2 * math.exp(-0.01), 2, 2 * math.exp(0.01)])
    half = 4.303 * 0.01 / math.sqrt(3)
    assert measure.interval == pytest.approx((2 * math.exp(-half), 2 * math.exp(half)))
    assert str(measure) == "2.00 [1.95, 2.05]"
    assert Measure.of("rate", "GB/s", [4, 4, 4], [2, 2, 2], is_rate=True).slowdown == pytest.approx(2)
    for original, port in ([1, 1], [2, 2]), ([1, 1, 1], [1, 3, 0.5]), ([0, 0, 0], [1, 1, 1]):
        assert str(Measure.of("kernel", "s", original, port)) == "inconclusive"


@pytest.mark.parametrize("runs", [3, 7, 20])
def test_intervals_hold_the_true_ratio_95_times_in_100(runs):
    chance = random.Random(runs)

    def interval():
        original, port = ([scale * chance.lognormvariate(0, 0.1) for _ in range(runs)] for scale in (1, 1.3))
        return Measure.of("wall", "s", original, port).interval

    assert 930 < sum(low < 1.3 < high for low, high in (interval() for _ in range(1000))) < 970


def timed(seconds, settings, toolchains=("cuda-nvcc", "hip-nvidia"), devices=("H100", "H100"), order=None):
    """Times two stand-ins for programs on a GPU."""
    result = Result("a", "a", "hip", *map(Side, toolchains, devices), verdict=Verdict.MATCH)

    def program(number):
        def execute(variables, alone):
            assert alone and not variables
            (order if order is not None else []).append(number)
            return Outcome(0, "", "", seconds[number])

        return SimpleNamespace(build=SimpleNamespace(settings=settings), execute=execute)

    add_timings(result, program(0), program(1), sampling.CLOCKS[:1], ())
    return result


def test_runs_take_turns_after_a_warm_up():
    order = []
    result = timed((1, 2), Settings(repeat=3), order=order)
    assert order == [0, 1, 0, 1, 1, 0, 0, 1] and result.timings.measures[0].port == [2, 2, 2]
    (mean,) = means([result, timed((1, 8), Settings(repeat=1))])
    assert (mean.slowdown, mean.benchmarks) == (pytest.approx(4), 2)


@pytest.mark.parametrize(
    ("slowdown", "place", "fails", "caveat"),
    [
        (1.3, {}, True, ""),
        (1.1, {}, False, ""),
        (9, {"devices": ("H100", "MI250")}, False, "different devices"),
        (9, {"toolchains": ("cuda-emu", "hip-emu")}, False, "emulator"),
    ],
)
def test_max_slowdown(slowdown, place, fails, caveat):
    result = timed((1, slowdown), Settings(max_slowdown=1.2), **place)
    assert (result.failed, result.timings.caveat, result.verdict) == (fails, caveat, "match")
    assert result.reason.startswith("too slow: 1.30") == fails
