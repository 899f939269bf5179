"""Small pieces of messages."""

import difflib
import re
from collections.abc import Iterable

WITHOUT_FP64 = "Intel's Arc A-series, Flex, Iris Xe and recent UHD graphics"
"""The GPUs that cannot compute in double. support/sycl/errors.h names them too."""


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def suggestion(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """` Did you mean ...?`, or nothing if no known word is close."""
    close = difflib.get_close_matches(word, list(known), 1, cutoff)
    return f" Did you mean `{close[0]}`?" if close else ""


def duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.1f} min"


def printable(text: str) -> str:
    """`text` with escapes for the characters that would command a terminal, or that XML cannot hold."""
    if text.replace("\n", "").isprintable():
        return text
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", lambda found: ascii(found[0])[1:-1], text)
