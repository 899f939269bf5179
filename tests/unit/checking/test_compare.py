"""The comparison of outputs."""

import cProfile
import pstats

import pytest

from xlate.checking.evidence import shows_results
from xlate.checking.text.alignment import align
from xlate.checking.text.compare import Expectation
from xlate.checking.text.kernel_prints import kernel_patterns, with_kernels_lines_last
from xlate.checking.text.output import read_lines
from xlate.checking.variation import Cause, Runs, Tolerance, Variation
from xlate.cpp.model.program import program_of
from xlate.project.config import Settings


def compare(originals, port, **settings):
    chosen = Settings(**settings)
    runs = [read_lines(text, chosen) for text in ([originals] if isinstance(originals, str) else originals)]
    return Expectation(Runs(runs), Tolerance(chosen.rtol, chosen.atol, is_final=True)).compare(read_lines(port, chosen))


@pytest.mark.parametrize(
    ("original", "port"),
    [
        ("sum = 1000.001", "sum =  1000.002"),
        ("error 3.5e-08", "error 4.1e-08"),
        ("5", "5.000001"),
        ("nan inf", "-nan inf"),
        ("Average kernel time: 0.25", "Average kernel time: 19"),
        ("copy 12.5 (us), 3GB/s, 40% of peak", "copy 99.1 (us), 8GB/s, 12% of peak"),
        ("rate 1.5 GFLOP/s, 7 million cells per second", "rate 9.5 GFLOP/s, 2 million cells per second"),
        ("fast 1 ms\nslow 2 ms\nPASS", "slow 1 ms\nfast 2 ms\nPASS"),
        (
            "A\nx 1 ms\ny 2 ms\nB\nx 1 ms\ny 2 ms\nC\nx 1 ms\ny 2 ms",
            "A\ny 1 ms\nx 2 ms\nB\ny 1 ms\nx 2 ms\nC\ny 1 ms\nx 2 ms",
        ),
        ("Timings (us):\n\t46.068 shared atomics", "Timings (us):\n\t81.444 shared atomics"),
        ("[1766300000123] loaded", "[1766300009876] loaded"),
        ("Memory usage: 1200 KB", "Memory usage: 1356 KB"),
        ("Lookups/s: 1,505,312", "Lookups/s: 821,312"),
        ("Name  N  Min (s)  Max\n----\nbig fill 8 0.5 0.7", "Name  N  Min (s)  Max\n----\nbig fill 8 0.1 0.9"),
        ("overlap 30 %", "overlap 45 %"),
        ("main.cu:21: status 1", "main.cu:23: status 1"),
        ("started 10:01:02", "started 11:15:00"),
        ("CUDA says cudaMalloc is fine", "HIP says hipMalloc is fine"),
    ],
)
def test_agree(original, port):
    comparison = compare(original, port)
    assert comparison.compared and not comparison.differences


@pytest.mark.parametrize(
    ("original", "port"),
    [
        ("count 1000000000", "count 1000000001"),
        ("sum = 1.00", "sum = 1.01"),
        ("sum = 1.0", "sum = nan"),
        ("inf", "-inf"),
        ("hash 40d77d77", "hash 40d77d78"),
        ("hash 1e400000", "hash 1e500000"),
        ("time 3 ms, checksum 17", "time 3 ms, checksum 18"),
        ("error at time 2.0 = 0.5", "error at time 2.0 = 0.6"),
        ("4 s = 1", "5 s = 1"),
        ("time step 0.01", "time step 0.02"),
        ("Timings:\n  residual 0.5", "Timings:\n  residual 0.6"),
        ("Name  N  Min (s)  Error\nfill 8 0.5 0.7", "Name  N  Min (s)  Error\nfill 8 0.5 0.9"),
        ("Warm up, then time the kernel\ncount 17", "Warm up, then time the kernel\ncount 18"),
        ("values 1,505,312", "values 1,505,313"),
        ("PASS", "FAIL"),
        ("a\nPASS", "a"),
        ("a", "a\nb"),
        ("a 1\nb 2", "b 2\na 1"),
    ],
)
def test_differ(original, port):
    assert len(compare(original, port).differences) >= 1


def test_only_what_varies_is_masked():
    runs = ["seed 1 sum 5", "seed 2 sum 5"]
    assert (compare(runs, "seed 9 sum 5").varying, compare(runs, "seed 9 sum 5").differences) == (1, [])
    assert compare(runs, "seed 9 sum 6").differences[0].detail == "5 became 6"


def test_lines_in_varying_order_are_sorted_not_masked():
    runs = ["t 1\nt 2\nt 3", "t 3\nt 1\nt 2"]
    assert not compare(runs, "t 2\nt 3\nt 1").differences
    assert compare(runs, "t 2\nt 4\nt 1").differences


