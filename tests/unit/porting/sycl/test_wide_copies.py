"""Copies through a pointer to a vector of 16 bytes stay one load and one store."""

import pytest


@pytest.mark.parametrize(
    ("destination", "source"),
    [
        ("*(float4 *)&a[i]", "*(const float4 *)&b[i]"),
        ("reinterpret_cast<int4 *>(a)[i]", "reinterpret_cast<int4 *>(b)[i]"),
        ("wide[i]", "((double2 *)b)[i]"),
    ],
)
def test_a_wide_copy(destination, source, syclify):
    head = "void k(float *a, float *b, double2 *wide, int i)"
    port = syclify(f"__global__ {head} {{ {destination} = {source}; }}\n")
    assert port.code == f"{head} {{ xlate::at_once({destination}) = {source}; }}\n"


@pytest.mark.parametrize(
    "statement",
    ["float4 v = *(float4 *)a", "((float4 *)a)[0].x = a[9]", "*(float2 *)a = *(float2 *)&a[2]", "*(float4 *)a = {}"],
)
def test_other_assignments_stay(statement, syclify):
    function = f"void k(float *a) {{ {statement}; }}\n"
    assert syclify(f"__global__ {function}").code == function


def test_the_host_copies_as_it_did(syclify):
    assert "at_once" not in syclify("void f(float *a) { *(float4 *)a = *(float4 *)&a[4]; }\n").code
