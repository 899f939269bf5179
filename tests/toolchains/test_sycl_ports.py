"""SYCL ports under icpx alone, and for NVIDIA's GPUs."""

import re
import subprocess
from pathlib import Path

import pytest
from helpers import (
    assert_prints_expected,
    corpus,
    sampled,
    xlate,
)

from xlate.toolchains import find

# Between them these use every header that has a path of its own for NVIDIA.
FOR_NVIDIA = ["warp-operations", "half-precision", "device-printf-assert", "divergent-barriers", "math-sweep"]


@pytest.fixture
def port(name, tmp_path):
    done = xlate("syclify", corpus(name), "-o", tmp_path / name)
    has_caveats = name.startswith("texture-") or name == "random-numbers"
    assert (done.returncode, set(re.findall(r"caveat \[(\w+)", done.stderr))) == (0, {"X201"} if has_caveats else set())
    return tmp_path / name


def make(directory, *words):
    tools = find.toolchain("sycl-dpcpp")
    environment = {"PATH": f"{Path(tools.compiler[0]).parent}:/usr/bin:/bin", "LD_LIBRARY_PATH": tools.runtime_dirs[0]}
    done = subprocess.run(["make", "-s", *words], cwd=directory, env=environment, capture_output=True, timeout=600)
    done.raw, done.stderr = done.stdout, done.stderr.decode("latin-1")
    return done


@pytest.mark.parametrize("name", sampled(["symbols-across-files"], []))
def test_port_builds_with_plain_make(name, port):
    """No wrapper and no xlate: only icpx."""
    assert_prints_expected(make(port, "run"), name)


@pytest.mark.parametrize("name", sampled(FOR_NVIDIA, ["half-precision"]))
def test_port_builds_for_nvidia(name, port):
    done = xlate("build", port, "--toolchain", "sycl-dpcpp", "--arch", "sm_90")
    assert done.returncode == 0, done.stderr
    assert b"sm_90" in Path(done.stdout.strip()).read_bytes()


@pytest.mark.parametrize("name", ["warp-ballot"])
def test_nvidia_takes_the_native_path(name, port):
    """The Makefile's own variable chooses the target. The code has real votes, and no flattened indices to divide."""
    toolkit = find.toolchain("sycl-dpcpp", "sm_90").target_flags[-1]
    done = make(port, "SYCL_TARGET=nvidia", f"CC=icpx {toolkit} -save-offload-code={port}")
    assert done.returncode == 0, done.stderr
    code = "".join(path.read_text() for path in port.glob("*.s"))
    assert "vote.sync.ballot" in code and not re.search(r"\b(rem|div)\.u", code)


@pytest.mark.parametrize("name", ["error-codes"])
def test_unknown_target_is_an_error(name, port):
    assert "SYCL_TARGET must be" in make(port, "SYCL_TARGET=fpga").stderr
