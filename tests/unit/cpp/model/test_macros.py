"""Macros, which the model does not expand. conftest.py explains the comments."""


def test_a_macro_holds_from_its_definition_to_its_undef(check):
    check("int /*1*/N, a = /*=1*/N;\n#define /*2*/N 4\nint b = /*=2*/N;\n#undef N\nint c = /*=1*/N;")


def test_a_macro_with_parameters_needs_parentheses(check):
    check("int /*1*/twice;\n#define /*2*/twice(x) x + x\nint a = /*=1*/twice, b = /*=2*/twice(1);")


def test_a_parameter_hides_a_name_of_cuda(check):
    check("#define SIZE(/*1*/dim3) (/*=1*/dim3).x\n/*=?*/dim3 grid;")


def test_a_default_gives_way_to_the_build_and_to_the_library(check):
    defaults = "".join(
        f"#ifndef {name}\n#define /*{n}*/{name} 3\n#endif\n" for n, name in enumerate(["A", "B", "M_PI"])
    )
    check(defaults + "int n = /*=0*/A + /*=1|?*/B + /*=2|?*/M_PI;", defines=["-DB=4"])


def test_a_name_in_a_macro_means_what_it_does_at_each_use(check):
    check("""
        int /*1*/i;
        #define AT(p) p[/*=1|2|3*/i]
        #define TWICE(p) AT(p) + AT(p)
        void f(int *p) { AT(p)++; AT(p)++; int /*2*/i; AT(p)++; AT(p)++; }
        int g(int *p, int /*3*/i) { return TWICE(p); }
        void h() { int i; }
    """)


def test_macros_declare_variables_and_functions(check):
    check("""
        #define INDEX int /*1*/i = threadIdx.x;
        #define GETTER(name) int get_##/*2*/name() { return 0; }
        #define ENTRY run
        GETTER(size)
        void /*3*/ENTRY() {}
        void f(int *p) { INDEX p[/*=1*/i] = /*>2*/get_size(); /*>3*/run(); }
    """)


def test_a_statement_macro_needs_no_semicolon(check):
    check("""
        #define /*1*/LOG(x) { print(x); }
        void /*2*/step(int);
        void f(int n) { /*>1*/LOG(n) /*>2*/step(n); UNKNOWN(n) /*>2*/step(n); }
    """)


def test_macros_open_namespaces(check):
    check("""
        #define BEGIN namespace lib {
        #define END }
        BEGIN int /*1*/x; END
        int y = lib::/*=1*/x + /*=?*/x;
    """)


def test_calls_and_launches_through_macros(check):
    check("""
        __global__ void /*1*/a(int) {}
        __global__ void /*2*/b(int) {}
        void /*3*/step() {}
        #define RUN(kernel) /*>1|2*/kernel<<<1, 1>>>(0)
        #define APPLY(f) /*>3*/f()
        void f() { RUN(a); RUN(b); APPLY(step); }
    """)


def test_a_pasted_name_may_call_each_function_that_it_builds(check):
    check("""
        void /*1*/step2() {} void /*2*/step3() {} void step4() {}
        #define STEP(n) step##/*>1|2|?*/n()
        void f() { STEP(2); STEP(3); }
    """)


def test_dispatch_on_types_inside_a_macro(check):
    check("""
        struct A { void /*1*/go() {} }; struct B { void /*2*/go() {} }; struct C { void go() {} };
        #define RUN(T) { T object; object./*>1|2*/go(); }
        void f() { RUN(A) RUN(B) }
    """)
