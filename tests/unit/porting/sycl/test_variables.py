"""Shared, device, constant and managed variables, before and after `syclify`."""

import pytest
from helpers import Change

CHANGES = {
    "shared array": Change(
        """
        __global__ void k() {
          __shared__ float tile[16][17];
          tile[0][1] = 2;
        }
        """,
        """
        void k() {
          auto &tile = XLATE_LOCAL(float[16][17]);
          tile[0][1] = 2;
        }
        """,
    ),
    "several shared variables": Change(
        """
        __global__ void k() {
          __shared__ int count, *first, cells[8];
        }
        """,
        """
        void k() {
          auto &count = XLATE_LOCAL(int);
          auto &first = XLATE_LOCAL(int *);
          auto &cells = XLATE_LOCAL(int[8]);
        }
        """,
    ),
    "aligned shared array": Change(
        """
        __global__ void k() {
          __shared__ __align__(16) char bytes[64];
        }
        """,
        """
        void k() {
          auto &bytes = XLATE_LOCAL(char[64], 16);
        }
        """,
    ),
    "dynamic shared memory": Change(
        """
        template <class T> __global__ void k() {
          extern __shared__ T cells[];
        }
        """,
        """
        template <class T> void k() {
          auto *cells = xlate::dynamic_local_memory<T>();
        }
        """,
    ),
    "shared at file scope": Change(
        """
        __shared__ int cells[8];
        __device__ int first() { return cells[0]; }
        """,
        """
        static inline auto &cells() { return XLATE_LOCAL(int[8]); }
        int first() { return cells()[0]; }
        """,
    ),
    "shared in a macro": Change(
        """
        #define TILE(T, name) __shared__ T name[8];
        __global__ void k() { TILE(int, cells) }
        """,
        """
        #define TILE(T, name) auto &name = XLATE_LOCAL(T[8]);
        void k() { TILE(int, cells) }
        """,
    ),
    "shared with its type": Change(
        """
        __global__ void k() {
          __shared__ union { int i; float f; } cell;
        }
        """,
        """
        void k() {
          typedef union { int i; float f; } cell_type;
          auto &cell = XLATE_LOCAL(cell_type);
        }
        """,
    ),
    "a lambda does not copy a shared variable": Change(
        """
        __global__ void k() {
          __shared__ int sum;
          auto add = [=](int n) { sum += n; };
        }
        """,
        """
        void k() {
          auto &sum = XLATE_LOCAL(int);
          auto add = [=, &sum](int n) { sum += n; };
        }
        """,
    ),
    "device scalar": Change(
        """
        __device__ int count;
        __global__ void k(int *p) { count = 1; p[0] = count; }
        """,
        """
        static xlate::device_global<int> count;
        void k(int *p) { count.get() = 1; p[0] = count.get(); }
        """,
    ),
    "constant array": Change(
        """
        __constant__ float weights[4];
        __global__ void k(float *p) { p[0] = weights[1] + *weights; }
        """,
        """
        static xlate::device_global<float[4]> weights;
        void k(float *p) { p[0] = weights[1] + *weights.get(); }
        """,
    ),
    "initial value": Change(
        """
        __device__ int limit = 7;
        __constant__ int primes[] = {2, 3, 5};
        """,
        """
        static int limit_initial = 7;
        static xlate::device_global<int> limit;
        XLATE_INITIALIZE(limit, limit_initial);
        static int primes_initial[] = {2, 3, 5};
        static xlate::device_global<decltype(primes_initial)> primes;
        XLATE_INITIALIZE(primes, primes_initial);
        """,
    ),
    "plain constant": Change(
        """
        __constant__ const int size = 4;
        __device__ int f() { return size; }
        """,
        """
        const int size = 4;
        int f() { return size; }
        """,
    ),
    "symbol calls": Change(
        """
        __constant__ float weights[4];
        void f(float *p) { cudaMemcpyToSymbol(weights, p, sizeof(weights)); }
        """,
        """
        static xlate::device_global<float[4]> weights;
        void f(float *p) { xlate::memcpy_to_symbol(weights, p, sizeof(weights.get())); }
        """,
    ),
    "a constant that is a symbol": Change(
        """
        __constant__ const int size = 4;
        void f(int *p) { cudaMemcpyFromSymbol(p, size, 4); }
        """,
        """
        static int size_initial = 4;
        static xlate::device_global<int> size;
        XLATE_INITIALIZE(size, size_initial);
        void f(int *p) { xlate::memcpy_from_symbol(p, size, 4); }
        """,
    ),
    "managed": Change(
        """
        __managed__ int total;
        __global__ void k() { total += 1; }
        int f() { return total; }
        """,
        """
        static int total_initial;
        static xlate::managed_global<int> total;
        XLATE_MANAGE(total, total_initial);
        void k() { xlate::managed<total>() += 1; }
        int f() { return xlate::managed<total>(); }
        """,
    ),
    "class with a constructor": Change(
        """
        struct Pair { int a; __device__ Pair() {} };
        __device__ Pair pair;
        __device__ int f() { return pair.a; }
        """,
        """
        struct Pair { int a; Pair() {} };
        static Pair pair_initial;
        static xlate::device_object<Pair> pair;
        XLATE_INITIALIZE(pair, pair_initial);
        int f() { return xlate::object(pair).a; }
        """,
    ),
    "in a namespace": Change(
        """
        namespace a { __device__ int n; }
        __device__ int f() { return a::n; }
        """,
        """
        namespace a { static xlate::device_global<int> n; }
        int f() { return a::n.get(); }
        """,
    ),
    "namesakes": Change(
        """
        __device__ int n;
        struct S { int n; __device__ int get() { return n; } };
        __device__ int f(int n) { return n + ::n; }
        __device__ int g(S s) { { int n = 1; s.n = n; } return n; }
        """,
        """
        static xlate::device_global<int> n;
        struct S { int n; int get() { return n; } };
        int f(int n) { return n + ::n.get(); }
        int g(S s) { { int n = 1; s.n = n; } return n.get(); }
        """,
    ),
    "in a macro": Change(
        """
        __device__ int n;
        #define NEXT (n + 1)
        #define TWICE(n) (2 * n)
        __device__ int f() { return NEXT + TWICE(3); }
        """,
        """
        static xlate::device_global<int> n;
        #define NEXT (n.get() + 1)
        #define TWICE(n) (2 * n)
        int f() { return NEXT + TWICE(3); }
        """,
    ),
    "host use": Change(
        """
        __device__ int n;
        int f() { return n; }
        """,
        """
        static xlate::device_global<int> n;
        int f() { return n; }
        """,
        [(2, "X210")],
    ),
    "inside a function": Change(
        """
        __device__ int next() {
          static __device__ int n;
          return n++;
        }
        """,
        """
        int next() {
          static __device__ int n;
          return n++;
        }
        """,
        [(2, "X108")],
    ),
    "template with a value": Change(
        """
        template <class T> __device__ T zero = 0;
        """,
        """
        template <class T> __device__ T zero = 0;
        """,
        [(1, "X108")],
    ),
    "managed as a symbol": Change(
        """
        __managed__ int total;
        void f(int *p) { cudaMemcpyToSymbol(total, p, 4); }
        """,
        """
        static int total_initial;
        static xlate::managed_global<int> total;
        XLATE_MANAGE(total, total_initial);
        void f(int *p) { xlate::memcpy_to_symbol(total, p, 4); }
        """,
        [(2, "X108")],
    ),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_variable(change, syclify):
    port = syclify(change.before)
    assert (port.code, port.findings) == change.expected


def test_a_value_from_another_device_variable_is_refused(syclify):
    port = syclify("__device__ int n;\n__device__ int *p = &n;\n")
    assert port.code.endswith("\n__device__ int *p = &n;\n") and (2, "X108") in port.findings


def test_a_variable_of_several_files_is_defined_once(syclify):
    port = syclify(
        {
            "n.cu": "__device__ int n;\n",
            "main.cu": "extern __device__ int n;\n__device__ int f() { return n; }\n",
        }
    )
    assert port.code == "extern xlate::device_global<int> n;\nint f() { return n.get(); }\n"
    assert port.files["n.cpp"].endswith("\nxlate::device_global<int> n;\n") and port.findings == []


def test_a_variable_is_read_inside_the_guard_of_a_barrier(syclify):
    body = "if (threadIdx.x > *p) return; for (int i = 0; i < bound; i++) { __syncthreads(); p[i]++; }"
    assert "(i < bound.get()))" in syclify(f"__constant__ int bound;\n__global__ void k(int *p) {{ {body} }}\n").code
