"""Ports by a user's rules, with a header and a library of the user's own, built and run."""

import subprocess

import pytest
from helpers import MAKEFILE, verify, write, xlate

RULES = """
    [[rule]]
    id = "header"
    match = "include"
    names = ["vendor.h"]
    to = ""

    [[rule]]
    id = "scale"
    match = "call"
    names = ["vendorScale"]
    arguments = 2
    template = "portScale($2, $1)"
    header = "port.h"
    link = ["-L${PORT_HOME}", "-lport"]
    example = { before = "vendorScale(a, b);", after = "portScale(b, a);" }
"""
FILES = {
    "rules/own.toml": RULES,
    "rules/port.h": '#pragma once\nextern "C" int portScale(int factor, int value);\n',
    "port.c": "int portScale(int factor, int value) { return factor * value + value; }\n",
    "include/vendor.h": "inline int vendorScale(int value, int factor) { return factor * value + value; }\n",
    "project/main.cu": """
        #include <cstdio>
        #include <vendor.h>
        __global__ void twice(int *p, int n) { *p = 2 * n; }
        int main() {
          int value, *p;
          cudaMalloc(&p, sizeof value);
          twice<<<1, 1>>>(p, vendorScale(7, 2));
          cudaMemcpy(&value, p, sizeof value, cudaMemcpyDeviceToHost);
          printf("result %d\\n", value);
        }
    """,
}
BUILD_FILES = {
    "Makefile": MAKEFILE,
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.18)\nproject(p CUDA)\nadd_executable(main main.cu)\n",
}


@pytest.fixture
def tree(tmp_path):
    """With the user's library as an archive, which a link only searches for the objects that come before it."""
    write(tmp_path, FILES)
    subprocess.run("cc -fPIC -c port.c && ar rcs libport.a port.o", shell=True, cwd=tmp_path, check=True)
    return tmp_path


@pytest.mark.parametrize("build_file", BUILD_FILES)
@pytest.mark.parametrize(("command", "toolchain"), [("hipify", "hip-emu"), ("syclify", "sycl-dpcpp")])
def test_the_port_links_and_runs(command, toolchain, build_file, tree):
    project = write(tree / "project", {build_file: BUILD_FILES[build_file]})
    assert xlate(command, project, "--rules", tree / "rules", "-o", tree / "port").returncode == 0
    done = xlate("run", tree / "port", "--toolchain", toolchain, env={"PORT_HOME": str(tree)})
    assert (done.returncode, done.stdout) == (0, "result 42\n"), done.stderr


def test_a_changed_header_changes_the_verdict(tree):
    arguments = [write(tree / "project", {"Makefile": MAKEFILE}), "--rules", tree / "rules", "--toolchain"]
    environment = {"PORT_HOME": str(tree), "CPATH": str(tree / "include")}
    assert verify(*arguments, "cuda-emu,hip-emu", env=environment)[1]["verdict"] == "match"
    write(tree, {"rules/port.h": "inline int portScale(int factor, int value) { return factor * value; }\n"})
    assert verify(*arguments, "cuda-emu,hip-emu", env=environment)[1]["verdict"] == "mismatch"
