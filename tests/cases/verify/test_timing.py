"""Timings of real runs."""

import json

from helpers import corpus, tiny, write, xlate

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


def test_a_result_that_was_stored_before_its_timings_gets_them_later(tmp_path, workshop):
    benchmark = Benchmark(write(tmp_path, tiny("a-cuda")) / "a-cuda", Settings(repeat=2))
    checked = Verification(workshop, benchmark, "cuda-emu", "hip-emu").check()
    result = stored.decode(json.loads(json.dumps(stored.encode(checked))))
    Verification(workshop, benchmark, "cuda-emu", "hip-emu").time(result)
    wall = result.timings.get("wall")
    assert (result.verdict, result.evidence, len(wall.original), len(wall.port)) == ("match", checked.evidence, 2, 2)
