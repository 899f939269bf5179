"""Constant function pointers become direct calls. Other calls that a kernel cannot make are reported."""

import pytest

from xlate.porting.sycl.calls import forbidden

HELPERS = "__device__ int g(int x) { return x; }\n__device__ int h(int x) { return -x; }\ntypedef int (*Op)(int);\n"
APPLY = "__device__ int apply(Op f, int x) { return f(x); }"
APPLIED = "template <class Callee> int apply(Callee f, int x) { return xlate::as<Op>(f)(x); }"


def program(helper, body):
    return f"{HELPERS}{helper}\n__global__ void k(int *p, Op given) {{ {body} }}\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            (APPLY, "*p = apply(g, 1) + apply(&h, 2);"),
            (APPLIED, "*p = apply(XLATE_FUNCTION(g), 1) + apply(XLATE_FUNCTION(h), 2);"),
        ),
        (
            ("template <class T> __device__ T apply(T (*f)(T), T x) { return (*f)(x); }", "*p = apply(g, 1);"),
            (
                "template <class T, class Callee> T apply(Callee f, T x) { return xlate::as<T (*)(T)>(f)(x); }",
                "*p = apply(XLATE_FUNCTION(g), 1);",
            ),
        ),
        (
            (f"{APPLY} __device__ int outer(Op f) {{ return apply(f, 1); }}", "*p = outer(g);"),
            (
                f"{APPLIED} template <class Callee> int outer(Callee f) {{ return apply(f, 1); }}",
                "*p = outer(XLATE_FUNCTION(g));",
            ),
        ),
        (
            ("template <class F> __device__ int apply(F f) { return f(1); }", "*p = apply(g);"),
            ("template <class F> int apply(F f) { return f(1); }", "*p = apply(XLATE_FUNCTION(g));"),
        ),
        (("", "auto f = g; *p = f(1);"), ("", "auto f = g; *p = g(1);")),
        (("", "Op f = g; int g = 1; *p = f(g);"), ("", "Op f = g; int g = 1; *p = ::g(g);")),
        (("constexpr Op f = &h;", "*p = (*f)(1);"), ("constexpr Op f = &h;", "*p = h(1);")),
    ],
)
def test_a_constant_pointer_becomes_a_direct_call(before, after, syclify):
    port = syclify(program(*before))
    assert (port.code.splitlines()[3:], port.codes) == ([after[0], f"void k(int *p, Op given) {{ {after[1]} }}"], [])


@pytest.mark.parametrize(
    ("helper", "body"),
    [
        ("", "*p = given(1);"),
        ("", "Op f = g; if (*p) f = h; *p = f(1);"),
        ("__device__ void set(Op &f) { f = h; }", "Op f = g; set(f); *p = f(1);"),
        ("__device__ void set(Op *f) { *f = h; }", "Op f = g; set(&f); *p = f(1);"),
        ("#define CHANGE f = h", "Op f = g; CHANGE; *p = f(1);"),
        ("__device__ Op f = g;", "*p = f(1);"),
        (APPLY, "*p = apply(g, 1) + apply(given, 1);"),
        (APPLY, "*p = apply(*p ? g : h, 1);"),
        ("__device__ int apply(Op f) { return f ? f(1) : 0; }", "*p = apply(g);"),
        ("__device__ int apply(Op f) { f = h; return f(1); }", "*p = apply(g);"),
        ("template <class R> __device__ R apply(R (*f)(int)) { return f(1); }", "*p = apply(g);"),
        ("__device__ int g(float) { return 0; }", "Op f = g; *p = f(1.f);"),
    ],
)
def test_another_pointer_is_reported(helper, body, syclify):
    port = syclify(program(helper, body))
    assert port.codes == ["X107"] and "XLATE_FUNCTION" not in port.code


@pytest.mark.parametrize(
    ("helper", "body", "codes"),
    [
        ("__device__ int f(int n) { return n ? f(n - 1) : 0; }", "*p = f(3);", ["X107"]),
        ("__device__ int f(int n) { return n ? f(n - 1) : 0; }", "*p = g(3);", []),
        ("struct S { __device__ virtual int f() { return 1; } };", "*p = ((S *)p)->f();", ["X107"]),
        ("struct S { __device__ virtual int f() { return 1; } };", "*p = ((S *)p)->S::f();", []),
        ("struct A { __device__ int f(int n) { return n ? ::g(n) : 0; } __device__ int g(); };", "*p = A().f(1);", []),
        ("", "*p = given(1);", ["X107"]),
        (APPLY, "*p = apply(g, 1);", []),
    ],
)
def test_what_the_model_settles_needs_no_libclang(helper, body, codes, syclify, monkeypatch):
    monkeypatch.delattr(forbidden, "kernel_calls")
    assert syclify(program(helper, body)).codes == codes
