"""What the emulator makes of a source's text."""

import re

import pytest
from helpers import lowered

from xlate.emulator.lowering import Options, lower


@pytest.mark.parametrize(
    ("before", "value"),
    [
        ("", "threadIdx.x"),
        ("__device__ int own() { return threadIdx.x; }", "own()"),
        ("__device__ int abs(int) { return threadIdx.x; }", "abs(1)"),
        ("struct Own { int x = threadIdx.x; };", "Own{}.x"),
        ("struct Own { int x; __device__ Own() : x(threadIdx.x) {} };", "Own{}.x"),
        ("struct Own { __device__ operator int() { return threadIdx.x; } };", "Own{}"),
        ("", "[] { return threadIdx.x; }()"),
        ("", "dim3(threadIdx).x"),
    ],
)
def test_the_thread_index_is_right_however_it_is_reached(before, value):
    text = lowered(f"{before}\n__global__ void k(int *p) {{ p[threadIdx.x] = {value}; }}\n")
    assert ("launch<true>" in text) == (value == "threadIdx.x")
    assert ("decltype(::threadIdx) threadIdx" in text) == (not value.startswith(("[", "dim3")))


def test_a_member_initializer_may_ask_for_the_index():
    before = "__device__ int own() { return threadIdx.x; } struct Own { int x = own(); };"
    assert "launch<false>" in lowered(before + "__global__ void k(int *p) { Own o; p[o.x] = 1; }")


@pytest.mark.parametrize(
    ("before", "statement", "is_marked"),
    [
        ("namespace a { __device__ int f() { return __ballot(1); } }", "a::f();", True),
        ("namespace a { __device__ int f() { return __ballot(1); } } __device__ int f() { return 0; }", "f();", False),
        ("struct A { __device__ int __ballot(int) { return 0; } };", "A().__ballot(1);", False),
        ("struct A { __device__ A() { __ballot(1); } };", "A a;", True),
        ("struct A { __device__ ~A() { __ballot(1); } };", "A a;", True),
        ("struct A { __device__ int operator()() { return __ballot(1); } };", "A{}();", True),
        ("struct A { __device__ int operator!() { return __ballot(1); } };", "!A{};", True),
        ("struct A { __device__ int operator!() { return __ballot(1); } };", "!p;", False),
        ("struct A { int lanes = __ballot(1); };", "A a;", True),
        ("__device__ int f() { return __ballot(1); } __device__ int (*g)() = f;", "g();", True),
        ("__device__ int elsewhere();", "elsewhere();", True),
        ("__device__ void f() { run([](int) { __ballot(1); }); }", 'asm volatile("" : "+r"(*p));', False),
        ("struct A { volatile int *p; };", "p[0] = 1;", False),
        ("struct A { volatile int *p; }; __device__ A a;", "a.p[0] = 1;", True),
    ],
)
def test_only_statements_that_may_meet_other_lanes_are_marked(before, statement, is_marked):
    kernel = lowered(f"{before}\n__global__ void k(int *p) {{ {statement} }}").rpartition("\n")[2]
    assert (".statement = " in kernel) == is_marked


@pytest.mark.parametrize(
    ("statement", "stepped"),
    [
        ("s.a[i] = s.a[i + 1];", "s.a[i] = in_step(s.a[i + 1]), step();"),
        ("*p = i;", "step(), *p = i, step();"),
        ("i = *p;", "i = *p;"),
    ],
)
def test_lockstep(statement, stepped):
    text = lowered(f"__device__ void f(S s, int *p, int i) {{ {statement} }}", lockstep=True)
    assert text.replace("xlate::emu::", "").endswith(f" {stepped} }}")


def test_only_the_librarys_printf_in_device_code_is_replaced():
    text = lowered("""namespace log { __device__ void printf(int) {} }
    __device__ void declared_first();
    void declared_first() { ::std::printf("1"); log::printf(2); }
    int main() { printf("3"); run([] __device__ { printf("4"); }); }""")
    assert re.findall(r'device_printf\("?(\d)', text) == ["1", "4"]


def test_a_qualifier_in_a_string_stays():
    assert '"__global__ void f()"' in lower('auto text = "__global__ void f()";', None, Options())


def test_a_kernel_that_is_not_understood_is_an_error():
    with pytest.raises(ValueError, match="kernel"):
        lowered("__global__ void 1(int *p) { *p = 1; }")


def test_what_only_the_device_declares_is_added_once():
    host = "__host__ __device__ int f() { return 1; }"
    text = lowered(host, host.replace("1", "2") + "__device__ int g() { return 3; }")
    assert re.findall(r"return (\d)", text) == ["2", "1", "3"] and text.index("int g") > text.index("} }")


def test_checked_code_keeps_its_line_numbers_and_its_raw_strings():
    source = '# 7 "a.cu"\nvoid f() {\n  k\n<<<1,\n1>>>\n();\n\n  puts(R"(x\ny)");\n  last();\n}\n'
    lowered = lower(source, None, Options(checked=True))
    assert '# 15 "a.cu"\n  last();' in lowered and 'R"(x\ny)"' in lowered
