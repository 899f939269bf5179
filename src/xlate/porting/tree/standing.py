"""A port that takes the place of its original: the changes to the tree, and whether git could undo them."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from xlate.base.errors import InputError
from xlate.porting.port import Port, PortFile, shown_path


class Change(NamedTuple):
    """A file that is changed, renamed or added. The paths are absolute."""

    old: Path | None
    new: Path
    file: PortFile


def changes(port: Port) -> Iterator[Change]:
    """Those of a port that was translated to stand where its sources do."""
    for name, file in sorted(port.files.items()):
        if file.generated:
            exists = os.path.isfile(name)
            if not exists or name.read_bytes() != file.content:
                yield Change(name if exists else None, name, file)
        elif file.link is None and (file.content is not None or name != file.origin):
            yield Change(file.origin, name, file)


def _git(directory: Path, *words: str) -> str | None:
    if shutil.which("git") is None:
        return None
    done = subprocess.run(["git", "-C", directory, "--no-optional-locks", *words], capture_output=True)
    return os.fsdecode(done.stdout) if done.returncode == 0 else None


def top_of_repository(directory: Path) -> Path | None:
    top = _git(directory, "rev-parse", "--show-toplevel")
    return Path(top.removesuffix("\n")) if top else None


def require_undoable(listed: list[Change]) -> None:
    """Each file that would be lost has to be in a git repository, as it is now."""
    lost = {path for each in listed for path in (each.old, each.new) if path and os.path.lexists(path)}
    safe: set[Path] = set()
    for path in sorted(lost):
        if path not in safe and (top := top_of_repository(path.parent)):
            # `-v` marks with H the files whose changes git does look for.
            tracked = {line[2:] for line in (_git(top, "ls-files", "-vz") or "").split("\0") if line[:1] == "H"}
            safe |= {
                top / name for name in tracked.difference((_git(top, "diff", "--name-only", "-z") or "").split("\0"))
            }
        if path not in safe:
            raise InputError(
                f"git could not undo the change to {shown_path(path)}, which it does not have as it is now. "
                "Commit it first, or give --force."
            )
