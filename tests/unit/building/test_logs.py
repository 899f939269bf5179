"""The one line that a failed build is reported with."""

import pytest
from helpers import dedented

from xlate.building.logs import first_error

NOISE = """\
optional library foo not found, going on without it
fatal: not a git repository (or any of the parent directories): .git
/bin/sh: 1: pkg-config: not found
checking for error.h... yes
-- Could NOT find MPI (missing: MPI_C_FOUND)
rm: error: cannot remove 'old.o'
make: [Makefile:9: clean] Error 1 (ignored)
error: no GPU was detected, so sm_70 is assumed
echo main.cu:1: error: none
mpicxx -Werror -Wfatal-errors -c error.cpp -o error.o
error.cpp:3:9: warning: unused variable 'error' [-Wunused-variable]
error.cpp:4:2: warning: #warning old.h:1: error: is gone
    3 | puts("main.cu:1: error: cannot find it");
main.cu(7): warning #177-D: variable "fatal" was declared but never referenced
/usr/bin/ld: warning: a.o: missing .note.GNU-stack section implies executable stack
nvcc main.cu -o main
"""
FAILED = "make: *** [Makefile:3: main] Error 1"
# The line that is wanted is marked with `>`.
LOGS = {
    "gcc": """
        In file included from main.cu:2:
        a.h: In function 'int f()':
        >my dir/a.h:5:3: error: 'x' was not declared in this scope
        main.cu:9:1: error: expected ';'
    """,
    "header": ">main.cu:1:10: fatal error: site.h: No such file or directory\ncompilation terminated.",
    "nvcc": '>main.cu(5): error: identifier "x" is undefined\n1 error detected in the compilation of "main.cu".',
    "nvcc, numbered": ">main.cu(5): error #20011-D: calling a __host__ function is not allowed",
    "nvcc's driver": ">nvcc fatal   : Unsupported gpu architecture 'compute_35'",
    "ptxas": """
        >ptxas /tmp/tmpxft_1.ptx, line 27; error   : Unknown modifier '.foo'
        ptxas fatal   : Ptx assembly aborted due to errors
    """,
    "nvlink": ">nvlink error   : Undefined reference to '_Z1fv' in 'main.o'",
    "clang's driver": ">clang++: error: unknown argument: '-t=0'\nfailed to execute:/opt/rocm/llvm/bin/clang++",
    "icpx": """
        >error: this GPU has no fp64, which is needed by the kernel `k`.
        Build failed with error code: -11
        icpx: error: gen compiler command failed with exit code 245 (use -v to see invocation)
    """,
    "ld": """
        /usr/bin/ld: /tmp/ccX.o: in function `main':
        >main.cu:(.text+0x5): undefined reference to `f()'
        collect2: error: ld returned 1 exit status
    """,
    "ld, a library": """
        /usr/bin/ld: skipping incompatible /usr/lib32/libfoo.so when searching for -lfoo
        >/usr/bin/ld: cannot find -lfoo: No such file or directory
        collect2: error: ld returned 1 exit status
    """,
    "ld, twice": """
        /usr/bin/ld: b.o: in function `f':
        >b.c:(.text+0x0): multiple definition of `f'; a.o:a.c:(.text+0x0): first defined here
        collect2: error: ld returned 1 exit status
    """,
    "lld": ">ld.lld: error: undefined symbol: f()\nclang++: error: linker command failed with exit code 1",
    "assembler": "{standard input}: Assembler messages:\n>{standard input}:9: Error: no such instruction: `mov.b32'",
    "generator": """
        Traceback (most recent call last):
          File "gen.py", line 1, in <module>
        >ModuleNotFoundError: No module named 'mako'
    """,
}
WITHOUT_A_FAILED_RECIPE = {
    "no rule": ">make: *** No rule to make target 'x.o', needed by 'main'.  Stop.",
    "make's syntax": ">Makefile:4: *** missing separator.  Stop.",
    "$(error)": ">config.mk:2: *** set FOO_HOME.  Stop.",
    "no command": ">make: gfortran: No such file or directory\nmake: *** [Makefile:3: a.o] Error 127",
    "configure": """
        ./configure: line 9: foo: command not found
        configure: error: in `/tmp/p':
        >configure: error: C compiler cannot create executables
        See `config.log' for more details
    """,
    "time": ">error: make took over 5 s",
}


@pytest.mark.parametrize("name", [*LOGS, *WITHOUT_A_FAILED_RECIPE])
def test_the_first_real_error_is_quoted(name):
    lines = dedented(f"{LOGS[name]}\n{FAILED}" if name in LOGS else WITHOUT_A_FAILED_RECIPE[name]).splitlines()
    lines = [line[8:] if line.startswith(" " * 8) else line for line in lines]
    (wanted,) = (line[1:] for line in lines if line.startswith(">"))
    log = "\n".join(line.removeprefix(">") for line in lines)
    assert first_error(log) == first_error(NOISE + log) == wanted


def test_cmake_is_quoted_with_its_message():
    log = """
        -- Looking for error.h - not found
        CMake Warning at CMakeLists.txt:2 (message):
          error: nothing

        CMake Error at CMakeLists.txt:4 (find_package):
          Could not find a package configuration file provided by "Foo" with any of
          the following names.

          More advice.
        -- Configuring incomplete, errors occurred!
    """
    assert first_error(dedented(log)) == (
        "CMake Error at CMakeLists.txt:4 (find_package): "
        'Could not find a package configuration file provided by "Foo" with any of the following names.'
    )


def test_colours_and_later_failures_are_left_out():
    log = f"\x1b[1ma.cu:1:1: \x1b[31merror: \x1b[0mfirst\n{FAILED}\nmake: *** No rule to make target 'b'.\n"
    assert first_error(log) == "a.cu:1:1: error: first"


def test_a_command_that_is_no_compiler_has_the_last_word():
    log = f"{NOISE}cp data.bin out\ncp: cannot stat 'data.bin': No such file or directory\n{FAILED}\n"
    assert first_error(log) == f"cp: cannot stat 'data.bin': No such file or directory; {FAILED}"
    assert first_error("") == "make printed nothing"
