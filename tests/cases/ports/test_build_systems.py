"""CMake and autoconf projects and native variants, built and run."""

import json
import shutil
from pathlib import Path

import pytest
from helpers import CASES, MAKEFILE, corpus, verify, write, xlate

from xlate.toolchains import find

KERNEL = """
    #include <cstdio>
    __device__ int total;
    __global__ void add() { atomicAdd(&total, threadIdx.x * FACTOR); }
    int main() {
      int sum = 0;
      add<<<1, 64>>>();
      cudaMemcpyFromSymbol(&sum, total, sizeof sum);
      printf("sum: %d\\nkernel time: 5 us\\n", sum);
    }
"""


def results(*arguments):
    done = xlate("verify", *arguments, "--repeat", 0, "--json", "-")
    return {each["benchmark"]: each for each in json.loads(done.stdout)["results"]}


@pytest.mark.parametrize("toolchain", ["hip-emu", "sycl-dpcpp"])
@pytest.mark.parametrize(
    ("name", "commands"),
    [
        (
            "cmake-project",
            {
                "smooth": "cd xlate-build && ./smooth ../data/samples.txt 3",
                "squares": "cd xlate-build && ./squares 100",
            },
        ),
        ("autoconf-project", {"last": "cd tools && ./last", "total": "cd tools && ./total 5"}),
    ],
)
def test_each_program_verifies(name, commands, toolchain):
    found = results(corpus(name), "--toolchain", f"cuda-emu,{toolchain}")
    assert {key: (each["verdict"], each["port"]["commands"]) for key, each in found.items()} == {
        f"{name}/{program}": ("match", [command]) for program, command in commands.items()
    }, [each["details"] for each in found.values()]
    assert all(each["evidence"]["device_data_suffices"] for each in found.values())


def test_one_failing_program_does_not_stop_the_others(tmp_path):
    project = shutil.copytree(corpus("cmake-project"), tmp_path / "tree")
    (project / "src/smooth.cpp").write_text("int main() { return oops; }")
    built = xlate("build", project, "--toolchain", "cuda-emu")
    assert (built.returncode, Path(built.stdout.strip()).name) == (1, "squares")
    assert "xlate-build/smooth was not built" in built.stderr
    assert xlate("run", project, "--toolchain", "cuda-emu", "--program", "squares").stdout == "sum: 328350\n"


def test_run_asks_which_program():
    done = xlate("run", corpus("cmake-project"), "--toolchain", "cuda-emu")
    assert done.returncode == 2 and "smooth, xlate-build/squares. Choose one with --program" in done.stderr


def test_find_cuda(tmp_path):
    lists = """
        cmake_minimum_required(VERSION 3.10)
        project(old)
        find_package(CUDA 7.5 REQUIRED)
        include_directories(${CUDA_INCLUDE_DIRS} ../shared)
        set(CUDA_NVCC_FLAGS "${CUDA_NVCC_FLAGS} -gencode arch=compute_30,code=sm_30 --use_fast_math")
        if(CUDA_FOUND)
          CUDA_ADD_EXECUTABLE(sum main.cu OPTIONS -DBASE=2 -lineinfo)
          target_link_libraries(sum ${CUDA_LIBRARIES})
        endif()
    """
    files = {
        "old/CMakeLists.txt": lists,
        "old/main.cu": "#include <factor.h>\n" + KERNEL,
        "shared/factor.h": "#define FACTOR BASE\n",
    }
    (result,) = results(write(tmp_path, files) / "old", "--toolchain", "hip-emu").values()
    assert result["verdict"] == "match", result["details"]


def test_native_variants(tmp_path):
    shutil.copytree(CASES / "opencl-sum", tmp_path / "sum-opencl")
    headers = Path(find.toolchain("sycl-dpcpp").compiler[0]).resolve().parents[1] / "include"
    settings = f"""
        [variants.opencl]
        directory = "../sum-opencl"
        build = "icpx -I{headers} -x c sum.c -lOpenCL -o sum"
        run = "./sum"
        [variants.broken]
        build = "echo 'error: no such compiler'; false"
        run = "./main"
    """
    files = {"main.cu": KERNEL.replace("FACTOR", "threadIdx.x"), "Makefile": MAKEFILE, "xlate.toml": settings}
    status, result = verify(write(tmp_path / "sum-cuda", files), "--toolchain", "cuda-emu,sycl-dpcpp")
    assert (status, [each["name"] for each in result["variants"]]) == (0, ["opencl"]), result["notes"]
    (variant,) = result["variants"]
    assert [(each["unit"], each["port"] == [5]) for each in variant["measures"]] == [("s", False), ("us", True)]
    assert result["notes"] == ["no timings of the variant broken: it does not build: error: no such compiler"]
