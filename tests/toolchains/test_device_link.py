"""A Makefile with a separate device link, under each compiler."""

from helpers import write, xlate

SPLIT_SOURCES = {
    "twice.cu": "__device__ int twice(int v) { return 2 * v; }",
    "kernel.cu": """
        __device__ int twice(int);
        __global__ void k(int *p) { *p = twice(21); }
        void launch(int *p) { k<<<1, 1>>>(p); }
    """,
    "main.cpp": """
        #include <cstdio>
        #include <cuda_runtime.h>
        void launch(int *);
        int main() {
          int *d, h;
          cudaMalloc(&d, 4), launch(d), cudaMemcpy(&h, d, 4, cudaMemcpyDeviceToHost);
          printf("%d\\n", h);
        }
    """,
    "Makefile": """
        CUDA_HOME = /opt/elsewhere/cuda
        NVCC = $(CUDA_HOME)/bin/nvcc
        SM = 70
        GENCODE = -gencode arch=compute_$(SM),code=sm_$(SM)
        app: main.o kernel.o twice.o link.o
        \t$(CXX) $^ -o $@ -L$(CUDA_HOME)/lib64 -lcudart
        link.o: kernel.o twice.o
        \t$(NVCC) $(GENCODE) -dlink $^ -o $@
        %.o: %.cu
        \t$(NVCC) $(GENCODE) -dc $< -o $@
        main.o: main.cpp
        \tg++ -I$(CUDA_HOME)/include -c $< -o $@
    """,
}


def test_separate_device_link_and_host_compiler(tmp_path):
    original, port = write(tmp_path / "a", SPLIT_SOURCES), tmp_path / "b"
    assert xlate("hipify", original, "-o", port).returncode == 0
    assert xlate("run", original, "--toolchain", "cuda-emu").stdout == "42\n"
    assert xlate("run", port, "--toolchain", "hip-emu").stdout == "42\n"
    for directory, toolchain in ((original, "cuda-nvcc"), (port, "hip-amd"), (port, "hip-nvidia")):
        done = xlate("build", directory, "--toolchain", toolchain)
        assert done.returncode == 0, done.stderr
