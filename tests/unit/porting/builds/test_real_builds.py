"""Builds as they are really written: nvcc's lists, probes, shared fragments, and PyTorch's setup scripts."""

import pytest
from helpers import CASES, write

import xlate

RECIPE = "main: main.cu\n\tnvcc $(FLAGS) main.cu -o main\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("-DN=4,FAST -D A,B=2", "-DN=4 -DFAST -DA -DB=2"),
        (r"-DLIST=1\,2 -DTEXT=\"a,b\"", r"-DLIST=1,2 -DTEXT=\"a,b\""),
        ("-DN=$(subst a,b,c) -I=x,y -Ua,b", "-DN=$(subst a,b,c) -Ix -Iy -Ua -Ub"),
        ("-lm,cublas --library cufft -O=2", "-lm -lhipblas -lhipfft -O2"),
        ("-O3 -t=0 -t 4 -t2 --threads=0 -Werror cross-execution-space-call", "-O3"),
        ("-O3 -lnvidia-ml -lcudnn", "-O3"),
        (
            "-DV=$(shell nvcc --version | tail -1)",
            '-DV=$(shell echo "Cuda compilation tools, release 13.0, V13.0.0" | tail -1)',
        ),
    ],
)
def test_flags(before, after, hipify):
    assert (
        f"\nFLAGS = {after}\n" in hipify({"main.cu": "", "Makefile": f"FLAGS = {before}\n{RECIPE}"}).files["Makefile"]
    )


def test_a_host_compilers_flags_stay(hipify):
    host = "HOST_FLAGS = -DPAIR=1,2 -Werror -Wall -e start\n%.o: %.cpp\n\tg++ $(HOST_FLAGS) -c $<\n"
    assert hipify({"main.cu": "", "Makefile": RECIPE + host}).files["Makefile"].endswith(host)


def test_an_architecture_that_only_a_condition_chooses_has_a_default(hipify):
    makefile = f"ifdef SM\nFLAGS = -arch=sm_$(SM)\nendif\n{RECIPE}"
    assert "HIP_FLAGS ?= --offload-arch=$(HIP_ARCH)" in hipify({"main.cu": "", "Makefile": makefile}).files["Makefile"]


def test_each_makefile_that_shares_a_fragment_gets_the_flags(tmp_path):
    xlate.translate(CASES / "projects/shared-make-fragment", tmp_path / "port", target="sycl")
    assert all(
        "$(BUILD) $(SYCL_FLAGS)" in (tmp_path / "port" / name / "Makefile").read_text() for name in ("first", "second")
    )


def test_a_compiler_that_the_top_makefile_exports(syclify):
    files = {
        "Makefile": "export CC = nvcc\nall:\n\t$(MAKE) -C a\n",
        "a/Makefile": RECIPE.replace("nvcc", "$(CC)"),
        "a/main.cu": "",
    }
    assert "$(CC) $(SYCL_FLAGS)" in syclify(files).files["a/Makefile"]


@pytest.mark.parametrize("flag", ['-I"../my inc"', "-I'../my inc'", '"-I../my inc"', r"-I../my\ inc"])
def test_a_directory_with_a_blank(flag, tmp_path):
    files = {
        "my inc/h.h": "cudaEvent_t e;\n",
        "a/main.cu": "#include <h.h>\n",
        "a/Makefile": f"FLAGS = {flag}\n{RECIPE}",
    }
    assert xlate.translate(write(tmp_path, files) / "a", tmp_path / "port")["diagnostics"] == []
    assert flag.replace("..", "_external") in (tmp_path / "port/Makefile").read_text()
    assert "hipEvent_t" in (tmp_path / "port/_external/my inc/h.h").read_text()


SETUP = """\
from torch.utils.cpp_extension import CUDA_HOME, CUDAExtension
nvcc_flags = ["-O3", "--expt-relaxed-constexpr", "-gencode", f"arch=compute_{n},code=sm_{n}", "--fmad=false"]
nvcc_flags.append("-lineinfo")
CUDAExtension("ä", ["k.cu"], libraries=["cublas", "m"], extra_compile_args={"cxx": ["-O2"], "nvcc": nvcc_flags})
"""


