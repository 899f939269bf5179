"""The parsers of declarations, statements and expressions."""

import pytest

from xlate.cpp.model.program import program_of
from xlate.cpp.syntax.declarations import parse_declaration
from xlate.cpp.syntax.directives import macros
from xlate.cpp.syntax.expressions import parse_expression
from xlate.cpp.syntax.macro_roles import RoleFinder
from xlate.cpp.syntax.statements import parse_statements
from xlate.cpp.tokens import Tokens


def roles_of(tokens):
    return RoleFinder({macro.name: [macro] for macro in macros(tokens)}).among(tokens.words)


@pytest.mark.parametrize(
    ("context", "source", "declared"),
    [
        ("local", "const unsigned long *a = 0, b[2][3], &c(d);", "*a b[][] &c"),
        ("local", "std::map<int, std::pair<int, int>> a{}, b;", "a b"),
        ("local", "int a = b < c, d = e > f;", "a d"),
        ("local", "float (*rows)[4], (*f)(int);", "*rows[] *f"),
        ("local", "Tile tile(a * b);", "tile"),
        ("local", "a = b * c;", None),
        ("local", "f(x);", None),
        ("local", "return a;", None),
        ("outer", "template <class T> __global__ void __launch_bounds__(64) k(T *p) {}", "k()"),
        ("outer", "auto A<T>::f(int) const -> decltype(x) {}", "f()"),
        ("outer", "A::~A() {}", "~A()"),
        ("outer", "A &operator+=(A);", "&operator+=()"),
        ("outer", "EXPORT int f(void);", "f()"),
        ("outer", "struct __align__(16) A : B { int x; } a, *b;", "a *b"),
    ],
)
def test_declarations(context, source, declared):
    def shown(each):
        prefix = "&" if each.is_reference else "*" * each.pointers
        return prefix + each.text + ("()" if each.signature else "[]" * each.dimensions)

    tokens = Tokens(source)
    found = parse_declaration(tokens, (0, len(tokens)), {}, context)
    assert (found and " ".join(map(shown, found.declarators))) == declared


@pytest.mark.parametrize(
    ("source", "tree"),
    [
        ("a = b + c * -d", "assign(a binary(b binary(c prefix(d))))"),
        ("a ? b : c = d", "conditional(a b assign(c d))"),
        ("p->q[i].f(1, x++)", "call(member(index(member(p) i)) 1 postfix(x))"),
        ("n::f<A<int>>(x)", "call(f x)"),
        ("a < b && c > (d)", "binary(binary(a b) binary(c group(d)))"),
        ("(float *)p + (a) - b", "binary(binary(cast(p) group(a)) b)"),
        ("static_cast<A<int>>(x)", "cast(x)"),
        ("k<4><<<grid, 32>>>(p)", "launch(k p)"),
        ("f([n = m](int a) { return a; }, A{1})", "call(f lambda(m) call(A 1))"),
        ("new A(sizeof x)", "new(sizeof)"),
        ("a +\n#if B\nb\n#endif", "binary(a b)"),
    ],
)
def test_expressions(source, tree):
    def shown(node):
        return f"{node.kind}({' '.join(map(shown, node.children))})" if node.children else tokens.text[node.token]

    tokens = Tokens(source)
    assert shown(parse_expression(tokens, (0, len(tokens)), {})) == tree


@pytest.mark.parametrize(
    ("source", "tree"),
    [
        ("if (a) b; else if (c) { d; } e;", "if(simple if(block(simple))) simple"),
        ("do a; while (b); switch (c) { case 1: d; }", "do(simple) switch(block(label simple))"),
        ("#pragma unroll\nfor (;;) a;", "for(simple)"),
        ("#define EACH(i) for (;;)\nEACH(i) a; b;", "directive macro(simple) simple"),
        ("#define LOG(x) f(x);\nif (a) LOG(a) b;", "directive if(simple) simple"),
        ("try { a; } catch (...) { b; }", "macro(block(simple)) macro(block(simple))"),
        ("} a;", "unknown simple"),
    ],
)
def test_statements(source, tree):
    def shown(statements):
        return " ".join(f"{each.kind}({shown(each.children)})" if each.children else each.kind for each in statements)

    tokens = Tokens(source)
    assert shown(parse_statements(tokens, (0, len(tokens)), roles_of(tokens))) == tree


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("", "empty"),
        ('_Pragma("unroll")', "empty"),
        ("static __device__ inline", "specifier"),
        ("__global__ void k(int n)", "signature"),
        ("{ f(); }", "statement"),
        ("if (threadIdx.x == 0)", "head"),
        ("namespace a {", "opens"),
        ("} }", "closes"),
        ("do { f(); } while (0)", None),
        ("(a + b)", None),
    ],
)
def test_the_roles_of_macros(body, kind):
    role = roles_of(Tokens(f"#define INNER {body}\n#define M INNER")).get("M")
    assert (role and role.kind) == kind


@pytest.mark.parametrize(
    "source", ["struct __align__(8) ::a::template b<int> : c { using ::d::e; int x; } y; namespace n = ::m::k;"]
)
def test_a_source_that_ends_anywhere_is_read(source):
    for end in range(1, len(source)):
        program, file = program_of(source[:end])
        assert all(each.token < len(file.tokens) for each in program.entities(file, bool))
