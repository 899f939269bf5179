"""What importing xlate loads."""

import subprocess
import sys

from helpers import corpus


def run(*words, **more):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **more)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_api_keeps_its_names_whatever_was_imported_first():
    script = "import xlate.checking.result, xlate.porting.tree.translation\n"
    script += "from xlate import *; print(translate, scan, verify)"
    assert run(sys.executable, "-c", script).count("<function") == 3


def test_porting_one_file_imports_nothing_slow(tmp_path):
    script = "import sys; from xlate.cli.main import _run; _run(); print(*sys.modules)"
    loaded = run(sys.executable, "-c", script, "hipify", corpus("scan") / "main.cu", "-o", tmp_path / "out").split()
    slow = {"clang", "jinja2", "numpy", "rich", "yaml", "xlate.checking", "xlate.porting.sycl"}
    assert (tmp_path / "out/main.cu").exists() and slow.isdisjoint(loaded)
