"""How a port differs from its original, as a patch for `git apply`."""

import difflib
import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

from xlate.porting.tree.manifest import chunks
from xlate.porting.tree.standing import Change


def patch(changes: Iterable[Change], base: Path) -> Iterator[bytes]:
    """The paths are relative to `base`. It comes as bytes, since the files' encodings are unknown."""
    for change in changes:
        old, new = (os.fsencode(os.path.relpath(path, base)) for path in (change.old or change.new, change.new))
        yield b"diff --git %b %b\n" % (_quoted(b"a/" + old), _quoted(b"b/" + new))
        if change.old is None:
            yield b"new file mode %b\n" % (b"100755" if change.file.origin.stat().st_mode & stat.S_IXUSR else b"100644")
        elif old != new:
            yield b"rename from %b\nrename to %b\n" % (_quoted(old), _quoted(new))
        before = change.old.read_bytes() if change.old else b""
        labels = _quoted(b"a/" + old) if change.old else b"/dev/null", _quoted(b"b/" + new)
        for line in difflib.diff_bytes(
            difflib.unified_diff, _lines(before), _lines(b"".join(chunks(change.file))), *labels
        ):
            yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _lines(text: bytes) -> list[bytes]:
    """For git only a line feed ends a line."""
    *whole, last = text.split(b"\n")
    return [*(line + b"\n" for line in whole), *filter(None, [last])]


def _quoted(name: bytes) -> bytes:
    """As git writes a name with blanks or special characters."""
    special = {byte for byte in name if byte <= ord(" ") or byte in b'"\\'}
    escaped = b"".join(b"\\%03o" % byte if byte in special - {ord(" ")} else bytes([byte]) for byte in name)
    return b'"%b"' % escaped if special else name
