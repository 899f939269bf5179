"""Keeps the unit tier free of compilers: none can be found, and a test that asks for one fails."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

COMPILERS = "cc c++ cpp gcc g++ clang clang++ nvcc hipcc icpx make cmake".split()
UTILITIES = "sh bash cat cp env git head touch".split()
OTHER_WAYS_TO_A_COMPILER = "CC CXX XLATE_CXX CUDA_HOME CUDA_PATH HIP_PATH ROCM_PATH CMPLR_ROOT ONEAPI_ROOT".split()


@pytest.fixture(scope="session")
def traps(tmp_path_factory):
    """A directory for the PATH: a few utilities, and for each compiler a script that notes its call and fails."""
    directory = tmp_path_factory.mktemp("no-compilers")
    for name in UTILITIES:
        (directory / name).symlink_to(shutil.which(name))
    for name in COMPILERS:
        (directory / name).write_text(f'#!/bin/sh\necho {name} "$@" >> "{directory}/calls"\nexit 127\n')
        (directory / name).chmod(0o755)
    return directory


@pytest.fixture(scope="module", autouse=True)
def hidden_compilers(traps):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(traps))
        patch.setenv("XLATE_TOOLCHAINS", str(traps / "toolchains"))
        for variable in OTHER_WAYS_TO_A_COMPILER:
            patch.delenv(variable, raising=False)
        yield


@pytest.fixture(scope="session")
def started():
    """The programs that this process starts. It may give a compiler's whole path, which no PATH hides."""
    programs = []

    def note(event, arguments):
        if event == "subprocess.Popen":
            programs.append(os.fsdecode(arguments[0]))

    sys.addaudithook(note)
    return programs


@pytest.fixture(autouse=True)
def no_compiler_is_called(traps, started):
    started.clear()
    yield
    called = [path for path in started if re.sub(r"-\d+$", "", Path(path).name) in COMPILERS]
    if (calls := traps / "calls").exists():
        called += calls.read_text().splitlines()
        calls.unlink()
    if called:
        pytest.fail(f"A test that needs a compiler belongs in tests/cases or tests/toolchains. This one ran {called}")
