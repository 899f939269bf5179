"""SYCL ports of the corpus against their output on a real GPU."""

import re
import subprocess
from pathlib import Path

import pytest
from conftest import CORPUS, MAKEFILE, NEED_LIBRARIES, PROGRAMS, assert_prints_expected, sampled, write, xlate

from xlate.cpp.tokens import Tokens, read_source
from xlate.toolchains import find

DIAGNOSED = {"indirect-calls-recursion": "X107", "grid-barrier": "X101"}
PORTED = [name for name in PROGRAMS if name not in DIAGNOSED]
# A port takes 20 s or more to compile. These cover the most.
ALWAYS_RUN = """
    cublas-basics divergent-barriers half-precision runtime-tour scan texture-objects texture-references thrust-cub
    warp-operations
""".split()
# Between them these use every header that has a path of its own for NVIDIA.
FOR_NVIDIA = ["warp-operations", "half-precision", "device-printf-assert", "divergent-barriers", "math-sweep"]
# These have a meaning of their own for some of CUDA's names, or build them with `##`.
KEEP_NAMES = {"lookalike-identifiers", "own-overloads", "version-guards", "token-pasting", "intrinsic-sweep"}
KEEP_NAMES |= {"inactive-branches"}  # an unfinished launch under `#if 0`
CUDA_NAME = re.compile(
    r"cuda[A-Z]\w+|__(global|device|shared|constant)__|__sync\w+|__shfl\w*|threadIdx|atomic[A-Z]\w+|<<<"
)


@pytest.fixture
def port(name, tmp_path):
    done = xlate("syclify", CORPUS / name, "-o", tmp_path / name)
    has_caveats = name.startswith("texture-") or name == "random-numbers"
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


@pytest.mark.parametrize("name", PORTED)
def test_no_cuda_name_is_left(name, port):
    sources = [path for path in port.rglob("*") if path.suffix in (".cpp", ".cc", ".hpp", ".h")]
    words = {word for path in sources for word in Tokens(read_source(path)).text}
    assert name in KEEP_NAMES or not set(filter(CUDA_NAME.fullmatch, words))
    assert xlate("syclify", port, "--diff").stdout == ""


@pytest.mark.parametrize("name", sampled(["symbols-across-files"], []))
def test_port_builds_with_plain_make(name, port):
    """No wrapper and no xlate: only icpx."""
    assert_prints_expected(make(port, "run"), name)


@pytest.mark.parametrize("name", sorted(DIAGNOSED))
def test_what_cannot_be_ported_is_located(name):
    done = xlate("syclify", CORPUS / name, "--dry-run")
    assert done.returncode == 1 and re.search(rf"main\.cu:\d+:\d+: unsupported \[{DIAGNOSED[name]}\]", done.stderr)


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
