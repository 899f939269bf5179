"""`xlate check`, and what it adds to `verify`."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from helpers import CASES, MAKEFILE, NEED_LIBRARIES, PROGRAMS, corpus, sampled, verify, write, xlate

import xlate as api
from xlate.emulator import EMULATOR

DEFECTS = CASES / "defects"
ONE_DEFECT = {
    "blocks-race": "race",
    "freed-buffer": "use-after-free",
    "host-reads-device": "device-memory-on-host",
    "missing-barrier": "race",
    "never-cleared": "uninitialized-read",
    "read-before-sync": "missing-sync",
    "shared-past-end": "out-of-bounds",
    "streams-unordered": "missing-sync",
    "write-past-end": "out-of-bounds",
}
SCENES = """
    #include <cstdio>
    #include <cstring>
    __global__ void fill(int *p) { p[threadIdx.x] = threadIdx.x; }  // <b>&
    __global__ void waits(volatile int *p) { while (!*p) {} }
    __global__ void stuck() {
      if (threadIdx.x < 16) __syncwarp();
      else __syncthreads();
    }
    __global__ void mirror(int *p) {
      __shared__ int s[64];
      s[threadIdx.x] = threadIdx.x;
      __syncthreads();
      p[threadIdx.x] = s[threadIdx.x / 2];
    }
    int main(int argc, char **argv) {
      auto has = [&](const char *word) { return argc > 1 && strstr(argv[1], word); };
      if (has("usage")) return puts("usage: main N"), 0;
      int *p, host[64];
      cudaMalloc(&p, sizeof host);
      fill<<<1, has("overrun") ? 70 : 64>>>(p);
      if (has("crash")) fill<<<1, 1>>>(nullptr);
      if (has("hang")) waits<<<1, 1>>>(p);
      if (has("stuck")) stuck<<<1, 32>>>();
      mirror<<<1, 64>>>(p);
      cudaMemcpy(host, p, sizeof host, cudaMemcpyDeviceToHost);
      printf("result %d\\n", host[9] + 0);
      return has("fails") ? 5 : 0;
    }
