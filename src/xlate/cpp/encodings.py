"""Sources in the character set that a build names with `-finput-charset`.

Without that flag a compiler takes every byte below 128 for an ASCII character, and so does xlate. In Shift-JIS, GBK or
Big5 such a byte may be the second half of another character instead: it is then no backslash, quote or bracket.
"""

import codecs
import re

_SAMPLE = "#define A(b) { b; }\n"


def is_known(charset: str) -> bool:
    """Whether sources in `charset` can be read. It must have a codec, and write C++ as ASCII does."""
    try:
        return _SAMPLE.encode("ascii").decode(charset) == _SAMPLE
    except (LookupError, ValueError):
        return False


def is_same(charset: str, other: str) -> bool:
    """Whether two known names, such as `SJIS` and `shift_jis`, stand for one character set."""
    return codecs.lookup(charset).name == codecs.lookup(other).name


def hide_trail_bytes(source: str, charset: str | None) -> str:
    """`source`, one character for each byte, with an `x` for each byte that only looks like ASCII."""
    if charset is None:
        return source
    decoder = codecs.getincrementaldecoder(charset)(errors="replace")
    hidden = list(source)
    for offset, byte in enumerate(source):
        decoded = decoder.decode(byte.encode("latin-1"))
        if byte.isascii() and not decoded.endswith(byte):
            hidden[offset] = "x"
    return "".join(hidden)


def false_continuations(source: str, charset: str | None) -> list[int]:
    """The offsets of the bytes that end a line and only look like a backslash."""
    hidden = hide_trail_bytes(source, charset)
    return [found.start() for found in re.finditer(r"\\\r?\n", source) if hidden[found.start()] != "\\"]
