"""Stand-ins for `g++` and `gcc` in a build for `xlate check`, so that files without kernels are watched too."""

import hashlib
import os
import shlex
from collections.abc import Mapping
from pathlib import Path

from xlate.base import atomic
from xlate.base.locations import cache_dir
from xlate.emulator import instrumentation

NAMES = ("g++", "c++", "gcc", "cc")
# Configure scripts start a compiler hundreds of times, so this is no Python.
_SCRIPT = """#!/bin/sh
compiles= links= output= previous= source=
for word; do
    case $previous:$word in
    -o:*) output=$word ;;
    *:-c) compiles=yes ;;
    *:-E | *:-S | *:-M | *:-MM | *:-fsyntax-only | *:-r | *:*-header) exec {real} "$@" ;;
    *.o | *.a | *.lo) links=yes ;;
    *.c | *.cc | *.cpp | *.cxx | *.C | *.c++) source=${{source:+several/}}${{word##*/}} ;;
    esac
    previous=$word
done
case $compiles:$source:$links in
yes::* | yes:several/*) ;;
yes:*) {real} "$@" {flags} || exit; exec {rename} "${{output:-${{source%.*}}.o}}" ;;
*:yes) exec {real} "$@" -x none -lxlate_emu -lstdc++ -lm -ldl -pthread ;;
esac
exec {real} "$@"
"""


def search_path(compilers: Mapping[str, str]) -> str:
    """PATH, after a directory with a stand-in for each of the compilers, which are given by name and path."""
    words = {"flags": shlex.join(instrumentation.FLAGS), "rename": shlex.join(instrumentation.RENAME)}
    scripts = {name: _SCRIPT.format(real=shlex.quote(path), **words) for name, path in compilers.items()}
    directory = cache_dir() / "emulator" / f"bin-{hashlib.sha256(ascii(scripts).encode()).hexdigest()[:12]}"
    directory.mkdir(parents=True, exist_ok=True)
    for name, script in scripts.items():
        _install(directory / name, script)
    return os.pathsep.join([str(directory), os.environ.get("PATH", os.defpath)])


def _install(path: Path, script: str) -> None:
    if not os.access(path, os.X_OK) or path.read_bytes() != script.encode():
        atomic.write_text(path, script)
        path.chmod(0o755)
