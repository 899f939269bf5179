"""Whose a name is: the program's own are told from CUDA's by scope."""

import pytest

UNCHANGED = {
    "a macro's parameter": "#define VOLUME(dim1, dim2, cudaFree) ((dim1) * (cudaFree))",
    "a member": "struct Pool { void cudaFree(int *p); void drop() { cudaFree(0); } };\nvoid Pool::cudaFree(int *) {}",
    "an inherited member": "struct A { int warpSize; };\nstruct B : A { int f() { return warpSize; } };",
    "a member outside its class": "struct A { int warpSize; int f(); };\nint A::f() { return warpSize; }",
    "a namespace's function": "namespace app { int cudaFree(int); int f() { return cudaFree(1); } }\n"
    "int g() { return app::cudaFree(2); }",
    "through an alias": "namespace app { int warpSize; }\nnamespace a = app;\nint f() { return a::warpSize; }",
    "a using-declaration in a block": "namespace app { int warpSize; }\n"
    "int f() { using app::warpSize; return warpSize; }",
    "a local that a macro uses": "#define LANE (t % warpSize)\nint f(int warpSize) { return LANE; }",
    "a local of a macro": "#define TWICE(x) { int warpSize = x; x += warpSize; }\nvoid f(int n) { TWICE(n) }",
    "a template's parameter": "template <int warpSize> int f() { return warpSize; }",
    "a lambda's parameter": "auto f = [](int warpSize) { return warpSize; };",
    "a structured binding": "int f(Pair p) { auto [warpSize, n] = p; return warpSize; }",
    "an enumerator": "enum class Limit { warpSize };\nauto f() { return Limit::warpSize; }",
}


@pytest.mark.parametrize("source", UNCHANGED.values(), ids=UNCHANGED)
def test_the_programs_own_names_stay(source, hipify, syclify):
    for port in (hipify(source), syclify(source)):
        assert (port.code, port.codes) == (source, [])


RENAMED = {
    "after the local's block": "int f() { { int warpSize = 1; } return @warpSize; }",
    "before the local": "int f() { int n = @warpSize; int warpSize = n; return warpSize; }",
    "in another class": "struct A { int warpSize; };\nstruct B { int f() { return @warpSize; } };",
    "outside the namespace": "namespace app { int warpSize; }\nint f() { return @warpSize + app::warpSize; }",
    "with `::` in the namespace": "namespace app { int warpSize; int f() { return ::@warpSize + warpSize; } }",
    "beside a macro's parameter": "#define F(warpSize) warpSize\nint f() { return F(@warpSize); }",
    "in the other branch": "int f() {\n#ifdef A\nint warpSize = 1; f(warpSize);\n#else\nf(@warpSize);\n#endif\n}",
    "declared in one branch only": "int f() {\n#ifdef A\nint @warpSize = 1;\n#endif\nreturn @warpSize;\n}",
    "in an opened namespace": "namespace app { int @warpSize; }\nusing namespace app;\n"
    "int f() { return @warpSize + app::@warpSize; }",
    "brought into a namespace": "namespace app { using ::@warpSize; }\nint f() { return app::@warpSize; }",
    "a member that a macro mixes up": "#define W @warpSize\nstruct A { int @warpSize; int f() { return W; } };\n"
    "int g(A a) { return W + a.@warpSize; }",
}


@pytest.mark.parametrize("marked", RENAMED.values(), ids=RENAMED)
def test_cudas_names_and_those_that_meet_them_are_renamed(marked, hipify):
    port = hipify(marked.replace("@", ""))
    assert (port.code, port.codes) == (marked.replace("@", "xlate_"), [])


def test_an_overload_that_only_its_arguments_find_is_renamed_with_its_call(hipify):
    source = (
        "namespace app { struct Box {}; void cudaFree(Box); }\nvoid f(app::Box b, int *p) { cudaFree(b); cudaFree(p); }"
    )
    assert hipify(source).code == source.replace("cudaFree", "hipFree")


@pytest.mark.parametrize("macro", ["#define STEP puts(0);\n", "#define STEP { step(); }\n", "#include <steps.h>\n"])
@pytest.mark.parametrize("gap", [" ", "\n"])
def test_a_call_after_a_macro_without_a_semicolon(macro, gap, hipify):
    source = f"{macro}void f(int *p) {{\nSTEP{gap}cudaFree(p);\n}}"
    assert hipify(source).code == source.replace("cudaFree", "hipFree")


@pytest.mark.parametrize("head", ["auto f()", "auto f = []()", "auto f = [](int) mutable", "auto A::f() const"])
def test_a_trailing_return_type_is_no_member(head, hipify):
    source = f"{head} -> cudaError_t {{ return p->cudaError_t; }};"
    assert hipify(source).code == f"{head} -> hipError_t {{ return p->cudaError_t; }};"


@pytest.mark.parametrize("order", [("cuda", "none"), ("none", "cuda")])
def test_each_definition_of_a_pasted_prefix_counts(order, hipify, syclify):
    source = (
        f"#ifdef A\n#define VENDOR {order[0]}\n#else\n#define VENDOR {order[1]}\n#endif\n"
        "#ifdef B\n#define WHAT Free\n#else\n#define WHAT FreeHost\n#endif\n"
        "#define JOIN2(a, b) a##b\n#define JOIN(a, b) JOIN2(a, b)\nvoid f() { JOIN(VENDOR, WHAT)(0); }"
    )
    assert "#define cudaFree hipFree\n#define cudaFreeHost hipHostFree\n" in hipify(source).code
    assert "#define cudaFree xlate::free\n" in syclify(source).code
