"""The emulator's adverse schedule: right programs do not notice it, and those that lack a wait do."""

import pytest
from helpers import MAKEFILE, assert_prints_expected, corpus, write, xlate

ADVERSE = {"XLATE_EMU_ADVERSE": "1"}
SOURCE = """
    #include <cstdio>
    __global__ void set(int *p, int value) { *p = value; }
    __global__ void copy(int *to, const int *from) { *to = *from; }
    __global__ void order(int *p) { *p = threadIdx.x + 10 * threadIdx.y + 100 * blockIdx.x; }
    __global__ void neighbour(int *p, bool waits) {
      __shared__ int s[96];
      if (threadIdx.x >= 90) return;
      s[threadIdx.x] = 0;
      __syncthreads();
      s[threadIdx.x] = threadIdx.x;
      if (waits) __syncthreads();
      if (threadIdx.x == 70) *p = s[7];
    }
    int main() {
      int *m, pageable = 0;
      cudaMallocManaged(&m, 64), cudaMemset(m, 0, 64), cudaDeviceSynchronize();
      cudaStream_t a, b, apart;
      cudaEvent_t done;
      cudaStreamCreate(&a), cudaStreamCreate(&b), cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
      cudaEventCreate(&done);
      set<<<1, 1, 0, a>>>(m, 1), cudaStreamSynchronize(b), printf("other stream %d\\n", m[0]);
      cudaStreamSynchronize(0), printf("default stream %d\\n", m[0]);
      set<<<1, 1, 0, apart>>>(m + 1, 1), cudaStreamSynchronize(0), printf("non-blocking %d\\n", m[1]);
      cudaEventRecord(done, apart), cudaStreamWaitEvent(b, done), copy<<<1, 1, 0, b>>>(m + 2, m + 1);
      cudaStreamSynchronize(b), printf("event %d\\n", m[2]);
      set<<<1, 1, 0, a>>>(m + 3, 1), copy<<<1, 1, 0, b>>>(m + 4, m + 3);
      cudaDeviceSynchronize(), printf("no event %d\\n", m[4]);
      set<<<1, 1>>>(m + 5, 1), cudaMemcpyAsync(&pageable, m + 5, 4, cudaMemcpyDeviceToHost, a);
      printf("pageable %d\\n", pageable);
      order<<<2, dim3(3, 2)>>>(m), neighbour<<<1, 96>>>(m + 1, true), neighbour<<<1, 96>>>(m + 2, false);
      cudaDeviceSynchronize(), printf("last %d barrier %d none %d\\n", m[0], m[1], m[2]);
    }
"""
PRINTED = (
    "other stream {}\ndefault stream 1\nnon-blocking {}\nevent 1\nno event {}\npageable 1\nlast {} barrier 7 none {}\n"
)


@pytest.mark.parametrize("toolchain", ["cuda-emu", "hip-amd-cpu"])
def test_only_what_is_waited_for_has_happened(toolchain, tmp_path):
    project = write(tmp_path / "a", {"main.cu": SOURCE, "Makefile": MAKEFILE})
    if toolchain != "cuda-emu":
        assert xlate("hipify", project, "-o", tmp_path / "b").returncode == 0
        project = tmp_path / "b"
    usual = xlate("run", project, "--toolchain", toolchain, env={"XLATE_EMU_THREADS": "1"})
    adverse = xlate("run", project, "--toolchain", toolchain, env=ADVERSE | {"XLATE_EMU_THREADS": "1"})
    assert usual.stdout == PRINTED.format(1, 1, 1, 112, 7), usual.stderr
    assert adverse.stdout == PRINTED.format(0, 0, 0, 0, 0), adverse.stderr


@pytest.mark.parametrize("name", ["streams-events-callbacks", "warp-operations", "grid-barrier"])
def test_right_programs_print_the_same(name):
    assert_prints_expected(xlate("run", corpus(name), "--toolchain", "cuda-emu", env=ADVERSE), name)
