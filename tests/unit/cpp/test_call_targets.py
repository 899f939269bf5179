"""Calls that must not be taken for those of the program's operators."""

import pytest

from xlate.cpp.model.program import program_of

OPERATORS = "struct S { __device__ int operator()(); __device__ int operator[](int); __device__ int operator*(); };\n"


@pytest.mark.parametrize(
    ("function", "callees"),
    [
        ("__device__ void f() { auto g = [] { return 1; }; g(); }", [""]),
        ("template <class T> __device__ void f(T *p) { p[0] = *p; }", []),
        ("template <class T> __device__ void f(T p) { p[0]; }", ["operator[]"]),
    ],
)
def test_only_an_object_of_an_unknown_type_may_have_any_operator(function, callees):
    program, _ = program_of(OPERATORS + function)
    calls = program.spaces.device_code.calls[program.declared("f")[0]]
    assert [each.name for call in calls if call.kind != "reference" for each in call.callees.candidates] == callees
