"""The state of the files and variables that a build or a result depends on."""

import functools
import hashlib
import os
import stat
from collections.abc import Iterable

import msgspec

from xlate.base import cache_entries

ABSENT = "absent"
_LARGE_BYTES = 1 << 20
_MACHINE_CODE = (b"\x7fELF", b"!<arch>")


class Inputs(msgspec.Struct, frozen=True):
    """What was read from outside a scratch copy."""

    files: dict[str, tuple[str, str]] = {}
    """The stamp and the content of each file that was read. A directory's content is the names in it."""
    sought: dict[str, str] = {}
    """What stood at each path that was only looked for."""
    variables: dict[str, str] = {}
    """A hash of each variable's value, which may be a secret."""
    are_known: bool = True
    """False if something may have been read unseen, or changed while it was in use."""

    @classmethod
    def union(cls, parts: Iterable["Inputs"]) -> "Inputs":
        whole, are_known = cls(), True
        for part in parts:
            agrees = all(whole.files.get(path, state)[1] == state[1] for path, state in part.files.items())
            are_known = are_known and part.are_known and agrees
            whole.files.update(part.files)
            whole.sought.update(part.sought)
            whole.variables.update(part.variables)
        return msgspec.structs.replace(whole, are_known=are_known)


class Survey:
    """The state of files as it is now. Each is looked at once, however many results depend on it."""

    def __init__(self) -> None:
        self.status = functools.cache(_status)

    def confirms(self, inputs: Inputs) -> bool:
        """Whether all inputs are as they were. A file with a new stamp and its old content is."""
        return (
            inputs.are_known
            and all(variable(name) == value for name, value in inputs.variables.items())
            and all(self.presence(path) == found for path, found in inputs.sought.items())
            and all(
                self.stamp(path) == stamp or self.content(path) == was for path, (stamp, was) in inputs.files.items()
            )
        )

    def presence(self, path: str) -> str:
        """What a program can learn without opening `path`."""
        status = self.status(path)
        if status is None:
            return ABSENT
        return f"{status.st_size} bytes" if stat.S_ISREG(status.st_mode) else stat.filemode(status.st_mode)[0]

    def stamp(self, path: str) -> str:
        """Changes whenever the file does. No program can set a file's ctime back."""
        status = self.status(path)
        return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}" if status else ABSENT

    def content(self, path: str) -> str:
        return _content(path, self.stamp(path))


def variable(name: str) -> str:
    value = os.environb.get(os.fsencode(name))
    return ABSENT if value is None else _hashed(value)


def _hashed(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _status(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)  # noqa: PTH116
    except OSError:
        return None


@functools.lru_cache(maxsize=1 << 14)
def _content(path: str, stamp: str) -> str:
    """Most builds read the same headers, so a hash is kept for as long as `stamp` holds."""
    status = _status(path)
    try:
        if status and stat.S_ISDIR(status.st_mode):
            return _hashed(os.fsencode("/".join(sorted(os.listdir(path)))))  # noqa: PTH208
        if not (status and stat.S_ISREG(status.st_mode)):
            return ABSENT
        with open(path, "rb") as file:
            # Compilers and vendors' libraries come to gigabytes.
            if status.st_size > _LARGE_BYTES and file.read(8).startswith(_MACHINE_CODE):
                return f"{status.st_size} {status.st_mtime_ns}"
        return cache_entries.digest(path)
    except OSError:
        return "unreadable"
