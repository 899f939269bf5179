"""NVIDIA's libraries on the emulator: its own Thrust and CUB, and the stand-ins for the math libraries."""

import pytest
from helpers import CASES, NEED_LIBRARIES, assert_prints_expected, corpus, sampled, verify, write, xlate

ALWAYS = ["cub-segments", "cublas-basics", "linear-algebra", "math-libraries", "random-numbers", "sparse-algebra"]
MAKEFILE = "main: main.cu\n\tnvcc main.cu -o main -lcublas\n\nrun: main\n\t./main\n"
SCALING = """
    #include <cstdio>
    #include <cublas_v2.h>
    int main() {
      float values[4] = {1, 2, 3, 4}, factor = 3, *device;
      cudaMalloc(&device, sizeof values);
      cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice);
      cublasHandle_t handle;
      cublasCreate(&handle);
      cublasSscal(handle, 4, &factor, device, 1);
      cudaMemcpy(values, device, sizeof values, cudaMemcpyDeviceToHost);
      printf("%g\\n", values[0]);
    }
"""
ON_THE_CPU = ("--toolchain", "cuda-emu,hip-amd-cpu", "--repeat", "0")


@pytest.mark.parametrize("name", sampled(sorted(NEED_LIBRARIES), ALWAYS))
def test_an_original_prints_what_the_gpu_did(name):
    assert_prints_expected(xlate("run", corpus(name), "--toolchain", "cuda-emu", "--timeout", 300), name)


def test_a_verdict_names_the_library_and_a_wrong_call_is_found(tmp_path):
    project = write(tmp_path / "a", {"main.cu": SCALING, "Makefile": MAKEFILE})
    status, result = verify(project, *ON_THE_CPU)
    assert (status, result["verdict"]) == (0, "match") and result["reason"].endswith("the CPU stood in for cuBLAS")

    xlate("hipify", project, "-o", tmp_path / "b")
    source = tmp_path / "b" / "main.cu"
    source.write_text(source.read_text().replace("handle, 4,", "handle, 3,"))
    status, result = verify(project, "--port", tmp_path / "b", *ON_THE_CPU)
    assert (status, result["verdict"]) == (1, "mismatch") and "device[3]" in result["reason"]


def test_a_call_without_a_stand_in_is_unsupported(tmp_path):
    source = SCALING.replace("cublasSscal(handle, 4, &factor, device, 1)", "cublasSrotg(handle, 0, 0, 0, 0)")
    _, result = verify(write(tmp_path, {"main.cu": source, "Makefile": MAKEFILE}), *ON_THE_CPU)
    assert result["verdict"] == "unsupported" and "cublasSrotg" in result["reason"]


def test_the_hosts_compiler_links_a_stand_in(tmp_path):
    makefile = MAKEFILE.replace("nvcc main.cu -o main", "nvcc -c main.cu\n\tg++ main.o -o main -lcudart")
    done = xlate("run", write(tmp_path, {"main.cu": SCALING, "Makefile": makefile}), "--toolchain", "cuda-emu")
    assert (done.returncode, done.stdout) == (0, "3\n"), done.stderr


@pytest.mark.exhaustive
def test_the_memory_of_thrust_and_cub_is_compared():
    status, result = verify(CASES / "library-memory", *ON_THE_CPU)
    assert (status, result["verdict"]) == (0, "match") and "in 3 buffers" in result["reason"]
