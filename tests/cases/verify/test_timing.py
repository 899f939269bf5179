"""Timings of real runs."""

import json
import re

import pytest
from helpers import MAKEFILE, corpus, tiny, write, xlate

from xlate.checking import stored
from xlate.checking.running.workshop import Benchmark
from xlate.checking.verifier import Verification
from xlate.project.config import Settings


def test_all_three_clocks_from_the_command_line(tmp_path):
    words = "--toolchain", "cuda-emu,hip-emu", "--repeat", 3, "--max-slowdown", 0.001, "--json", tmp_path / "out.json"
    done = xlate("verify", corpus("n-body"), *words)
    assert done.returncode == 0 and "(emulator)" in done.stdout and "does not apply" in done.stdout
    wall, kernel, printed = json.loads((tmp_path / "out.json").read_text())["results"][0]["timings"]["measures"]
    assert (wall["name"], kernel["name"], printed["name"]) == ("wall", "kernel", "time per step: # ms")
    assert all(len(each[side]) == 3 for each in (wall, kernel, printed) for side in ("original", "port"))
    # The program's own events bracket the same five steps.
    assert 0.3 < min(kernel["port"]) / (5e-3 * min(printed["port"])) < 3


def test_each_kernel_has_its_time_and_launches(tmp_path):
    source = """
        #include <cstdio>
        template <int N> __global__ void add(int *p) { *p += N; }
        __global__ void clear(int *p) { *p = 1; }
        int main() {
          int *p;
          cudaMallocManaged(&p, 4);
          clear<<<1, 1>>>(p), add<1><<<1, 1>>>(p), add<2><<<1, 1>>>(p), cudaDeviceSynchronize();
          printf("%d\\n", *p);
        }
    """
    project, stored_json = write(tmp_path / "a", {"main.cu": source, "Makefile": MAKEFILE}), tmp_path / "out.json"
    words = "verify", project, "--toolchain", "cuda-emu,hip-emu", "--repeat", 3
    assert re.search(r"a +hip-emu +add +2 ", xlate(*words, "--json", stored_json).stdout)
    timings = json.loads(stored_json.read_text())["results"][0]["timings"]
    kernels = {each["measure"]["name"]: each for each in timings["kernels"]}
    launches = {name: (each["original_launches"], each["port_launches"]) for name, each in kernels.items()}
    assert launches == {"add": (2, 2), "clear": (1, 1)}
    slowdowns = [each["measure"]["slowdown"] for each in kernels.values()]
    assert slowdowns == sorted(slowdowns, reverse=True)
    total = sum(each["measure"]["port"][0] for each in kernels.values())
    assert total == pytest.approx(timings["measures"][1]["port"][0])
    assert xlate("report", stored_json, "-o", tmp_path / "page.html").returncode == 0
    assert "<td>add</td><td>2</td>" in (tmp_path / "page.html").read_text()


def test_a_result_that_was_stored_before_its_timings_gets_them_later(tmp_path, workshop):
    benchmark = Benchmark(write(tmp_path, tiny("a-cuda")) / "a-cuda", Settings(repeat=2))
    checked = Verification(workshop, benchmark, "cuda-emu", "hip-emu").check()
    result = stored.decode(json.loads(json.dumps(stored.encode(checked))))
    Verification(workshop, benchmark, "cuda-emu", "hip-emu").time(result)
    wall = result.timings.get("wall")
    assert (result.verdict, result.evidence, len(wall.original), len(wall.port)) == ("match", checked.evidence, 2, 2)
