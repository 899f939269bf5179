"""A blocker counts only in the code that the build compiles."""

import pytest
from helpers import CASES, MAKEFILE, write, xlate

import xlate as api

OPTIONAL = "#ifdef DNN\n#include <cudnn.h>\n#endif\n"
SWITCHED = "USE ?= 0\nifeq ($(USE), 1)\nFLAGS += -DDNN\nendif\n" + MAKEFILE.replace("nvcc", "nvcc $(FLAGS)")
LISTS = """project(a CUDA)
option(USE "" OFF)
if(USE AND UNIX)
add_definitions(-DDNN)
endif()
add_executable(a main.cu)
"""


def outlook(directory, **more):
    return api.scan(directory, targets="hip", **more)["programs"][0]["targets"]["hip"]


@pytest.mark.parametrize(
    ("files", "is_ready"),
    [
        ({"Makefile": MAKEFILE}, True),
        ({}, False),
        ({"Makefile": SWITCHED}, True),
        ({"Makefile": SWITCHED.replace("?= 0", "= 1")}, False),
        ({"Makefile": SWITCHED.replace("?= 0", "= $(shell probe)")}, False),
        ({"Makefile": SWITCHED, "xlate.toml": 'version = 1\nmake_args = ["USE=1"]'}, False),
        ({"Makefile": "NAMES = DNN\nFLAGS = $(addprefix -D,$(NAMES))\n" + MAKEFILE}, False),
        ({"CMakeLists.txt": LISTS}, True),
        ({"CMakeLists.txt": LISTS.replace("OFF", "ON")}, False),
        ({"CMakeLists.txt": LISTS, "xlate.toml": 'version = 1\nconfigure_args = ["-DUSE=ON"]'}, False),
        ({"Makefile": MAKEFILE, "config.h.in": "#undef DNN\n"}, False),
        ({"Makefile": MAKEFILE, "main.cu": "#define DNN\n" + OPTIONAL}, False),
        ({"Makefile": MAKEFILE, "main.cu": "#ifdef __AVX__\n#define DNN\n#endif\n" + OPTIONAL}, False),
        ({"Makefile": MAKEFILE, "main.cu": "#include <omp.h>\n" + OPTIONAL.replace("DNN", "OMP_H")}, False),
        ({"Makefile": MAKEFILE, "main.cu": OPTIONAL.replace("ifdef", "ifndef")}, False),
        (
            {"Makefile": MAKEFILE.replace("nvcc", "nvcc -DN=2"), "main.cu": OPTIONAL.replace("ifdef DNN", "if N < 2")},
            True,
        ),
        ({"Makefile": MAKEFILE, "main.cu": "", "unused.cu": "#include <cudnn.h>\n"}, True),
        ({"Makefile": "main: $(wildcard *.cu)\n\tnvcc $^\n", "main.cu": "", "found.cu": "#include <cudnn.h>\n"}, False),
        ({"Makefile": MAKEFILE, "main.cu": '#define H "a.h"\n#include H\n', "a.h": "#include <cudnn.h>\n"}, False),
    ],
)
def test_the_build_decides(files, is_ready, tmp_path):
    found = outlook(write(tmp_path, {"main.cu": OPTIONAL} | files))
    assert (found["ready"], bool(found["switched_off"])) == (is_ready, is_ready)


def test_options_override_the_build(tmp_path):
    write(tmp_path, {"main.cu": OPTIONAL, "Makefile": MAKEFILE})
    assert not outlook(tmp_path, defines=["DNN"])["ready"]
    assert xlate("hipify", tmp_path, "--dry-run", "-DDNN").returncode == 1
    write(tmp_path, {"Makefile": MAKEFILE.replace("nvcc", "nvcc -DDNN")})
    assert xlate("scan", tmp_path, "-U", "DNN").returncode == 0


def test_a_header_that_is_included_in_switched_off_code_names_the_switch(tmp_path):
    files = {"main.cu": '#if defined(A) || B > 1\n#include "a.h"\n#endif\n', "a.h": "#include <cudnn.h>\n"}
    (found,) = outlook(write(tmp_path, files | {"Makefile": MAKEFILE}))["switched_off"]
    assert (found["macros"], found["diagnostic"]["code"]) == (["A", "B"], "X102")


@pytest.mark.parametrize("name", ["optional-backend", "guarded-library-names"])
@pytest.mark.parametrize("command", ["scan", "hipify --dry-run", "syclify --dry-run"])
def test_a_case_is_ready(name, command):
    assert xlate(*command.split(), CASES / "projects" / name).returncode == 0


def test_includes_that_lead_nowhere_are_reported():
    found = outlook(CASES / "projects/missing-include")
    assert not found["ready"] and [(each["line"], each["code"]) for each in found["diagnostics"]] == [
        (3, "X214"),
        (4, "X215"),
    ]


def test_a_header_that_the_build_makes_is_not_missing(tmp_path):
    files = {"main.cu": '#include "version.h"\n', "Makefile": MAKEFILE + "version.h:\n\techo > $@\n"}
    assert outlook(write(tmp_path, files))["diagnostics"] == []


def test_modernize_does_not_miss_cudas_own_headers(tmp_path):
    files = {"main.cu": "#include <cuda_runtime.h>\n#include <cufft.h>\n", "Makefile": "main:\n\tnvcc main.cu\n"}
    done = xlate("modernize", write(tmp_path / "old", files), "-o", tmp_path / "new")
    assert done.returncode == 0 and "X215" not in done.stderr
