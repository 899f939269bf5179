"""Command lines that nvcc accepts, and what the vendors' compilers make of their ports."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from helpers import CASES, MAKEFILE, sampled, without_xlate, write, xlate

from xlate.base.locations import RULES
from xlate.base.tables import table_rows
from xlate.project.builds import flags
from xlate.toolchains import find
from xlate.toolchains.command_line import hipcc_refusal

VENDORS = CASES / "vendors"
WITH_MAKEFILE = """
    blas-math-mode blas-v2-names c-file-standard host-fast-math implicit-headers object-between-sources thrust-cxx14
""".split()
# One command with C, CUDA, an object and an archive. The C file calls the runtime, and is no C++.
MIXED = {
    "Makefile": """
        FLAGS = -std=c++14 -DSEVEN=7
        SOURCES = util.c kernel.cu
        main: main.cu b.o $(SOURCES) libc3.a
        \tnvcc $(FLAGS) -Xcompiler -O0 -include first.cuh -o $@ $< b.o $(SOURCES) libc3.a
        libc3.a: c3.c
        \tnvcc $(FLAGS) -c $< && ar rcs $@ c3.o
    """,
    "first.cuh": "#define ONE 1\n",
    "main.cu": """
        extern "C" int seven(), three();
        int two(), one();
        int main() { printf("%d %d %d %d\\n", seven(), three(), two(), one()); }
    """,
    "kernel.cu": "__global__ void k() {}\nint one() { return ONE; }\n",
    "b.cpp": "int two() { return 2; }\n",
    "util.c": "int seven(void) { int new = SEVEN; return new; }\n",
    "c3.c": "int three(void) { int class = 3; return class; }\n",
}


def ported(project, tmp_path, command="hipify"):
    done = xlate(command, project, "-o", tmp_path / "port")
    assert done.returncode == 0, done.stderr
    return tmp_path / "port"


@pytest.mark.parametrize("toolchain", sampled(["hip-amd", "hip-amd-6"], ["hip-amd"]))
@pytest.mark.parametrize("name", sampled(WITH_MAKEFILE, ["blas-v2-names", "c-file-standard", "implicit-headers"]))
def test_plain_make_builds(name, toolchain, tmp_path):
    without_xlate(toolchain, "make", ported(VENDORS / name, tmp_path))


def test_c_cuda_and_objects_in_one_command(tmp_path):
    port = ported(write(tmp_path / "a", MIXED), tmp_path)
    assert without_xlate("hip-amd", "make -s && ./main", port) == "7 3 2 1\n"


@pytest.mark.exhaustive
@pytest.mark.parametrize(("command", "toolchain"), [("hipify", "hip-emu"), ("syclify", "sycl-dpcpp")])
def test_c_cuda_and_objects_in_one_command_elsewhere(command, toolchain, tmp_path):
    done = xlate("run", ported(write(tmp_path / "a", MIXED), tmp_path, command), "--toolchain", toolchain)
    assert done.stdout == "7 3 2 1\n", done.stderr


def test_c_that_calls_the_runtime_and_a_link_by_the_host_compiler(tmp_path):
    files = {
        "Makefile": "CC = nvcc\nCFLAGS = -std=c++17\nmain: main.o\n\tgcc $^ -o $@ -L/usr/local/cuda/lib64 -lcudart\n",
        "main.c": "#include <cuda_runtime_api.h>\nint main(void) { return cudaDeviceSynchronize(); }\n",
    }
    assert "libamdhip64" in without_xlate(
        "hip-amd", "make -s && readelf -d main", ported(write(tmp_path / "a", files), tmp_path)
    )


def test_plain_cmake_builds(tmp_path):
    port = ported(VENDORS / "cmake-driver-library", tmp_path)
    assert "hipInit" in without_xlate("hip-amd", "cmake -B build && make -C build && nm build/main", port)


@pytest.mark.parametrize(
    "options", ["-Xcompiler -ffast-math,-O0", '-Xcompiler "$(HOST)"', "--forward-unknown-to-host-compiler -ffast-math"]
)
@pytest.mark.parametrize(("command", "toolchain"), [("hipify", "hip-amd"), ("syclify", "sycl")])
def test_host_flags_reach_host_code_only(options, command, toolchain, tmp_path):
    """`-###` shows the command of each side."""
    makefile = f"HOST = -Ofast\nmain.o:\n\tnvcc {options} -c main.cu '-###' 2>&1\n"
    port = ported(write(tmp_path / "a", {"Makefile": makefile, "main.cu": ""}), tmp_path, command)
    steps = [line for line in without_xlate(toolchain, "make", port).splitlines() if '"-cc1"' in line]
    sides = {bool(re.search(r"-f(cuda|sycl)-is-device", line)): line for line in steps}
    assert '"-menable-no-nans"' in sides[False] and '"-menable-no-nans"' not in sides[True]
    assert re.search(r'"-O[23]"', sides[True])


def test_a_host_that_flushes_subnormal_numbers_leaves_kernels_alone(tmp_path):
    source = """
        #include <cstdio>
        #include <xmmintrin.h>
        __global__ void halve(float *p) { *p /= 2; }
        int main() {
          _mm_setcsr(_mm_getcsr() | 0x8040);  // as the start-up code of -ffast-math does
          unsigned bits = 0x00800000, *p;
          cudaMalloc(&p, 4);
          cudaMemcpy(p, &bits, 4, cudaMemcpyHostToDevice);
          halve<<<1, 1>>>((float *)p);
          cudaMemcpy(&bits, p, 4, cudaMemcpyDeviceToHost);
          printf("%x %x\\n", bits, _mm_getcsr() & 0x8040);
        }
    """
    done = xlate("run", write(tmp_path, {"main.cu": source, "Makefile": MAKEFILE}), "--toolchain", "cuda-emu")
    assert done.stdout == "400000 8040\n", done.stderr


def test_the_emulator_shows_fast_math_that_reaches_kernels(tmp_path):
    port = ported(VENDORS / "host-fast-math", tmp_path)
    (port / "Makefile").write_text((port / "Makefile").read_text().replace("-Xarch_host ", ""))
    assert xlate("run", port, "--toolchain", "hip-emu").stdout.startswith("0 ")


@pytest.mark.parametrize(
    "line",
    [
        "a.cu b.o",
        "b.o a.cu",
        "c.c -x none b.o a.cu",
        "c.c -x none b.o -x hip a.cu",
        "-std=c++17 c.c",
        "-std=c++17 c.c -std=gnu17",
        "-std=c99 a.cu",
        "-include d.cuh c.c",
    ],
)
def test_the_emulator_refuses_what_hipcc_refuses(line, tmp_path):
    write(tmp_path, {"a.cu": "", "b.o": b"\x7fELF\2\1\1\0", "c.c": "", "d.cuh": ""})
    command = [*find.toolchain("hip-amd").compiler, "--offload-arch=gfx90a", "--cuda-host-only", "-fsyntax-only", "-c"]
    real = subprocess.run([*command, *line.split()], cwd=tmp_path, capture_output=True, text=True)
    assert (hipcc_refusal(line.split()) is None) == (real.returncode == 0), real.stderr


def test_the_emulators_hipcc_says_why(tmp_path):
    write(tmp_path, {"Makefile": "a.o:\n\thipcc -std=c++17 -c a.c\n", "a.c": ""})
    done = xlate("build", tmp_path, "--toolchain", "hip-emu")
    assert done.returncode == 1 and "'-std=c++17' not allowed with a.c" in done.stderr


def test_nvcc_takes_back_every_flag_that_a_port_may_have():
    """As hip-nvidia gives them to it."""
    words = ["-Xcompiler", "-mcmodel=large,-g3,-Ofast,-std=gnu++17,-pipe,--coverage"]
    for names, kind, clang, *_ in table_rows(RULES / "flags.tsv"):
        if clang not in ("HOST", "UNSUPPORTED", "--emit-static-lib") and "std" not in clang and "-M" not in clang:
            words += [names.split()[0], *(["64"] if kind == "value" else [])]
    back = flags.clang_to_nvcc(flags.nvcc_to_clang(words))
    assert "-lineinfo" in back
    command = [*find.toolchain("cuda-nvcc").compiler, "--dryrun", *back, "-x", "cu", os.devnull]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_line_info_builds_for_nvidia(tmp_path):
    done = xlate("build", ported(VENDORS / "cmake-line-info", tmp_path), "--toolchain", "hip-nvidia")
    assert done.returncode == 0, done.stderr


def test_a_cmake_original_keeps_its_libraries_and_flags(tmp_path):
    """The driver is a stand-in, since only a machine with a GPU has one."""
    files = {path.name: path.read_text() for path in (VENDORS / "cmake-driver-library").iterdir()}
    files["CMakeLists.txt"] += 'set(CMAKE_CUDA_FLAGS "--prec-sqrt=false --fmad=true")\n'
    write(tmp_path, {"driver.c": "void cuInit(void) {}\nvoid cuDeviceGetCount(void) {}\n"})
    subprocess.run(["cc", "-shared", "-fPIC", "driver.c", "-o", "libcuda.so"], cwd=tmp_path, check=True)
    done = xlate("build", write(tmp_path / "a", files), "--toolchain", "cuda-nvcc", env={"LIBRARY_PATH": str(tmp_path)})
    assert done.returncode == 0, done.stderr
    assert '"--prec-sqrt=false --fmad=true"' in (Path(done.stdout.strip()).parents[1] / "CMakeLists.txt").read_text()


def test_the_shell_finds_nvcc(tmp_path):
    assert "Cuda compilation tools" in without_xlate("cuda-nvcc", "nvcc --version", tmp_path)


@pytest.mark.parametrize("name", ["cuda-emu", "hip-emu", "hip-amd-cpu", "cuda-clang", "hip-nvidia"])
def test_no_shell_is_set_up_for_a_wrapper(name):
    done = xlate("toolchain", "env", name)
    assert (done.returncode, done.stdout) == (2, "") and f"xlate build --toolchain {name}" in done.stderr
