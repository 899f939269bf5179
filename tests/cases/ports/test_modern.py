"""Programs with the features of current CUDA, as originals and as ports."""

import pytest
from helpers import CASES, xlate

MODERN = CASES / "modern"
PROGRAMS = sorted(path.parent.name for path in MODERN.glob("*/expected.txt"))
NOT_AS_SYCL = {"driver-api-gaps", "modules"}
ALWAYS = {
    "cuda-emu": PROGRAMS,
    "hip-amd-cpu": "barrier-objects graph-shapes matrix-shapes modules small-numbers wide-groups".split(),
    "hip-emu": "driver-and-tools graph-shapes wide-groups".split(),
    "sycl-dpcpp": "barrier-objects graph-shapes heap-reuse matrix-shapes".split(),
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
@pytest.mark.parametrize(
    ("toolchain", "arch"), [("hip-amd", "gfx942"), ("hip-amd", "gfx1100"), ("hip-nvidia", "sm_90")]
)
@pytest.mark.parametrize("name", PROGRAMS)
def test_its_hip_port_builds_for_a_gpu(name, toolchain, arch, tmp_path):
    done = xlate("build", project_for(toolchain, name, tmp_path), "--toolchain", toolchain, "--arch", arch)
    assert done.returncode == 0, done.stdout + done.stderr
