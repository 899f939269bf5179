"""Device functions, operators and vector types of ports against what an NVIDIA GPU gave."""

import re
import subprocess
import sys

import pytest
from helpers import CASES, REPOSITORY, xlate

VENDORS = ["half-to-int-rounding", "half-nan-comparisons", "complex-range", "double4-layout"]
# What AMD's compiled code prints for a port by renaming alone, where it is not what the GPU printed.
AMDS_LINES = {
    "half-to-int-rounding": {"2 -2 2 2 2 2052 2048 "},
    "half-nan-comparisons": {
        "ne: 1 0 1 1 1 0",
        "<=: 1 1 1 1 1 1",
        ">=: 0 1 1 1 1 1",
        "ne2: 1 0 1 1 1 0",
        "bne2: 1 0 1 1 1 0",
        "bequ2: 0 1 0 0 0 1",
        "bgeu2: 0 1 0 0 0 1",
    },
    "complex-range": {"inf 0 nan"},
    "double4-layout": {
        "double4: host 32 32 24, device 32 32 24",
        "Body: host 96 32 64, device 96 32 64",
        "Span: host 96 32 64, device 96 32 64",
    },
}


def measure(*arguments):
    script = REPOSITORY / "benchmarks/functions/run.py"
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


@pytest.mark.parametrize("name", VENDORS)
def test_a_port_by_renaming_alone_is_as_wrong_on_the_emulator_as_with_amds_headers(name, tmp_path):
    source = (CASES / "vendors" / name / "main.cu").read_text()
    source = re.sub(r"<cuda_(\w+).h>", r"<hip/hip_\1.h>", source.replace("<cuComplex.h>", "<hip/hip_complex.h>"))
    (tmp_path / "main.cu").write_text(re.sub(r"\b(make_)?cu(?:da)?(?=[A-Z])", r"\1hip", source))
    (tmp_path / "Makefile").write_text("main: main.cu\n\thipcc -std=c++17 main.cu -o main\n")
    done = xlate("run", tmp_path, "--toolchain", "hip-emu")
    assert done.returncode == 0, done.stderr
    wrong = set(done.stdout.replace("-nan", "nan").splitlines())
    wrong -= set((CASES / "vendors" / name / "expected.txt").read_text().splitlines())
    assert {line for line in wrong if not line.startswith("weights")} == AMDS_LINES[name]


@pytest.mark.parametrize(
    ("program", "toolchain"),
    [
        ("model/built-in-vectors", "hip-amd-cpu"),
        ("model/narrow-operators", "hip-amd-cpu"),
        *((f"vendors/{name}", "hip-emu") for name in VENDORS),
    ],
)
def test_a_port_prints_what_the_gpu_printed(program, toolchain, tmp_path):
    assert xlate("hipify", CASES / program, "-o", tmp_path).returncode == 0
    done = xlate("run", tmp_path, "--toolchain", toolchain)
    assert (done.returncode, done.raw) == (0, (CASES / program / "expected.txt").read_bytes()), done.stderr[-3000:]
