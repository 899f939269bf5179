"""Which conditions before a barrier are taken to differ between threads."""

import pytest


def kernel(helper, body):
    return f"{helper}\n__global__ void k(int *p, int n) {{\n  int t = threadIdx.x;\n  {body}\n}}\n"


# Each gives `m` the value of SOURCE.
DETOURS = {
    "condition": ("", "int m = 0; if (SOURCE) m = 1;"),
    "logical operator": ("", "int m = 0; SOURCE && ++m;"),
    "trips of a loop": ("", "int m; for (m = 0; m < SOURCE; ++m) {}"),
    "break": ("", "int m = 0; while (m < n) { if (SOURCE) break; ++m; }"),
    "array": ("", "int a[2][2]; a[0][1] = SOURCE; int m = a[0][1];"),
    "row of an array": ("__device__ void f(int *a) { *a = SOURCE; }", "int a[2][2]; f(a[1]); int m = a[1][0];"),
    "flattened array": ("", "int a[2][2]; ((int *)&a)[3] = SOURCE; int m = a[1][1];"),
    "alias of an array": ("typedef int Pair[2];", "Pair a; a[0] = SOURCE; int m = a[0];"),
    "array by reference": ("__device__ void f(int (&a)[2]) { a[0] = SOURCE; }", "int a[2]; f(a); int m = a[0];"),
    "array in an object": ("struct S { int a[2][2]; };", "S s[2]; s[1].a[0][1] = SOURCE; int m = s[1].a[0][1];"),
    "index of an array": ("", "int a[2] = {}; a[SOURCE] = 1; int m = a[0];"),
    "reference": ("", "int m = 0; int &r = m; r = SOURCE;"),
    "pointer to a pointer": ("", "int m = 0, *q = &m, **r = &q; **r = SOURCE;"),
    "pointer assigned later": ("", "int m = 0, *q; q = n ? &m : p; q[0] = SOURCE;"),
    "range": ("", "int a[2] = {}; for (int &each : a) each = SOURCE; int m = a[0];"),
    "vector": ("", "int2 v = make_int2(0, 0); v.x = SOURCE; int m = v.x;"),
    "library's result by pointer": ("", "float m, c; sincosf(SOURCE, &m, &c);"),
    "swap": ("", "int m = 0, o = SOURCE; std::swap(m, o);"),
    "macro": ("#define ID SOURCE", "int m = ID;"),
    "macro that assigns": ("#define SET(a, b) a = b", "int m, o; SET(m, SOURCE); SET(o, t);"),
    "macro that names a local": ("#define SET m = o", "int m, o = SOURCE; SET;"),
    "macro that is a place": ("#define AT(i) a[i]", "int a[2]; AT(0) = SOURCE; int m = a[0];"),
    "macro that declares": ("#define INDEX(name) int name = SOURCE;", "INDEX(m)"),
    "macro that is a branch": ("#define IF(c) if (c)", "int m = 0; IF(SOURCE) { m = 1; }"),
    "result": ("__device__ int f(int a) { return a; }", "p[0] = f(t); int m = f(SOURCE);"),
    "early result": ("__device__ int f() { if (SOURCE) return 1; return 2; }", "int m = f();"),
    "default argument": ("__device__ int f(int a = SOURCE) { return a; }", "int m = f();"),
    "reference parameter": ("__device__ void f(int &a, int b) { a = b; }", "int m, o; f(o, t); f(m, SOURCE);"),
    "write after a return": ("__device__ void f(int *a) { if (SOURCE) return; *a = 1; }", "int m = 0; f(&m);"),
    "call in a branch": ("__device__ void f(int &a) { a = 1; }", "int m = 0; if (SOURCE) f(m);"),
    "returned reference": ("__device__ int &f(int &a) { return a; }", "int m = 0; f(m) = SOURCE;"),
    "pack": ("template <class... A> __device__ int f(A... a) { return (a + ...); }", "int m = f(1, SOURCE);"),
    "structured binding": ("struct S { int a, b; };", "S s{1, int(SOURCE)}; auto [o, m] = s;"),
    "binding by reference": ("struct S { int a, b; };", "S s{}; auto &[a, b] = s; b = SOURCE; int m = s.b;"),
    "member initializer": ("struct S { int a = SOURCE; };", "S s; int m = s.a;"),
    "initializer of a base": ("struct B { int a = SOURCE; }; struct S : B {};", "int m = S().a;"),
    "constructor": ("struct S { int a; __device__ S() : a(SOURCE) {} };", "S s; int m = s.a;"),
    "destructor": ("struct S { int &a; __device__ ~S() { a = SOURCE; } };", "int m = 0; { S s{m}; }"),
    "member that points": (
        "struct S { int *a; __device__ S(int *to) : a(to) {} __device__ void f() { *a = SOURCE; } };",
        "int m = 0; S s(&m); s.f();",
    ),
    "accessor": (
        "struct S { int a[2]; __device__ int &operator[](int i) { return a[i]; } };",
        "S s; s[0] = SOURCE; int m = s[0];",
    ),
    "functor": ("struct S { __device__ int operator()() const { return SOURCE; } };", "S s; int m = s();"),
    "conversion": ("struct S { __device__ operator int() const { return SOURCE; } };", "S s; int m = s;"),
    "members of one name": (
        "struct A { __device__ int f() { return threadIdx.x; } }; struct B { __device__ int f() { return SOURCE; } };",
        "A a; B b; p[0] = a.f(); int m = b.f();",
    ),
    "capture": ("", "int m = 0; auto f = [&] { m = SOURCE; }; f();"),
    "lambda in a branch": ("", "int m = 0; auto f = [&] { m = 1; }; if (SOURCE) f();"),
    "converted argument": (
        "struct S { int a; __device__ S(int b) : a(b) {} }; __device__ int f(S s) { return s.a; }",
        "int m = f(SOURCE);",
    ),
    "lambda that is passed on in a branch": (
        "template <class F> __device__ void g(F f) { f(); } template <class F> __device__ void h(F f) { g(f); }",
        "int m = 0; if (t) h([&] { p[0] = 1; }); if (SOURCE) h([&] { m = 1; });",
    ),
    "stored lambda": (
        "template <class F> struct S { F f; __device__ void g() { if (SOURCE) f(); } };",
        "int m = 0; auto f = [&] { m = 1; }; S<decltype(f)> s{f}; s.g();",
    ),
    "callback": (
        "template <class F> __device__ void call(F f) { f(SOURCE); }",
        "int m = 0; call([&](int a) { m = a; });",
    ),
}


