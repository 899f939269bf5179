"""The program model, with libclang as the judge."""

import re
import subprocess
import sys

from helpers import REPOSITORY, corpus, write

from xlate.toolchains import find


def judge(*directories):
    find.toolchain("cuda-clang")
    command = [sys.executable, REPOSITORY / "benchmarks/model/against_clang.py", *directories]
    return subprocess.run(command, capture_output=True, text=True)


def test_no_answer_differs_from_clangs():
    done = judge(*map(corpus, ("nontrivial-kernel-args", "launch-in-macro", "lookalike-identifiers")))
    assert done.returncode == 0, done.stdout + done.stderr
    assert not re.search("wrong|lacking|missed", done.stdout)
    assert int(re.search(r"^names: .* resolved (\d+)", done.stdout, re.MULTILINE)[1]) > 100


def test_the_judge_sees_a_wrong_answer(tmp_path):
    """The model does not follow an include whose name is a macro."""
    source = 'int n;\nnamespace a {\n#define NAME "own.h"\n#include NAME\nint f() { return n; }\n}\n'
    done = judge(write(tmp_path, {"main.cu": source, "own.h": "int n;\n"}))
    assert done.returncode == 1 and "main.cu:5: names: wrong" in done.stdout, done.stdout + done.stderr
