"""The comparison of outputs."""

import pytest

from xlate.checking.evidence import shows_results
from xlate.checking.text.compare import Expectation
from xlate.checking.text.output import read_lines
from xlate.project.config import Settings


def compare(originals, port, **settings):
    chosen = Settings(**settings)
    runs = [read_lines(text, chosen) for text in ([originals] if isinstance(originals, str) else originals)]
    return Expectation(runs, chosen).compare(read_lines(port, chosen))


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
