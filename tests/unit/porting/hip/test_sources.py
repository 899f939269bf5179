"""What `hipify` makes of source files."""

import pytest

RUNTIME = "#include <hip/hip_runtime.h>\n"

UNCHANGED = [
    'const char *s = "cudaMalloc", *r = R"(cudaFree)"; // cudaFree\n/* cudaMemcpy */ int cudaMallocCount;',
    "void f(int warpSize) { g(warpSize); }",
    "void f() { int cudaError = 0; g(cudaError); }",
    "struct A { int warpSize; int f(); };\nint A::f() { return warpSize; }\n"
    "struct B : A { int g() { return warpSize; } };",
    "namespace pool { int cudaFree(int); int f() { return cudaFree(1); } }\nint g() { return pool::cudaFree(2); }",
    "struct cuComplex { float r, i; };\ncuComplex z;",
    "namespace cuda { struct atomic {}; }\ncuda::atomic a;",
    "int cub = 3, n = cub * 2;",
    "enum class Kind { cudaSuccess };\nKind k = Kind::cudaSuccess;",
    'void f() { asm volatile("rdtsc" : "=a"(a), "=d"(d)); }',
]


@pytest.mark.parametrize("source", UNCHANGED)
def test_own_names_and_text_stay(source, hipify):
    port = hipify(source)
    assert (port.code, port.codes) == (source, [])


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("void f() { { int warpSize; } g(warpSize); }", "void f() { { int warpSize; } g(xlate_warpSize); }"),
        ("void f() { cudaError_t cudaError = cudaFree(0); }", "void f() { hipError_t cudaError = hipFree(0); }"),
        (
            "namespace n { int cudaFree(int) { return ::cudaFree(0); } }",
            "namespace n { int cudaFree(int) { return ::hipFree(0); } }",
        ),
        ("int cudaFree(Buffer &b) { return cudaFree(b.p); }", "int hipFree(Buffer &b) { return hipFree(b.p); }"),
        (
            "#define LANE (t % warpSize)\nint f(int warpSize) { return LANE; }\nint g() { return LANE; }",
            "#define LANE (t % xlate_warpSize)\nint f(int xlate_warpSize) { return LANE; }\nint g() { return LANE; }",
        ),
        ("auto k = cudaMemcpyKind::cudaMemcpyDefault;", "auto k = hipMemcpyKind::hipMemcpyDefault;"),
        ("k<A, B> << <1, 2 >> > (x);", "k<A, B> <<<1, 2 >>> (x);"),
        ("#define CALL(name) cuda##name()\nCALL(DeviceReset);", "#define CALL(name) hip##name()\nCALL(DeviceReset);"),
        (
            "#define CALL(name) cuda##name(p)\nCALL(FreeHost);",
            "#define cudaFreeHost hipHostFree\n#define CALL(name) cuda##name(p)\nCALL(FreeHost);",
        ),
        ("#define NAME(x) cuda##x\nint NAME(Mine);", "#define NAME(x) cuda##x\nint NAME(Mine);"),
        ("#ifdef __HIPCC__\n#endif", "#ifdef XLATE_NEVER__HIPCC__\n#endif"),
        ("#if __CUDACC__ || __HIPCC__\n#endif", "#if __HIPCC__ || __HIPCC__\n#endif"),
        ("float4 a = {1}, *p, b{1, 2};", "float4 a = {1, 0, 0, 0}, *p, b{1, 2, 0, 0};"),
        ("#define XY 1, 2\nfloat2 a = {XY};", "#define XY 1, 2\nfloat2 a = {XY};"),
        ("int2 a[3] = {0}, b;\nint2 c[] = {{1}, {2, 3}};", "int2 a[3] = {}, b;\nint2 c[] = {{1, 0}, {2, 3}};"),
        ("int3 a = {.x = 1, .y = 2};", "int3 a = {1, 2, 0};"),
        ("extern __shared__ alignas(T) char s[];", "alignas(T) extern __shared__ char s[];"),
        ("k<<<{1, 2}, 3>>>();", "k<<<dim3{1, 2}, 3>>>();"),
        ("void f() { dim3 a, b; b = make_uint3(1, 2, 3); }", "void f() { dim3 a, b; b = dim3(1, 2, 3); }"),
        ("cub::WarpScan<A<int>> s;", "hipcub::WarpScan<A<int>, 32> s;"),
        ("cudaMemcpyToSymbol(/* c */ s,\n  p, n);", "hipMemcpyToSymbol(/* c */ HIP_SYMBOL(s),\n  p, n);"),
    ],
)
def test_rewrites(source, expected, hipify):
    assert hipify(source).code == expected


