"""Indices as whole values, vectors of 32 bytes, and the operators of half."""

import re

import pytest

AS_UINT3 = "make_uint3(blockIdx.x, blockIdx.y, blockIdx.z)"


@pytest.mark.parametrize(
    ("declarations", "before", "after"),
    [
        ("", "return blockIdx;", "return xlate_uint3{blockIdx};"),
        ("", "Place p = {1, gridDim};", "Place p = {1, xlate_dim3{gridDim}};"),
        ("", "uint3 v = blockIdx;", f"uint3 v = {AS_UINT3};"),
        ("", "auto v = blockIdx;", f"auto v = {AS_UINT3};"),
        ("", "auto v = blockDim;", "auto v = dim3(blockDim);"),
        ("__device__ void g(const uint3 &);", "g(blockIdx);", f"g({AS_UINT3});"),
        ("__device__ int operator%(dim3, dim3);", "blockIdx % gridDim;", "dim3(blockIdx) % dim3(gridDim);"),
        ("", "dim3 v = blockIdx;", None),
        ("", "int i = blockIdx.x + p->blockDim;", None),
        ("", "int gridDim = 2; g(gridDim);", None),
        ("__device__ void g(dim3);", "g(threadIdx);", None),
        ("#define X(v) v.x\n#define ME threadIdx\n", "int i = X(blockIdx) + ME.x;", None),
    ],
)
def test_whole_indices(declarations, before, after, hipify):
    source = declarations + "__device__ auto f() { BODY }"
    assert hipify(source.replace("BODY", before)).code == source.replace("BODY", after or before)


def test_vectors_of_32_bytes_stay_plain_structs(hipify):
    source = "double4 a = {1}, b = make_double4(1, 2, 3, 4);\nlong4_32a c;\ndouble4 operator*(double4, double);"
    assert hipify(source).code == re.sub(r"\w+4", r"xlate_\g<0>", source)


@pytest.mark.parametrize(
    ("source", "header"),
    [
        ("#include <cuda_fp16.h>\n", "half_operators.h"),
        ("#include <cuda_bf16.h>\n", "bf16_operators.h"),
        ("#include <cublas_v2.h>\nhalf h;", "half_operators.h"),
        ("#include <cublas_v2.h>\nvoid f(int half) { g(half); }", None),
        ("float half;", None),
    ],
)
def test_a_file_with_halves_gets_cudas_operators(source, header, hipify):
    port = hipify(source)
    includes = [line for line in port.files["main.cu"].splitlines() if "_operators.h" in line]
    assert (includes, port.codes) == ([f'#include "xlate_support/hip/{header}"'] if header else [], [])


def test_a_stand_in_for_half_keeps_hips_header_out_and_gets_a_caveat(hipify):
    port = hipify("#ifdef USE_HALF\n#include <cuda_fp16.h>\n#else\ntypedef float half;\n#endif\nhalf h;")
    assert "_operators.h" not in port.files["main.cu"]
    assert port.findings == [(2, "X201")]
