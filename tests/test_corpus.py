"""Every corpus program against its output on a real GPU, and against the real compilers."""

import subprocess
from pathlib import Path

import pytest
from conftest import CORPUS, xlate

from xlate.config import Settings
from xlate.toolchains import find
from xlate.verify.compare import Expectation
from xlate.verify.output import read_lines

PROGRAMS = sorted(path.parent.name for path in CORPUS.glob("*/Makefile"))
NEED_LIBRARIES = {"texture-objects", "texture-references", "thrust-cub", "cublas-basics"}
EMULATED = [name for name in PROGRAMS if name not in NEED_LIBRARIES]
# A GPU fuses multiplications and additions, so these checksums differ in their last digits.
INEXACT = {"stencil", "n-body"}


@pytest.fixture
def port(name, tmp_path):
    done = xlate("hipify", CORPUS / name, "-o", tmp_path / name)
    assert done.returncode == 0, done.stderr
    return tmp_path / name


def assert_prints_expected(done, name):
    assert done.returncode == 0, done.stderr
    printed = b"".join(line for line in done.raw.splitlines(True) if b"time:" not in line and b"time per" not in line)
    expected = (CORPUS / name / "expected.txt").read_bytes()
    if name in INEXACT:
        ours, theirs = (read_lines(text.decode(), Settings()) for text in (printed, expected))
        comparison = Expectation([theirs], Settings()).compare(ours)
        assert comparison.compared and not comparison.differences
    else:
        assert printed == expected


@pytest.mark.parametrize("name", EMULATED)
def test_original_on_the_emulator(name):
    assert_prints_expected(xlate("run", CORPUS / name, "--toolchain", "cuda-emu"), name)


@pytest.mark.parametrize("wave", [32, 64])
@pytest.mark.parametrize("name", EMULATED)
def test_port_on_the_emulator(name, wave, port):
    assert_prints_expected(xlate("run", port, "--toolchain", "hip-emu", "--wave", wave), name)


@pytest.mark.parametrize("name", PROGRAMS)
def test_port_builds_for_gfx90a(name, port):
    done = xlate("build", port, "--toolchain", "hip-amd", "--arch", "gfx90a")
    assert done.returncode == 0, done.stderr
    assert b"amdgcn-amd-amdhsa--gfx90a" in Path(done.stdout.strip()).read_bytes() or name == "cublas-basics"


@pytest.mark.parametrize("name", ["warp-operations", "intrinsic-sweep", "own-overloads", "symbols-across-files"])
def test_port_builds_for_nvidia(name, port):
    done = xlate("build", port, "--toolchain", "hip-nvidia")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_port_is_its_own_port(name, port):
    assert xlate("hipify", port, "--diff").stdout == ""


@pytest.mark.parametrize("name", ["n-body"])
def test_port_builds_with_plain_make(name, port, tmp_path):
    """No wrapper and no xlate: only a `hipcc`."""
    tools = find.toolchain("hip-amd")
    hipcc = tmp_path / "bin" / "hipcc"
    hipcc.parent.mkdir()
    compiler, link = " ".join(tools.compiler), " ".join(tools.link_flags)
    hipcc.write_text(
        f'#!/bin/sh\ncase "$*" in *" -c "*) exec {compiler} -x hip "$@";; esac\nexec {compiler} "$@" {link}\n'
    )
    hipcc.chmod(0o755)
    subprocess.run(["make", "ARCH=gfx1100"], cwd=port, env={"PATH": f"{hipcc.parent}:/usr/bin:/bin"}, check=True)
    program = (port / "main").read_bytes()
    assert b"--gfx1100" in program and b"--gfx90a" not in program
