"""Which calls, launches, variables and members get probes."""

import re

import pytest
from helpers import write

from xlate.tracing.instrument import Instrumentation, instrument


@pytest.fixture
def probed(tmp_path):
    def probed(source, language="cuda", header=""):
        tree = write(tmp_path / "tree", {"main.cu": '#include "own.h"\n' + source, "own.h": header})
        instrument(tree, language, Instrumentation.PROBES)
        return (tree / "main.cu").read_text()

    return probed


@pytest.mark.parametrize(
    ("header", "source", "count"),
    [
        ("", "void f() { cudaFree(p); return ::cudaFree(q); }", 2),
        ("#define STEP begin();", "void f() { STEP cudaFree(p); }", 1),
        ("#define gpuFree cudaFree", "void f() { gpuFree(p); }", 1),
        ("", "#define DROP(p) cudaFree(p)\nvoid f() { DROP(p); }", 1),
        ("", "#define CALL(cudaFree) cudaFree(p)\nvoid f() { CALL(g); }", 0),
        ("struct Pool { void cudaFree(void *); void f(); };", "void Pool::f() { cudaFree(p); ::cudaFree(p); }", 1),
        ("namespace own { void cudaFree(void *); }", "namespace own { void f() { cudaFree(p); } }", 0),
        ("", "void f(Pool pool) { pool.cudaFree(p); }", 0),
        ("", "int *cudaFree(void *p, int);", 0),
        ("", "struct Owner { ~Owner() { cudaFree(p); } };", 1),
        ("#define DEVICE __device__", "DEVICE void f() { cudaFree(p); }", 0),
        ("", "#define DROP(p) cudaFree(p)\n__global__ void f() { DROP(p); }", 0),
    ],
)
def test_only_the_hosts_calls_of_the_runtime(header, source, count, probed):
    assert probed(source, header=header).count("as_released") == count


def test_hips_own_branches_get_probes(probed):
    alias = "#ifdef __HIPCC__\n#define gpuFree hipFree\n#else\n#define gpuFree cudaFree\n#endif\n"
    text = probed("#ifdef __HIPCC__\nvoid f() { gpuFree(p); hipFree(q); }\n#endif\n", "hip", alias)
    assert text.count("as_released") == 2


def test_launches_wherever_the_host_makes_them(probed):
    source = """
    struct L { L() { a<<<1, 1>>>(); } void operator()() { [] { b<int><<<1, 1>>>(); }(); } };
    #define LAUNCH(k) k<<<1, 1>>>()
    #define ON(n) <<<1, n>>>
    void f() { LAUNCH(c); ns::d ON(2)(); }
    KERNEL void parent() { child<<<1, 1>>>(); }"""
    labels = re.findall(r"XLATE_TRACE_BEGIN\((.*?)\)", probed(source, header="#define KERNEL __global__\n"))
    assert labels == ["a", "b<int>", "k", "ns::d"]


def test_variables_on_the_device(probed):
    header = """#define TABLE __constant__
    #ifdef __CUDACC__
    #define MAYBE __device__
    #else
    #define MAYBE
    #endif
    #define OPEN namespace app {
    """
    source = """OPEN __device__ int a, *b, c[2] = {1, 2}; }
    TABLE float d[4]; __device__ struct { int x; } e;
    MAYBE int f; extern __device__ int g; __device__ const int h = 1; template <class T> __device__ T i;
    __device__ int j(); __device__ int (*k)(); void l() { static __device__ int m; } int n;"""
    assert re.findall(r"XLATE_TRACE_VARIABLE\((\w+)\)", probed(source, header=header)) == list("abcde")


def test_members(probed, tmp_path):
    probed("""struct A { int a, *b; union { float c; }; int f(int no) { int nor; return 0; } };
    using B = struct { int d; int e; };
    template <class T> void g() { int neither; struct Local { T h[2] = {}; }; }
    #define MAKE(name) struct name { int i; };""")
    names = re.findall(r"XLATE_TRACE_MEMBER\((\w+)\)", (tmp_path / "trace/members.h").read_text())
    assert set(names) - {"x", "y", "z", "w", "first", "second"} == set("abcdehi")


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("#define API(x) cuda##x\nvoid f() { API(Malloc)(&p, 4); API(GetLastError)(); }", ["cudaMalloc"]),
        ("#define CAT(a, b) a##b\n#define GPU(x) CAT(cuda, x)\nvoid f() { GPU(Free)(p); }", ["cudaFree"]),
        ("#define BLAS(t, f) cublas##t##f\nvoid f() { BLAS(S, scal)(h); }", ["cublasSscal"]),
        ("#define TRY(f, ...) check(#f, f(__VA_ARGS__))\nvoid f() { TRY(cudaFree, p); }", ["cudaFree"]),
        ("#define COPY(...) cudaMemcpy(__VA_ARGS__)\nvoid f() { COPY(a, b, 4, k); }", ["cudaMemcpy"]),
        ("#define KEEP(f) keep(&f)\nvoid f() { KEEP(cudaFree); keep(cudaFree); }", []),
    ],
)
def test_calls_that_macros_put_together(source, names, probed, tmp_path):
    text = probed(source)
    assert re.findall(r"XLATE_TRACE_FOR_(\w+)", (tmp_path / "trace/macro_calls.h").read_text()) == names
    assert ("XLATE_TRACE_VIA" in text or "XLATE_TRACE_PASTED" in text) == bool(names)


def test_vectors_on_the_device(probed):
    source = """using Keys = thrust::device_vector<int>;
    Keys a; extern Keys b; struct S { thrust::device_vector<float> c; static Keys d; };
    Keys made();
    void f(Keys e) {
      Keys g(4), *h, &i = g; static Keys j; thrust::host_vector<int> k; auto l = made();
      for (Keys m(1); m.size();) if (e.size()) Keys n;
    }"""
    assert sorted(re.findall(r"XLATE_TRACE_VECTOR\((\w+)\)", probed(source))) == list("acgjl")


def test_algorithms_that_the_host_starts(probed):
    source = """void f() { thrust::sort(a, b); thrust::sort(thrust::host, a, b); std::fill(a, b, 0); reverse(a, b);
      cub::DeviceScan::InclusiveSum(room, bytes, a, b, 4); thrust::make_pair(a, b); }
    __host__ __device__ void g() { thrust::fill(policy, a, b, 0); }"""
    labels = re.findall(r"XLATE_TRACE_ALGORITHM\(\((.*?)\)", probed(source))
    assert labels == ["thrust::sort", "cub::DeviceScan::InclusiveSum"]


def test_only_pointers_among_a_launchs_arguments_are_noted(probed):
    source = "void f(void *pool, int *p, int n) { k<<<1, 1>>>((float *)pool, p + 1, n, 0, unknown); }"
    assert re.findall(r"as_argument, (.*?)\),", probed(source)) == ["(float *)pool", "p + 1"]


def test_a_macro_with_a_librarys_prefix_is_no_call(probed):
    text = probed("#define cublasCheck(status) { check(status); }\nvoid f() { cublasCheck(cublasSscal(h)); }")
    assert re.findall(r"XLATE_TRACE_LIBRARY\(\((\w+)", text) == ["cublasSscal"]
