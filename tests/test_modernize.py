"""`xlate modernize`, texture references in every target, and clang in the place of nvcc."""

import os
import subprocess
from pathlib import Path

import pytest
from conftest import CORPUS, verify, write, xlate

from xlate.checking.result import Side
from xlate.checking.running.workshop import Benchmark
from xlate.project.config import Settings
from xlate.rules.rules import RuleSet
from xlate.toolchains import find
from xlate.tracing.instrument import Instrumentation

OLD = Path(__file__).with_name("programs") / "old-cuda"
RULES = RuleSet("cuda")
# 2 * 6 + 3 + 100; lanes 1 and 3; the second texel, and then the mean of both.
EXPECTED = "result: 115 10 60 1\nresult: 115 10 40 1\n"


@pytest.fixture
def modernize(hipify):
    return lambda files: hipify(files, RULES)


@pytest.fixture(scope="module")
def modern(tmp_path_factory):
    directory = tmp_path_factory.mktemp("modern") / "old-cuda"
    assert xlate("modernize", OLD, "-o", directory).returncode == 0
    return directory


@pytest.mark.parametrize("rule", RULES.written, ids=lambda rule: rule.id)
def test_example(rule, modernize):
    port = modernize(f"{rule.example.before}\n")
    assert port.code == f"{rule.example.after}\n"
    assert {found.code.severity for found in port.diagnostics} == {rule.status} - {"ported"}


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        (
            "Makefile",
            "F = -arch=sm_60 -gencode arch=compute_90,code=sm_90",
            "F = -arch=sm_75 -gencode arch=compute_90,code=sm_90",
        ),
        ("Makefile", "F = -gencode arch=compute_20,code=sm_21", "F = -gencode arch=compute_75,code=compute_75"),
        ("Makefile", "S ?= 35 80\nF = -arch=sm_$(S)\nN = 35", "S ?= 75 80\nF = -arch=sm_$(S)\nN = 35"),
        ("Makefile", "# not sm_20\nF = -arch=sm_100 sm_20_atomic_functions.h", None),
        (
            "Makefile",
            "A = $(shell nvcc -h | grep -o 'sm_[0-9][0-9]')",
            "A = $(shell nvcc -h | grep -o 'sm_[0-9][0-9]*')",
        ),
        (
            "CMakeLists.txt",
            "project(a CUDA)\nset(CMAKE_CUDA_ARCHITECTURES 52-real;90)",
            "project(a CUDA)\nset(CMAKE_CUDA_ARCHITECTURES 75;90)",
        ),
    ],
)
def test_dead_architectures(name, before, after, modernize):
    assert modernize({name: before}).files[name] == (after or before)


@pytest.mark.parametrize(
    "source",
    [
        "#if CUDART_VERSION < 9000\nint a = __shfl(1, 2);\n#endif\n",
        "cudaDeviceProp p; int n = p.multiProcessorCount;\n",
        "template <class T> struct texture {};\ntexture<int> own;\n",
        "bool f(int texture, int surface) { return texture < 1 && surface > 2; }\n",
    ],
)
def test_what_is_current_stays(source, modernize):
    assert modernize(source).files["main.cu"] == source


def test_a_symbol_loses_its_quotes(modernize):
    assert modernize('cudaMemcpyToSymbol("table", p, n);').code == "cudaMemcpyToSymbol(table, p, n);"


def test_a_reference_that_cannot_be_followed_is_located(modernize):
    assert modernize("typedef texture<float, 2> Image;\nImage a;\n").codes == ["X108"]


def test_modern_code_is_left_alone(modern):
    assert xlate("modernize", modern, "--diff").stdout == ""


def test_the_meaning_is_kept(modern):
    assert [xlate("run", each, "--toolchain", "cuda-emu").stdout for each in (OLD, modern)] == [EXPECTED] * 2


@pytest.mark.parametrize(
    ("command", "toolchain", "source"),
    [
        ("hipify", "hip-emu", "old"),
        ("hipify", "hip-emu", "modern"),
        pytest.param("syclify", "sycl-dpcpp", "old", marks=pytest.mark.exhaustive),
    ],
)
def test_ports_of_references(command, toolchain, source, modern, tmp_path):
    assert xlate(command, OLD if source == "old" else modern, "-o", tmp_path).returncode == 0
    done = xlate("run", tmp_path, "--toolchain", toolchain)
    assert done.stdout == EXPECTED, done.stderr


def test_an_old_original_is_modernized_to_be_built(workshop):
    side = Side("cuda-nvcc")
    built, _ = workshop.build(Benchmark(OLD, Settings()), OLD, side, None, Instrumentation.NONE)
    assert (built.ok, side.modernized) == (True, True), built.log


def test_clang_links_device_code_across_files(tmp_path):
    files = {
        "Makefile": "main:\n\tnvcc -arch=sm_70 --use_fast_math -dc a.cu b.cu\n\tnvcc a.o b.o -o main\n",
        "a.cu": "__device__ int f();\n__global__ void k(int *p) { *p = f(); }\nint main() { k<<<1, 1>>>(0); }\n",
        "b.cu": "__device__ int f() { return __shfl_sync(1, 2, 0); }\n",
    }
    done = xlate("build", write(tmp_path, files), "--toolchain", "cuda-clang", "--arch", "sm_80")
    assert done.returncode == 0, done.stderr
    assert b".nv_fatbin" in Path(done.stdout.strip()).read_bytes()


def test_verify_tries_clang_against_nvcc():
    status, result = verify(CORPUS / "texture-references", "--toolchain", "cuda-nvcc,cuda-clang")
    assert (status, result["target"], result["original"]["toolchain"], result["toolchain"]) == (
        0,
        "cuda",
        "cuda-nvcc",
        "cuda-clang",
    )
    assert "cuda-clang builds the original only after `xlate modernize`" in result["notes"]


def test_configure_links_the_runtime_where_a_script_read_it_from_a_dry_run(modernize):
    files = {
        "configure": "#!/bin/sh\ncat >confcache <<EOF\nEOF\necho $LIBS\n",
        "Makefile.in": "",
        "libs.sh": "nvcc -dryrun a.cu",
    }
    script = modernize(files).files["configure"].replace(">confcache", ">/dev/null")
    environment = {"NVCC": find.toolchain("cuda-nvcc").compiler[0], "PATH": os.environ["PATH"]}
    flags = subprocess.check_output(["sh", "-c", script], env=environment, text=True).split()
    assert "-lcudart_static" in flags and any(Path(flag[2:], "libcudart_static.a").is_file() for flag in flags)


def test_clang_gives_host_code_what_nvcc_does(tmp_path):
    files = {
        "Makefile": "a:\n\tnvcc a.cpp b.cu -o a\n",
        "a.cpp": "#include <cuda_runtime.h>\nint f();\nint main() { return f(); }\n",
        "b.cu": "#include <algorithm>\nusing namespace std;\nint f() { return max(1, 40u) + min(2, 3); }\n",
    }
    done = xlate("build", write(tmp_path, files), "--toolchain", "cuda-clang")
    assert subprocess.call([done.stdout.strip()]) == 42, done.stderr
