"""Where compilers are looked for."""

import os
import shlex
import shutil
from collections.abc import Iterable
from pathlib import Path

from xlate.base.errors import BrokenEnvironmentError
from xlate.base.locations import toolchains_dir

INSTALLED = "installed"
"""The file that marks a complete installation."""
PLAIN_CLANG = ("--driver-mode=g++", "--no-default-config", "--target=x86_64-linux-gnu", "--sysroot=/")
"""These give conda's clang the system's C and C++ libraries."""


def installed(name: str) -> Path | None:
    prefix = toolchains_dir() / name
    return prefix if (prefix / INSTALLED).is_file() else None


def program(variable: str, candidates: Iterable[str | Path]) -> tuple[str, ...] | None:
    """The command that an environment variable names, or else the first candidate that exists."""
    if words := shlex.split(os.environ.get(variable, "")):
        if found := shutil.which(words[0]):
            return (str(Path(found).absolute()), *words[1:])
        raise BrokenEnvironmentError(f"{variable} names `{words[0]}`, which is not a program. Correct or unset it.")
    return next(((str(Path(found).absolute()),) for found in map(shutil.which, candidates) if found), None)
