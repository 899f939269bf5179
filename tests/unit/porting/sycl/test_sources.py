"""What the SYCL passes write, and what they report."""

import pytest


def kernel(body, before=""):
    return f"{before or '// a kernel'}\n__global__ void k(int *p, int n) {{\n  int t = threadIdx.x;\n  {body}\n}}\n"


@pytest.mark.parametrize(
    ("declaration", "launch", "expected"),
    [
        ("__global__ void k(int *p) {}", "k<<<1, 2>>>(0);", "xlate::launch<k>(1, 2)(0);"),
        ("__global__ void k() {}", "k <<< 1, 2, 0, s >>> ();", "xlate::launch<k>(1, 2, 0, s)();"),
        ("__global__ void k() { __syncwarp(); }", "k<<<1, 2>>>();", "xlate::launch<k, xlate::warps>(1, 2)();"),
        (
            "template <class T> __global__ void k(T, int *) {}",
            "k<<<1, 2>>>(0, 0);",
            "(XLATE_KERNEL(k), 1, 2)(0, nullptr);",
        ),
        ("template <class T> __global__ void k(T, dim3) {}", "k<<<1, 2>>>(0, {1});", "(0, xlate::dim3{1});"),
        (
            "__global__ void k() {}",
            "auto k = f(); k<<<1, 2>>>(); g(k);",
            "xlate::launch(XLATE_KERNEL(k), 1, 2)(); g(k);",
        ),
        (
            "__global__ void k() {}",
            "(c ? k : j)<<<1, 2>>>();",
            "xlate::launch((c ? xlate::kernel_pointer<k>() : j), 1, 2)",
        ),
        ("#define K(n) __global__ void n##_k() {}\nK(a)", "g(a_k, n);", "g(xlate::kernel_pointer<a_k>(), n);"),
        ("#define K(n) __global__ void n() {}\nK(k)", "g(k, n);", "g(xlate::kernel_pointer<k>(), n);"),
        ("__global__ void k() {}", "k  // a\n  <<<1, 2>>>();", "xlate::launch<k>(  // a\n  1, 2)();"),
        ("__global__ void k() {}", "g(&k);", "g(xlate::kernel_pointer<k>());"),
        ("__global__ void k() {}", "cudaFuncSetCacheConfig(k, c);", "xlate::func_set_cache_config(k, c);"),
    ],
)
def test_launch(declaration, launch, expected, syclify):
    port = syclify(f"{declaration}\nint main() {{ {launch} }}\n")
    assert expected in port.code and port.codes == []


@pytest.mark.parametrize(
    ("helper", "call", "warps"),
    [
        ("__device__ int a() { return __ballot_sync(1, 1); }\n#define B a()", "B;", True),
        ("__device__ int a() { return __ballot_sync(1, 1); }", "", False),
        ("struct S { volatile int *cells; };", "S().cells[0] = 1;", True),
        ("__device__ void a(volatile int *s) { s[0] += s[1]; }", "a(p);", True),
        ("struct F { __device__ int operator()() { return __activemask(); } };", "", True),
        ('__device__ int a() { int l; asm("mov.u32 %0, %%laneid;" : "=r"(l)); return l; }', "a();", True),
    ],
)
def test_only_kernels_with_warp_operations_are_launched_for_them(helper, call, warps, syclify):
    assert ("xlate::warps" in syclify(kernel(call, helper) + "int main() { k<<<1, 2>>>(0, 0); }").code) == warps


@pytest.mark.parametrize(
    ("helper", "codes"),
    [
        ("__device__ int f(int n) { return n ? f(n - 1) : 0; }", ["X201"]),
        ("template <class T> __device__ T f(T n) { return n ? f(n - 1) : 0; }", ["X201"]),
        ("__device__ int f(float x) { return x; }\n__device__ int f(int n) { return f(n * 1.f); }", []),
        (
            "template <int N> __device__ int g() { if constexpr (N) return g<N - 1>(); return 0; }\n"
            "#define f(n) g<3>()",
            [],
        ),
        ("__device__ int unused(int n) { return unused(n); }\n#define f(n) n", []),
        (
            "__device__ int g(int n) { return n; }\n__device__ int f(int n) { auto h = n ? g : 0; return h(n); }",
            [],
        ),
        ("#include <absent.h>\n__device__ int f(Absent a) { return a ? f(a.x) : 0; }", ["X209"]),
        ("#include <absent.h>\n__device__ int f(Absent a) { return f(a.x); }", []),
        ("#include <absent.h>\n__device__ int f(Absent a) { return a ? f(a.x, 1) : 0; }", []),
    ],
)
def test_types_decide_what_a_kernel_calls(helper, codes, syclify):
    assert syclify(kernel("p[t] = f(n);", helper)).codes == codes


def test_host_use_of_a_device_variable_is_reported(syclify):
    port = syclify("__constant__ int c[4];\ntemplate <class T> int size(T &) { return sizeof(T); }\nint n = size(c);")
    assert port.codes == ["X210"]


def test_a_static_variable_that_changes_is_reported(syclify):
    body = "static const int one = 1; static __shared__ int s; static int calls; ++calls;"
    assert syclify(kernel(body)).codes == ["X108"]


