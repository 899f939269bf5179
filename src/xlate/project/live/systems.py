"""The branches of a Makefile that are for another operating system. Ports are built on Linux."""

import re
from collections.abc import Callable

from xlate.project.builds import makefile
from xlate.project.builds.makefile import Line
from xlate.project.live.branches import Branches, Truth, negated

_OTHER = r"%?(?:darwin|macos|osx|windows|win32|_nt|cygwin|mingw|msys)[\w%-]*"
_SEARCH = re.compile(rf"\$\((?:findstring|filter) +{_OTHER}(?: +{_OTHER})* *,(?:[^()]|\([^()]*\))*\)", re.IGNORECASE)
_COMPARISON = re.compile(r"""\(([^,]*),(.*)\)|["'](.*?)["']\s+["'](.*)["']""")


def compared(operands: str) -> tuple[str, str] | None:
    """The two sides of what follows `ifeq`."""
    found = _COMPARISON.fullmatch(operands)
    if found is None:
        return None
    left, right = (side for side in found.groups() if side is not None)
    return left, right


def holds_on_linux(condition: str) -> Truth:
    """None unless the condition tests for another system, as `ifeq ($(OS),Windows_NT)` does."""
    found = re.fullmatch(r"if(n?)eq\s*(.*)", condition)
    sides = found and compared(_SEARCH.sub("", found[2]))
    if not (found and sides):
        return None
    left, right = (side.strip(' "') for side in sides)
    if any(re.fullmatch(_OTHER, side, re.IGNORECASE) for side in (left, right)):
        truth: Truth = left == right
    else:
        truth = left == right if _SEARCH.search(found[2]) and "$" not in left + right else None
    return negated(truth) if found[1] else truth


def follow(branches: Branches, line: Line, holds: Callable[[str], Truth]) -> bool:
    """Take note of a line if it opens, turns or ends a branch, and say whether it does."""
    texts = [word.text for word in line.words] if line.kind in ("condition", "other") else [""]
    if texts[0] == "else":
        branches.otherwise(holds(" ".join(texts[1:])) if texts[1:] else True)
    elif line.kind == "condition":
        branches.enter(holds(" ".join(texts)))
    elif texts[0] == "endif":
        branches.leave()
    else:
        return False
    return True


def lines_on_linux(source: str) -> list[Line]:
    """All lines but those that only another system reads. The conditions themselves stay."""
    branches, lines = Branches(), []
    for line in makefile.parse(source):
        if follow(branches, line, holds_on_linux) or branches.is_taken is not False:
            lines.append(line)
    return lines
