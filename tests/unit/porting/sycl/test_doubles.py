"""What `syclify` and `scan` say of device code that needs fp64."""

import json

import pytest
from helpers import write, xlate

from xlate.porting.tree.translation import translate

NEEDS = {
    "a parameter": "__global__ void k(double *p) {}",
    "a cast": "__device__ float f(float x) { return (double)x * x; }",
    "a constant": "__global__ void k(float *p) { *p = p[1] * 0.3; }",
    "a constant first": "__global__ void k(float *p, float x) { *p = 1e-3 / x; }",
    "an alias": "typedef double real; __global__ void k(real *p) {}",
    "a macro": "#define REAL double\n__global__ void k(REAL *p) {}",
    "a template": "template <class T> __global__ void k(T *p) {} void f(double *p) { k<<<1, 1>>>(p); }",
}
DOES_NOT = {
    "the host": "__global__ void k(float *p) {} double f(float x) { return x * 0.3; }",
    "constants": "__device__ float f(float x) { float y = -0.3, z = 1. / 3; return x ? -0.5 : (float)0.1 * y * 0.3f; }",
    "dead code": "#if 0\n__global__ void k(double *p) {}\n#endif",
    "a template": "template <class T> __global__ void k(T *p) {} double f(float *p) { k<<<1, 1>>>(p); return 0; }",
}


@pytest.mark.parametrize(("source", "count"), [*((e, 1) for e in NEEDS.values()), *((e, 0) for e in DOES_NOT.values())])
def test_double_is_noted_and_is_no_diagnostic(source, count, tmp_path, sycl_rules):
    port = translate([write(tmp_path, {"main.cu": source})], sycl_rules)
    assert (len(port.doubles), port.diagnostics) == (count, [])


def test_the_commands_say_it_once(tmp_path):
    write(tmp_path, {"a/one.cu": NEEDS["a cast"], "a/two.cu": NEEDS["a parameter"], "b/main.cu": DOES_NOT["the host"]})
    done = xlate("syclify", "a", "--dry-run", cwd=tmp_path)
    note, summary = done.stderr.splitlines()
    assert done.returncode == 0 and "0 caveats" in summary
    assert note.startswith("a/one.cu:1:39: note: device code computes in double here and in 1 more file")
    assert "Arc A-series" in note and "fp64" not in xlate("hipify", "a", "--dry-run", cwd=tmp_path).stderr

    done = xlate("scan", "a", "b", cwd=tmp_path)
    assert done.returncode == 0 and "UHD graphics lack\n1 of 2: a\n" in done.stdout
    programs = json.loads(xlate("scan", "a", "b", "--format", "json", cwd=tmp_path).stdout)["programs"]
    assert [each["targets"]["sycl"]["needs_fp64"] for each in programs] == ["a/one.cu:1:39", None]
