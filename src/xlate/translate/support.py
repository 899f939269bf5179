"""The support headers that a port carries with it."""

import functools
import os
import re
from collections.abc import Iterable
from pathlib import Path

from xlate.locations import INCLUDE

DIRECTORY = "xlate_support"
_LOCAL_INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)


@functools.cache
def _with_dependencies(header: str) -> frozenset[str]:
    path = INCLUDE / header
    names = (os.path.relpath(path.parent / name, INCLUDE) for name in _LOCAL_INCLUDE.findall(path.read_text()))
    return frozenset({header}).union(*map(_with_dependencies, names))


def closure(headers: Iterable[str]) -> list[str]:
    """`headers` and the support headers that they include."""
    return sorted({name for header in headers for name in _with_dependencies(header)})


def include_line(header: str, home: Path, including: Path) -> str:
    """The directive with which the file `including` reaches a header of the project at `home`."""
    return f'#include "{os.path.relpath(home / DIRECTORY / header, including.parent)}"'
