"""Launches and kernels' addresses, before and after `syclify`."""

import pytest
from helpers import Change

CHANGES = {
    "plain": Change(
        """
        __global__ void k(int *p, int n) {}
        void f(int *p) { k<<<1, 2>>>(p, 3); }
        """,
        """
        void k(int *p, int n) {}
        void f(int *p) { xlate::launch<k>(1, 2)(p, 3); }
        """,
    ),
    "a macro's parameters are named like the port's helpers": Change(
        """
        __global__ void k(int *p) { *p = __shfl_sync(~0u, *p, 0); }
        #define RUN(launch, warps) k<<<launch, 32 * warps>>>(0)
        """,
        """
        void k(int *p) { *p = xlate::shfl_sync(~0u, *p, 0); }
        #define RUN(launch_, warps_) xlate::launch<k, xlate::warps>(launch_, 32 * warps_)(0)
        """,
    ),
    "shared memory and a stream": Change(
        """
        __global__ void k() {}
        void f(cudaStream_t s) { k <<< dim3(1, 2), 32, 64, s >>> (); }
        """,
        """
        void k() {}
        void f(xlate::stream_t s) { xlate::launch<k>(xlate::dim3(1, 2), 32, 64, s)(); }
        """,
    ),
    "shifts and comparisons in the configuration": Change(
        """
        __global__ void k() {}
        void f(int n) { k<<<n >> 1, (n < 8 ? 1 : n << 1)>>>(); }
        """,
        """
        void k() {}
        void f(int n) { xlate::launch<k>(n >> 1, (n < 8 ? 1 : n << 1))(); }
        """,
    ),
    "comments and line breaks stay": Change(
        """
        __global__ void k(int n) {}
        void f() {
          k  // the kernel
            <<<1, /* threads */ 2>>>
            (3);
        }
        """,
        """
        void k(int n) {}
        void f() {
          xlate::launch<k>(  // the kernel
            1, /* threads */ 2)
            (3);
        }
        """,
    ),
    "in a namespace": Change(
        """
        namespace a { __global__ void k() {} }
        void f() { a::k<<<1, 2>>>(); ::a::k<<<1, 2>>>(); }
        """,
        """
        namespace a { void k() {} }
        void f() { xlate::launch<a::k>(1, 2)(); xlate::launch<::a::k>(1, 2)(); }
        """,
    ),
    "explicit template arguments": Change(
        """
        template <class T, int N> __global__ void k(T *p) {}
        void f(float *p) { k<float, 4><<<1, 2>>>(p); }
        """,
        """
        template <class T, int N> void k(T *p) {}
        void f(float *p) { xlate::launch<k<float, 4>>(1, 2)(p); }
        """,
    ),
    "deduced template arguments": Change(
        """
        template <class T> __global__ void k(T *p) {}
        void f(float *p) { k<<<1, 2>>>(p); }
        """,
        """
        template <class T> void k(T *p) {}
        void f(float *p) { xlate::launch(XLATE_KERNEL(k), 1, 2)(p); }
        """,
    ),
    "overloads": Change(
        """
        __global__ void k(int *p) {}
        __global__ void k(float *p) {}
        void f(float *p) { k<<<1, 2>>>(p); }
        """,
        """
        void k(int *p) {}
        void k(float *p) {}
        void f(float *p) { xlate::launch(XLATE_KERNEL(k), 1, 2)(p); }
        """,
    ),
    "default arguments": Change(
        """
        __global__ void k(int n = 3) {}
        void f() { k<<<1, 2>>>(); }
        """,
        """
        void k(int n = 3) {}
        void f() { xlate::launch(XLATE_KERNEL(k), 1, 2)(); }
        """,
    ),
    "null pointers and braces in a deduced launch": Change(
        """
        template <class T> __global__ void k(T n, int *p, dim3 size) {}
        void f() { k<<<1, 2>>>(0, NULL, {1, 2}); }
        """,
        """
        template <class T> void k(T n, int *p, xlate::dim3 size) {}
        void f() { xlate::launch(XLATE_KERNEL(k), 1, 2)(0, nullptr, xlate::dim3{1, 2}); }
        """,
    ),
    "a macro's argument": Change(
        """
        #define RUN(kernel, ...) kernel<<<1, 2>>>(__VA_ARGS__)
        __global__ void k(int n) {}
        void f() { RUN(k, 3); }
        """,
        """
        #define RUN(kernel, ...) xlate::launch(XLATE_KERNEL(kernel), 1, 2)(__VA_ARGS__)
        void k(int n) {}
        void f() { RUN(k, 3); }
        """,
    ),
    "chevrons in a macro": Change(
        """
        #define ON(n) <<<1, n>>>
        __global__ void k(int n) {}
        void f() { k ON(2)(3); }
        """,
        """
        #define ON(n) 1, n
        void k(int n) {}
        void f() { xlate::launch<k>(ON(2))(3); }
        """,
    ),
    "every branch of an #if": Change(
        """
        __global__ void k() {}
        void f() {
        #ifdef WIDE
          k<<<1, 64>>>();
        #else
          k<<<2, 32>>>();
        #endif
        }
        """,
        """
        void k() {}
        void f() {
        #ifdef WIDE
          xlate::launch<k>(1, 64)();
        #else
          xlate::launch<k>(2, 32)();
        #endif
        }
        """,
    ),
    "strings and comments are no launches": Change(
        """
        __global__ void k() {}
        const char *text = "k<<<1, 2>>>()";  // k<<<1, 2>>>()
        """,
        """
        void k() {}
        const char *text = "k<<<1, 2>>>()";  // k<<<1, 2>>>()
        """,
    ),
    "a table of kernels": Change(
        """
        __global__ void a() {}
        __global__ void b() {}
        void (*table[])() = {a, &b};
        void f(int i) { table[i]<<<1, 2>>>(); }
        """,
        """
        void a() {}
        void b() {}
        void (*table[])() = {xlate::kernel_pointer<a>(), xlate::kernel_pointer<b>()};
        void f(int i) { xlate::launch(table[i], 1, 2)(); }
        """,
    ),
    "a choice of kernels": Change(
        """
        __global__ void a() {}
        __global__ void b() {}
        void f(bool c) {
          (c ? a : b)<<<1, 2>>>();
        }
        """,
        """
        void a() {}
        void b() {}
        void f(bool c) {
          xlate::launch((c ? xlate::kernel_pointer<a>() : xlate::kernel_pointer<b>()), 1, 2)();
        }
        """,
    ),
    "cudaLaunchKernel": Change(
        """
        __global__ void k(int n) {}
        void f(void **all) { cudaLaunchKernel((void *)k, 1, 2, all, 0, 0); }
        """,
        """
        void k(int n) {}
        void f(void **all) { xlate::launch_kernel((void *)xlate::kernel_pointer<k>(), 1, 2, all, 0, 0); }
        """,
    ),
    "a variable named like a kernel": Change(
        """
        __global__ void k() {}
        int f(int k) { return g(k); }
        """,
        """
        void k() {}
        int f(int k) { return g(k); }
        """,
    ),
    "warps only where a call reaches them": Change(
        """
        __device__ int vote() { return __any_sync(~0u, 1); }
        __global__ void a(int *p) { *p = vote(); }
        __global__ void b(int *p) { *p = 1; }
        void f(int *p) { a<<<1, 32>>>(p); b<<<1, 32>>>(p); }
        """,
        """
        int vote() { return xlate::any_sync(~0u, 1); }
        void a(int *p) { *p = vote(); }
        void b(int *p) { *p = 1; }
        void f(int *p) { xlate::launch<a, xlate::warps>(1, 32)(p); xlate::launch<b>(1, 32)(p); }
        """,
    ),
    "an argument with a destructor": Change(
        """
        struct Owner { int *p; ~Owner(); };
        __global__ void k(Owner owner, Owner *other) {}
        """,
        """
        struct Owner { int *p; ~Owner(); };
        void k(Owner &owner, Owner *other) {}
        """,
    ),
    "from device code": Change(
        """
        __global__ void child() {}
        __global__ void parent() { child<<<1, 2>>>(); }
        """,
        """
        void child() {}
        void parent() { child<<<1, 2>>>(); }
        """,
        [(2, "X104")],
    ),
    "no kernel before the chevrons": Change(
        """
        #define GO <<<1, 2>>>(3)
        __global__ void k(int n) {}
        void f() { k GO; }
        """,
        """
        #define GO <<<1, 2>>>(3)
        void k(int n) {}
        void f() { k GO; }
        """,
        [(1, "X108")],
    ),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_launch(change, syclify):
    port = syclify(change.before)
    assert (port.code, port.findings) == change.expected


def test_a_kernel_in_another_file(syclify):
    port = syclify(
        {
            "k.cuh": "__global__ void k(int *p);\n",
            "k.cu": '#include "k.cuh"\n__global__ void k(int *p) { *p = __shfl_sync(~0u, *p, 0); }\n',
            "main.cu": '#include "k.cuh"\nvoid f(int *p) { k<<<1, 32>>>(p); }\n',
        }
    )
    assert port.code == '#include "k.hpp"\nvoid f(int *p) { xlate::launch<k, xlate::warps>(1, 32)(p); }\n'
    assert port.files["k.hpp"].endswith("SYCL_EXTERNAL void k(int *p);\n") and port.findings == []


def test_a_static_kernel_that_is_declared_first_is_not_external(syclify):
    source = "__global__ static void k(int *p);\n__global__ static void k(int *p) {}\n"
    assert "SYCL_EXTERNAL" not in syclify({"main.cu": source, "other.cu": source}).code


@pytest.mark.parametrize("switch", ["defined(USE_HIP) || defined(__HIP_PLATFORM_AMD__)", "APP_ENABLE_ROCM"])
def test_a_programs_own_hip_version_does_not_claim_cudas_names(switch, syclify):
    port = syclify(f"#if {switch}\n#define cudaFree hipFree\n#endif\nvoid f(int *p) {{ cudaFree(p); }}\n")
    assert "{ xlate::free(p); }" in port.code and port.findings == []
