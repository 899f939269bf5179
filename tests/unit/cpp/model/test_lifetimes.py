"""The calls that no one writes. conftest.py explains the comments."""

GUARD = "struct Guard { /*1*/Guard() {} /*2*/Guard(int) {} ~/*3*/Guard() {} };\n"


def test_a_variable_is_made_and_destroyed(check):
    check(GUARD + "void f(Guard g) { Guard /*>1|3*/a, /*>2|3*/b(1), /*>1|3*/c[2], */*>*/p, &/*>*/r = g; }")


def test_an_alias_may_make_it_an_array(check):
    check(GUARD + "typedef Guard Row[2]; typedef Guard *Pointers[2]; void f() { Row /*>1|3*/a[2]; Pointers /*>*/b; }")


def test_a_macro_may_stand_before_the_name_of_the_class(check):
    check("struct EXPORT Guard { /*1*/Guard() {} }; void f() { Guard /*>1*/g; }")


def test_shared_memory_is_not_constructed(check):
    check(GUARD + "__global__ void k() { __shared__ Guard /*>*/g; }")


def test_temporaries_new_and_delete(check):
    check(GUARD + "void f() { /*>2|3*/Guard(1); Guard *p = /*>2*/new Guard(1); /*>3*/delete p; }")


def test_members_and_bases_are_made_with_their_class(check):
    check(GUARD + "struct A { Guard g; }; struct B : Guard {}; void f() { A /*>1|3|?*/a; B /*>1|3|?*/b; }")


def test_member_initializers(check):
    check(GUARD + "struct A { Guard g; A() : /*>2*/g(1) {} };")


def test_arguments_and_results_are_converted(check):
    check(GUARD + "void take(const Guard &); Guard f(Guard g) { take(/*>2|3|?*/1); take(/*>*/g); return /*>2|?*/1; }")


def test_a_launch_copies_its_arguments(check):
    check("""
        struct View { /*1*/View(const View &) {} };
        __global__ void k(View) {}
        void f(View &view) { k<<<1, 1>>>(/*>1|?*/view); }
    """)


def test_a_conversion_runs_where_the_object_is_a_value(check):
    check("""
        struct Lane { int n; /*1*/operator int() const { return n; } };
        int f(Lane lane) { int n = /*>*/lane.n; return /*>1|?*/lane; }
    """)
