"""Behaviour of the emulator that the corpus does not reach."""

import subprocess

import pytest
from helpers import CASES, HIP_MAKEFILE, MAKEFILE, corpus, write, xlate

from xlate.emulator import EMULATOR

HARNESS = """
#include <cstdio>
%s
int main() {
  long long *out;
  gpuMallocManaged(&out, 64 * sizeof *out);
  k<<<%s>>>(out);
  int status = gpuDeviceSynchronize();
  printf("%%d: %%llx %%llx %%llx\\n", status, out[0], out[1], out[2]);
}
"""


@pytest.fixture
def run(tmp_path):
    def run(kernel, geometry="1, 64", language="cuda", *options, env=None):
        source = (HARNESS % (kernel, geometry)).replace("gpu", language)
        hip = language == "hip"
        write(
            tmp_path,
            {"main.cu": "#include <hip/hip_runtime.h>\n" * hip + source, "Makefile": HIP_MAKEFILE if hip else MAKEFILE},
        )
        return xlate("run", tmp_path, "--toolchain", f"{language}-emu", "--timeout", 60, *options, env=env)

    return run


@pytest.mark.parametrize("language", ["cuda", "hip"])
def test_thrusts_pairs_and_tuples(language, run):
    kernel = """#include <thrust/pair.h>
    #include <thrust/tuple.h>
    __global__ void k(long long *out) {
      __shared__ thrust::pair<int, int> pair;
      pair = thrust::make_pair(1, 2);
      thrust::tie(out[0], out[1]) = thrust::make_tuple(pair.second, thrust::get<0>(pair));
      out[2] = thrust::tuple_size<thrust::tuple<int, char, float>>::value;
    }"""
    assert run(kernel, "1, 1", language).stdout == "0: 2 1 3\n"


@pytest.mark.parametrize(("wave", "expected"), [(64, "0: ffffffffffffffff 40 28\n"), (32, "0: ffffffff 20 8\n")])
def test_hip_has_wavefronts(wave, expected, run):
    kernel = """__global__ void k(long long *out) {
      long long all = __ballot(1), other = __shfl((int)threadIdx.x, 40);
      if (threadIdx.x == 0) out[0] = all, out[1] = warpSize, out[2] = other;
    }"""
    assert run(kernel, "1, 64", "hip", "--wave", wave).stdout == expected


def test_active_lanes_follow_control_flow(run):
    """Lanes that skip a branch or leave a loop wait for the others, and are not counted until they are rejoined."""
    kernel = """__device__ long long active() { return __ballot(1); }
    __global__ void k(long long *out) {
      int t = threadIdx.x;
      long long in_branch = 0, in_loop = 0;
      for (int i = 0; i < 2; ++i) {
        active();
        if (t % 4 == 0) in_branch = active();
      }
      for (int i = 0; i < 8 - t; ++i) if (i == 3) in_loop = active(); else active();
      long long after = active();
      if (t == 0) out[0] = in_branch, out[1] = in_loop, out[2] = after;
    }"""
    assert run(kernel, "1, 16", "hip").stdout == "0: 1111 1f ffff\n"


@pytest.mark.parametrize("call", ["__syncwarp()", "__shfl_sync(~0u, 1, 0)", "cudaFree(out)", "__vadd4(1, 2)"])
def test_hip_lacks_what_hip_lacks(call, run):
    done = run(f"__global__ void k(long long *out) {{ {call}; }}", "1, 1", "hip")
    assert done.returncode == 1 and call.partition("(")[0] in done.stderr


@pytest.mark.parametrize("language", ["cuda", "hip"])
@pytest.mark.parametrize("source", sorted((CASES / "emulator").glob("*.cu")), ids=lambda path: path.stem)
def test_device_code_behind_classes_lambdas_and_scopes(source, language, tmp_path):
    """Each program prints the cases that go wrong."""
    project = write(tmp_path / "cuda", {"main.cu": source.read_text(), "Makefile": MAKEFILE})
    if language == "hip":
        assert xlate("hipify", project, "-o", tmp_path / "hip").returncode == 0
    done = xlate("run", tmp_path / language, "--toolchain", f"{language}-emu", "--timeout", 60)
    assert (done.returncode, done.stdout) == (0, "done\n"), done.stderr[-3000:]


