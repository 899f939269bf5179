"""Old CUDA, modernized or ported, computes what it did."""

import pytest
from helpers import CASES, xlate

OLD = CASES / "old-cuda"
# 2 * 6 + 3 + 100; lanes 1 and 3; the second texel, and then the mean of both.
EXPECTED = "result: 115 10 60 1\nresult: 115 10 40 1\n"


@pytest.fixture(scope="module")
def modern(tmp_path_factory):
    directory = tmp_path_factory.mktemp("modern") / "old-cuda"
    assert xlate("modernize", OLD, "-o", directory).returncode == 0
    return directory


def test_modern_code_is_left_alone(modern):
    assert xlate("modernize", modern, "--diff").stdout == ""


def test_the_meaning_is_kept(modern):
    assert [xlate("run", each, "--toolchain", "cuda-emu").stdout for each in (OLD, modern)] == [EXPECTED] * 2


@pytest.mark.parametrize(
    ("command", "toolchain", "source"),
    [
        ("hipify", "hip-emu", "old"),
        ("hipify", "hip-emu", "modern"),
        pytest.param("syclify", "sycl-dpcpp", "old", marks=pytest.mark.exhaustive),
    ],
)
def test_ports_of_references(command, toolchain, source, modern, tmp_path):
    assert xlate(command, OLD if source == "old" else modern, "-o", tmp_path).returncode == 0
    done = xlate("run", tmp_path, "--toolchain", toolchain)
    assert done.stdout == EXPECTED, done.stderr
