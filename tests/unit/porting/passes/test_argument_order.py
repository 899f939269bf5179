"""Host code keeps g++'s order of evaluation."""

import pytest

HEAD = """\
#include <random>
#define RND (rand() / 9.f)
#define VEC(a, b) make_int2(a, b)
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define TWISTED(a, b) make_int2(b, a + 1)
int count;
int next() { return ++count; }
int peek() { return count; }
int lcg(unsigned *s) { *s = *s * 5 + 1; return *s; }
int pure(int x) { int y = x; y++; return y; }
std::string name() { static int n; return std::to_string(n++); }
struct V { int x; V(int a, int b) : x(a) {} V operator+(V o) const { return o; } };
struct Reader { int *p, size; int byte() { return *p++; } int word() { return byte() + 1; } };
void f(int, int);
"""
PARAMETERS = "int i, unsigned s, Reader r, Reader q, int *a, std::mt19937 gen, std::normal_distribution<> d"


def host(body):
    return f"{HEAD}void test({PARAMETERS}) {{ {body} }}\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("f(rand() % 2, rand());", "auto arg1 = rand(); f(rand() % 2, arg1);"),
        ("f(next(), count);", "auto arg1 = count; f(next(), arg1);"),
        ("f(peek(), next());", "auto arg1 = next(); f(peek(), arg1);"),
        ("f(s, lcg(&s));", "auto arg1 = lcg(&s); f(s, arg1);"),
        ("f(r.byte(), r.word());", "auto arg1 = r.word(); f(r.byte(), arg1);"),
        ("f(a[i++], a[i++]);", "auto arg1 = a[i++]; f(a[i++], arg1);"),
        ("f(d(gen), d(gen));", "auto arg1 = d(gen); f(d(gen), arg1);"),
        ("f(RND, RND);", "auto arg1 = RND; f(RND, arg1);"),
        ("VEC(rand(), rand());", "auto arg1 = rand(); VEC(rand(), arg1);"),
        ("int arg1; V v(next(), next());", "int arg1; auto arg2 = next(); V v(next(), arg2);"),
        ("V(next(), 0) + V(next(), 1);", "auto arg1 = V(next(), 1); V(next(), 0) + arg1;"),
        ("std::swap(a[rand()], a[rand()]);", "auto &&arg1 = a[rand()]; std::swap(a[rand()], arg1);"),
        ("g(name().c_str(), name().c_str());", "auto arg1 = name(); g(name().c_str(), arg1.c_str());"),
        ("auto n = [&] { return i++; }; f(n(), n());", "auto n = [&] { return i++; }; auto arg1 = n(); f(n(), arg1);"),
        ("if (i) f(next(), next()); else i = 0;", "if (i) { auto arg1 = next(); f(next(), arg1); } else i = 0;"),
        (
            "i = next() + V(next(), next()).x;",
            "auto arg1 = next(); auto arg2 = next(); i = arg1 + V(next(), arg2).x;",
        ),
        (
            "i = i && V(next(), next()).x;",
            "i = i && [&] { auto arg1 = next(); return V(next(), arg1); }().x;",
        ),
        (
            "while (V(next(), next()).x) {}",
            "while ([&] { auto arg1 = next(); return V(next(), arg1); }().x) {}",
        ),
    ],
)
def test_an_argument_that_gcc_evaluates_first_gets_a_variable(before, after, hipify):
    port = hipify(host(before))
    assert (port.code, port.codes) == (host(after), [])


@pytest.mark.parametrize(
    "body",
    [
        "f(pure(i), pure(i));",
        "f(next(), i);",
        "f(r.byte(), r.size);",
        "f(r.byte(), q.byte());",
        "V v{next(), next()};",
        "i = next() - next();",
        "i = MAX(rand(), rand());",
        "std::cout << next() << next();",
        "f(rand(), drand48());",
    ],
)
def test_what_both_compilers_do_alike_is_unchanged(body, hipify):
    port = hipify(host(body))
    assert (port.code, port.codes) == (host(body), [])


@pytest.mark.parametrize(
    "source",
    [
        host("f(i++, i);"),
        host("i = -next() + next();"),
        host("i = count + next();"),
        host("TWISTED(rand(), rand());"),
        host("f(next(),\n#ifdef A\nnext()\n#else\n0\n#endif\n);"),
        HEAD + "struct D : V { D() : V(next(), next()) {} };\n",
    ],
)
def test_an_order_that_cannot_be_kept_is_reported(source, hipify):
    port = hipify(source)
    assert (port.code, port.codes) == (source, ["X211"])


@pytest.mark.parametrize(
    ("users", "is_rewritten", "codes"),
    [
        ("void h(int *p, int i) { two(p, i); }", True, []),
        ("__global__ void k(int *p, int i) { two(p, i); }", False, []),
        ("void h(int *p, int i) { two(p, i); }\n__global__ void k(int *p, int i) { two(p, i); }", False, ["X211"]),
    ],
)
def test_the_device_starts_with_the_first_argument(users, is_rewritten, codes, hipify):
    port = hipify("__host__ __device__ int2 two(int *p, int &i) { return make_int2(p[i++], p[i++]); }\n" + users)
    assert ("arg1" in port.code, port.codes) == (is_rewritten, codes)


def test_moved_arguments_are_still_translated(syclify):
    source = "__global__ void k(int, int) {}\nvoid f() {\n  k<<<1, 1>>>(cudaGetLastError(), cudaGetLastError());\n}\n"
    assert syclify(source).code.splitlines()[2:4] == [
        "  auto arg1 = xlate::get_last_error();",
        "  xlate::launch<k>(1, 1)(xlate::get_last_error(), arg1);",
    ]


def test_c_has_no_auto_and_no_lambda(hipify):
    files = {"main.cu": "int main() {}", "a.c": "void f(void) { g(rand(), rand()); if (g(rand(), rand())) return; }"}
    assert hipify(files).files["a.c"] == (
        "void f(void) { __auto_type arg1 = rand(); g(rand(), arg1); "
        "if (({ __auto_type arg2 = rand(); g(rand(), arg2); })) return; }"
    )


@pytest.mark.parametrize(
    "callee",
    [
        "int d0() { return ++count; }\n" + "".join(f"int d{i + 1}() {{ return d{i}(); }}\n" for i in range(20)),
        "int d20() { int y = 0; " + "y += 2; " * 100 + "return y + count++; }\n",
    ],
    ids=["deep", "long"],
)
def test_a_write_is_found_however_far_away(callee, hipify):
    port = hipify(f"int count;\n{callee}void f(int, int);\nvoid test() {{ f(d20(), count); }}\n")
    assert "auto arg1 = count; f(d20(), arg1);" in port.code
