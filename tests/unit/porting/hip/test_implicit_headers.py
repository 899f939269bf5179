"""The standard headers that nvcc includes unasked."""

import pytest

STRING, LENGTH = "#include <string.h>\n", 'int n = strlen("a");\n'


@pytest.mark.parametrize(
    ("files", "added"),
    [
        ({"main.cu": LENGTH}, STRING),
        ({"main.cu": "auto compare = strcmp;\n"}, STRING),
        ({"main.cu": "#define CLEAR(a) memset(a, 0, sizeof a)\n"}, STRING),
        ({"main.cu": "void f() { assert(1); bzero(0, 0); }\n"}, "#include <assert.h>\n" + STRING),
        ({"main.cu": LENGTH + STRING}, STRING),
        ({"main.cu": f"#ifdef _WIN32\n{STRING}#endif\n{LENGTH}"}, STRING),
        ({"main.cu": f'#include "a.h"\n{STRING}', "a.h": LENGTH}, STRING),
        ({"main.cu": f'#if X\n#include "a.h"\n#endif\n{LENGTH}', "a.h": STRING}, STRING),
        ({"main.cu": "#include <cstring>\n" + LENGTH}, ""),
        ({"main.cu": f'{STRING}#include "a.h"\n', "a.h": LENGTH}, ""),
        ({"main.cu": f'#include "a.h"\n{LENGTH}', "a.h": f"#ifndef A\n#define A\n{STRING}#endif\n"}, ""),
        ({"main.cu": "int index, n = a.index(1); // strlen\n"}, ""),
        ({"main.cpp": "#include <mpi.h>\n" + LENGTH}, ""),
    ],
)
def test_what_is_added(files, added, hipify):
    name = next(iter(files))
    assert hipify(files).files[name] == added + files[name]


def test_host_code_gets_what_a_cuda_header_gave_it(hipify):
    assert STRING in hipify({"main.cpp": "#include <cuda_fp16.h>\n" + LENGTH}).files["main.cpp"]