def test_active_lanes_follow_a_call_into_another_file(tmp_path):
    kernel = """__device__ long long active();
    __global__ void k(long long *out) {
      if (threadIdx.x % 2 == 0) out[0] = active();
      out[1] = active(), out[2] = 0;
    }"""
    files = {
        "main.cu": (HARNESS % (kernel, "1, 8")).replace("gpu", "cuda"),
        "active.cu": "__device__ long long active() { return __activemask(); }\n",
        "Makefile": "main: main.cu active.cu\n\tnvcc -rdc=true $^ -o $@\nrun: main\n\t./main\n",
    }
    assert xlate("run", write(tmp_path, files), "--toolchain", "cuda-emu").stdout == "0: 55 ff 0\n"


def test_deadlock_is_reported(run):
    done = run("__global__ void k(long long *) { if (threadIdx.x < 16) __syncwarp(); __syncthreads(); }")
    assert done.returncode == 134 and "deadlock in kernel k, block (0,0,0)" in done.stderr


def test_threads_and_blocks_may_wait_for_later_ones(run):
    kernel = """__global__ void k(long long *out) {
      volatile long long *flag = out + 1;
      bool last = blockIdx.x == gridDim.x - 1 && threadIdx.x == 63;
      if (last) *flag = 7;
      else if (threadIdx.x == 0) { while (*flag == 0) {} atomicAdd((int *)out, 1); }
    }"""
    assert run(kernel, "8, 64", env={"XLATE_EMU_THREADS": "1"}).stdout == "0: 8 7 0\n"


def test_a_lane_that_polls_for_long_is_not_left_behind(run):
    kernel = """__global__ void k(long long *out) {
      volatile long long *zero = out + 1;
      for (int i = 0; i < (threadIdx.x == 3 ? 5000 : 1); ++i) out[2] += *zero;
      long long active = __ballot(1);
      if (threadIdx.x == 0) out[0] = active;
    }"""
    assert run(kernel, "1, 8", "hip").stdout == "0: ff 0 0\n"


def test_failed_assert_is_a_sticky_error(run):
    done = run("#include <cassert>\n__global__ void k(long long *out) { assert(threadIdx.x != 5); __syncthreads(); }")
    assert done.stdout.startswith("710:") and "thread: [5,0,0] Assertion `threadIdx.x != 5` failed" in done.stderr


def test_device_output_waits_for_a_synchronise(tmp_path):
    source = """#include <cstdio>
        __global__ void k() { printf("block %d\\n", blockIdx.x); }
        int main() { k<<<3, 1>>>(); puts("host"); cudaDeviceSynchronize(); puts("end"); }"""
    done = xlate("run", write(tmp_path, {"main.cu": source, "Makefile": MAKEFILE}), "--toolchain", "cuda-emu")
    assert done.stdout == "host\nblock 0\nblock 1\nblock 2\nend\n"


def test_unsupported_ptx_stops_the_program(run):
    done = run('__global__ void k(long long *) { asm("wgmma.commit_group.sync.aligned;"); }')
    assert done.returncode == 134 and "wgmma.commit_group" in done.stderr


def test_ucontext_fallback():
    case = corpus("cooperative-groups")
    done = xlate("run", case, "--toolchain", "cuda-emu", env={"XLATE_CXX": "g++ -DXLATE_EMU_UCONTEXT"})
    assert done.stdout == (case / "expected.txt").read_text()


@pytest.mark.parametrize("language", ["cuda", "hip"])
def test_headers_have_no_warnings(language):
    headers = sorted((EMULATOR / language).rglob("*.h"))
    marks = ["-D__xlate_device__=", "-D__xlate_host__=", "-D__xlate_shared__=static", "-DXLATE_EMU_LOWERING"]
    marks.append(f"-I{EMULATOR / language}")
    command = ["g++", "-std=c++17", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", *marks, "-x", "c++", "-"]
    extra = sorted((EMULATOR / "runtime").glob("*.cpp")) if language == "cuda" else []
    done = subprocess.run(
        [*command, *extra], input="".join(f'#include "{h}"\n' for h in headers), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
