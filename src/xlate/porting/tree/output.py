"""Write a port so that nothing is lost: not a user's file, and not half of one of ours.

All is first written to a staging directory. A new port then appears by one rename, and in an old one each file is
replaced by one.
"""

import contextlib
import fcntl
import hashlib
import os
import shutil
import signal
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path

from xlate.base.atomic import UNFINISHED
from xlate.base.errors import InputError
from xlate.porting.port import Port, PortFile, shown_path
from xlate.porting.tree import standing
from xlate.porting.tree.manifest import MANIFEST, Manifest, chunks, digest_of
from xlate.porting.tree.merging import Update, plan_update
from xlate.project import projects


def _stage(staging: Path, files: Mapping[Path, PortFile]) -> dict[str, str]:
    """Write `files` into the staging directory, and return their digests."""
    digests, made = {}, {str(staging)}
    for name, file in files.items():
        path, mode = f"{staging}/{name}", 0 if file.link is not None else file.origin.stat().st_mode
        parent = path if stat.S_ISDIR(mode) else path.rpartition("/")[0]
        if parent not in made:
            os.makedirs(parent, exist_ok=True)
            made.add(parent)
        if file.link is not None:
            os.symlink(file.link, path)
            digests[str(name)] = digest_of(file)
        elif not stat.S_ISDIR(mode):
            digest = hashlib.sha256()
            with open(path, "xb") as copy:
                for chunk in chunks(file):
                    copy.write(chunk)
                    digest.update(chunk)
                # A port is there to be edited, even if its original is read-only.
                os.fchmod(copy.fileno(), mode & 0o777 | stat.S_IWUSR)
            digests[str(name)] = digest.hexdigest()
    return digests


def _remove(staging: Path) -> None:
    if os.path.lexists(staging):
        shutil.rmtree(staging)


@contextlib.contextmanager
def _staging(path: Path, directory: Path) -> Iterator[None]:
    """Make the staging directory `path`, and remove it afterwards.

    Runs take turns, and clear what a killed one left.
    """
    handle = os.open(path.parent, os.O_RDONLY)
    try:
        with contextlib.suppress(OSError):  # a cluster's file system may have no locks
            fcntl.flock(handle, fcntl.LOCK_EX)
        _remove(path)
        path.mkdir()
        yield
    except OSError as error:
        error.filename = str(error.filename or path).replace(str(path), str(directory))
        raise
    finally:
        _remove(path)
        os.close(handle)


def _level_times(directory: Path, files: Mapping[Path, PortFile]) -> None:
    if any(name.name == "configure" for name in files):
        projects.level_times(directory / name for name in files)


def write_port(port: Port, directory: Path, *, force: bool = False) -> dict[Path, str]:
    """Write `port` into `directory`, and return the conflicts with the user's edits there. `force` overwrites those."""
    links = {name for name, file in port.files.items() if file.link is not None}
    # What is under one of the port's links is a second name of a file that the port has anyway.
    files = {
        n: f for n, f in port.files.items() if str(n) != MANIFEST and not (links and links.intersection(n.parents))
    }
    if not directory.exists():
        directory.parent.mkdir(parents=True, exist_ok=True)
        staging = directory.with_name(f".{directory.name[:200]}{UNFINISHED}")
        with _staging(staging, directory):
            if not directory.exists():
                Manifest(directory).write_next(staging, _stage(staging, files), files)
                _level_times(staging, files)
                staging.rename(directory)
                return {}
    with _staging(directory / UNFINISHED, directory):
        return _update(directory, files, port.roots, force)


def _check_places(directory: Path, files: Mapping[Path, PortFile]) -> None:
    inside = directory.resolve()
    for parent in sorted({directory / parent for name in files for parent in name.parents[:-1]}):
        if not Path(os.path.realpath(parent)).is_relative_to(inside):
            raise InputError(f"{parent} is a link that leads out of {directory}, and xlate writes nothing there")
        if os.path.lexists(parent) and not parent.is_dir():
            raise InputError(f"{parent} is not a directory, and the port has one of that name. Move it away.")
    origins = {Path(os.path.realpath(file.origin)) for file in files.values()}
    for name in files:
        if (directory / name).parent.resolve() / name.name in origins:
            raise InputError(f"{directory / name} is one of the sources; choose another output directory")


def _update(directory: Path, files: Mapping[Path, PortFile], roots: list[Path], force: bool) -> dict[Path, str]:
    _check_places(directory, files)
    manifest = Manifest(directory, force=force)
    empty = {name for name, file in files.items() if file.link is None and file.origin.is_dir()}
    regular = {name: file for name, file in files.items() if name not in empty}
    update = plan_update(directory, manifest, regular, roots, force=force)
    origins = {Path(os.path.realpath(file.origin)) for file in files.values()} if update.removed else set()
    update.removed = [name for name in update.removed if (directory / name).parent.resolve() / name.name not in origins]
    _stage(directory / UNFINISHED, update.written)
    manifest.write_next(directory / UNFINISHED, update.digests, regular)
    for name in empty:
        (directory / name).mkdir(parents=True, exist_ok=True)
    _commit(directory, update, Path(MANIFEST), Path(projects.MERGE_BASES))
    _level_times(directory, files)
    return {directory / name: reason for name, reason in sorted(update.conflicts.items())}


def _commit(directory: Path, update: Update, *last: Path) -> None:
    """Move what is staged into place. No step of this needs room on the disk once the directories are there."""
    for name in update.written:
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
    with _uninterrupted():
        for name in update.written:
            (directory / UNFINISHED / name).replace(directory / name)
        for name in update.removed:
            (directory / name).unlink()
            with contextlib.suppress(OSError):  # up to the first that has something left
                for parent in name.parents[:-1]:
                    (directory / parent).rmdir()
        for name in last:
            (directory / UNFINISHED / name).replace(directory / name)


def write_in_place(port: Port, directory: Path, *, force: bool = False) -> None:
    """Put a port that was translated to stand where its sources do in their place. They are all under `directory`."""
    changes = list(standing.changes(port))
    for path in (each.new for each in changes):
        if not Path(os.path.realpath(path.parent)).is_relative_to(directory):
            raise InputError(
                f"{shown_path(path)} needs porting too, and lies outside {shown_path(directory)}. "
                "Name a directory that holds both, or leave it alone with --exclude."
            )
    if not force:
        standing.require_undoable(changes)
    update = Update({each.new.relative_to(directory): each.file for each in changes})
    update.removed = [each.old.relative_to(directory) for each in changes if each.old and each.old != each.new]
    with _staging(directory / UNFINISHED, directory):
        _stage(directory / UNFINISHED, update.written)
        _commit(directory, update)
    _level_times(directory, port.files)


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
