"""Shift-JIS and GBK, in which the second byte of a character may be that of a backslash."""

import re

_LEADS = {"cp932": "\x81-\x9f\xe0-\xfc", "gbk": "\x81-\xfe"}


def _decodes(source: str, encoding: str) -> bool:
    try:
        source.encode("latin-1").decode(encoding)
    except UnicodeError:
        return False
    return True


def hide_trail_bytes(source: str) -> str:
    """`source`, which was read as Latin-1, with a letter for each such byte. It is `source` itself if there is none."""
    if source.isascii() or not re.search(r"[\x81-\xfe]\\", source) or _decodes(source, "utf-8"):
        return source
    leads = next((leads for encoding, leads in _LEADS.items() if _decodes(source, encoding)), None)
    hidden = re.sub(f"[{leads}].", lambda pair: pair[0].replace("\\", "x"), source) if leads else source
    return source if hidden == source else hidden


def false_continuations(source: str) -> list[int]:
    """The offsets of those that end a line. GCC and clang join the next line to it."""
    hidden = hide_trail_bytes(source)
    ends = re.finditer(r"\\\r?\n", source) if hidden is not source else ()
    return [found.start() for found in ends if hidden[found.start()] != "\\"]