def test_member_declared_in_another_file(hipify):
    port = hipify(
        {"a.h": "struct A { int warpSize, f(); };", "main.cu": '#include "a.h"\nint A::f() { return warpSize; }'}
    )
    assert "xlate_warpSize" not in port.files["main.cu"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("// top\n\n__global__ void k();", f"// top\n\n{RUNTIME}__global__ void k();"),
        ("#include <stdio.h>\n#include <cuda.h>\ndim3 d;", f"#include <stdio.h>\n{RUNTIME}dim3 d;"),
        ("#ifdef X\n#include <cuda.h>\n#endif\ndim3 d;", f"{RUNTIME}#ifdef X\n{RUNTIME}#endif\ndim3 d;"),
        ("\xef\xbb\xbfdim3 d;\r\n", "\xef\xbb\xbf#include <hip/hip_runtime.h>\r\ndim3 d;\r\n"),
        ("int main() {}\n", "int main() {}\n"),
    ],
)
def test_where_the_runtime_goes(source, expected, hipify):
    assert hipify({"main.cu": source.encode("latin-1")}).files["main.cu"] == expected


def test_unit_includes_what_its_headers_need(hipify):
    port = hipify({"src/main.cu": 'void f() {\n#include "body.inc"\n}', "src/body.inc": "__syncwarp();"})
    assert port.files["src/main.cu"].startswith(f'{RUNTIME}#include "../xlate_support/hip/warp.h"\n')
    assert "xlate_support/common/base.h" in port.files
    assert "xlate_support/hip/simd.h" not in port.files


def test_plain_c_stays_byte_for_byte(hipify):
    source = "int f(register int a) { return min(a, 1); }"
    assert hipify({"util.c": source}).files == {"util.c": source}


@pytest.mark.parametrize(("flags", "macro"), [("", "__CUDACC__"), ("-x cu", "__HIPCC__")])
def test_host_file_takes_the_branch_that_it_took(flags, macro, hipify):
    port = hipify({"a.cpp": "#ifdef __CUDACC__\n#endif\n", "Makefile": f"a:\n\tnvcc {flags} a.cpp\n"})
    assert f"#ifdef {macro}" in port.files["a.cpp"]


def test_projects_own_header_is_not_replaced(hipify):
    port = hipify({"main.cu": '#include "vector_types.h"\n', "vector_types.h": "struct V {};"})
    assert port.files["main.cu"] == '#include "vector_types.h"\n'


@pytest.mark.parametrize(
    ("source", "code", "place"),
    [
        ("\n  cudaCtxResetPersistingL2Cache();", "X101", (1, 1)),
        ("#include <cudnn.h>", "X102", (1, 10)),
        ('__device__ void f() {\n  asm("wgmma.commit_group.sync.aligned;");\n}', "X103", (2, 3)),
        ('#define LOAD(r) asm("ldmatrix.b16 %0;" : "+r"(r))', "X103", (1, 17)),
        ("__global__ void k() { child<<<1, 1>>>(); }", "X104", (1, 28)),
        ("int hipMalloc;", "X202", (1, 5)),
        ("__device__ void f() { while (atomicCAS(p, 0, 1)); }", "X203", (1, 23)),
        (
            "int2 operator*(int2 a, float s) { }\nint2 operator*(int2 a, int s) { return {a.x * s, a.y * s}; }",
            "X206",
            (1, 6),
        ),
        ("int2 v;\ntemplate <class T> T operator+(const T &a, T b);", "X206", (2, 22)),
        ("cudaFutureCall(1);", "X207", (1, 1)),
        ("cudaKernelNodeParams p = {f, g};", "X201", (1, 1)),
    ],
)
def test_diagnostic(source, code, place, hipify):
    (found,) = hipify(source).diagnostics
    assert (found.code.value, (found.line, found.column)) == (code, place)


def test_unsupported_code_is_left_and_the_rest_is_ported(hipify):
    assert (
        hipify("cudaCtxResetPersistingL2Cache(); cudaFree(p);").code == "cudaCtxResetPersistingL2Cache(); hipFree(p);"
    )


def test_dead_branch_is_translated_but_not_reported(hipify):
    port = hipify("#if 0\ncudaLaunchKernelEx(); cudaFree(p);\n#endif")
    assert "hipFree" in port.code and port.codes == []


@pytest.mark.parametrize("source", ["cudaFree(p);".encode("utf-16"), b"// old Mac\rcudaFree(p);\r"])
def test_unreadable_file_is_copied_and_reported(source, hipify):
    port = hipify({"main.cu": source})
    assert (port.files["main.cu"].encode("latin-1"), port.codes) == (source, ["X106"])
