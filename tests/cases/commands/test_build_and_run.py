"""`xlate build` and `xlate run` on the emulator."""

import pytest
from helpers import MAKEFILE, write, xlate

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


def test_directory_without_a_makefile(tmp_path):
    done = xlate("verify", tmp_path)
    assert done.returncode == 2 and "no Makefile" in done.stderr


def test_failed_build(tmp_path):
    done = xlate("build", write(tmp_path, {"main.cu": "oops", "Makefile": MAKEFILE}), "--toolchain", "cuda-emu")
    assert done.returncode == 1 and "main.cu:1:1: error" in done.stderr
