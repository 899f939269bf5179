"""Programs on which a vendor's compiler or headers differ from NVIDIA's. Each one's what.txt says how."""

import re

import pytest
from helpers import CASES, HIP_MAKEFILE, sampled, verify, write, xlate

PROGRAMS = {
    path.parent.name: path.parent for each in ("vendors", "intel") for path in CASES.glob(f"{each}/*/expected.txt")
}
# They call cuBLAS or the driver, or have a kernel that waits for the host.
NEED_A_GPU_AS_HIP = {"blas-math-mode", "cmake-driver-library", "launches"}
AS_HIP = sorted(set(PROGRAMS) - NEED_A_GPU_AS_HIP)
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


def assert_port_prints_expected(name, command, directory, *options):
    assert xlate(command, PROGRAMS[name], "-o", directory).returncode == 0
    done = xlate("run", directory, *options, "--timeout", 300)
    assert (done.returncode, done.raw) == (0, (PROGRAMS[name] / "expected.txt").read_bytes()), done.stderr[-3000:]


@pytest.mark.parametrize("arch", sampled(["gfx90a", "gfx1100"], ["gfx90a"]))
@pytest.mark.parametrize("name", sampled(AS_HIP, ["half-nan-comparisons", "host-fast-math"]))
def test_amds_code_prints_what_the_gpu_printed(name, arch, tmp_path):
    assert_port_prints_expected(name, "hipify", tmp_path, "--toolchain", "hip-amd-cpu", "--arch", arch)


@pytest.mark.parametrize("name", [*AMDS_LINES, "host-fast-math"])
def test_the_emulator_prints_what_the_gpu_printed(name, tmp_path):
    assert_port_prints_expected(name, "hipify", tmp_path, "--toolchain", "hip-emu")


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", sorted(path.parent.name for path in CASES.glob("vendors/*/expected.txt")))
def test_a_sycl_port_prints_what_the_gpu_printed(name, tmp_path):
    """test_sycl_intel.py runs those of `intel`."""
    assert_port_prints_expected(name, "syclify", tmp_path, "--toolchain", "sycl-dpcpp", "--device", "*:cpu")


def by_renaming_alone(name, directory):
    source = (PROGRAMS[name] / "main.cu").read_text().replace("<cuComplex.h>", "<hip/hip_complex.h>")
    source = re.sub(r"\b(make_)?cu(?:da)?(?=[A-Z])", r"\1hip", re.sub(r"<cuda_(\w+).h>", r"<hip/hip_\1.h>", source))
    return write(directory, {"main.cu": "#include <hip/hip_runtime.h>\n" + source, "Makefile": HIP_MAKEFILE})


@pytest.mark.parametrize("toolchain", sampled(["hip-emu", "hip-amd-cpu"], ["hip-emu"]))
@pytest.mark.parametrize("name", AMDS_LINES)
def test_the_emulator_is_as_wrong_after_renaming_alone_as_amds_code(name, toolchain, tmp_path):
    done = xlate("run", by_renaming_alone(name, tmp_path), "--toolchain", toolchain)
    assert done.returncode == 0, done.stderr
    wrong = set(done.stdout.replace("-nan", "nan").splitlines())
    wrong -= set((PROGRAMS[name] / "expected.txt").read_text().splitlines())
    assert {line for line in wrong if not line.startswith("weights")} == AMDS_LINES[name]


@pytest.mark.parametrize("name", sampled(AMDS_LINES, ["complex-range"]))
def test_renaming_alone_is_a_mismatch(name, tmp_path):
    port = by_renaming_alone(name, tmp_path)
    status, result = verify(PROGRAMS[name], "--port", port, "--toolchain", "hip-amd-cpu", "--repeat", "0")
    assert (status, result["verdict"]) == (1, "mismatch"), result["reason"]
