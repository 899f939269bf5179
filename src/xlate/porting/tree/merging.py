"""Update an old port: merge what xlate wrote last, what the user made of that, and what xlate would write now."""

import difflib
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from xlate.base.errors import BrokenEnvironmentError, InputError
from xlate.porting.port import PortFile
from xlate.porting.tree.manifest import Manifest, digest_of, present_digest, text_of

_LABELS = ("your edits", "last port", "new port")
_MARKER = re.compile(rb"(?m)^<<<<<<< your edits\r?$")
_BESIDE = ".xlate-new"


@dataclass
class Update:
    """What has to happen to a directory."""

    written: dict[Path, PortFile] = field(default_factory=dict)
    removed: list[Path] = field(default_factory=list)
    conflicts: dict[Path, str] = field(default_factory=dict)
    """The files that the user has to look at, each with the reason."""
    digests: dict[str, str] = field(default_factory=dict)
    """The next manifest."""


def plan_update(
    directory: Path, manifest: Manifest, files: Mapping[Path, PortFile], roots: Iterable[Path], *, force: bool
) -> Update:
    """`roots` are the directories of the port that hold whole trees. Only there is a file known to be gone."""
    before, now = manifest.digests, {name: digest_of(file) for name, file in files.items()}
    present = {name: present_digest(directory / name) for name in files}
    update = Update(digests=before | {str(name): digest for name, digest in now.items()})
    edited = [name for name in files if present[name] not in (None, now[name], before.get(str(name))) and not force]
    if edited and not before:
        more = f" and {len(edited) - 1} more" if len(edited) > 1 else ""
        raise InputError(f"{directory / edited[0]}{more}: not written by xlate. --force overwrites.")
    update.written = {name: files[name] for name in files.keys() - edited if present[name] != now[name]}
    bases = manifest.bases({before.get(str(name), "") for name in edited})
    for name in edited:
        last = before.get(str(name), "")
        _merge(update, directory, name, None if last == now[name] else files[name], bases.get(last))
    # A directory that gets another program than before is no update of that one.
    known = [root for root in roots if any(name.is_relative_to(root) and str(name) in before for name in files)]
    for name in (Path(each) for each in before if Path(each) not in files):
        if any(map(name.is_relative_to, known)) and ".." not in name.parts and not name.is_absolute():
            _retire(update, directory, name, force=force)
    return update


def _retire(update: Update, directory: Path, name: Path, *, force: bool) -> None:
    path, last = directory / name, update.digests.pop(str(name))
    is_inside = path.parent.resolve().is_relative_to(directory.resolve())
    if not is_inside or not (path.is_symlink() or path.is_file()):
        return
    if force or present_digest(path) == last:
        update.removed.append(name)
    else:
        update.conflicts[name] = "is gone from the original, and stays because you edited it"


def _merge(update: Update, directory: Path, name: Path, new: PortFile | None, base: bytes | None) -> None:
    """`new` is None if it is what xlate wrote last."""
    path = directory / name
    yours = None if path.is_symlink() else text_of(PortFile(path, path.read_bytes()))
    theirs = new and text_of(new)
    if new and (yours is None or theirs is None):
        update.written[name.with_name(name.name + _BESIDE)] = new
        update.conflicts[name] = f"changed on both sides and cannot be merged; the new one is {name.name}{_BESIDE}"
        return
    if yours is not None and theirs is not None:
        yours = _two_ways(yours, theirs) if base is None else _three_ways(yours, base, theirs)
        update.written[name] = PortFile(path, yours)
    if yours and _MARKER.search(yours):
        update.conflicts[name] = "has conflict markers"


def _three_ways(*texts: bytes) -> bytes:
    if shutil.which("git") is None:
        raise BrokenEnvironmentError("git is not on PATH, and merges your edits into the new port. Install it.")
    with tempfile.TemporaryDirectory() as scratch:
        for label, text in zip(_LABELS, texts, strict=True):
            Path(scratch, label).write_bytes(text)
        command = ["git", "-c", "merge.conflictStyle=merge", "merge-file", "--stdout", *_LABELS]
        done = subprocess.run(command, cwd=scratch, capture_output=True)
    if not 0 <= done.returncode < 128:  # the number of conflicts
        raise BrokenEnvironmentError(f"git merge-file failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def _two_ways(yours: bytes, theirs: bytes) -> bytes:
    """Without the last text nothing tells whose change a difference is, so each is a conflict."""
    mine, new, merged = yours.splitlines(True), theirs.splitlines(True), []
    for kind, start, stop, new_start, new_stop in difflib.SequenceMatcher(None, mine, new, False).get_opcodes():
        sides = b"".join(mine[start:stop]), b"".join(new[new_start:new_stop])
        ended = tuple(side if side.endswith(b"\n") or not side else side + b"\n" for side in sides)
        merged.append(sides[0] if kind == "equal" else b"<<<<<<< your edits\n%b=======\n%b>>>>>>> new port\n" % ended)
    return b"".join(merged)
