"""Architectures in build files that nvcc 13 no longer compiles for."""

import re
from collections.abc import Iterator

from xlate.cpp.edits import Edit

OLDEST = 75
_NAME = re.compile(r"(?<![A-Za-z0-9_])(?P<code>code=\\?[\"'\[]?)?(?P<kind>sm|compute)_(?P<number>\d\d)(?![\w.])")
_CMAKE_LIST = re.compile(r"CUDA_ARCH(?:ITECTURES|_LIST|_BIN)?\b[ \t=\"]+((?:\d+(?:-real|-virtual)?[ \t;]*)+)")
_TWO_DIGITS = re.compile(r"(?:sm|compute)_(\[0-9\]|\[\[0-9\]\])\1(?![][*+])")
"""A pattern with which a script asks nvcc for its architectures. It would read sm_100 as sm_10."""
_NUMBER_VARIABLE = re.compile(r"(?:sm|compute)_\$[({]?(\w+)")


def current_architectures(source: str) -> Iterator[Edit]:
    """Edits that replace each architecture that nvcc has dropped by the oldest that it has.

    Machine code becomes PTX, since machine code would run on that one architecture alone.
    """
    for found in _NAME.finditer(source):
        if int(found["number"]) < OLDEST and not _in_comment(source, found.start()):
            kind = "compute" if found["code"] else found["kind"]
            yield Edit(found.start("kind"), found.end(), (f"{kind}_{OLDEST}",), "architecture")
    for found in _TWO_DIGITS.finditer(source):
        yield Edit(found.end(), found.end(), ("*",), "architecture")
    lists = list(_CMAKE_LIST.finditer(source))
    for name in set(_NUMBER_VARIABLE.findall(source)):
        lists += re.finditer(rf"\b{name}[ \t]*(?:[:?+]?=|[ \t])[ \t\"]*((?:\d\d\b[ \t;]*)+)", source)
    for start, end in {found.span(1) for found in lists}:
        for number in re.compile(r"\d+(-real)?").finditer(source, start, end):
            if int(number[0].removesuffix("-real")) < OLDEST:
                yield Edit(*number.span(), (str(OLDEST),), "architecture")


def _in_comment(source: str, offset: int) -> bool:
    return source[source.rfind("\n", 0, offset) + 1 : offset].lstrip().startswith("#")
