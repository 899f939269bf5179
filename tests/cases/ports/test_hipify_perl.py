"""What `xlate-hipify-perl` writes builds by itself."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import HIP_MAKEFILE, PROGRAMS, assert_prints_expected, corpus, sampled, write, xlate

SOURCE = '#include "../lib/own.h"\n__global__ void k() {}\nint main() { k<<<1, 2>>>(); cudaFree(0); cudaFree(0); }\n'


@pytest.fixture
def run(tmp_path):
    write(
        tmp_path,
        {"p/a.cu": SOURCE, "p/b.cpp": "cudaEvent_t e;\n", "lib/own.h": "\n", "p/odd.cu": "#include <cudnn.h>\n"},
    )

    def run(*words):
        command = [Path(sys.executable).with_name("xlate-hipify-perl"), *words]
        done = subprocess.run(command, cwd=tmp_path / "p", capture_output=True, encoding="latin-1")
        assert "Traceback" not in done.stderr and "itself failed" not in done.stderr, done.stderr
        return done

    return run


SELF_CONTAINED = ["warp-operations", "launch-template-args", "texture-references", "cooperative-groups", "inline-ptx"]


@pytest.mark.parametrize("name", sampled([*SELF_CONTAINED, "half-precision", "launch-in-macro"], SELF_CONTAINED[:3]))
def test_the_output_needs_no_other_file(run, tmp_path, name):
    project = shutil.copytree(corpus(name), tmp_path / name)
    common = shutil.copytree(corpus("warp-operations").with_name("common"), tmp_path / "common")
    sources = [path for path in (*common.iterdir(), *project.iterdir()) if path.suffix in (".cu", ".cuh", ".h")]
    for path in sources:
        assert run("-inplace", "-hip-kernel-execution-syntax", path).returncode == 0
    assert name in PROGRAMS and not any('"xlate_support' in path.read_text() for path in sources)
    write(project, {"Makefile": HIP_MAKEFILE})
    assert_prints_expected(xlate("run", project, "--toolchain", "hip-emu"), name)
