"""Projects whose builds are like those of real applications."""

import re
import shutil
import subprocess
import sys

import pytest
from helpers import CASES, REPOSITORY, corpus, sampled, verify, without_xlate, write, xlate

from xlate.project.builds import flags

PROJECTS = CASES / "projects"
RUN = """
    c-host-curand c-host-runtime c-host-vectors cmake-compile-commands comma-defines cpp-as-cuda-header
    guarded-library-names link-nvidia-ml make-wraps-cmake optional-backend
""".split()


def port(source, toolchain, tmp_path, *more):
    done = xlate("syclify" if "sycl" in toolchain else "hipify", source, "-o", tmp_path / "port", *more)
    assert done.returncode == 0, done.stderr
    return tmp_path / "port"


def assert_runs(directory, toolchain, expected):
    done = xlate("run", directory, "--toolchain", toolchain)
    assert (done.returncode, done.stdout) == (0, (expected / "expected.txt").read_text()), done.stderr


@pytest.mark.parametrize("name", sampled(RUN, ["c-host-runtime", "make-wraps-cmake"]))
@pytest.mark.parametrize("toolchain", ["cuda-emu", "hip-emu"])
def test_on_the_emulator(name, toolchain, tmp_path):
    toolchain = "hip-amd-cpu" if (name, toolchain) == ("c-host-curand", "hip-emu") else toolchain
    assert_runs(
        PROJECTS / name if "cuda" in toolchain else port(PROJECTS / name, toolchain, tmp_path),
        toolchain,
        PROJECTS / name,
    )


@pytest.mark.parametrize("name", sampled(RUN, ["c-host-runtime"]))
def test_as_sycl(name, tmp_path):
    assert_runs(port(PROJECTS / name, "sycl", tmp_path), "sycl-dpcpp", PROJECTS / name)


@pytest.mark.parametrize("name", sampled([*RUN, "library-guard-macros", "shared-make-fragment"], ["c-host-curand"]))
def test_for_amd(name, tmp_path):
    done = xlate("build", port(PROJECTS / name, "hip", tmp_path), "--toolchain", "hip-amd")
    assert done.returncode == 0, done.stderr


@pytest.mark.exhaustive
def test_epilogues_for_training_as_sycl(tmp_path):
    assert_runs(port(CASES / "gradients", "sycl", tmp_path), "sycl-dpcpp", CASES / "gradients")


def test_c_and_amds_kernels_agree_on_the_layout_of_vectors(tmp_path):
    assert_runs(port(PROJECTS / "c-host-vectors", "hip", tmp_path), "hip-amd-cpu", PROJECTS / "c-host-vectors")


def test_c_can_include_cublas_on_the_emulator(tmp_path):
    source = "#include <cublas_v2.h>\nint main(void) { cublasHandle_t handle; return cublasCreate(&handle); }\n"
    project = write(tmp_path, {"main.c": source, "Makefile": "main: main.c\n\tnvcc main.c -o main -lcublas\n"})
    done = xlate("run", project, "--toolchain", "cuda-emu")
    assert done.returncode == 0, done.stderr


def test_every_option_of_nvcc_has_a_fate(tmp_path):
    listed = re.findall(r"(?m)^(--[\w-]+).*\((-[\w-]+)\)\s*$", without_xlate("cuda-nvcc", "nvcc --help", tmp_path))
    known = {name.lstrip("+?").partition("=")[0] for name in flags._table()}
    assert len(listed) > 100 and {name for pair in listed for name in pair} <= known


def test_cmake_compiles_a_trial_and_installs(tmp_path):
    lists = """
        cmake_minimum_required(VERSION 3.21)
        project(a CUDA)
        try_compile(WORKS ${CMAKE_BINARY_DIR}/trial ${CMAKE_SOURCE_DIR}/trial.cu)
        add_library(a STATIC trial.cu)
        install(TARGETS a DESTINATION lib-${WORKS})
    """
    files = {"CMakeLists.txt": lists, "trial.cu": "__global__ void k() {}\nint main() { k<<<1, 1>>>(); }\n"}
    ported = port(write(tmp_path / "a", files), "hip", tmp_path)
    without_xlate(
        "hip-amd", "cmake -B b -DCMAKE_HIP_ARCHITECTURES=gfx942 && make -C b && cmake --install b --prefix p", ported
    )
    assert b"gfx942" in (ported / "p/lib-TRUE/liba.a").read_bytes()


def test_cmake_links_each_library_for_amd(tmp_path):
    lists = """
        cmake_minimum_required(VERSION 3.21)
        project(a CXX CUDA)
        find_package(CUDAToolkit REQUIRED)
        add_executable(a main.cu)
        target_link_libraries(a CUDA::cublas CUDA::cublasLt CUDA::curand CUDA::cufft CUDA::cusparse CUDA::cusolver)
    """
    ported = port(write(tmp_path / "a", {"CMakeLists.txt": lists, "main.cu": "int main() {}\n"}), "hip", tmp_path)
    assert "Built target a" in without_xlate("hip-amd", "cmake -B b && make -C b", ported)


def test_a_cmake_port_of_the_first_release_still_builds():
    done = xlate("run", REPOSITORY / "tests/released/1/written/cmake-hip", "--toolchain", "hip-emu")
    assert (done.returncode, done.stdout) == (0, (PROJECTS / "cmake-compile-commands/expected.txt").read_text())


@pytest.mark.parametrize("name", sampled(["warp-operations", "cmake-project", "warp-ballot"], ["warp-operations"]))
def test_a_single_source_tree_builds_with_both_compilers_and_verifies(name, tmp_path):
    tree = port(corpus(name), "hip", tmp_path, "--single-source")
    for toolchain in ("cuda-nvcc", "hip-amd"):
        done = xlate("build", tree, "--toolchain", toolchain)
        assert done.returncode == 0, done.stderr
    status, result = verify(tree, "--toolchain", "cuda-emu,hip-emu")
    assert (status, result["verdict"]) == (0, "match")
    assert "device data" in xlate("verify", tree, "--toolchain", "cuda-emu,hip-emu").stdout


def test_the_tutorial(tmp_path):
    shutil.copytree(REPOSITORY / "docs/examples/smoothing", tmp_path / "docs/examples/smoothing")
    blocks = re.findall(r"(?s)```sh\n(.*?)```", (REPOSITORY / "docs/tutorial.md").read_text())
    start = f'xlate() {{ "{sys.executable}" -m xlate "$@"; }}\n'
    done = subprocess.run(["sh", "-euc", start + "".join(blocks)], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout.count("1 match") == 2, done.stdout + done.stderr
    ported = (tmp_path / "smoothing-hip/main.cu").read_text()
    assert "block = 128" in ported and "rounds = 5" in ported
