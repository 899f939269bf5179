"""Copies of what is aligned to 16 bytes stay one load and one store."""

import pytest

TYPES = (
    "struct __align__(16) Own { int a, b, c, d; };\nstruct Body { float4 at; };\nstruct Loose { int a, b, c, d; };\n"
)
HEAD = "void k(float *a, float *b, double2 *wide, Own *own, Body *bodies, Loose *loose, int i)"


@pytest.mark.parametrize(
    "statement",
    [
        "*(float4 *)&a[i] = {*(const float4 *)&b[i]}",
        "reinterpret_cast<int4 *>(a)[i] = {reinterpret_cast<int4 *>(b)[i]}",
        "wide[i] = {wide[0]}",
        "own[i] = {*own}",
        "bodies[i] = {bodies[0]}",
        "bodies[i].at = {bodies->at}",
        "double2 v = {wide[0]}; v.x += 1; wide[i] = v",
        "double2 mine[2]; mine[0] = {wide[i]}; wide[0] = mine[0]",
    ],
)
def test_a_wide_copy(statement, syclify):
    port = syclify(f"{TYPES}__global__ {HEAD} {{ {statement.replace('{', '').replace('}', '')}; }}\n")
    assert port.code.endswith(f"{HEAD} {{ {statement.replace('{', 'xlate::at_once(').replace('}', ')')}; }}\n")


@pytest.mark.parametrize(
    "statement",
    [
        "float4 v = *(float4 *)a; b[0] = v.x",
        "double2 &v = wide[i]; wide[0] = v",
        "((float4 *)a)[0].x = a[9]",
        "*(float2 *)a = *(float2 *)&a[2]",
        "*(float4 *)a = {}",
        "loose[i] = loose[0]",
    ],
)
def test_other_assignments_stay(statement, syclify):
    assert syclify(f"{TYPES}__global__ {HEAD} {{ {statement}; }}\n").code.endswith(f"{HEAD} {{ {statement}; }}\n")


def test_the_host_copies_as_it_did(syclify):
    assert "at_once" not in syclify("void f(float *a) { *(float4 *)a = *(float4 *)&a[4]; }\n").code
