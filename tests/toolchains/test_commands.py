"""`build`, `doctor` and `toolchain` with the vendors' compilers."""

from pathlib import Path

import pytest
from helpers import MAKEFILE, corpus, write, xlate

ECHO = """
#include <cstdio>
int main(int argc, char **argv) {
  for (int i = 1; i < argc; ++i) printf("[%s]", argv[i]);
  puts("");
  return argc == 4 ? 7 : 0;
}
"""
TWO_RUNS = MAKEFILE.replace("\t./main\n", "\t# first\n\t$(LAUNCHER) ./main a \\\n\t  'b c'\n\t@./main d\n")


@pytest.fixture
def echo(tmp_path):
    return write(tmp_path / "my echo", {"main.cu": ECHO, "Makefile": TWO_RUNS})


@pytest.mark.parametrize(("toolchain", "arch"), [("hip-amd", "gfx942"), ("hip-amd", "gfx1100"), ("cuda-nvcc", "sm_80")])
def test_arch_reaches_the_compiler(toolchain, arch, tmp_path):
    project = corpus("warp-ballot")
    if toolchain == "hip-amd":
        xlate("hipify", project, "-o", project := tmp_path)
    done = xlate("build", project, "--toolchain", toolchain, "--arch", arch)
    program = Path(done.stdout.strip()).read_bytes()
    assert arch.encode() in program and b"--gfx90a" not in program and b"sm_90" not in program


def test_amdgcnspirv_compiles(tmp_path):
    """Up to the device link, which needs an llvm-spirv that only ROCm ships."""
    xlate("hipify", corpus("warp-operations"), "-o", tmp_path)
    write(tmp_path, {"xlate.toml": 'make_args = ["main.o", "CFLAGS=-std=c++17 --cuda-device-only -S -emit-llvm"]'})
    done = xlate("build", tmp_path, "--toolchain", "hip-amd", "--arch", "amdgcnspirv")
    assert done.returncode == 0, done.stderr
    assert 'target triple = "spirv64-amd-amdhsa"' in Path(done.stdout.strip(), "main.o").read_text()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["build", "--toolchain", "hip-amd", "--arch", "sm_90"], 2, "not an architecture"),
        (["build", "--toolchain", "hip-emulator"], 2, "hip-emu"),
        (["run", "--toolchain", "cuda-emu", "--wave", "64"], 2, "32 lanes"),
        (["run", "--toolchain", "hip-amd"], 3, "needs an AMD GPU"),
        (["verify", "--json", "/absent/x.json"], 2, "not a directory"),
    ],
)
def test_refusals(arguments, status, message, echo):
    done = xlate(*arguments, echo)
    assert done.returncode == status and message in done.stderr


def test_doctor_finds_every_toolchain_in_order():
    done = xlate("doctor")
    states = dict(line.split()[:2] for line in done.stdout.splitlines())
    assert done.returncode == 0 and len(states) == 8 and set(states.values()) <= {"ok", "builds"}
    assert states["cuda-emu"] == states["hip-emu"] == states["hip-amd-cpu"] == states["sycl-dpcpp"] == "ok"


def test_missing_toolchain_says_how_to_get_it(tmp_path):
    env = {"XLATE_TOOLCHAINS": str(tmp_path), "ROCM_PATH": ""}
    assert "xlate toolchain install hip-nvidia" in xlate("toolchain", "list", env=env).stdout
    assert xlate("doctor", "--toolchain", "hip-nvidia", env=env).returncode == 3
