"""What written calls run. conftest.py explains the comments."""


def test_a_call_runs_the_definition(check):
    check({
        "a.h": "int f(int);",
        "a.cu": '#include "a.h"\nint /*1*/f(int n) { return n; }',
        "b.cu": '#include "a.h"\nint g() { return /*>1*/f(1) + /*>?*/abs(1); }',
    })  # fmt: skip


def test_overloads_by_count_and_by_type(check):
    check("""
        struct Tile {};
        void /*1*/f(int) {} void /*2*/f(float) {} void /*3*/f(Tile) {} void /*4*/f(int, int, int = 0) {}
        void g(Tile t, short s) { /*>1*/f(1); /*>2*/f(1.f); /*>3*/f(t); /*>4*/f(1, 2); /*>1|2*/f(s); }
    """)


def test_an_overload_of_cuda_is_the_users_only_if_it_fits_exactly(check):
    check("""
        float2 /*1*/atomicAdd(const float2 *p, float2 v) { return v; }
        void f(float2 *p, float2 v, int *q) { /*>1*/atomicAdd(p, v); /*>?*/atomicAdd(q, 1); }
    """)


def test_functions_are_found_by_their_arguments(check):
    check("namespace a { struct T {}; void /*1*/f(T) {} } void g(a::T t) { /*>1*/f(t); }")


def test_members_through_pointers_aliases_and_results(check):
    check("""
        struct A { void /*1*/go() {} }; struct B { void /*2*/go() {} A a[2]; A &first(); };
        using P = B *;
        void f(P p) { p->/*>2*/go(); p->a[1]./*>1*/go(); auto &a = (*p).first(); a./*>1*/go(); }
    """)


def test_a_virtual_call_may_run_any_overrider(check):
    check("""
        struct A { virtual void /*1*/go(int) {} }; struct B : A { void /*2*/go(int) {} }; struct C { void go(int) {} };
        void f(A *a) { a->/*>1|2*/go(1); }
    """)


def test_functors_lambdas_and_pointers(check):
    check("""
        struct Add { int /*1*/operator()(int n) { return n; } };
        int /*3*/plain(int n) { return n; }
        void f(Add add) {
            auto twice = /*2*/[](int n) { return 2 * n; };
            int (*pointer)(int) = /*>3*/plain;
            /*>1*/add(1); /*>2*/twice(1); /*>?*/pointer(1); Add()/*>1*/(1);
        }
    """)


def test_lambdas_do_not_compete_as_overloads(check):
    check("""
        template <class F> void each(F f) { /*>1|2*/f(0); }
        void g() { each(/*1*/[](int) {}); each(/*2*/[](long) {}); }
    """)


def test_templates_call_what_their_arguments_have(check):
    check("""
        struct A { static void /*1*/go() {} }; struct B { static void /*2*/go() {} }; struct C { static void go() {} };
        template <class T> void inner(T *p) { p->/*>1|2*/go(); }
        template <class T> void outer() { T::/*>1|2*/go(); T t; inner(&t); }
        void f() { outer<A>(); outer<B>(); }
    """)


def test_specializations_count_wherever_they_stand(check):
    check("""
        template <int N> struct Loop { static void /*1*/run() { Loop<N - 1>::/*>1|2*/run(); } };
        template <> struct Loop<0> { static void /*2*/run() {} };
        template <class T> void /*3*/f(T) {}
        template <class T> void g(T t) { /*>3|4*/f(t); }
        template <> void /*4*/f(int) {}
    """)


def test_a_type_inside_an_unknown_one_stays_open(check):
    check("""
        struct A { static void /*1*/go() {} }; struct Box { typedef A type; };
        template <class T> void f() { typedef typename T::type U; U::/*>1|?*/go(); }
        void g() { f<Box>(); f<library::Box>(); }
    """)


def test_a_function_as_a_templates_argument(check):
    check("void /*1*/step() {} template <void (*F)()> void run() { /*>1*/F(); } void f() { run<step>(); }")


def test_operators_of_classes(check):
    check("""
        struct V { V /*1*/operator+(V) const {} int &/*2*/operator[](int) {} V &/*3*/operator++() {} };
        V /*4*/operator*(float, V) {}
        template <class T> V &/*5*/operator<<(V &v, T) {}
        void f(V v, int n) {
            v /*>1*/+ v; v/*>2*/[n] /*>*/+ n; /*>3*/++v; 2.f /*>4*/* v; n /*>*/* n;
            operator<< <int>(v, 1) /*>5*/<< 2;
        }
    """)


def test_an_arrow_operator_leads_to_its_result(check):
    check("""
        struct A { void /*1*/go() {} }; struct B { void go() {} };
        struct Handle { A */*2*/operator->() {} };
        void f(Handle h, Handle *p) { h/*>2*/->/*>1*/go(); (*p)->/*>1*/go(); }
    """)


def test_a_base_from_a_library_may_have_the_operator(check):
    check("""
        struct Row { int /*1*/operator[](int) {} };
        struct List : std::vector<int> {};
        int f(List list) { return list/*>1|?*/[0]; }
    """)


def test_a_friend_is_found_before_its_declaration(check):
    check("struct A { void f() { /*>1|?*/meet(*this); } friend void meet(A &); }; void /*1*/meet(A &) {}")


def test_operators_of_cudas_vectors(check):
    check("""
        float2 /*1*/operator+(float2 a, float2 b) { return make_float2(a.x /*>*/+ b.x, a.y + b.y); }
        float4 /*2*/operator+(float4 a, float b) {}
        void /*3*/operator+=(float2 &a, float2 b) {}
        void /*4*/operator+=(float4 &a, float4 b) {}
        void f(float2 a, float4 b, size_t n) {
            a /*>3*/+= a /*>1*/+ make_float2(0, 0); b /*>2*/+ 1; threadIdx.x /*>*/+ n /*>*/+ sqrtf(a.x);
        }
    """)


def test_the_configuration_of_a_launch_has_calls(check):
    check("int /*1*/blocks() {} __global__ void /*2*/k() {} void f() { /*>2*/k<<</*>1*/blocks(), 1>>>(); }")
