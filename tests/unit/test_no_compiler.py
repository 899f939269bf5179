"""A unit test that starts a compiler fails, even if it takes no notice of the outcome."""

import shutil
import subprocess
import sys

from helpers import REPOSITORY, write

TESTS = """
    import subprocess

    def test_by_name():
        subprocess.run(["g++", "--version"])

    def test_in_a_child():
        subprocess.run("nvcc a.cu || true", shell=True)

    def test_by_path(tmp_path):
        (tmp_path / "clang-19").symlink_to("/bin/true")
        subprocess.run([tmp_path / "clang-19"])

    def test_a_utility():
        subprocess.run(["cat", __file__], check=True)
"""


def test_each_way_to_a_compiler_is_caught(tmp_path):
    shutil.copy(REPOSITORY / "tests/unit/conftest.py", write(tmp_path, {"test_ways.py": TESTS}))
    command = [sys.executable, "-m", "pytest", "-q", "--tb=no", "--basetemp", "scratch"]
    lines = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout.splitlines()
    caught = [line.split()[1].partition("::")[2] for line in lines if line.startswith("ERROR")]
    assert caught == ["test_by_name", "test_in_a_child", "test_by_path"] and "4 passed" in lines[-1]