def test_kernels_allocate_from_the_heap(syclify):
    port = syclify(kernel("p = new int[n]; delete[] p; delete (p + 1); new (p) int; free(malloc(4));"))
    ported = "p = new (xlate::heap) int[n]; xlate::heap_delete_array(p); xlate::heap_delete((p + 1)); new (p) int; "
    assert ported + "xlate::heap_free(xlate::heap_malloc(4));" in port.code and port.codes == []


def test_new_beside_an_operator_of_the_programs_is_reported(syclify):
    own = "struct S { __device__ void *operator new(size_t); };\n"
    assert syclify(own + kernel("new S;")).codes == ["X108"]


def test_a_permutation_in_place_is_reported(syclify):
    assert syclify(kernel("__shared__ int s[9]; s[t + 4] = s[t]; s[p[t]] = s[t];")).codes == ["X212"]


def test_a_starred_format_is_reported_in_kernels_alone(syclify):
    assert syclify(kernel('printf("%%*d"); printf("%.*f", n, 1.0);') + 'int n = printf("%*d", 1, 2);').codes == ["X201"]


def test_a_namesake_in_another_file_is_no_device_variable(syclify):
    port = syclify({"main.cu": "static int c[4], n = sizeof c;", "b.cu": "__constant__ int c[4];\nint m = sizeof c;"})
    assert port.code.endswith("sizeof c;") and port.files["b.cpp"].endswith("sizeof c.get();") and port.codes == []


def test_host_variables_may_be_named_like_the_indices(syclify):
    code = syclify("#define ID blockDim.x\nvoid f() { dim3 gridDim(a, b), blockDim = c; g(gridDim.x, blockDim); }").code
    assert code.endswith(
        "local_range().x\nvoid f() { xlate::dim3 gridDim(a, b), blockDim = c; g(gridDim.x, blockDim); }"
    )


def test_fallback_definitions_of_qualifiers_stay(syclify):
    source = "#ifndef __CUDACC__\n#define __host__\n#define __forceinline__ inline\n#endif\n__host__ int f();\n"
    assert syclify(source).code == source.replace("__CUDACC__", "XLATE_KERNEL_SOURCE").replace("__host__ int", "int")


def test_suffixes_that_the_project_uses_are_avoided(syclify):
    makefile = "CC = nvcc\nsrc = a.cu\nmain: $(src:.cu=.o) b.o\n\tg++ $^ -o $@ -lcudart\n"
    makefile += "%.o: %.cu k.cuh\n\t$(CC) -std=c++11 -dc $<\n"
    files = {"a.cu": '#include "k.cuh"\n', "k.cuh": "__device__ int f();\n", "b.cpp": "", "Makefile": makefile}
    port = syclify(files)
    assert {"a.cc", "k.hpp", "b.cpp"} <= set(port.files) and '#include "k.hpp"' in port.files["a.cc"]
    assert port.files["Makefile"].endswith(
        "CC = icpx\nsrc = a.cc\nmain: $(src:.cc=.o) b.o\n\ticpx $(SYCL_FLAGS) $^ -o $@\n"
        "%.o: %.cc k.hpp\n\t$(CC) $(SYCL_FLAGS) -std=c++17 -c $<\n"
    )


def test_a_suffix_in_a_variable_follows(syclify):
    port = syclify({"a.cu": "", "Makefile": "HOST = cpp\nEXT = cu\n%.o: %.$(EXT) %.$(HOST)\n\tnvcc -c $<\n"})
    assert "HOST = cpp\nEXT = cc\n" in port.files["Makefile"] and "a.cc" in port.files


@pytest.mark.parametrize(("start", "is_variable"), [("constexpr ", False), ("", True)])
def test_a_variable_that_follows_the_body_of_its_class(start, is_variable, syclify):
    port = syclify(f"#define UNUSED\n{start}struct Zero {{ int n = 0; }} __device__ zero UNUSED;")
    assert (port.codes, "xlate::device_object<zero_type> zero;" in port.code) == ([], is_variable)


@pytest.mark.parametrize(("size", "codes"), [("32", []), ("64", ["X201"]), ("WIDE", ["X201"]), ("wide", ["X201"])])
def test_a_tile_of_several_warps_gets_a_caveat(size, codes, syclify):
    head = "#include <cooperative_groups.h>\n#define WIDE 128\nconstexpr int wide = 256;\n"
    body = f"cooperative_groups::tiled_partition<{size}>(cooperative_groups::this_thread_block());"
    assert syclify(head + kernel(body)).codes == codes


@pytest.mark.parametrize("header", ["cuda_fp16.h", "cuda_fp8.h", "mma.h", "cublas_v2.h"])
def test_every_header_that_brings_half_brings_its_short_names(header, syclify):
    code = syclify(f"#include <{header}>\nhalf h;\nhalf2 pair;\n").code
    assert "sycl::half h;\nxlate::half2 pair;" in code


def test_the_complex_numbers_of_c_are_reported(syclify):
    assert syclify("#include <complex.h>\ndouble _Complex z = I;\n").findings == [(2, "X108")]
