"""Kernels whose threads leave barriers behind, on the SYCL CPU device against the emulator."""

import importlib
import subprocess
import sys

import pytest
from helpers import CASES, REPOSITORY, xlate

MEASUREMENT = REPOSITORY / "benchmarks/barriers"
KERNELS = 24


def measure(script):
    command = [sys.executable, MEASUREMENT / script, "--kernels", str(KERNELS)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_generated_kernels_compute_what_they_do_on_the_emulator():
    assert f"{KERNELS} right" in measure("run.py")


def test_generated_kernels_are_defined():
    assert f"{KERNELS} kernels are defined" in measure("races.py")


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("out[threadIdx.x] = 1; out[(threadIdx.x + 1) % 8] += 1;", "data race"),
        ("if (threadIdx.x) __syncthreads(); else __syncthreads();", "different barriers"),
    ],
)
def test_an_undefined_kernel_would_be_noticed(body, complaint, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(MEASUREMENT)
    races = importlib.import_module("races")
    kernel = races.Kernel(0, f"void k(const unsigned *, unsigned *out, int) {{ {body} }}", "k", (8, 1))
    with pytest.raises(races.UndefinedKernelError, match=complaint):
        races.count_uneven([kernel], tmp_path)


def test_threads_that_have_left_do_nothing_but_wait(tmp_path):
    source = CASES / "barrier-idioms"
    translated = xlate("syclify", source, "-o", tmp_path)
    assert "0 unsupported, 0 caveats" in translated.stderr, translated.stderr
    original = xlate("run", source, "--toolchain", "cuda-emu")
    port = xlate("run", tmp_path, "--toolchain", "sycl-dpcpp", "--device", "*:cpu", "--timeout", 200)
    assert len(original.stdout.splitlines()) == (source / "main.cu").read_text().count("  SHOW("), original.stderr
    assert port.stdout == original.stdout, port.stderr[-3000:]
