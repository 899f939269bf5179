"""SYCL ports of the corpus against their output on a real GPU."""

import re
import subprocess
from pathlib import Path

import pytest
from helpers import (
    MAKEFILE,
    NEED_LIBRARIES,
    NOT_AS_SYCL,
    PROGRAMS,
    SYCL_CAVEATS,
    assert_prints_expected,
    corpus,
    sampled,
    write,
    xlate,
)

from xlate.toolchains import find

PORTED = [name for name in PROGRAMS if name not in NOT_AS_SYCL]
# A port takes 20 s or more to compile. These cover the most.
ALWAYS_RUN = """
    barrier-objects divergent-barriers graph-shapes heap-reuse runtime-tour sparse-algebra
    cublas-basics texture-objects thrust-cub warp-operations
""".split()


@pytest.fixture
def port(name, tmp_path):
    done = xlate("syclify", corpus(name), "-o", tmp_path / name)
    has_caveats = name in SYCL_CAVEATS
    assert (done.returncode, set(re.findall(r"caveat \[(\w+)", done.stderr))) == (0, {"X201"} if has_caveats else set())
    return tmp_path / name


def make(directory, *words):
    tools = find.toolchain("sycl-dpcpp")
    environment = {"PATH": f"{Path(tools.compiler[0]).parent}:/usr/bin:/bin", "LD_LIBRARY_PATH": tools.runtime_dirs[0]}
    done = subprocess.run(["make", "-s", *words], cwd=directory, env=environment, capture_output=True, timeout=600)
    done.raw, done.stderr = done.stdout, done.stderr.decode("latin-1")
    return done


@pytest.mark.parametrize("name", sampled(PORTED, ALWAYS_RUN))
def test_port_on_the_cpu(name, port, like_the_gpu):
    if name in NEED_LIBRARIES:
        assert_prints_expected(make(port, "run"), name)
    else:
        like_the_gpu(name, "sycl-dpcpp")


@pytest.mark.exhaustive
def test_a_generator_on_the_host_keeps_its_state(tmp_path):
    source = """
        #include <cstdio>
        #include <thrust/generate.h>
        #include <thrust/host_vector.h>
        struct Counter { int last; int operator()() { return ++last; } };
        int main() {
          thrust::host_vector<int> values(3);
          thrust::generate(values.begin(), values.end(), Counter{4});
          printf("%d %d\\n", values[0], values[2]);
        }
    """
    xlate("syclify", write(tmp_path / "a", {"main.cu": source, "Makefile": MAKEFILE}), "-o", tmp_path / "b")
    assert make(tmp_path / "b", "run").stdout == b"5 7\n"
