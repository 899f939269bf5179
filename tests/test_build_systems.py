"""CMake and autoconf projects, compilation databases, and native variants."""

import json
import shutil
from pathlib import Path

import pytest
from conftest import CORPUS, MAKEFILE, verify, write, xlate

from xlate.project import projects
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
    found = results(CORPUS / name, "--toolchain", f"cuda-emu,{toolchain}")
    assert {key: (each["verdict"], each["port"]["commands"]) for key, each in found.items()} == {
        f"{name}/{program}": ("match", [command]) for program, command in commands.items()
    }, [each["details"] for each in found.values()]
    assert all(each["evidence"]["device_data_suffices"] for each in found.values())


@pytest.mark.parametrize("name", ["cmake-project", "autoconf-project"])
def test_ports_build_for_amd(name, tmp_path):
    xlate("hipify", CORPUS / name, "-o", tmp_path)
    done = xlate("build", tmp_path, "--toolchain", "hip-amd", "--arch", "gfx942")
    assert done.returncode == 0, done.stderr
    assert [b"gfx942" in Path(path).read_bytes() for path in done.stdout.split()] == [True, True]
    assert xlate("hipify", tmp_path, "--diff").stdout == ""


def test_nvcc_builds_the_cmake_original():
    done = xlate("build", CORPUS / "cmake-project", "--toolchain", "cuda-nvcc")
    assert [Path(path).name for path in done.stdout.split()] == ["smooth", "squares"], done.stderr


def test_one_failing_program_does_not_stop_the_others(tmp_path):
    project = shutil.copytree(CORPUS / "cmake-project", tmp_path / "tree")
    (project / "src/smooth.cpp").write_text("int main() { return oops; }")
    built = xlate("build", project, "--toolchain", "cuda-emu")
    assert (built.returncode, Path(built.stdout.strip()).name) == (1, "squares")
    assert "xlate-build/smooth was not built" in built.stderr
    assert xlate("run", project, "--toolchain", "cuda-emu", "--program", "squares").stdout == "sum: 328350\n"


def test_run_asks_which_program():
    done = xlate("run", CORPUS / "cmake-project", "--toolchain", "cuda-emu")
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


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "target_link_libraries(a CUDA::cublas cufft ${CUDA_curand_LIBRARY})",
            "target_link_libraries(a GPU::blas GPU::fft ${GPU_RAND_LIBRARIES})",
        ),
        (
            "set_source_files_properties(a.cpp PROPERTIES LANGUAGE CUDA)",
            "set_source_files_properties(a.cpp PROPERTIES LANGUAGE GPU)",
        ),
        (
            'add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-dc>")',
            'add_compile_options("$<$<COMPILE_LANGUAGE:GPU>:-fgpu-rdc;-c>")',
        ),
        ('list(APPEND CUDA_NVCC_FLAGS -Xcompiler "-fopenmp")', 'list(APPEND GPU_FLAGS "-fopenmp")'),
        ('option(USE_CUDA "CUDA" ON) # CUDA_FOUND', 'option(USE_CUDA "CUDA" ON) # CUDA_FOUND'),
    ],
)
def test_cmake_commands(before, after, hipify):
    port = hipify({"CMakeLists.txt": f"project(a CUDA)\n{before}\n"})
    assert port.files["CMakeLists.txt"].splitlines()[-1] == after


def test_what_cmake_cannot_do_is_located(hipify):
    lists = "project(a CUDA)\ncuda_compile_ptx(out k.cu)\ntarget_link_libraries(a CUDA::nppc)\n"
    assert [(found.line, found.code.value) for found in hipify({"CMakeLists.txt": lists}).diagnostics] == [
        (2, "X105"),
        (3, "X105"),
    ]


def test_a_shipped_configure_script_is_translated_and_not_out_of_date(tmp_path):
    script = "#!/bin/sh\nset dummy nvcc\n"
    script += 'if ${ac_cv_lib_cufft_cufftPlan1d+:} false; then LIBS="-lcufft $LIBS"; fi\ncat >confcache <<EOF\n'
    write(
        tmp_path / "a",
        {
            "configure": script,
            "configure.ac": "",
            "Makefile.am": "a_LDADD = -lcublas\n",
            "Makefile.in": 'x:\n\ttest "$$a" = ".."\n',
        },
    )
    xlate("hipify", tmp_path / "a", "-o", tmp_path / "b")
    text = (tmp_path / "b/configure").read_text()
    assert "dummy hipcc" in text and "\nac_cv_lib_cufft_cufftPlan1d=yes\n" in text and "-lhipfft $LIBS" in text
    assert (tmp_path / "b/Makefile.am").read_text() == "a_LDADD = -lhipblas\n"
    assert (tmp_path / "b/Makefile.in").read_text() == (tmp_path / "a/Makefile.in").read_text()
    assert len({path.stat().st_mtime_ns for path in (tmp_path / "b").glob("[cM]*")}) == 1


def test_a_cmake_file_over_a_suite_is_no_project(tmp_path):
    write(tmp_path, {"CMakeLists.txt": "project(suite)", "src/a-cuda/Makefile": "", "src/b-cuda/Makefile": ""})
    assert [path.name for path in projects.find_projects(tmp_path)] == ["a-cuda", "b-cuda"]


def test_include_paths_from_a_compilation_database(tmp_path, hipify):
    write(tmp_path, {"library/helper.h": "inline void wait() { cudaDeviceSynchronize(); }\n"})
    entry = {
        "directory": str(tmp_path / "project"),
        "command": f"nvcc -I{tmp_path}/library -c main.cu",
        "file": "main.cu",
    }
    port = hipify({"main.cu": "#include <helper.h>\n", "compile_commands.json": json.dumps([entry])})
    assert "hipDeviceSynchronize" in port.files["_external/library/helper.h"]


def test_a_damaged_compilation_database(tmp_path):
    done = xlate("hipify", write(tmp_path, {"main.cu": "", "compile_commands.json": "{}"}), "--dry-run")
    assert done.returncode == 2 and "compile_commands.json is not a compilation database" in done.stderr


def test_native_variants(tmp_path):
    shutil.copytree(Path(__file__).with_name("programs") / "opencl-sum", tmp_path / "sum-opencl")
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
