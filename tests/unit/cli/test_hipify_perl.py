"""`xlate-hipify-perl`."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import (
    write,
)

SOURCE = '#include "../lib/own.h"\n__global__ void k() {}\nint main() { k<<<1, 2>>>(); cudaFree(0); cudaFree(0); }\n'
PORTED = "#include <hip/hip_runtime.h>\n" + SOURCE.replace("cudaFree", "hipFree")


@pytest.fixture
def run(tmp_path):
    write(
        tmp_path,
        {"p/a.cu": SOURCE, "p/b.cpp": "cudaEvent_t e;\n", "lib/own.h": "\n", "p/odd.cu": "#include <cudnn.h>\n"},
    )

    def run(*words):
        command = [Path(sys.executable).with_name("xlate-hipify-perl"), *words]
        done = subprocess.run(command, cwd=tmp_path / "p", capture_output=True, encoding="latin-1")
        assert "Traceback" not in done.stderr and "itself failed" not in done.stderr, done.stderr
        return done

    return run


@pytest.mark.parametrize("flags", [[], ["-cuda-kernel-execution-syntax"], ["--experimental"], ["-quiet"]])
def test_code_goes_to_standard_output(run, flags):
    done = run("a.cu", *flags, "b.cpp")
    assert (done.returncode, done.stdout, done.stderr) == (0, PORTED + "hipEvent_t e;\n", "")


@pytest.mark.parametrize("flags", [["-o=a.hip"], ["--o=a.hip"], ["-o", "a.hip"]])
def test_one_output_file(run, tmp_path, flags):
    assert run(*flags, "a.cu").stdout == "" and (tmp_path / "p/a.hip").read_text() == PORTED
    assert sorted(path.name for path in (tmp_path / "p").iterdir()) == ["a.cu", "a.hip", "b.cpp", "odd.cu"]


def test_in_place_starts_from_the_backup_and_loses_no_edit(run, tmp_path):
    source, backup = tmp_path / "p/a.cu", tmp_path / "p/a.cu.prehip"
    for _ in range(2):
        assert run("-inplace", "a.cu").stdout == ""
        assert (source.read_text(), backup.read_text()) == (PORTED, SOURCE)
    backup.write_text(SOURCE + "cudaEvent_t e;\n")
    assert run("--inplace", "a.cu").stderr == "" and source.read_text() == PORTED + "hipEvent_t e;\n"
    source.write_text("mine")
    os.utime(backup, (1, 1))
    assert "a.cu.edited" in run("-inplace", "a.cu").stderr and (tmp_path / "p/a.cu.edited").read_text() == "mine"


def test_statistics(run):
    done = run("-examine", "a.cu", "b.cpp")
    first, _, total = done.stderr.split("\n\n")
    assert done.stdout == "" and "CONVERTED refs count: 2\n  TOTAL lines of code: 3" in first
    assert "'GLOBAL'" in total and total.endswith("  cudaEvent_t => hipEvent_t: 1\n  cudaFree => hipFree: 2\n")
    assert run("-print-stats", "a.cu").stdout == PORTED and run("-no-output", "-inplace", "a.cu").stdout == ""
    assert run("a.cu").stdout == PORTED


def test_warnings_and_exclusions(run):
    assert "odd.cu:1: warning: [X102] `cudnn.h`" in run("odd.cu").stderr
    assert run("-quiet-warnings", "odd.cu").stderr == run("-whitelist=x,cudnn.h", "odd.cu").stderr == ""
    assert run("-exclude-files=b.cpp,odd.cu", "a.cu", "b.cpp", "odd.cu").stdout == PORTED
    assert run("--exclude-dirs", "../lib", "../lib/own.h", "a.cu").stdout == PORTED
    assert "-whitelist" in run("-help").stderr and run("--version").stderr.startswith("HIP version")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["-roc", "a.cu"], "-roc cannot be honoured"),
        (["--miopen", "a.cu"], "-miopen cannot be honoured"),
        (["-o=x", "a.cu", "b.cpp"], "several files"),
        (["-o=a.cu", "a.cu"], "is the input"),
        (["-fast", "a.cu"], "-fast"),
        (["gone.cu"], "gone.cu does not exist"),
        ([], "name a file"),
    ],
)
def test_refusals(run, words, said):
    done = run(*words)
    assert (done.returncode, done.stdout) == (2, "") and said in done.stderr


def test_launches_as_calls(run, tmp_path):
    source = "#define GO(k) k<<<1, 1>>>\nvoid f() { k<int, 2><<<g, {8, 8}, n, s>>>(a, /* b */ b); e<<<1, 2>>>(); }\n"
    write(tmp_path, {"p/c.txt": source})
    done = run("-hip-kernel-execution-syntax", "c.txt")
    assert (
        "hipLaunchKernelGGL(HIP_KERNEL_NAME(k<int, 2>), dim3(g), dim3(dim3{8, 8}), n, s, a, /* b */ b);" in done.stdout
    )
    assert "hipLaunchKernelGGL(e, dim3(1), dim3(2), 0, 0);" in done.stdout and "keeps its <<< >>>" in done.stderr