@pytest.mark.parametrize("source", ["threadIdx.x", "blockIdx.x"])
@pytest.mark.parametrize(("helper", "body"), DETOURS.values(), ids=DETOURS)
def test_a_value_varies_if_its_source_does(helper, body, source, syclify):
    port = syclify(kernel(helper, f"{body}\n  if (m) __syncthreads();").replace("SOURCE", source))
    wait = "sycl::group_barrier(xlate::work_group());"
    after = f"  const bool in_branch = m;\n  if (xlate::group_enters(in_branch)) {wait}\n}}\n"
    assert port.code.endswith(after if source == "threadIdx.x" else f"  if (m) {wait}\n}}\n")
    assert "X208" not in port.codes


@pytest.mark.parametrize(
    "body",
    [
        "if (blockIdx.x > n) return; __syncthreads();",
        "__syncthreads(); if (t > n) return; p[t] = 1;",
        "for (int s = blockDim.x / 2; s > 0; s /= 2) { if (t < s) p[t] += p[t + s]; __syncthreads(); }",
        "int i; for (i = t; i < n; i += 9) p[i] = 0; for (i = 0; i < n; ++i) __syncthreads();",
        "{ int i = t; } for (int i = 0; i < p[0]; ++i) __syncthreads();",
        "int *q = p + 1; q[t] = t; if (q[0]) __syncthreads();",
        "__shared__ int s; if (!t) s = atomicAdd(p, 1); __syncthreads(); if (s) __syncthreads();",
        "auto w = cg::tiled_partition<8>(cg::this_thread_block()); if (t < 8) w.sync(), cg::sync(w); __syncthreads();",
        "auto b = cg::this_thread_block(); p[b.thread_rank()] = 0; if (b.size() > SET_BY_THE_BUILD) b.sync();",
        "auto wait = [&] { __syncthreads(); }; auto work = [&] { p[t] = 0; }; if (t) work(); wait();",
        "\n#ifdef A\nif (n) __syncthreads(); else\n#endif\n{ p[t] = 0; }",
        "while (__syncthreads_or(t < p[t]--)) __syncthreads();",
    ],
)
def test_barriers_that_all_threads_reach_are_left_alone(body, syclify):
    port = syclify(kernel("#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;", body))
    assert "XLATE_LEAVE" not in port.code and "group_enters" not in port.code and "X208" not in port.codes


@pytest.mark.parametrize(
    ("helper", "body"),
    [
        ("", "for (int i = 0; i < n; ++i) { if (p[t] == i) break; __syncthreads(); }"),
        ("", "if (atomicAdd(p, 1) < n) __syncthreads();"),
        ("", "if (never_declared(n)) __syncthreads();"),
        ("__device__ int defined_elsewhere();", "if (defined_elsewhere()) __syncthreads();"),
        ("", 'int m; asm("mov.u32 %0, %%laneid;" : "=r"(m)); if (m) __syncthreads();'),
        ("", 'if (t) asm volatile("bar.sync 0;");'),
        ("__device__ void f(int x) { if (x) __syncthreads(); }", "f(t);"),
        ("__device__ void never_called(int x) { if (x) __syncthreads(); }", ""),
        (
            "struct S { int id; __device__ S() : id(threadIdx.x) {}\n"
            "__device__ void f() { if (id) __syncthreads(); } };",
            "S().f();",
        ),
    ],
)
def test_what_is_not_known_to_be_uniform_varies(helper, body, syclify):
    port = syclify(kernel(helper, body))
    assert "xlate::group_enters(" in port.code and "X208" not in port.codes
