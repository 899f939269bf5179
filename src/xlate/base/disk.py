"""Tell a full disk, or a spent quota, from other failures."""

import errno
import os
import tempfile
from pathlib import Path

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_PROBE_BYTES = 1 << 20


def was_full(error: BaseException | None) -> bool:
    """Whether `error`, or one that caused it, is a write that found no room."""
    if error is None:
        return False
    return (isinstance(error, OSError) and error.errno in _NO_ROOM) or was_full(error.__cause__)


def log_says_full(log: str) -> bool:
    """Whether a build's log reports no room. A compiler deletes its half-written files, so only the log can tell."""
    return any(os.strerror(number) in log for number in _NO_ROOM)


def is_full(directory: Path) -> bool:
    """Whether `directory` has no room for a small file now."""
    try:
        with tempfile.TemporaryFile(dir=directory) as file:
            file.write(os.urandom(_PROBE_BYTES))
    except OSError as error:
        return was_full(error)
    return False
