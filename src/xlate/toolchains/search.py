"""Where compilers are looked for."""

import os
import shlex
import shutil
from collections.abc import Iterable
from pathlib import Path

from xlate.base.errors import BrokenEnvironmentError
from xlate.base.locations import toolchains_dir
from xlate.toolchains.model import Toolchain

INSTALLED = "installed"
"""The file that marks a complete installation."""
PLAIN_CLANG = ("--driver-mode=g++", "--no-default-config", "--target=x86_64-linux-gnu", "--sysroot=/")
"""These give conda's clang the system's C and C++ libraries."""


def installed(name: str) -> Path | None:
    prefix = toolchains_dir() / name
    return prefix if (prefix / INSTALLED).is_file() else None


def stamps(toolchain: Toolchain) -> list[int]:
    """Times that change when a toolchain's compiler is replaced, or one of the installations that it uses."""
    marks = sorted(toolchains_dir().glob(f"[!.]*/{INSTALLED}"))
    used = [
        mark for mark in marks if any(f"{home}/" in repr(toolchain) for home in (mark.parent, mark.parent.resolve()))
    ]
    return [path.stat().st_mtime_ns for path in (Path(toolchain.compiler[0]), *used)]


def program(variable: str, candidates: Iterable[str | Path]) -> tuple[str, ...] | None:
    """The command that an environment variable names, or else the first candidate that exists."""
    if words := shlex.split(os.environ.get(variable, "")):
        if found := shutil.which(words[0]):
            return (str(Path(found).absolute()), *words[1:])
        raise BrokenEnvironmentError(f"{variable} names `{words[0]}`, which is not a program. Correct or unset it.")
    return next(((str(Path(found).absolute()),) for found in map(shutil.which, candidates) if found), None)
