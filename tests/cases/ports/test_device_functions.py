"""Device functions, operators and vector types of ports against what an NVIDIA GPU gave."""

import re
import subprocess
import sys

import pytest
from helpers import CASES, REPOSITORY, xlate


def measure(*arguments):
    script = REPOSITORY / "benchmarks/functions/measure.py"
    return subprocess.run([sys.executable, script, *arguments], capture_output=True, text=True)


def test_each_function_in_the_catalogue_is_recorded_or_excused():
    done = measure("check")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        pytest.param(["hip-emu", "--only", "^(Half|Complex)"], id="hip-emu-half"),
        pytest.param(["hip-amd-cpu", "--arch", "gfx90a"], id="gfx90a", marks=pytest.mark.exhaustive),
        pytest.param(["hip-amd-cpu", "--arch", "gfx1100"], id="gfx1100", marks=pytest.mark.exhaustive),
        pytest.param(["sycl-dpcpp"], id="sycl", marks=pytest.mark.exhaustive),
    ],
)
def test_no_function_differs_without_a_caveat(arguments):
    done = measure("compare", *arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(re.search(r"Half and bfloat16 +(\d+)", done.stdout)[1]) > 450


def test_the_comparison_sees_what_renaming_gets_wrong():
    done = measure("compare", "hip-amd-cpu", "--renaming-alone", "--only", r"cuCabsf|__half2int_r|: sinf")
    assert done.returncode == 1, done.stderr
    differing = set(re.findall(r"(?m)^differs: (\w+)", done.stdout))
    assert differing == {"cuCabsf", "__half2int_rn", "__half2int_ru", "__half2int_rd"}


@pytest.mark.parametrize("name", ["built-in-vectors", "narrow-operators"])
def test_a_port_prints_what_the_gpu_printed(name, tmp_path):
    program = CASES / "model" / name
    assert xlate("hipify", program, "-o", tmp_path).returncode == 0
    done = xlate("run", tmp_path, "--toolchain", "hip-amd-cpu")
    assert (done.returncode, done.raw) == (0, (program / "expected.txt").read_bytes()), done.stderr[-3000:]
