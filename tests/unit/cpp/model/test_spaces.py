"""Which functions there are, and where they run."""

import pytest

from xlate.cpp.model.program import program_of


def spaces(source):
    program, _ = program_of(source)
    return {program.names.qualified_name(each): program.spaces.of(each) for each in program.functions()}


def test_qualifiers():
    source = "__global__ void k() {} __device__ int d(); __host__ __device__ int b(); static int h() {}"
    assert spaces(source) == {"k": "device", "d": "device", "b": "both", "h": "host"}


def test_a_macro_for_qualifiers_counts_by_its_definition_for_cuda():
    source = "#ifdef __CUDACC__\n#define HD __host__ __device__ inline\n#else\n#define HD\n#endif\nHD int f() {}"
    assert spaces(source) == {"f": "both"}


def test_a_definition_has_the_qualifiers_of_its_declaration():
    source = "namespace n { template <class T> struct A { __device__ T f(); }; } template <class T> T n::A<T>::f() {}"
    assert spaces(source) == {"n::A::f": "device"}


def test_special_members_and_operators():
    source = "struct A { __device__ A() : n{1} {} ~A() {} __device__ int operator()(int) {} operator int() {} int n; };"
    assert spaces(source) == {"A::A": "device", "A::~A": "host", "A::operator()": "device", "A::operator": "host"}


@pytest.mark.parametrize(
    ("source", "space"),
    [
        ("__global__ void k() { [] { here; }(); }", "device"),
        ("void f() { [] { here; }(); }", "host"),
        ("void f() { run([=] __device__(int) { here; }); }", "device"),
        ("#define M here\n__device__ void f() { M; }", "device"),
        ("#define M here\n#define N M\n__device__ void f() { N; } void g() { M; }", "both"),
        ("#if A\n__global__ void k(int) {\n#else\n__global__ void k() {\n#endif\nhere; } void f() {}", "device"),
    ],
)
def test_the_space_of_a_token(source, space):
    program, file = program_of(source)
    assert program.spaces.at(file, file.tokens.find_all("here")[0]) == space


def test_device_code_follows_functors_and_macros_but_no_launch():
    program, _ = program_of("""
        #define WAIT wait()
        __device__ void wait() {}
        constexpr int size() { return 1; }
        struct Step { __device__ void operator()() { WAIT; } };
        template <class F> __global__ void k(F f) { f(); }
        __global__ void other() { size(); }
        void host() { k<<<1, 1>>>(Step()); }
    """)
    graph = program.spaces.device_code
    assert {each.name for each in graph.calls} == {"WAIT", "wait", "size", "operator()", "k", "other"}
    assert {each.name for each in graph.reaching(program.declared("wait"))} == {"WAIT", "wait", "operator()", "k"}
