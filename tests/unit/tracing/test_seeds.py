"""What instrumentation does to a source's text."""

import pytest

from xlate.cpp.edits import apply_edits
from xlate.cpp.model.program import program_of
from xlate.tracing.seeds import seed_edits

OMP = "void f() {\n#ifdef _OPENMP\n#pragma omp parallel for%s // fill\n#endif\nfor (;;) %s\nx = rand(); }"


@pytest.mark.parametrize(
    ("source", "seeded"),
    [
        ("srand((unsigned)time(NULL));", "srand((unsigned) S );"),
        ("srand(time(0) ^ getpid());", "srand( S  ^  S );"),
        ("time_t t; srand(time(&t));", "time_t t; srand(((void)time(&t), S));"),
        ("gettimeofday(&tv, 0); srand48(tv.tv_usec);", "gettimeofday(&tv, 0); srand48( S );"),
        ("auto seed = std::chrono::system_clock::now().time_since_epoch().count();", "auto seed =  S ;"),
        ("std::mt19937 engine(time(nullptr));", "std::mt19937 engine( S );"),
        ("std::random_device source;", "std::mt19937 source;"),
        (OMP % ("", "a[i] = rand();"), OMP % (" if(0)", "a[i] = rand();")),
        (OMP % ("", "if (i) ++n; else n = rand();"), OMP % (" if(0)", "if (i) ++n; else n = rand();")),
        (OMP % ("", "{ a[i] = i; }"), None),
        ('srand(123); start = time(NULL); printf("%ld", clock() - start);', None),
    ],
)
def test_seeds(source, seeded):
    assert apply_edits(source, seed_edits(*program_of(source))).replace("20240229", "S") == (seeded or source)
