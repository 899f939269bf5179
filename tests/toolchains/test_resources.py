"""Registers, spills and shared memory, read from what each vendor's compiler makes."""

import re

import pytest
from helpers import MAKEFILE, write, xlate

SOURCE = """
    __global__ void hoard(float *p, int n) {
      float kept[200];
    #pragma unroll
      for (int i = 0; i < 200; i++) kept[i] = p[i * n + threadIdx.x];
      __syncthreads();
    #pragma unroll
      for (int i = 0; i < 200; i++) p[i + threadIdx.x] = kept[199 - i] * kept[i];
    }
    namespace own {
    __global__ void share(float *p) {
      __shared__ float tile[64];
      tile[threadIdx.x] = *p;
      __syncthreads();
      *p = tile[1];
    }
    }
    int main() { hoard<<<1, 1>>>(nullptr, 1), own::share<<<1, 64>>>(nullptr); }
"""


def listed(done):
    assert done.returncode == 0, done.stderr
    return {name: tuple(map(int, rest)) for *rest, name in re.findall(r"(?m)^ +(\d+) +(\d+) +(\d+)  (.*)", done.stdout)}


@pytest.fixture
def original(tmp_path):
    return write(tmp_path / "a", {"main.cu": SOURCE, "Makefile": MAKEFILE})


@pytest.mark.parametrize("arch", ["sm_80", "sm_90"])
def test_nvidias_are_those_that_its_assembler_prints(arch, original):
    makefile = "main: main.cu\n\tnvcc --resource-usage -maxrregcount 32 main.cu -o main\n"
    done = xlate(
        "build", write(original, {"Makefile": makefile}), "--toolchain", "cuda-nvcc", "--arch", arch, "--resources"
    )
    stack, registers = re.search(
        r"(?s)properties for _Z5hoard\w+\s+(\d+) bytes stack.*?Used (\d+)", done.stderr
    ).groups()
    kernels = listed(done)
    assert kernels["hoard"] == (int(registers), int(stack), 0) and kernels["own::share"][1:] == (0, 256)


@pytest.mark.parametrize(
    ("command", "toolchain", "arch"),
    [("hipify", "hip-amd", "gfx942"), pytest.param("syclify", "sycl-dpcpp", "pvc", marks=pytest.mark.exhaustive)],
)
def test_a_kernel_that_spills_only_in_the_port_is_named(command, toolchain, arch, original, tmp_path):
    xlate(command, original, "-o", tmp_path / "port")
    done = xlate("build", tmp_path / "port", "--toolchain", toolchain, "--arch", arch, "--original", original)
    kernels = listed(done)
    assert list(kernels) == ["hoard", "own::share"] and kernels["own::share"][1:] == (0, 256)
    assert re.findall(r"`(.*)` spills (\d+)", done.stdout) == [("hoard", str(kernels["hoard"][1]))]
