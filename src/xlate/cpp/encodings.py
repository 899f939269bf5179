"""Shift-JIS and GBK, in which the second byte of a character may be that of a backslash."""

import re


def _decoded(source: str, encoding: str) -> str | None:
    try:
        return source.encode("latin-1").decode(encoding)
    except UnicodeError:
        return None


def _first_bytes(source: str) -> str | None:
    """Those of two-byte characters. GBK is often valid Shift-JIS too, but then reads as half-width katakana."""
    japanese, chinese = _decoded(source, "cp932"), _decoded(source, "gbk")
    if japanese and not (chinese and re.search("[\uff61-\uff9f]", japanese)):
        return "\x81-\x9f\xe0-\xfc"
    return chinese and "\x81-\xfe"


def hide_trail_bytes(source: str) -> str:
    """`source`, which was read as Latin-1, with a letter for each such byte. It is `source` itself if there is none."""
    if source.isascii() or not re.search(r"[\x81-\xfe]\\", source) or _decoded(source, "utf-8"):
        return source
    leads = _first_bytes(source)
    hidden = re.sub(f"[{leads}].", lambda pair: pair[0].replace("\\", "x"), source) if leads else source
    return source if hidden == source else hidden


def false_continuations(source: str) -> list[int]:
    """The offsets of those that end a line. GCC and clang join the next line to it."""
    hidden = hide_trail_bytes(source)
    ends = re.finditer(r"\\\r?\n", source) if hidden is not source else ()
    return [found.start() for found in ends if hidden[found.start()] != "\\"]
