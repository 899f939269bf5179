"""Constant function pointers become direct calls. Other calls that a kernel cannot make are replaced or reported."""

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
def test_another_pointer_is_no_constant(helper, body, syclify):
    port = syclify(program(helper, body))
    assert "XLATE_FUNCTION" not in port.code and (port.codes == ["X107"]) != ("xlate::indirect(" in port.code)


def test_a_pointer_chooses_among_the_functions_whose_address_is_taken(syclify):
    port = syclify(program("__device__ Op stored = &h;", "Op f = *p ? g : given; *p = f(1);"))
    assert port.codes == [] and "stored_initial = xlate::device_address<h>();" in port.code
    assert "Op f = *p ? xlate::address<g>() : given; *p = xlate::indirect(f)(1);" in port.code
    assert port.code.endswith("XLATE_CALLED_THROUGH_POINTERS(::h, ::g)\n")


def test_a_warp_operation_behind_a_pointer_counts_for_the_launch(syclify):
    helper = "__device__ int next(int x) { return __shfl_down_sync(~0u, x, 1); }\n__device__ Op stored = next;"
    assert (
        "launch<k, xlate::warps>" in syclify(program(helper, "*p = given(1);") + "void f() { k<<<1, 2>>>(0, 0); }").code
    )


BASE = "struct B { __device__ virtual int f(int x) { return x; } };\n"
CALL = "*p = ((B *)p)->f(1);"


@pytest.mark.parametrize(
    ("helper", "body"),
    [
        ("__device__ int wait(int x) { __syncthreads(); return x; }\n__device__ Op f = wait;", "*p = given(1);"),
        ("__device__ Op next;\n__device__ int r(int x) { return next(x); }", "next = r; *p = next(1);"),
        ("#ifdef MORE\n__device__ int m(int x) { return x; }\n__device__ Op f = m;\n#endif", "*p = given(1);"),
        ("", "Op f = [](int x) { return x; }; if (*p) f = g; *p = f(1);"),
        (BASE + "struct C {}; struct D : C, B {};", CALL),
        (BASE + "struct D : virtual B {};", CALL),
        (BASE + "template <class T> struct D : B {};", CALL),
        (BASE + "struct D : B { __device__ int f(float); };", CALL),
        (BASE + "struct D : B { B *next; __device__ int f(int) { return next ? next->f(0) : 0; } };", CALL),
        ("struct B { __device__ virtual int f(int x = 1) { return x; } };", "*p = ((B *)p)->f();"),
        ("__device__ int f(int n) { __syncthreads(); return n ? f(n - 1) : 0; }", "*p = f(3);"),
        ("__device__ int f(int n) { static int calls; return n ? f(n - 1) : ++calls; }", "*p = f(3);"),
        ("__device__ int f(int n, int m = 0) { return n ? f(n - 1) : m; }", "*p = f(3);"),
    ],
)
def test_a_call_that_cannot_be_replaced_is_reported(helper, body, syclify):
    assert "X107" in syclify(program(helper, body)).codes


def test_recursion_that_may_not_end_on_a_cpu_says_so(syclify):
    helper = "__device__ int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }"
    plain, with_warps = (syclify(program(helper, body)) for body in ("*p = f(3);", "*p = f(__any_sync(~0u, *p));"))
    assert ["may never end" in port.diagnostics[0].reason for port in (plain, with_warps)] == [False, True]


@pytest.mark.parametrize(
    ("helper", "body", "codes"),
    [
        ("__device__ int f(int n) { return n ? f(n - 1) : 0; }", "*p = f(3);", ["X201"]),
        ("__device__ int f(int n) { return n ? f(n - 1) : 0; }", "*p = g(3);", []),
        ("struct S { __device__ virtual int f() { return 1; } };", "*p = ((S *)p)->f();", []),
        ("struct S { __device__ virtual int f() { return 1; } };", "*p = ((S *)p)->S::f();", []),
        ("struct A { __device__ int f(int n) { return n ? ::g(n) : 0; } __device__ int g(); };", "*p = A().f(1);", []),
        ("", "*p = given(1);", ["X107"]),
        (APPLY, "*p = apply(g, 1);", []),
    ],
)
def test_what_the_model_settles_needs_no_libclang(helper, body, codes, syclify, monkeypatch):
    monkeypatch.delattr(forbidden, "kernel_calls")
    assert syclify(program(helper, body)).codes == codes
