"""CMake and autoconf projects under the vendors' compilers."""

from pathlib import Path

import pytest
from helpers import corpus, xlate


@pytest.mark.parametrize("name", ["cmake-project", "autoconf-project"])
def test_ports_build_for_amd(name, tmp_path):
    xlate("hipify", corpus(name), "-o", tmp_path)
    done = xlate("build", tmp_path, "--toolchain", "hip-amd", "--arch", "gfx942")
    assert done.returncode == 0, done.stderr
    assert [b"gfx942" in Path(path).read_bytes() for path in done.stdout.split()] == [True, True]
    assert xlate("hipify", tmp_path, "--diff").stdout == ""


def test_nvcc_builds_the_cmake_original():
    done = xlate("build", corpus("cmake-project"), "--toolchain", "cuda-nvcc")
    assert [Path(path).name for path in done.stdout.split()] == ["smooth", "squares"], done.stderr
