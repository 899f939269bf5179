"""Files that appear whole or not at all."""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from xlate.base.errors import InputError

UNFINISHED = ".xlate-tmp"
"""How the names end of what xlate is still writing."""

STDOUT = Path("-")


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a name beside `path`. What is written there takes the place of `path` if the block ends well."""
    temporary = path.with_name(f".{os.urandom(6).hex()}{UNFINISHED}")
    try:
        yield temporary
        temporary.replace(path)
    except OSError as error:
        if error.filename in (None, str(temporary)):
            error.filename = str(path)
        raise
    finally:
        temporary.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write `text` as UTF-8. File names in it that are not UTF-8 show with escapes."""
    write_bytes(path, text.encode("utf-8", "backslashreplace"))


def write_bytes(path: Path, content: bytes) -> None:
    """Replace the file `path` whole, or append to it if it is a stream. `-` is standard output."""
    if path == STDOUT:
        sys.stdout.flush()
        sys.stdout.buffer.write(content)
    elif path.exists() and (not path.is_file() or str(path).startswith(("/dev/std", "/dev/fd/"))):
        with path.open("ab") as stream:
            stream.write(content)
    else:
        with replacing(path.resolve()) as temporary:
            temporary.write_bytes(content)


def require_place(*paths: Path | None) -> None:
    """Fail before long work, rather than after it, if its result could not be written."""
    for path in filter(None, paths):
        if not path.absolute().parent.is_dir():
            raise InputError(f"{path.parent} is not a directory, so {path.name} cannot be written there")
        if path != STDOUT and not os.access(path if path.exists() else path.absolute().parent, os.W_OK):
            raise InputError(f"{path} cannot be written: permission denied")