def test_a_pytorch_extension(hipify, syclify):
    stream = "s = at::cuda::getCurrentCUDAStream();\n"
    source = f"#include <ATen/cuda/CUDAContext.h>\n#include <ATen/cuda/Atomic.cuh>\ncudaStream_t {stream}"
    port = hipify({"setup.py": SETUP, "k.cu": source})
    lines = port.files["setup.py"].splitlines()
    assert lines[0].endswith("ROCM_HOME, CUDAExtension") and port.codes == []
    assert lines[1:3] == ['nvcc_flags = ["-O3", "-ffp-contract=off"]', 'nvcc_flags.extend(["-g1"])']
    assert 'libraries=["hipblas", "m"]' in lines[3] and '"nvcc": nvcc_flags + ["-Wno-c++11-narrowing"' in lines[3]
    moved = f"#include <ATen/hip/HIPContext.h>\n#include <ATen/hip/Atomic.cuh>\nhipStream_t {stream}"
    assert port.files["k.cu"].endswith(moved)
    assert "X105" in syclify({"setup.py": SETUP, "k.cu": ""}).codes


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "#if __has_include(<nvml.h>) && __has_include(<cudnn.h>)\n#endif\n",
            "#if 1 && __has_include(<cudnn.h>)\n#endif\n",
        ),
        (
            "void f(void *p, int n) { int (*a)[n] = (int (*)[n])p, (*b)[2] = (int (*)[2])p; }",
            "void f(void *p, int n) { int (*a)[n] = (decltype(a))p, (*b)[2] = (int (*)[2])p; }",
        ),
        (
            "#ifdef __CUDA_ARCH__\n__device__ void f() {}\n__device__ void g() {}\n#else\nvoid f() {}\n#endif\n",
            "#ifdef __HIP_DEVICE_COMPILE__\n__host__ __device__ void f() {}\n__device__ void g() {}\n"
            "#else\nvoid f() {}\n#endif\n",
        ),
    ],
)
def test_what_only_nvcc_and_gcc_accept(before, after, hipify):
    assert hipify(before).code == after


@pytest.mark.parametrize("condition", ["ifeq ($(OS),Windows_NT)", "ifneq ($(findstring CYGWIN,$(shell uname)),)"])
def test_a_branch_for_another_system_stays(condition, hipify):
    branch = f"{condition}\nCC = nvcc\nendif\nhost.o: host.c\n\t$(CC) -c host.c\n"
    ported = hipify({"main.cu": "", "host.c": "", "Makefile": f"CC = gcc\n{branch}{RECIPE}"}).files["Makefile"]
    assert branch in ported and "hipcc" in ported


def test_a_host_compiler_that_links_kernels_keeps_its_options(syclify):
    makefile = "CXX = g++ -DFOO\nmain: main.o\n\t$(CXX) main.o -o main\nmain.o: main.cu\n\tnvcc -c main.cu\n"
    ported = syclify({"main.cu": "", "Makefile": makefile}).files["Makefile"]
    assert "\ticpx $(SYCL_FLAGS) $(filter -%,$(CXX)) main.o -o main\n" in ported


def test_a_tool_of_the_build_keeps_its_host_compiler(syclify):
    tool = "tool: tool.cpp\n\tg++ tool.cpp -o tool\n"
    makefile = f"{RECIPE}{tool}host.o: host.cpp\n\tg++ -c host.cpp\n"
    host = "#include <cuda_runtime.h>\nvoid f() { cudaFree(0); }\n"
    ported = syclify({"main.cu": "", "tool.cpp": "int main() {}", "host.cpp": host, "Makefile": makefile})
    assert tool + "host.o: host.cpp\n\ticpx" in ported.files["Makefile"]


def test_the_warnings_of_icpx_fail_no_build(syclify):
    ported = syclify({"main.cu": "", "Makefile": f"FLAGS = -Xcompiler -Werror\n{RECIPE}"}).files["Makefile"]
    assert "$(SYCL_LENIENCY) -Xclang -Wno-error" in ported


def test_hipcc_links_what_it_compiled_with_openmp(hipify):
    makefile = "main: main.o\n\tg++ main.o -o main -fopenmp\nmain.o: main.cu\n\tnvcc -Xcompiler -fopenmp -c main.cu\n"
    assert "\thipcc $(HIP_FLAGS) main.o -o main" in hipify({"main.cu": "", "Makefile": makefile}).files["Makefile"]


def test_a_linker_that_may_be_an_archiver_stays_one(syclify):
    makefile = f"{RECIPE}AR = g++\nlib: AR = ar\nout: a.o\n\t$(AR) $(ARFLAGS) -o out a.o\n"
    ported = syclify({"main.cu": "", "Makefile": makefile}).files["Makefile"]
    assert "\t$(if $(filter ar %-ar %/ar,$(AR)),$(AR),icpx $(SYCL_FLAGS)) $(ARFLAGS)" in ported


@pytest.mark.parametrize(("include", "compiler"), [("#include <cuda_runtime.h>\n", "nvcc -x cu"), ("", "cc")])
def test_a_header_that_c_reads_keeps_the_names_of_cxx_if_c_needs_no_others(include, compiler, syclify):
    files = {"check.h": f"{include}#define OK(x) ((x) == cudaSuccess)\n", "main.cu": '#include "check.h"\n'}
    files |= {"host.c": '#include "check.h"\n', "Makefile": f"{RECIPE}host.o: host.c\n\t{compiler} -c host.c\n"}
    assert "== xlate::success" in syclify(files).files["check.h"]
