"""Each verdict, from the command line."""

import json
import os

import pytest
from helpers import HIP_MAKEFILE, MAKEFILE, corpus, is_running, tiny, verify, wait_for, write, xlate

EMULATOR = ("--toolchain", "hip-emu")
PROGRAM = """
#include <cstdio>
#include <cstdlib>
#include <unistd.h>
__global__ void count(int *out) {
  unsigned votes = __ballot_sync(0xffffffff, threadIdx.x >= 40);
  if (threadIdx.x %% 32 == 0) atomicAdd(out, __popc(votes));
}
int main(int argc, char **argv) {
  int *out;
  cudaMallocManaged(&out, sizeof *out);
  *out = 0;
  count<<<1, 64>>>(out);
  cudaDeviceSynchronize();
  %s
}
"""
PRINT = 'printf("time: %d us\\ncount: %d\\n", getpid(), *out);'


def original(tmp_path, ending=PRINT):
    return write(tmp_path / "votes-cuda", {"main.cu": PROGRAM % ending, "Makefile": MAKEFILE})


def port_by_hand(tmp_path, ending=PRINT, ballot="__ballot(threadIdx.x >= 40) >> (threadIdx.x & 32)"):
    source = (PROGRAM % ending).replace("cuda", "hip").replace("__ballot_sync(0xffffffff, threadIdx.x >= 40)", ballot)
    return write(tmp_path / "votes-hip", {"main.cu": "#include <hip/hip_runtime.h>" + source, "Makefile": HIP_MAKEFILE})


def test_match_states_its_evidence(tmp_path):
    project = original(tmp_path)
    done = xlate("verify", project, "--target", "hip", *EMULATOR, "--json", tmp_path / "results.json")
    assert done.returncode == 0 and "1 value; masked 1 timed" in done.stdout
    report = json.loads((tmp_path / "results.json").read_text())
    (result,) = report["results"]
    assert report["schema"] == 1
    assert [result[key] for key in ("benchmark", "target", "toolchain", "verdict")] == [
        "votes-cuda",
        "hip",
        "hip-emu",
        "match",
    ]
    assert result["evidence"]["depends_on_kernels"] is True
    assert (result["original"]["toolchain"], result["port"]["device"]) == ("cuda-emu", "xlate emulator")
    assert sorted(path.name for path in project.iterdir()) == ["Makefile", "main.cu"]


def test_port_that_assumes_32_lanes_is_a_mismatch(tmp_path):
    arguments = [original(tmp_path), "--port", port_by_hand(tmp_path, ballot="__ballot(threadIdx.x >= 40)"), *EMULATOR]
    done = xlate("verify", *arguments)
    assert done.returncode == 1 and "mismatch" in done.stdout
    assert "  -count: 24\n  +count: 0\n" in done.stdout
    assert verify(*arguments, "--wave", 32)[1]["verdict"] == "match"


@pytest.mark.parametrize(
    ("ending", "verdict", "reason"),
    [
        (PRINT, "match", "1 value"),
        (PRINT + "return 4;", "mismatch", "status 4"),
        (PRINT + 'fputs("FAIL", stderr);', "mismatch", "reports a failure"),
        (PRINT + "abort();", "run-failed", "SIGABRT"),
        ("undeclared();", "build-failed", "undeclared"),
    ],
)
def test_faults_of_a_port(ending, verdict, reason, tmp_path):
    status, result = verify(original(tmp_path), "--port", port_by_hand(tmp_path, ending), *EMULATOR)
    assert (status, result["verdict"]) == (verdict != "match", verdict) and reason in result["reason"]


@pytest.mark.parametrize(
    ("ending", "verdict", "reason"),
    [
        ('printf("time: %d us\\n", getpid());', "inconclusive", "depends on the kernels"),
        ('puts("sum: 5\\nPASS");', "inconclusive", "depends on the kernels"),
        ('printf("sum: %d\\n", *out + getpid());', "inconclusive", "depends on the kernels"),
        ('puts("FAIL");', "baseline-failed", "its own check"),
        ("return 1;", "baseline-failed", "status 1"),
        ("undeclared();", "baseline-failed", "does not build"),
    ],
)
def test_nothing_to_go_by_is_not_a_pass(ending, verdict, reason, tmp_path):
    status, result = verify(original(tmp_path, ending), *EMULATOR, "--no-data-check")
    assert (status, result["verdict"]) == (1, verdict) and reason in result["reason"]


