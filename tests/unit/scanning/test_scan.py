"""`xlate scan` and `xlate explain`, and the pages that are written from the rules."""

import csv
import json
import subprocess
import sys

import pytest
from helpers import MAKEFILE, REPOSITORY, write, xlate

from xlate.base.diagnostics import Code

SOURCES = {
    "plain": "__global__ void k(int *p) { *p = __shfl_down_sync(~0u, *p, 1); }\nvoid f() { k<<<1, 32>>>(0); }\n",
    "rtc": '#include "../common/handle.h"\nvoid f() { cudaFree(0); cudaFree(0); }\n',
    "both": '#include "../common/handle.h"\n__device__ void g() { asm("wgmma.fence.sync.aligned;"); }\n',
    "odd": "void cudaMine();\n#define CUDA_OK 0\nvoid f() { cudaMine(); cudaFromTheFuture(CUDA_OK, CU_NEW_FLAG); }\n"
    "#if 0\nint x = cudaGraphicsGLRegisterImage;\n#endif\n// cudaInAComment\n",
}


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    files = {f"{name}-cuda/main.cu": text for name, text in SOURCES.items()}
    files |= {f"{name}-cuda/Makefile": MAKEFILE for name in SOURCES}
    return write(tmp_path_factory.mktemp("suite"), files | {"common/handle.h": "#include <nvrtc.h>\n"})


def test_the_json(suite):
    done = xlate("scan", suite, "--format", "json", env={"PATH": ""})
    scanned = json.loads(done.stdout)
    assert (done.returncode, scanned["schema"]) == (1, 1)
    blockers = {p["name"]: {t: o["blockers"] for t, o in p["targets"].items()} for p in scanned["programs"]}
    assert blockers == {
        "both-cuda": {"hip": ["inline PTX"], "sycl": ["NVRTC", "inline PTX"]},
        "odd-cuda": {"hip": ["cudaFromTheFuture"], "sycl": ["cudaFromTheFuture"]},
        "plain-cuda": {"hip": [], "sycl": []},
        "rtc-cuda": {"hip": [], "sycl": ["NVRTC"]},
    }
    ranked = [(each["target"], each["name"], each["unlocks"], len(each["programs"])) for each in scanned["blockers"]]
    assert ranked == [
        ("hip", "cudaFromTheFuture", 1, 1),
        ("hip", "inline PTX", 1, 1),
        ("sycl", "NVRTC", 1, 2),
        ("sycl", "cudaFromTheFuture", 1, 1),
        ("sycl", "inline PTX", 0, 1),
    ]
    apis, families = ({each["name"]: each for each in scanned[table]} for table in ("apis", "families"))
    assert (apis["cudaFree"]["uses"], apis["cudaFree"]["programs"]) == (2, ["rtc-cuda"])
    assert apis["__shfl_down_sync"]["family"] == "warp" and apis["kernel launch"]["uses"] == 1
    assert families["NVRTC"]["status"] == {"hip": "ported", "sycl": "unsupported"}
    assert families["PTX"]["uses"] == 1 and "cudaGraphicsGLRegisterImage" not in apis
    assert {each["name"] for each in scanned["unknown"]} == {"cudaFromTheFuture", "CU_NEW_FLAG"}


def test_a_name_is_unknown_where_no_declaration_reaches(tmp_path):
    files = {
        "own.h": "namespace own { void cudaNovel(); }\nvoid cudaMine();\n",
        "main.cu": '#include "own.h"\nvoid f() { own::cudaNovel(); cudaMine(); }\nvoid g() { cudaNovel(); }\n',
    }
    scanned = json.loads(xlate("scan", write(tmp_path, files), "--format", "json").stdout)
    assert [(each["name"], each["uses"]) for each in scanned["unknown"]] == [("cudaNovel", 1)]


def test_text_csv_and_sarif(suite):
    assert "hip: 2 of 4 programs ready\nsycl: 1 of 4 programs ready\n" in xlate("scan", suite).stdout
    assert xlate("scan", suite / "rtc-cuda/main.cu", "--target", "hip").returncode == 0
    rows = csv.DictReader(xlate("scan", suite, "--format", "csv").stdout.splitlines())
    row = next(row for row in rows if row["api"] == "nvrtc.h")
    assert (row["programs"], row["hip"], row["sycl"], row["sycl_blocked"]) == ("2", "ported", "unsupported", "2")
    (run,) = json.loads(xlate("scan", ".", "--format", "sarif", cwd=suite).stdout)["runs"]
    (found,) = (each for each in run["results"] if each["ruleId"] == "X103")
    assert run["tool"]["driver"]["rules"][found["ruleIndex"]]["id"] == "X103" and found["level"] == "error"
    place = found["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("both-cuda/main.cu", 2)


def test_nothing_to_scan_is_an_error(tmp_path):
    done = xlate("scan", tmp_path)
    assert done.returncode == 2 and "no C++ or CUDA source" in done.stderr


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("cudaMalloc", ["hip: ported as hipMalloc", "SYCL: xlate::malloc_device"]),
        ("cudaMemcpyToSymbol", ["HIP_SYMBOL(table)"]),
        ("nvrtc.h", ["<hip/hiprtc.h>", "sycl: unsupported"]),
        ("thrust::sort", ["xlate::dpl::sort"]),
        ("<<<>>>", ["xlate::launch<k>(8, 256)(p)"]),
        ("x103", ["X103 (unsupported): Inline PTX"]),
    ],
)
def test_explain(name, wanted):
    done = xlate("explain", name)
    assert done.returncode == 0 and all(text in done.stdout for text in wanted), done.stdout


def test_explain_an_unknown_name():
    done = xlate("explain", "cudaMaloc")
    assert done.returncode == 2 and "Did you mean `cudaMalloc`?" in done.stderr


def test_the_generated_docs_are_current():
    assert all(code.meaning for code in Code)
    done = subprocess.run([sys.executable, REPOSITORY / "scripts/write_docs.py", "--check"], capture_output=True)
    assert done.returncode == 0, done.stderr


def test_programs_that_share_a_header_get_the_results_that_they_get_alone(tmp_path):
    files = {
        "shared.h": "__device__ int f(int n) { static int calls; return n ? f(n - 1) : 0; }\n__constant__ int c;\n"
    }
    for name, body in (("a", "*p = f(c);"), ("b", "*p = c;"), ("c", "*p = f(1);")):
        source = f'#include "../shared.h"\n__global__ void k(int *p) {{ {body} }}\n'
        files |= {f"{name}/main.cu": source, f"{name}/Makefile": MAKEFILE}
    write(tmp_path, files)

    def programs(*names):
        return json.loads(xlate("scan", *names, "--format", "json", cwd=tmp_path).stdout)["programs"]

    assert programs("a", "b", "c") == programs("a") + programs("b") + programs("c")