def test_a_failure_is_never_masked():
    assert compare(["alpha", "beta"], "FAIL").differences


def test_settings():
    assert not compare("x 1.0", "x 1.05", rtol=0.1).differences
    assert not compare("host a\nx 1", "host b\nx 1", ignore=("^host",)).differences
    assert compare("all good", "all good", pass_pattern="good").compared[0][0].passes


@pytest.mark.parametrize(
    ("text", "evidence"),
    [
        ("Average time of 100 runs: 3.5 ms", False),
        ("Grid size: 64 x 64\nN = 5\nrounds 77\ntime: 3 ms", False),
        ("checksum: nan", False),
        ("", False),
        ("time: 3 ms\nPASS", True),
        ("time: 3 ms, checksum: 12", True),
        ("8 bytes: 1 2 3 4", True),
    ],
)
def test_evidence(text, evidence):
    assert shows_results(compare(text, text), {"77"}) == evidence


def lines(text):
    return read_lines(text, Settings())


def differs(runs, port, vouched=False):
    expectation = Expectation(runs.map(lines), Tolerance(1e-5, None, is_final=True), vouched=vouched)
    return bool(expectation.compare(lines(port)).differences)


def test_a_printed_real_may_move_as_rounding_moves_it():
    rounded = [Variation(Cause.ROUNDING, "error 0.0 sum 4e-12", ("error 2e-07 sum 4e-12", "error 1e-07 sum 4e-12"))]
    runs = Runs(["error 0.0 sum 4e-12"], rounded)
    assert not differs(runs, "error 3.0e-07 sum 4e-12")
    assert differs(runs, "error 0.05 sum 4e-12") and differs(runs, "error 0.0 sum -8e-07")


def test_a_sum_that_varies_a_little_is_still_compared():
    runs = Runs(["sum 34078.1", "sum 34078.9"], with_fast_clocks="sum 34078.3")
    assert not differs(runs, "sum 34080.0", vouched=True) and differs(runs, "sum 33000.0", vouched=True)


def test_the_last_digit_may_flip_where_the_data_agrees():
    assert not differs(Runs(["mean 0.13"]), "mean 0.12", vouched=True)
    assert differs(Runs(["mean 0.13"]), "mean 0.11", vouched=True) and differs(Runs(["mean 0.13"]), "mean 0.12")


def test_a_timing_is_known_by_where_it_comes_from():
    text = "score {}\ntravel time {}\npeak {} GB/s".format
    runs = Runs([text(1.5, 40, 900)], with_fast_clocks=text(1720.0, 40, 900), without_kernels=text(0.1, 0, 900))
    assert not differs(runs, text(2.5, 40, 100))
    assert differs(runs, text(1.5, 41, 900))


@pytest.mark.parametrize(
    ("line", "fails"),
    [
        ("Error: out of memory", True),
        ("launch failed", True),
        ("WARNING: failed to load a cache", False),
        ("ok", False),
    ],
)
def test_an_error_that_only_the_port_prints(line, fails):
    found = Expectation(Runs([[]]), Tolerance(0, None)).compare(lines(line), extra_lines_allowed=True)
    assert (len(found.differences), len(found.extra)) == (fails, not fails)


@pytest.mark.parametrize(
    ("a", "b", "unequal"),
    [
        ("aaaa", "aaxaa", [(None, 2)]),
        ("aaxaa", "aaaa", [(2, None)]),
        ("aaaa", "axaa", [(1, 1)]),
        ("abcd", "xabc", [(None, 0), (3, None)]),
        ("ab", "a" + "x" * 100 + "b", [(None, j) for j in range(1, 101)]),
    ],
)
def test_alignment(a, b, unequal):
    assert [(i, j) for i, j in align(a, b) if None in (i, j) or a[i] != b[j]] == unequal


@pytest.mark.parametrize("other", ["aaab", "b", "ab", "bbba"])
def test_alignment_takes_linear_work(other):
    def calls(count):
        with cProfile.Profile() as profile:
            list(align("aaaa" * count, other * count))
        return pstats.Stats(profile).total_calls

    assert calls(1000) < 12 * calls(100)


def test_only_the_lines_of_kernels_are_sorted():
    source = r"""
        __device__ void tell(int i) { printf("thread %d: " "%5.2f%%\n", i, 1.0); printf("%s\n", "x"); }
        __global__ void k() { tell(1); }
        int main() { printf("step %d\n", 1); }"""
    patterns = kernel_patterns(program_of(source)[0])
    text = "step 2\nthread 7:  1.00%\nstep 1\nthread 3: 11.00%"
    ordered = [line.text for line in with_kernels_lines_last(lines(text), patterns)]
    assert ordered == ["step 2", "step 1", "thread 3: 11.00%", "thread 7:  1.00%"]
