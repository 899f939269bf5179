"""Device data and files of a program that prints only a time. tests/cases/programs/faulty has the scenes."""

import json
import subprocess
import sys

import pytest
from helpers import MAKEFILE, REPOSITORY, corpus, verify, write, xlate

from xlate.building import runs
from xlate.checking.data.limits import LIVE
from xlate.checking.result import Side
from xlate.checking.running.runnable import Runnable
from xlate.checking.running.workshop import Benchmark
from xlate.project.config import Settings
from xlate.tracing.instrument import Instrumentation

SOUND = """
    sound rounding long-loop clock pointers order order-of-sum cancelling untyped typed-by-launch
    pixels never-cleared both-overrun
""".split()


def line_of(project, text):
    return next(n for n, line in enumerate((project / "main.cu").read_text().splitlines(), 1) if text in line)


@pytest.mark.parametrize("name", SOUND)
def test_sound_ports_match_on_device_data(name, scene):
    result = scene(name)
    assert (result.verdict, result.evidence.device_data_suffices) == ("match", True), result.reason
    assert result.reason.startswith("device data")


@pytest.mark.parametrize(
    ("name", "kernel", "launch", "value", "original", "port", "differing"),
    [
        ("integer", "fill", 1, "values[700]", "1", "2", 3),
        ("real", "fill", 1, "values[41]", "42.0", "42.25", 1),
        ("nan", "fill", 1, "values[41]", "42.0", "nan", 1),
        ("large", "fill", 1, "values[9000123]", "24.0", "74.0", 2),
        ("second-kernel", "twice", 2, "second[63]", "128", "0", 1),
        ("overwritten", "twice", 2, "second[63]", "128", "0", 1),
        ("loop", "step", 7001, "first[0]", "7001", "7002", 64),
        ("struct", "place", 1, "buffer[5].position[2]", "3.0", "4.0", 1),
        ("variable", "add", 1, "total[0]", "8", "16", 1),
        ("managed", "step", 1, "mapped[0]", "1", "2", 64),
        ("pasted", "fill", 1, "hidden[3]", "4", "5", 1),
        ("passed-to-macro", "fill", 1, "hidden[3]", "4", "5", 1),
        ("pinned", "step", 1, "mapped[0]", "1", "2", 64),
    ],
)
def test_first_difference(name, kernel, launch, value, original, port, differing, scene):
    result = scene(name)
    first = result.first_difference
    assert result.verdict == "mismatch"
    assert (first.kernel, first.launch, f"{first.buffer}[{first.index}]{first.member}") == (kernel, launch, value)
    assert (first.original, first.port, first.differing, first.is_counted) == (original, port, differing, True)


def test_the_report_has_both_places(faulty):
    original, port = faulty
    status, result = verify(original, "--port", port, "--toolchain", "hip-emu", program_arguments=["second-kernel"])
    first, call = result["first_difference"], "twice<<<1, 64 - PORT"
    assert (status, first["line"], first["original_line"]) == (1, line_of(port, call), line_of(original, call))
    place = f"kernel `twice` (launch 2, main.cu:{first['line']})"
    assert result["reason"] == f"{place}: second[63] is 0, not 128; 1 of 64 elements differ"


@pytest.mark.parametrize(
    ("name", "verdict", "said"),
    [
        ("short-copy", "mismatch", "252 bytes in the port and 256 in the original"),
        ("input", "mismatch", "`first` differed before this launch"),
        ("wrong-in-any-order", "mismatch", "kernel `append`"),
        ("crash", "run-failed", "in kernel `crash` (launch 1"),
        ("race", "inconclusive", "`buffer` varies between the original's own runs"),
        ("no-launch", "inconclusive", "no probe saw a kernel write anything"),
        ("text-file", "mismatch", "@@ out:31 @@ 31.000000 became 32.000000"),
        ("binary-file", "mismatch", "out differs from byte 120"),
        ("missing-file", "mismatch", "does not write out"),
        ("close-text-file", "match", "1 file"),
        ("close-binary-file", "inconclusive", "nothing shows that its bytes are reals"),
        ("rounded-binary-file", "match", "1 file"),
        ("slightly-off", "mismatch", "buffer[520]"),
        ("beside-races", "mismatch", "buffer[500] is 501, not 500"),
        ("no-barrier", "mismatch", "only when threads run from the last"),
        ("racy-original", "match", "the original's results change when threads run from the last"),
        ("no-memset", "mismatch", "only when fresh memory is not zeros"),
        ("overrun", "mismatch", "writes up to 1 byte past the end of `second`"),
        ("no-warm-up", "mismatch", "3 times, and the port 2"),
        ("no-event", "mismatch", "work is held back"),
        ("pool", "inconclusive", "`pool` differs slightly, and nothing shows that its bytes are reals"),
        ("many-buffers", "mismatch", "among the later buffers"),
    ],
)
def test_other_findings(name, verdict, said, scene):
    result = scene(name)
    assert result.verdict == verdict and said in " ".join([result.reason, result.details, *result.notes])


