"""Programs whose port is right only if xlate understands their C++. Each one's what.txt names the trap."""

import cProfile
import pstats
import re
import shlex

import pytest
from helpers import CASES, sampled, write, xlate

from xlate.porting.tree.translation import translate
from xlate.toolchains import find

MODEL = CASES / "model"
WITH_OUTPUT = sorted(path.parent.name for path in MODEL.glob("*/expected.txt"))
ALWAYS_AS_SYCL = """
    argument-order branching-recursion carry-chains constant-function-pointer fence-beside-barrier hidden-barriers
    indirect-thread-index launch-in-macro-argument macro-made-code narrow-operators own-names-by-scope
""".split()
RUN = {"hipify": ["--toolchain", "hip-emu"], "syclify": ["--toolchain", "sycl-dpcpp", "--device", "*:cpu"]}


def port(command, name, directory, *options):
    done = xlate(command, MODEL / name, "-o", directory, *options)
    assert done.returncode == 0, done.stderr
    return done


def test_every_program_has_a_test():
    assert {path.name for path in MODEL.iterdir()} - set(WITH_OUTPUT) == {"call-chain", "rule-non-latin"}


@pytest.mark.parametrize("name", WITH_OUTPUT)
def test_the_emulator_prints_what_the_gpu_printed(name):
    done = xlate("run", MODEL / name, "--toolchain", "cuda-emu", "--timeout", 300)
    assert (done.returncode, done.raw) == (0, (MODEL / name / "expected.txt").read_bytes()), done.stderr[-3000:]


@pytest.mark.parametrize(
    ("command", "name"),
    [
        pytest.param(command, *each.values, marks=each.marks)
        for command, always in (("hipify", WITH_OUTPUT), ("syclify", ALWAYS_AS_SYCL))
        for each in sampled(WITH_OUTPUT, always)
    ],
)
def test_a_port_prints_what_the_gpu_printed(name, command, tmp_path):
    port(command, name, tmp_path)
    done = xlate("run", tmp_path, *RUN[command], "--timeout", 300)
    assert (done.returncode, done.raw) == (0, (MODEL / name / "expected.txt").read_bytes()), done.stderr[-3000:]


@pytest.mark.parametrize("name", [name for name in WITH_OUTPUT if name.startswith("argument-order")])
def test_a_hip_port_keeps_the_order_of_arguments_with_clang(name, tmp_path):
    """hipcc is clang. The emulator's g++ takes the original's order whatever the port says."""
    port("hipify", name, tmp_path)
    clang = shlex.join(find.toolchain("cuda-clang").compiler)
    done = xlate("run", tmp_path, "--toolchain", "hip-emu", env={"XLATE_CXX": clang})
    assert (done.returncode, done.raw) == (0, (MODEL / name / "expected.txt").read_bytes()), done.stderr[-3000:]


@pytest.mark.parametrize("name", ["atomic-in-namespace", "statement-macros", "vendor-prefix-macro"])
def test_no_cuda_name_is_left_for_amds_compiler(name, tmp_path):
    port("hipify", name, tmp_path)
    done = xlate("build", tmp_path, "--toolchain", "hip-amd", "--arch", "gfx90a")
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_host_variable_is_not_its_namesake_on_the_device(tmp_path):
    assert "caveat [" not in port("syclify", "x210-namespace-twin", tmp_path).stderr


def test_a_rule_may_hold_any_text(tmp_path):
    port("hipify", "rule-non-latin", tmp_path, "--rules", MODEL / "rule-non-latin/rules.toml")
    assert "{ portCopy(a) /* vendor\u2019s \u2192 ours */; }" in (tmp_path / "main.cu").read_text(encoding="utf-8")


def test_syclify_is_linear_in_call_depth(tmp_path, sycl_rules):
    """Python's calls are counted, since seconds vary with the load. benchmarks/call_depth.py takes the time."""
    lines = (MODEL / "call-chain/main.cu").read_text().splitlines(keepends=True)

    def calls(depth):
        kept = (line for line in lines if not (level := re.search(r"float f(\d+)", line)) or int(level[1]) < depth)
        source = "".join(kept).replace("= f399(", f"= f{depth - 1}(")
        with cProfile.Profile() as profile:
            made = translate([write(tmp_path / str(depth), {"main.cu": source})], sycl_rules)
        assert not made.diagnostics
        return pstats.Stats(profile).total_calls

    calls(2)  # loads what is loaded late
    short, middle, long = map(calls, (100, 200, 400))
    # Linear growth gives 2, and quadratic growth 4.
    assert (long - middle) / (middle - short) < 2.2
