"""`build`, `run`, `doctor`, `toolchain`, and the settings."""

from pathlib import Path

import pytest
from conftest import CORPUS, MAKEFILE, write, xlate

from xlate.base.errors import InputError
from xlate.project import config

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


def test_arguments_come_from_three_places(echo):
    run = ("run", echo, "--toolchain", "cuda-emu")
    assert xlate(*run).stdout == "[a][b c]\n[d]\n"
    write(echo, {"xlate.toml": 'args = "big"\nsmall_args = [["x"], ["y z"]]'})
    assert xlate(*run).stdout == "[x]\n[y z]\n"
    done = xlate(*run, "--", "$HOME;", "--wave", "*")
    assert (done.stdout, done.returncode) == ("[$HOME;][--wave][*]\n", 7)
    assert xlate(*run, "--").stdout == "\n"


def test_a_changed_source_is_built_again(echo):
    xlate("run", echo, "--toolchain", "cuda-emu")
    write(echo, {"main.cu": ECHO.replace("[%s]", "<%s>")})
    assert xlate("run", echo, "--toolchain", "cuda-emu", "--", "a").stdout == "<a>\n"


def test_phony_targets_are_not_run_as_the_program(tmp_path):
    write(
        tmp_path, {"main.cu": ECHO, "Makefile": "all:\n\techo building\n\tnvcc main.cu -o app\nrun: all\n\t./app z\n"}
    )
    assert xlate("run", tmp_path, "--toolchain", "cuda-emu").stdout == "[z]\n"


@pytest.mark.parametrize(("toolchain", "arch"), [("hip-amd", "gfx942"), ("hip-amd", "gfx1100"), ("cuda-nvcc", "sm_80")])
def test_arch_reaches_the_compiler(toolchain, arch, tmp_path):
    project = CORPUS / "warp-ballot"
    if toolchain == "hip-amd":
        xlate("hipify", project, "-o", project := tmp_path)
    done = xlate("build", project, "--toolchain", toolchain, "--arch", arch)
    program = Path(done.stdout.strip()).read_bytes()
    assert arch.encode() in program and b"--gfx90a" not in program and b"sm_90" not in program


def test_amdgcnspirv_compiles(tmp_path):
    """Up to the device link, which needs an llvm-spirv that only ROCm ships."""
    xlate("hipify", CORPUS / "warp-operations", "-o", tmp_path)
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


def test_directory_without_a_makefile(tmp_path):
    done = xlate("verify", tmp_path)
    assert done.returncode == 2 and "no Makefile" in done.stderr


def test_failed_build(tmp_path):
    done = xlate("build", write(tmp_path, {"main.cu": "oops", "Makefile": MAKEFILE}), "--toolchain", "cuda-emu")
    assert done.returncode == 1 and "main.cu:1:1: error" in done.stderr


def test_doctor_finds_every_toolchain_in_order():
    done = xlate("doctor")
    states = dict(line.split()[:2] for line in done.stdout.splitlines())
    assert done.returncode == 0 and len(states) == 7 and set(states.values()) <= {"ok", "builds"}
    assert states["cuda-emu"] == states["hip-emu"] == states["sycl-dpcpp"] == "ok"


def test_missing_toolchain_says_how_to_get_it(tmp_path):
    env = {"XLATE_TOOLCHAINS": str(tmp_path), "ROCM_PATH": ""}
    assert "xlate toolchain install hip-nvidia" in xlate("toolchain", "list", env=env).stdout
    assert xlate("doctor", "--toolchain", "hip-nvidia", env=env).returncode == 3


def test_nearer_settings_win(tmp_path):
    files = {"xlate.toml": "rtol = 0.1\natol = 0.2\n[benchmark.fft]\ntimeout = 5", "fft-cuda/xlate.toml": "rtol = 0.3"}
    settings = config.load(write(tmp_path, files) / "fft-cuda")
    assert (settings.rtol, settings.atol, settings.timeout) == (0.3, 0.2, 5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[benchmark.a]\ntimout = 5", r"\[benchmark.a\]: unknown key `timout`. Did you mean `timeout`"),
        ('rtol = "x"', "Expected `float`"),
        ('ignore = ["("]', "not a regular expression"),
        ('args = "\'open"', "No closing quotation"),
        ("version = 9", "format version 9"),
        ("args = [", "xlate.toml"),
    ],
)
def test_bad_settings(text, message, tmp_path):
    with pytest.raises(InputError, match=message):
        config.load(write(tmp_path, {"xlate.toml": text}))
