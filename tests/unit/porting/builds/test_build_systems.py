"""What becomes of CMake files, configure scripts and compilation databases."""

import json

import pytest
from helpers import write, xlate

from xlate.project import projects


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "target_link_libraries(a CUDA::cublas cufft ${CUDA_curand_LIBRARY})",
            "target_link_libraries(a roc::hipblas hip::hipfft hip::hiprand)",
        ),
        (
            "set_source_files_properties(a.cpp PROPERTIES LANGUAGE CUDA)",
            "set_source_files_properties(a.cpp PROPERTIES LANGUAGE HIP)",
        ),
        (
            'add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-dc>")',
            'add_compile_options("$<$<COMPILE_LANGUAGE:HIP>:-fgpu-rdc;-c>")',
        ),
        ('list(APPEND CUDA_NVCC_FLAGS -Xcompiler "-fopenmp")', 'list(APPEND GPU_FLAGS "-fopenmp")'),
        ('set(CMAKE_CUDA_FLAGS "-Xcompiler=-Ofast,-Wall")', 'set(CMAKE_HIP_FLAGS "-Xarch_host -Ofast -Wall")'),
        ('target_compile_options(a PUBLIC "-Xcompiler=-Ofast,-g")', 'target_compile_options(a PUBLIC "-Ofast;-g")'),
        ("target_link_libraries(a CUDA::cuda_driver cuda)", "target_link_libraries(a hip::host hip::host)"),
        ("set(CMAKE_CUDA_ARCHITECTURES 70 80)", ""),
        (
            'set_target_properties(a PROPERTIES CUDA_ARCHITECTURES "70;80" CUDA_STANDARD 14)',
            'set_target_properties(a PROPERTIES HIP_ARCHITECTURES "${CMAKE_HIP_ARCHITECTURES}" HIP_STANDARD 14)',
        ),
        (
            "add_compile_options($<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-DA=1,B>)",
            "add_compile_options($<$<COMPILE_LANGUAGE:HIP>:-DA=1;-DB>)",
        ),
        (
            "add_custom_command(OUTPUT k.ptx COMMAND nvcc -ptx -arch=sm_80 k.cu -o k.ptx DEPENDS k.cu)",
            "add_custom_command(OUTPUT k.ptx COMMAND ${HIPCC} ${HIPCC_FLAGS} --genco  k.cu -o k.ptx DEPENDS k.cu)",
        ),
        ("find_library(BLAS cublas HINTS ${X})", "set(BLAS roc::hipblas)"),
        ('set(NVML_LIB "nvidia-ml")', 'set(NVML_LIB "m")'),
        ('option(USE_CUDA "CUDA" ON) # CUDA_FOUND', 'option(USE_CUDA "CUDA" ON) # CUDA_FOUND'),
    ],
)
def test_cmake_commands(before, after, hipify):
    port = hipify({"CMakeLists.txt": f"project(a CUDA)\n{before}\n"})
    assert port.files["CMakeLists.txt"].splitlines()[-1] == after


@pytest.mark.parametrize(
    ("command", "undone"),
    [
        ("add_compile_options(-ffast-math)", True),
        ('set(CMAKE_CUDA_FLAGS "-Xcompiler=${CMAKE_CXX_FLAGS}")', True),
        ("add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall> -O3)", False),
    ],
)
def test_cmake_keeps_host_flags_from_kernels(command, undone, syclify):
    settings = syclify({"CMakeLists.txt": f"project(a CUDA)\n{command}\n"}).files["xlate_support/cmake/settings.cmake"]
    assert ('XLATE_KERNEL_FLAGS "-Xarch_device -fno-fast-math' in settings) == undone


def test_the_top_file_finds_the_packages_that_any_file_needs(hipify):
    files = {"CMakeLists.txt": "project(a CUDA)\n", "b/CMakeLists.txt": "target_link_libraries(a CUDA::cufft)\n"}
    assert hipify(files).files["CMakeLists.txt"].endswith("find_package(hipfft REQUIRED)\n")


def test_what_cmake_cannot_do_is_located(hipify):
    lists = "project(a CUDA)\ncuda_wrap_srcs(a PTX out k.cu)\ntarget_link_libraries(a CUDA::OpenCL)\n"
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
