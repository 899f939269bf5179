"""A recording and a port of release 1 still serve in a verification."""

import shutil

import pytest
from helpers import RELEASE_1, verify


@pytest.fixture
def recorded(tmp_path):
    project = shutil.copytree(RELEASE_1 / "typed/suite/sum-cuda", tmp_path / "sum-cuda")
    shutil.copy(RELEASE_1 / "written/xlate-recording.json", project)
    return project


@pytest.mark.parametrize("arguments", [None, ["5"]])
def test_a_recording_is_the_baseline(recorded, arguments):
    status, result = verify(recorded, "--toolchain", "hip-emu", "--repeat", 0, program_arguments=arguments)
    assert (status, result["verdict"]) == (0, "match"), result["reason"]
    assert (result["original"]["recording"], result["original"]["directory"]) == (
        str(recorded / "xlate-recording.json"),
        None,
    )
    assert (result["evidence"]["device_values"], result["evidence"]["files"]) == (65, 1)


def test_a_recording_finds_a_fault_in_an_old_port(recorded, tmp_path):
    port = shutil.copytree(RELEASE_1 / "written/sum-hip", tmp_path / "sum-hip")
    (port / "main.cu").write_text((port / "main.cu").read_text().replace("* 0.5f;", "* 0.5f + (threadIdx.x == 7);"))
    status, result = verify(recorded, "--port", port, "--toolchain", "hip-emu")
    assert (status, result["verdict"], result["first_difference"]["kernel"]) == (1, "mismatch", "scale")
    assert result["original"]["recording"]
