"""Entries of the cache that show whether they are whole. One that is not counts as absent, and is made again."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeVar

import msgspec

from xlate.base import atomic
from xlate.base.locations import locked

_Value = TypeVar("_Value")
_CONTENTS = "contents.json"


def _sealed(content: bytes) -> bytes:
    return b'{"version": 1, "sha256": "%s", "content": %s}' % (hashlib.sha256(content).hexdigest().encode(), content)


def store(path: Path, value: object) -> None:
    """Write `value` as JSON, with its checksum. Unlike msgspec, `json` takes file names that are not UTF-8."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.is_file():
        remove(path)
    atomic.write_bytes(path, _sealed(json.dumps(value, default=msgspec.structs.asdict).encode()))


def load(path: Path, kind: type[_Value]) -> _Value | None:
    """What `store` wrote, or None if the file is absent or damaged."""
    try:
        stored = path.read_bytes()
        content = stored[len(_sealed(b"")) - 1 : -1]
        return msgspec.convert(json.loads(content), kind) if stored == _sealed(content) else None
    except (OSError, ValueError):
        return None


def remove(path: Path) -> None:
    """Clear a place in the cache, whatever stands there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def digest(path: str | Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def _content(path: Path) -> str:
    if path.is_symlink():
        return f"link to {path.readlink()}"
    if not path.is_file():
        return "directory" if path.is_dir() else "no file"
    return digest(path) + (" executable" if os.access(path, os.X_OK) else "")


def contents(directory: Path, paths: Iterable[Path]) -> dict[str, str]:
    """What stands at each of `paths` now, by its name under `directory`."""
    return {str(path.relative_to(directory)): _content(path) for path in paths}


def still_holds(directory: Path, recorded: Mapping[str, str]) -> bool:
    """Whether `directory` has the `contents` that were recorded. It may have more."""
    try:
        return all(_content(directory / name) == content for name, content in recorded.items())
    except OSError:
        return False


def made_once(directory: Path, make: Callable[[Path], None]) -> Path:
    """`directory`, as `make` fills it. That is called only if an earlier call has not left it whole."""
    with locked(directory):
        recorded = load(directory / _CONTENTS, dict[str, str])
        if recorded is None or not still_holds(directory, recorded):
            remove(directory)
            directory.mkdir(exist_ok=True)
            make(directory)
            store(directory / _CONTENTS, contents(directory, directory.rglob("*")))
    return directory
