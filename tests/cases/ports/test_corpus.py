"""Corpus programs and their HIP ports on the emulator, against their output on a real GPU."""

import pytest
from helpers import NEED_LIBRARIES, PROGRAMS, assert_prints_expected, corpus, sampled, xlate

EMULATED = [name for name in PROGRAMS if name not in NEED_LIBRARIES]
# `like_the_gpu` also runs a program by itself, without the compiler that `modules` calls when it runs.
BY_ITSELF = [name for name in EMULATED if name != "modules"]
BROAD = """
    atomics cooperative-groups cublas-basics half-precision intrinsic-sweep math-sweep own-overloads ptx-sweep
    runtime-tour symbols-across-files texture-grid texture-objects texture-references thrust-cub warp-operations
""".split()


@pytest.fixture
def port(name, tmp_path):
    done = xlate("hipify", corpus(name), "-o", tmp_path / name)
    assert done.returncode == 0, done.stderr
    return tmp_path / name


@pytest.mark.parametrize("name", sampled(EMULATED, set(BROAD) - NEED_LIBRARIES))
def test_original_on_the_emulator(name, like_the_gpu):
    if name in BY_ITSELF and (corpus(name) / "xlate-recording.json").exists():
        like_the_gpu(name, "cuda-emu")
    else:
        assert_prints_expected(xlate("run", corpus(name), "--toolchain", "cuda-emu"), name)


@pytest.mark.parametrize("name", BY_ITSELF)
def test_port_on_the_emulator(name, like_the_gpu):
    like_the_gpu(name, "hip-emu")


@pytest.mark.parametrize("name", sampled(EMULATED, [name for name in EMULATED if "warp" in name or "groups" in name]))
def test_port_with_32_lanes(name, port):
    assert_prints_expected(xlate("run", port, "--toolchain", "hip-emu", "--wave", 32), name)
