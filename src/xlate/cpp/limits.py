"""The sources that cannot be translated, and why. The limits are far above what real code needs."""

import itertools

from xlate.base.tables import LFS_POINTER
from xlate.cpp.tokens import Tokens

MAX_BYTES = 32 << 20
MAX_NESTING = 1000
Refusal = tuple[str, str]
"""What is wrong with the file, and what to do."""

TOO_LARGE = f"is over {MAX_BYTES >> 20} MiB", "Move its data into a file that has no CUDA in it."
TOO_DEEP = f"nests brackets or statements over {MAX_NESTING} deep", "Flatten that code."
_DEPTH = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_NO_BRACKETS = bytes(set(range(256)) - set("".join(_DEPTH).encode()))


def refuse_text(source: str) -> Refusal | None:
    if source.startswith(("\xff\xfe", "\xfe\xff")):
        return "is UTF-16 or UTF-32, which GCC and clang do not read", "Save it as UTF-8."
    if "\0" in source:
        return "holds NUL bytes, so it is binary or UTF-16", "If it is source, save it as UTF-8."
    if source.startswith(LFS_POINTER):
        return "is a Git LFS pointer", "Run `git lfs pull`."
    if "\r" in source and "\n" not in source:
        return "ends its lines with CR alone", "Save it with LF or CRLF line ends."
    return None


def is_too_deep(tokens: Tokens) -> bool:
    """Most files show at once that they are not: a few rounds of removing innermost pairs leave next to nothing."""
    brackets = tokens.source.encode("latin-1").translate(None, _NO_BRACKETS)
    for _ in range(8):
        if len(brackets) < MAX_NESTING // 2:
            return False
        brackets = brackets.replace(b"()", b"").replace(b"[]", b"").replace(b"{}", b"")
    return max(itertools.accumulate(_DEPTH[tokens.text[n]] for n in tokens.find_any(_DEPTH)), default=0) > MAX_NESTING
