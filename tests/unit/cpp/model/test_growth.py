"""The model's work is linear in the size of a program. Python's calls are counted, since seconds vary with the load."""

import cProfile

import pytest

from xlate.cpp.model.program import program_of

VECTOR = "struct V { int x; __device__ V(int) {} __device__ V operator+(V) const; __device__ int get(); };\n"


def repeated(text, count):
    return "".join(text.replace("$", str(n + 1)).replace("@", str(n)) for n in range(count))


def kernel(body):
    return "__global__ void k(V v, int *p, int i) {" + body + "}"


PROGRAMS = {
    "call chain": lambda n: "__device__ void f0() {}" + repeated("__device__ void f$() { f@(); }", n),
    "template chain": lambda n: (
        "template <class T> __device__ void f0(T t) { t.get(); }"
        + repeated("template <class T> __device__ void f$(T t) { t.get(); f@(t); }", n)
        + kernel(f"f{n}(v);")
    ),
    "macro uses": lambda n: "#define AT(x) (x + p[i]).get()\n" + kernel(repeated("AT(v + $);", n)),
    "macros": lambda n: repeated("#define M$ p[i + $]\n", n) + kernel(repeated("M$++;", n)),
    "declaring macro": lambda n: "#define START V t(1);\n" + repeated("__device__ void f$() { START t.get(); }", n),
    "table": lambda n: kernel("int t[][2] = {" + repeated("{v.x, $},", n) + "};"),
    "long sum": lambda n: kernel("v = v" + repeated("+ v.get()", n) + ";"),
    "long function": lambda n: kernel(repeated("int a$ = v.get(); if (a$) { p[a$] = v.x; }", n)),
    "functors": lambda n: (
        repeated("struct F$ { __device__ void operator()(int) {} };", n) + kernel(repeated("F$()(i);", n))
    ),
}


def work(source):
    program, _ = program_of(VECTOR + source)
    with cProfile.Profile() as profile:
        assert program.spaces.device_code.calls
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.parametrize("shape", PROGRAMS)
def test_four_times_the_code_takes_four_times_the_work(shape):
    assert work(PROGRAMS[shape](120)) < 4.5 * work(PROGRAMS[shape](30))