"""


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    return write(tmp_path_factory.mktemp("check") / "my scenes", {"main.cu": SCENES, "Makefile": MAKEFILE})


def check(*arguments, words=None, **more):
    done = xlate("check", *arguments, "--json", "-", *([] if words is None else ["--", words]), **more)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)


def marked(source, mark):
    """The line and the kind of each mark."""
    lines = enumerate(Path(source).read_text().split("\n"), 1)
    return {(number, found[1]) for number, line in lines if (found := re.search(rf"// {mark} ?(\S*)", line))}


def named(findings):
    return {(access["line"], finding["kind"]) for finding in findings for access in finding["accesses"]}


@pytest.mark.parametrize("toolchain", ["cuda-emu", "hip-emu"])
def test_right_idioms_are_clean(toolchain):
    report = api.check(DEFECTS / "right", toolchain=toolchain)
    assert (report["findings"], report["clean"]) == ([], True), report["programs"]
    assert named(report["notes"]) == marked(Path(report["programs"][0]["path"], "main.cu"), "NOTE")


@pytest.mark.parametrize("toolchain", ["cuda-emu", "hip-emu"])
def test_each_defect_is_found_at_its_lines_and_once(toolchain):
    report = api.check(DEFECTS / "wrong", toolchain=toolchain)
    expected = marked(Path(report["programs"][0]["path"], "main.cu"), "FAULT")
    # HIP's masks wait for no lane.
    assert named(report["findings"]) == {each for each in expected if toolchain == "cuda-emu" or each[1] != "warp-mask"}
    assert sum(len(named([finding])) for finding in report["findings"]) == len(named(report["findings"]))
    assert report["programs"][0]["complete"] and not report["notes"]
    scopes = {each["accesses"][0]["kernel"]: each["scope"] for each in report["findings"]}
    assert [scopes[name] for name in ("within_warp", "only_warp_barrier", "no_fence")] == ["warp", "block", "grid"]


@pytest.mark.parametrize("name", sampled(ONE_DEFECT, ["missing-barrier", "streams-unordered"]))
def test_a_program_with_one_defect_has_one_finding(name):
    (finding,) = api.check(DEFECTS / name)["findings"]
    assert finding["kind"] == ONE_DEFECT[name]
    assert Path(finding["file"]).resolve() == DEFECTS / name / "main.cu"
    assert (finding["line"], "") in marked(finding["file"], "FAULT")


@pytest.mark.parametrize("name", sampled(sorted({*PROGRAMS} - NEED_LIBRARIES), ["runtime-tour", "divergent-barriers"]))
def test_the_corpus_is_clean(name):
    report = api.check(corpus(name))
    assert report["clean"], (report["findings"], report["programs"])


def test_text_and_status(scenes):
    clean, wrong = xlate("check", scenes), xlate("check", ".", "--", "overrun", cwd=scenes)
    assert (clean.returncode, clean.stdout) == (0, "0 findings in 1 program, with 2 kernel runs. Clean.\n")
    assert wrong.returncode == 1 and wrong.stdout.splitlines()[:2] == [
        "main.cu:3: error [out-of-bounds]: Write of 4 bytes at offset 256 of device memory "
        "(256 bytes, allocated at main.cu:19) (6 times)",
        "  main.cu:3: written by thread (64,0,0) of block (0,0,0) in kernel fill, launched at main.cu:20",
    ]


@pytest.mark.parametrize(
    ("words", "kinds", "reason"),
    [
        ("crash", ["out-of-bounds"], "it was killed by SIGSEGV"),
        ("overrun,hang", ["out-of-bounds"], "it ran for over 3 s"),
        ("stuck", ["warp-mask"], "it was killed by SIGABRT: xlate emulator: deadlock"),
        ("fails", [], "it ended with status 5"),
        ("usage", [], "it launched no kernel"),
    ],
)
def test_a_run_that_ends_badly_keeps_its_findings_and_is_not_clean(scenes, words, kinds, reason):
    status, report = check(scenes, *(["--timeout", "3"] if "hang" in words else []), words=words)
    assert (status, [each["kind"] for each in report["findings"]]) == (1 if kinds else 2, kinds)
    assert not report["clean"] and report["programs"][0]["reason"].startswith(reason)
    assert "hang" not in words or report["findings"][0]["count"] == 6


def test_what_does_not_build_is_not_clean(tmp_path):
    done = xlate("check", write(tmp_path, {"main.cu": "#include <cublas_v2.h>\n", "Makefile": MAKEFILE}))
    assert done.returncode == 2 and "does not build on the emulator" in done.stdout and "cublas_v2.h" in done.stdout
    assert "clean" not in done.stdout.lower().replace(str(tmp_path).lower(), "").replace(tmp_path.name.lower(), "")


def test_other_toolchains_are_refused(scenes):
    done = xlate("check", scenes, "--toolchain", "hip-amd")
    assert done.returncode == 2 and "cannot use hip-amd. Use hip-emu" in done.stderr


@pytest.mark.parametrize(
    ("rule", "status"),
    [
        ('kind = "out-of-bounds", file = "*.cu", line = 3', 0),
        ('kernel = "fi*", reason = "padding"', 0),
        ('kind = "race", file = "main.cu"', 1),
        ('file = "main.cu", line = 4', 1),
    ],
)
def test_suppressions(scenes, tmp_path, rule, status):
    write(tmp_path, {"more.toml": f"suppress = [{{{rule}}}]"})
    report = api.check(scenes, arguments=["overrun"], config=tmp_path / "more.toml")
    assert (len(report["findings"]), len(report["suppressed"]), report["clean"]) == (status, 1 - status, not status)


@pytest.mark.parametrize(("rule", "said"), [('kind = "rase"', "Did you mean `race`"), ("line = 3", "needs a `kind`")])
def test_bad_suppressions(scenes, tmp_path, rule, said):
    with pytest.raises(api.InputError, match=said):
        api.check(scenes, config=write(tmp_path, {"more.toml": f"[[suppress]]\n{rule}\n"}) / "more.toml")


def test_sarif_and_the_page(scenes, tmp_path):
    files = [word for form in ("json", "sarif", "html") for word in (f"--{form}", tmp_path / f"out.{form}")]
    assert xlate("check", scenes, *files, "--", "overrun,fails", cwd=scenes.parent).returncode == 1
    (run,) = json.loads((tmp_path / "out.sarif").read_text())["runs"]
    (result,) = run["results"]
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "out-of-bounds"
    place = {"artifactLocation": {"uri": "my%20scenes/main.cu"}, "region": {"startLine": 3}}
    assert result["locations"] == [{"physicalLocation": place}] and not run["invocations"][0]["executionSuccessful"]
    page = xlate("report", tmp_path / "out.json", "-o", "-").raw.decode()
    assert page == (tmp_path / "out.html").read_text()
    assert "my scenes/main.cu:3" in page and "// &lt;b&gt;&amp;" in page and "it ended with status 5" in page


@pytest.fixture(scope="module")
def racy_port(scenes, tmp_path_factory):
    """It has lost a barrier, and gives the same results on the usual schedule."""
    port = tmp_path_factory.mktemp("check") / "port"
    api.translate(scenes, port)
    source = port / "main.cu"
    source.write_text(source.read_text().replace("  __syncthreads();\n  p[", "  p["))
    return port


def test_a_port_is_known_by_its_sources(racy_port):
    report = api.check(racy_port)
    assert report["programs"][0]["toolchain"] == "hip-emu" and [each["kind"] for each in report["findings"]] == ["race"]


def test_verify_check_fails_only_new_defects(scenes, racy_port):
    options = ["--toolchain", "hip-emu", "--check", "--repeat", "0"]
    status, result = verify(scenes, *options, "--port", racy_port, program_arguments=["overrun"])
    assert (status, result["verdict"], [each["kind"] for each in result["port_defects"]]) == (1, "mismatch", ["race"])
    assert "the port has a defect that the original lacks" in " ".join([result["reason"], *result["notes"]])
    status, result = verify(scenes, *options)
    assert (status, result["verdict"], result["port_defects"]) == (0, "match", [])


def test_a_mismatch_says_that_the_original_has_a_defect(scenes, racy_port, tmp_path):
    port = shutil.copytree(racy_port, tmp_path / "port")
    (port / "main.cu").write_text((port / "main.cu").read_text().replace("host[9] + 0", "host[9] + 1"))
    _, result = verify(scenes, "--toolchain", "hip-emu", "--port", port, program_arguments=["overrun"])
    assert result["verdict"] == "mismatch" and [each["line"] for each in result["original_defects"]] == [3]
    assert any(note.startswith("the original itself has a defect") for note in result["notes"])


def test_host_files_and_shared_libraries_are_watched(tmp_path):
    files = {
        "Makefile": """
            main: host.o libk.so
            \tg++ host.o -L. -lk -lcudart -Wl,-rpath,'$$ORIGIN' -o main
            host.o: host.cpp
            \tg++ -O3 -c host.cpp
            libk.so: k.cu
            \tnvcc -shared -Xcompiler -fPIC k.cu -o libk.so
            """,
        "k.cu": """
            __global__ void twice(int *p) { p[threadIdx.x] *= 2; }
            void launch(int *p) { twice<<<1, 5>>>(p); }
            """,
        "host.cpp": """
            #include <cuda_runtime.h>
            void launch(int *);
            int main() {
              int *p, ones[4] = {1, 1, 1, 1};
              cudaMalloc(&p, sizeof ones), cudaMemcpy(p, ones, sizeof ones, cudaMemcpyHostToDevice);
              launch(p), cudaDeviceSynchronize();
              return p[1] - 2;
            }
            """,
    }
    report = api.check(write(tmp_path, files))
    found = [(each["kind"], Path(each["file"]).name, each["line"]) for each in report["findings"]]
    assert found == [("out-of-bounds", "k.cu", 1), ("device-memory-on-host", "host.cpp", 7)], report["programs"]


@pytest.mark.exhaustive
def test_the_checker_has_no_warnings():
    flags = ["-std=c++17", "-Wall", "-Wextra", "-Werror", "-DXLATE_EMU_CHECK", "-fsyntax-only"]
    done = subprocess.run(["g++", *flags, *EMULATOR.glob("*/*.cpp")], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
