"""Old CUDA under nvcc 13, and clang in the place of nvcc."""

import os
import subprocess
from pathlib import Path

import pytest
from helpers import CASES, corpus, verify, write, xlate

from xlate.checking.result import Side
from xlate.checking.running.workshop import Benchmark
from xlate.project.config import Settings
from xlate.rules.rules import RuleSet
from xlate.toolchains import find
from xlate.tracing.instrument import Instrumentation

OLD = CASES / "old-cuda"
RULES = RuleSet("cuda")


@pytest.fixture
def modernize(hipify):
    return lambda files: hipify(files, RULES)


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
    status, result = verify(corpus("texture-references"), "--toolchain", "cuda-nvcc,cuda-clang")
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
