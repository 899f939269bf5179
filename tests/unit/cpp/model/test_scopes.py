"""What names mean. conftest.py explains the comments."""


def test_inner_names_hide_outer_ones_from_their_declaration_on(check):
    check("""
        int /*1*/n;
        void f(int /*2*/n) { /*=2*/n++; { /*=2*/n++; int /*3*/n; /*=3*/n++; } /*=2*/n++; ::/*=1*/n++; }
        void g() { for (int /*4*/n = 0; /*=4*/n < 3;) /*=4*/n++; /*=1*/n++; if (int /*5*/n = 1) {} else /*=5*/n++; }
    """)


def test_the_range_of_a_loop_does_not_see_its_variable(check):
    check("int /*1*/x[3]; void f() { for (int /*2*/x : /*=1*/x) /*=2*/x++; }")


def test_a_name_of_cuda_is_the_users_where_the_user_declares_it(check):
    check("""
        struct Pool { void /*1*/cudaMalloc(int); void grow() { /*=1*/cudaMalloc(1); } };
        void f(Pool pool, int /*2*/dim3) { pool./*=1*/cudaMalloc(/*=2*/dim3); /*=?*/cudaMalloc(0, 0); }
    """)


def test_a_global_overload_of_a_library_function_leaves_the_name_open(check):
    check("double /*1*/atomicAdd(double *, double); void f(int *p) { /*=1|?*/atomicAdd(p, 1); }")


def test_qualified_names(check):
    check("""
        namespace a { int /*1*/x; namespace b { int /*2*/x; } inline namespace v1 { int /*3*/y; } }
        namespace a::c { int z = /*=1*/x + b::/*=2*/x; }
        namespace ab = a::b;
        int sum = a::/*=1*/x + ::a::b::/*=2*/x + ab::/*=2*/x + a::/*=3*/y + a::v1::/*=3*/y + std::/*=?*/x;
    """)


def test_a_namespace_that_is_opened_twice_is_one(check):
    check("namespace a { int x; } namespace /*1*/a { int y; } int z = /*=1*/a::x;")


def test_using_declarations_and_directives(check):
    check("""
        namespace a { void /*1*/f(); int /*2*/x; }
        int /*3*/y;
        void g() { using a::f; /*=1*/f(); /*=?*/x++; }
        void h() { /*=?*/f(); using namespace a; /*=1*/f(); /*=2*/x = /*=3*/y; }
        namespace b { using std::sqrt; float r = /*=?*/sqrt(2); }
    """)


def test_a_trailing_return_type_is_no_member(check):
    check("""
        struct /*1*/Tile { int /*2*/size; };
        struct Box { int /*3*/Tile; };
        auto make() -> /*=1*/Tile;
        Box *box();
        int f() { auto g = []() -> /*=1*/Tile { return {}; }; return make()./*=2*/size + box()->/*=3*/Tile; }
    """)


def test_members_bases_and_definitions_outside_the_class(check):
    check("""
        int /*1*/count;
        struct Base { int /*2*/count; };
        struct Tile : Base { int get() { return /*=2*/count + /*=3*/later; } void set(); int /*3*/later; };
        void Tile::set() { /*=2*/count = this->/*=3*/later; }
        template <class B> struct Open : B { int get() { return /*=1*/count; } };
    """)


def test_an_initializer_names_the_member_and_not_the_parameter(check):
    check("struct A { int /*1*/n; A(int /*2*/n) : /*=1*/n(/*=2*/n) {} A(char); }; A::A(char n) : /*=1*/n{n} {}")


def test_a_stand_in_for_what_a_library_has_stays_open(check):
    check("""
        #ifdef NO_CUDA
        struct float4 { float /*1*/x; };
        #endif
        #ifdef _WIN32
        int /*2*/gettimeofday();
        #define /*3*/strcasecmp _stricmp
        #endif
        void f(float4 v) { v./*=1|?*/x = /*=2|?*/gettimeofday() + /*=3|?*/strcasecmp("", ""); }
    """)


def test_a_member_of_an_unknown_object_may_be_any_of_its_name(check):
    check("""
        struct A { int /*1*/n; }; struct B { int /*2*/n; };
        template <class T> int f(T t, A a, float4 v) { return t./*=1|2|?*/n + T::/*=1|2|?*/n + a./*=1*/n + v./*=?*/n; }
    """)


def test_a_global_with_parentheses_declares_no_parameters(check):
    check("""
        int /*1*/a, /*2*/b;
        int product(/*=1*/a * /*=2*/b);
        constexpr int other(ELSEWHERE * /*=2*/b);
        int function(Tile * /*3*//*=3*/b);
    """)


def test_enumerators(check):
    check("""
        struct /*1*/Empty {};
        enum { /*2*/has = Same<int, /*=1*/Empty>::value, /*3*/next };
        enum class Side { /*4*/next };
        int n = /*=2*/has + /*=3*/next + (int)Side::/*=4*/next;
    """)


def test_each_branch_of_a_conditional_has_its_own_names(check):
    check("""
        #ifdef WIDE
        typedef double /*1*/real; /*=1*/real a;
        #else
        typedef float /*2*/real; /*=2*/real b;
        #endif
        #if 0
        typedef int real;
        #endif
        /*=1|2*/real c;
    """)


def test_a_conditional_declaration_may_not_hide_the_outer_one(check):
    check("int /*1*/n; void f() {\n#ifdef LOCAL\nint /*2*/n;\n#endif\n/*=1|2*/n++; }")


def test_a_file_sees_what_its_translation_unit_has_read(check):
    check({
        "a.h": "int f() { return /*=1*/before + /*=?*/after; } int /*2*/shared;",
        "a.cu": 'int /*1*/before; int early = /*=?*/shared;\n#include "a.h"\nint after = /*=2*/shared;',
        "b.cu": "static int /*3*/before; int g() { return /*=3*/before; }",
    })  # fmt: skip


def test_a_file_belongs_to_the_namespace_that_includes_it(check):
    main = 'int /*1*/n;\nnamespace app {\n#include "part.h"\n}\nint f() { return /*=1*/n + app::/*=2*/n; }'
    check({"main.cu": main, "part.h": "int /*2*/n;\nint g() { return /*=2*/n; }"})


def test_names_in_a_file_that_a_class_includes_are_open(check):
    main = 'int /*1*/n;\nstruct A {\nint n;\n#include "part.h"\n};'
    check({"main.cu": main, "part.h": "int g() { return /*=1|?*/n; }"})