@pytest.mark.parametrize(
    ("name", "settings", "verdict"),
    [
        ("integer", {"data_check": False}, "inconclusive"),
        ("real", {"rtol": 0.01}, "match"),
        ("rounding", {"rtol": 0, "atol": 0}, "mismatch"),
        ("second-kernel", {"ignore_buffers": ("sec*",)}, "match"),
        ("text-file", {"ignore_files": ("o*",)}, "match"),
    ],
)
def test_settings(name, settings, verdict, scene):
    assert scene(name, **settings).verdict == verdict


@pytest.mark.parametrize(("name", "limit"), [("long-loop", 2 << 20), ("large", 20 << 20)])
def test_traces_stay_small(name, limit, workshop, faulty, tmp_path):
    side = Side("cuda-emu")
    built, _ = workshop.build(Benchmark(faulty[0], Settings()), faulty[0], side, None, Instrumentation.PROBES)
    side.commands = runs.commands(built, [[name]])
    (trace,) = Runnable(built, side, workshop.access, tmp_path, LIVE).run().traces
    assert 0 < len(trace.records) < 2000 and len(trace.data) < 2 * limit


@pytest.mark.exhaustive
@pytest.mark.parametrize(("stored", "verdict"), [("i", "match"), ("i + (i == 5)", "mismatch")])
def test_hand_written_sycl_gets_probes(stored, verdict, tmp_path):
    cuda = """__global__ void set(int *p) { p[threadIdx.x] = threadIdx.x; }
        int main() {
          int *p, got[8];
          cudaMalloc(&p, 32), set<<<1, 8>>>(p), cudaMemcpy(got, p, 32, cudaMemcpyDeviceToHost);
        }"""
    sycl = """#include <sycl/sycl.hpp>
        int main() {
          sycl::queue q{sycl::property::queue::in_order()};
          int *p = sycl::malloc_device<int>(8, q), got[8];
          q.submit([&](sycl::handler &h) { h.parallel_for(8, [=](size_t i) { p[i] = STORED; }); });
          q.copy(p, got, 8).wait();
          sycl::free(p, q);
        }""".replace("STORED", stored)
    original = write(tmp_path / "a", {"main.cu": cuda, "Makefile": MAKEFILE})
    port = write(tmp_path / "b", {"main.cpp": sycl, "Makefile": "main:\n\ticpx -fsycl main.cpp -o main\n"})
    _, result = verify(original, "--port", port, "--target", "sycl")
    assert result["verdict"] == verdict and ("device data" if verdict == "match" else "p[5] is 6") in result["reason"]


def test_a_ports_calls_of_its_queue_get_the_originals_probes(tmp_path):
    cuda = """__global__ void twice(int *p) { p[threadIdx.x] *= 2; }
        int main() {
          int *p, got[8] = {1, 2, 3, 4, 5, 6, 7, 8};
          cudaMalloc(&p, sizeof got);
          cudaMemcpy(p, got, sizeof got, cudaMemcpyHostToDevice);
          twice<<<1, 8>>>(p);
          cudaMemcpy(got, p, sizeof got, cudaMemcpyDeviceToHost);
          cudaMemset(p, 0, 4);
          cudaFree(p);
        }"""
    original, port = write(tmp_path / "a", {"main.cu": cuda, "Makefile": MAKEFILE}), tmp_path / "b"
    xlate("syclify", original, "-o", port)
    text = (port / "main.cpp").read_text()
    assert all(call in text for call in ("sycl::malloc_device", "q.memcpy", "q.memset", "sycl::free"))
    _, result = verify(original, "--port", port, "--target", "sycl")
    assert result["verdict"] == "match" and "device data" in result["reason"]
    (port / "main.cpp").write_text(text.replace("*= 2", "*= 2 + (item.get_local_id(2) == 5)"))
    _, result = verify(original, "--port", port, "--target", "sycl")
    assert result["verdict"] == "mismatch" and "p[5] is 18" in result["reason"]


def test_a_port_that_fails_its_first_run_is_located(tmp_path):
    """It never comes to the second run."""
    xlate("hipify", corpus("tiled-gemm"), "-o", tmp_path)
    (tmp_path / "main.cu").write_text((tmp_path / "main.cu").read_text().replace("float sum = 0", "float sum = 1"))
    _, result = verify(corpus("tiled-gemm"), "--port", tmp_path, "--toolchain", "hip-emu")
    assert (result["verdict"], result["first_difference"]["kernel"]) == ("mismatch", "gemm")


def test_seeded_faults_are_caught(tmp_path):
    script = REPOSITORY / "benchmarks/faults/inject.py"
    command = [sys.executable, script, corpus("stencil"), "--faults", "3", "--results", tmp_path / "trials.jsonl"]
    found = json.loads(subprocess.check_output(command))
    assert found["faults"] == 3 and found["caught"] == found["change the results"] >= 2
    assert found["right kernel"] == found["in kernels"] >= 1
