"""The probes compile with the compilers for GPUs, where a failure would only cost the data check and a note."""

import pytest
from helpers import CASES, sampled, xlate

from xlate.building.driver import build
from xlate.project.config import Settings
from xlate.toolchains import find
from xlate.tracing.instrument import Instrumentation

PROGRAMS = ["verdicts/array-surface", "verdicts/host-register", "faulty", "library-memory"]


@pytest.mark.parametrize("toolchain", sampled(["cuda-nvcc", "hip-nvidia", "hip-amd"], ["cuda-nvcc"]))
@pytest.mark.parametrize("name", sampled(PROGRAMS, PROGRAMS[:1]))
def test_probes_compile(name, toolchain, tmp_path):
    project = CASES / name
    if toolchain != "cuda-nvcc":
        assert xlate("hipify", project, "-o", tmp_path).returncode == 0
        project = tmp_path
    built = build(project, find.toolchain(toolchain), Settings(), instrumentation=Instrumentation.PROBES)
    assert built.ok, built.log
