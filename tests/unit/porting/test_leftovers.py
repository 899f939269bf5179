"""The safety net: a name of CUDA's that is left in live code is a diagnostic."""

import pytest
from helpers import write

import xlate
from xlate.porting.passes import renames


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("void f() { vendor::cudaFree(0); }", "X101"),
        ("void f() { cudaFutureHandle_t h; }", "X207"),
        ("void f(int x = cudaFutureFlag);", "X207"),
        ("#define MODE CUBLAS_FUTURE_MODE", "X207"),
    ],
)
def test_a_name_that_is_left_is_reported(source, code, hipify, syclify):
    assert hipify(source).findings == syclify(source).findings == [(1, code)]


@pytest.mark.parametrize(
    "source",
    [
        "void f(A a) { a.cudaFree(0); a.cudaFuture = 1; }",
        "void f() { int cudaFuture = 1; use(cudaFuture); }",
        "#if 0\nvoid f() { vendor::cudaFree(0); cudaFuture(); }\n#endif",
        "#ifdef cudaFuture\nint n = cudaFuture;\n#endif",
        'const char *s = "cudaFree"; // cudaFuture',
        "void f() { goto cudaFailed; cudaFailed: return; }",
    ],
)
def test_what_is_not_cudas_or_not_live_is_not(source, hipify, syclify):
    assert hipify(source).codes == syclify(source).codes == []


def test_it_catches_what_the_renames_miss(hipify, syclify, monkeypatch):
    monkeypatch.setattr(renames, "apply_rules", lambda unit: None)
    source = "void f(int *p) {\n  cudaFree(p);\n  cudaStream_t s;\n}"
    assert hipify(source).findings == syclify(source).findings == [(2, "X101"), (3, "X101")]


def test_a_pass_that_fails_is_a_diagnostic_and_the_renames_are_made(hipify, monkeypatch):
    monkeypatch.setattr("xlate.porting.hip.hazards.launches", lambda tokens: 1 / 0)
    port = hipify("void f() { cudaFree(0); }")
    assert (port.code, port.codes) == ("void f() { hipFree(0); }", ["X106"])
    assert "check_launches" in port.diagnostics[0].reason


def test_a_port_with_an_unknown_name_is_not_ready(tmp_path):
    project = write(tmp_path / "app", {"main.cu": "int main() { cudaFutureCall(); }"})
    assert xlate.translate([project])["ready"] is False
    (program,) = xlate.scan([project])["programs"]
    assert (program["targets"]["hip"]["ready"], program["targets"]["hip"]["blockers"]) == (False, ["cudaFutureCall"])


@pytest.mark.parametrize(
    ("code", "in_hip", "in_sycl"),
    [
        ("cub::WarpReduce<int>(room).HeadSegmentedSum(1, 0);", [], ["X101"]),
        ("cub::WarpReduce<int>(room).Sum(1);", [], []),
        ("cub::PtxVersion(room);", ["X101"], ["X101"]),
        ("namespace groups = cooperative_groups; groups::this_multi_grid();", ["X101"], ["X101"]),
    ],
)
def test_what_a_library_of_the_target_lacks_is_reported(code, in_hip, in_sycl, hipify, syclify):
    source = f"#include <cub/cub.cuh>\n#include <cooperative_groups.h>\n__device__ void f(Room &room) {{ {code} }}\n"
    assert (hipify(source).codes, syclify(source).codes) == (in_hip, in_sycl)
