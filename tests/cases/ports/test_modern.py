"""Programs with the features of current CUDA, as originals and as ports. expected.txt is an NVIDIA H100's."""

import pytest
from helpers import CASES, xlate

MODERN = CASES / "modern"
PROGRAMS = sorted(path.parent.name for path in MODERN.glob("*/expected.txt"))
NOT_AS_SYCL = {"driver-api-gaps"}
ALWAYS = {
    "cuda-emu": PROGRAMS,
    "hip-amd-cpu": ["cublaslt-matmul", "ptx-tensor-ops"],
    "sycl-dpcpp": ["ptx-tensor-ops"],
}
CASES_TO_RUN = [
    pytest.param(name, toolchain, marks=() if name in always else pytest.mark.exhaustive)
    for toolchain, always in ALWAYS.items()
    for name in PROGRAMS
    if not (toolchain == "sycl-dpcpp" and name in NOT_AS_SYCL)
]


def project_for(toolchain, name, directory):
    if toolchain.startswith("cuda"):
        return MODERN / name
    done = xlate("hipify" if toolchain.startswith("hip") else "syclify", MODERN / name, "-o", directory)
    assert done.returncode == 0, done.stderr
    return directory


@pytest.mark.parametrize(("name", "toolchain"), CASES_TO_RUN)
def test_it_prints_what_is_expected(name, toolchain, tmp_path):
    done = xlate("run", project_for(toolchain, name, tmp_path), "--toolchain", toolchain, "--timeout", 300)
    assert (done.returncode, done.raw) == (0, (MODERN / name / "expected.txt").read_bytes()), done.stderr[-3000:]


@pytest.mark.exhaustive
@pytest.mark.parametrize("arch", ["gfx942", "gfx1100"])
@pytest.mark.parametrize("name", PROGRAMS)
def test_its_hip_port_builds_for_amd(name, arch, tmp_path):
    done = xlate("build", project_for("hip-amd", name, tmp_path), "--toolchain", "hip-amd", "--arch", arch)
    assert done.returncode == 0, done.stdout + done.stderr
