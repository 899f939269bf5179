import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xlate.cpp.edits import Edit, EditConflictError, apply_edits
from xlate.cpp.syntax.conditions import dead_code
from xlate.cpp.syntax.launches import launches
from xlate.cpp.tokens import END, Tokens

PIECES = ["\n", "\r\n", "\\\n", " ", "#", "define", "include", "<", ">", "<<<", '"', "'", 'R"(', ')"', "/*", "*/", "//"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, "a", "1'0", "\xe9", "(", ")"])).map("".join))
def test_tokens_are_ordered_slices_of_the_source(source):
    tokens, position = Tokens(source), 0
    for index, text in enumerate(tokens.text):
        if text != END:
            assert tokens.start[index] >= position
            assert source[tokens.start[index] : tokens.end(index)] == text
            position = tokens.end(index)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('f("a\\"b", \'"\') // x\ny', ["f", "(", '"a\\"b"', ",", "'\"'", ")", "y"]),
        ('R"x(a)" b)x" 1\'024', ['R"x(a)" b)x"', "1'024"]),
        ("#include <a//b.h>\r\nx", ["#", "include", "<a//b.h>", END, "x"]),
        ("#define A \\\n  b /* c\n */ d\ne", ["#", "define", "A", "b", "d", END, "e"]),
        ("#error don't\ncudaFree", ["#", "error", "don", "'", "t", END, "cudaFree"]),
    ],
)
def test_tokens(source, expected):
    assert Tokens(source).text == expected


@pytest.mark.parametrize(
    ("statement", "callee"),
    [
        ("k<<<1, 2>>>(a);", "k"),
        ("if (x) (*p)<<<1, 2>>>(a);", "(*p)"),
        ("else ::n::k<A<int>, (1 > 2)> <<<1, n >> 1>>>(a);", "::n::k<A<int>, (1 > 2)>"),
        ("x; s.table[i]<< <1, 2>> >(a);", "s.table[i]"),
        ("return T::template k<3><<<1, size<int>>>>(a);", "T::template k<3>"),
    ],
)
def test_launch_callee(statement, callee):
    tokens = Tokens(statement)
    (launch,) = launches(tokens)
    assert tokens.source_of(launch.callee) == callee


def test_operator_is_not_a_launch():
    assert launches(Tokens("operator<<<A<B<int>>>(s, v);")) == []


@pytest.mark.parametrize(
    ("condition", "dead"),
    [
        ("0", ["first"]),
        ("defined(ARCH) && ARCH < 600", ["first"]),
        ("ARCH < 600", []),
        ("VERSION >= 9000 || OTHER", ["second"]),
        ("OTHER && VERSION < 9000", ["first"]),
        ("OTHER", []),
        ("F(1) == 0", []),
    ],
)
def test_dead_branches(condition, dead):
    source = f"#if {condition}\nfirst\n#else\nsecond\n#endif\n"
    spans = dead_code(Tokens(source), [{"ARCH": None, "VERSION": 13000}, {"ARCH": 900, "VERSION": 13000}])
    assert [source[start:end].strip() for start, end in spans] == dead


def test_nested_edits_compose():
    swap = Edit(0, 7, ("g(", (5, 6), ", ", (2, 3), ")"), "outer")
    assert apply_edits("f(a, b);", [Edit(2, 3, ("A",), "inner"), swap]) == "g(b, A);"


def test_overlapping_edits_are_an_error():
    with pytest.raises(EditConflictError, match=r"`one` and `two`"):
        apply_edits("abcdef", [Edit(0, 3, ("x",), "one"), Edit(2, 5, ("y",), "two")])
