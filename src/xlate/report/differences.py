"""How a port differs from its original."""

import difflib
import os
from collections.abc import Iterator
from pathlib import Path

from xlate.porting.port import Port, shown_path


def unified_diff(port: Port, directory: Path) -> Iterator[bytes]:
    """The changes to each translated file, as bytes, since the files' encodings are unknown."""
    for name, file in port.files.items():
        if file.content is not None and not file.generated:
            old, new = file.origin.read_bytes().splitlines(True), file.content.splitlines(True)
            labels = os.fsencode(shown_path(file.origin)), os.fsencode(shown_path(directory / name))
            for line in difflib.diff_bytes(difflib.unified_diff, old, new, *labels):
                yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