def test_port_that_still_runs_nvcc_does_not_build(tmp_path):
    project = original(tmp_path)
    assert verify(project, "--port", project, *EMULATOR)[1]["verdict"] == "build-failed"


def test_timeout_kills_the_process_group(tmp_path):
    marker = tmp_path / "child"
    hang = f'if (!fork()) {{ FILE *f = fopen("{marker}", "w"); fprintf(f, "%d", getpid()); fclose(f); }} pause();'
    status, result = verify(original(tmp_path), "--port", port_by_hand(tmp_path, hang), *EMULATOR, "--timeout", 3)
    assert (status, result["verdict"]) == (1, "timeout")
    wait_for(lambda: not is_running(int(marker.read_text())))


@pytest.mark.parametrize(("name", "toolchain"), [("g++", "hip-emu"), ("hipcc", "hip-amd")])
def test_broken_compiler(name, toolchain, tmp_path):
    (write(tmp_path / "bin", {name: "#!/bin/sh\necho 'error: licence expired' >&2\nexit 1\n"}) / name).chmod(0o755)
    env = {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}", "CXX": ""}
    status, result = verify(original(tmp_path), "--toolchain", toolchain, env=env)
    assert (status, result["verdict"]) == (3, "env-failed") and "licence expired" in result["reason"]
    doctor = xlate("doctor", "--toolchain", toolchain, env=env)
    assert doctor.returncode == 3 and "broken" in doctor.stdout and "licence expired" in doctor.stdout
    assert xlate("build", port_by_hand(tmp_path), "--toolchain", toolchain, env=env).returncode == 3


def test_no_device_gives_builds(tmp_path):
    status, result = verify(original(tmp_path), "--toolchain", "hip-amd")
    assert (status, result["verdict"], result["evidence"]) == (0, "builds", None)


def test_unsupported(tmp_path):
    status, result = verify(original(tmp_path, "cudaCtxResetPersistingL2Cache();"), "--toolchain", "hip-amd")
    assert (status, result["verdict"], result["diagnostics"][0]["code"]) == (1, "unsupported", "X101")


def test_library_that_the_emulator_lacks():
    status, result = verify(corpus("cublas-basics"), *EMULATOR)
    assert (status, result["verdict"]) == (1, "unsupported") and "blas" in result["reason"]


def test_data_outside_the_project(tmp_path):
    reads = 'int a, b; fscanf(fopen(argv[1], "r"), "%d", &a); fscanf(fopen("../data/b", "r"), "%d", &b);'
    project = original(tmp_path, reads + 'printf("%s %d\\n", argv[1], *out + a + b);')
    write(
        tmp_path, {"data/a": "1", "data/b": "2", "votes-cuda/Makefile": MAKEFILE.replace("./main", "./main ../data/a")}
    )
    assert verify(project, *EMULATOR)[1]["verdict"] == "match"
    assert verify(project, *EMULATOR, program_arguments=["../data/b"])[1]["verdict"] == "match"


def test_original_that_needs_lockstep(tmp_path):
    source = """#include <cstdio>
        __global__ void shift(int *p) { int t = threadIdx.x; p[t] = t; if (t > 0) p[t] = p[t - 1]; }
        int main() {
          int *p;
          cudaMallocManaged(&p, 128), shift<<<1, 32>>>(p), cudaDeviceSynchronize();
          puts(p[31] == 30 ? "PASS" : "FAIL");
        }"""
    status, result = verify(write(tmp_path, {"main.cu": source, "Makefile": MAKEFILE}), *EMULATOR)
    assert (status, result["verdict"]) == (0, "match") and "lockstep" in result["reason"]


def test_a_file_written_beside_an_input_outside_the_project(tmp_path):
    saves = 'FILE *f = fopen(strcat(strcpy(new char[999], argv[1]), ".out"), "w"); fprintf(f, "sum 7\\n"); fclose(f);'
    files = tiny("a-cuda", saves) | {"data/set/in.txt": "1"}
    files["a-cuda/main.cu"] = "#include <cstring>\n" + files["a-cuda/main.cu"]
    files["a-cuda/Makefile"] = files["a-cuda/Makefile"].replace("\t./main", "\t./main ../data/set/in.txt")
    status, result = verify(write(tmp_path, files) / "a-cuda")
    assert (status, result["evidence"]["files"]) == (0, 1), result["reason"]
