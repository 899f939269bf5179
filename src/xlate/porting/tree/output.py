"""Write a port so that nothing is lost: not a user's file, and not half of one of ours.

All is first written to a staging directory. A new port then appears by one rename, and in an old one each file is
replaced by one.
"""

import contextlib
import fcntl
import hashlib
import json
import os
import shutil
import signal
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from xlate.base.atomic import UNFINISHED
from xlate.base.errors import InputError
from xlate.porting.port import Port, PortFile
from xlate.project import projects

MANIFEST = ".xlate-manifest.json"
_MANIFEST_VERSION = 1
_CHUNK = 1 << 20


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb", buffering=0) as file:
        yield from iter(lambda: file.read(_CHUNK), b"")


def _digest(file: PortFile) -> str:
    if file.link is not None:
        return f"link:{file.link}"
    digest = hashlib.sha256()
    for chunk in _chunks(file.origin) if file.content is None else [file.content]:
        digest.update(chunk)
    return digest.hexdigest()


def _present_digest(path: Path) -> str | None:
    if path.is_symlink():
        return f"link:{path.readlink()}"
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file, and the port has one of that name. Move it away.")
    return _digest(PortFile(path)) if path.exists() else None


def _read_manifest(directory: Path, force: bool) -> dict[str, str]:
    """The digest of each file that xlate wrote here before. Without a manifest every file is the user's."""
    path = directory / MANIFEST
    try:
        manifest: Any = json.loads(path.read_bytes()) if _present_digest(path) else {"version": 1, "files": {}}
        if manifest["version"] > _MANIFEST_VERSION:
            raise ValueError(f"format version {manifest['version']} is not known")
        return dict(manifest["files"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        if force:
            return {}
        raise InputError(f"{path} cannot be read ({error}), so edits cannot be told. --force overwrites.") from error


def _manifest(digests: Mapping[str, str]) -> bytes:
    return json.dumps({"version": _MANIFEST_VERSION, "files": digests}, indent=0, sort_keys=True).encode() + b"\n"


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
            digests[str(name)] = _digest(file)
        elif not stat.S_ISDIR(mode):
            digest = hashlib.sha256()
            with open(path, "xb") as copy:
                for chunk in _chunks(file.origin) if file.content is None else [file.content]:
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


def write_port(port: Port, directory: Path, *, force: bool = False) -> None:
    """Write `port` into `directory`.

    Without `force`, refuse beforehand to replace any file that xlate did not write, or that was edited since.
    """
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
                (staging / MANIFEST).write_bytes(_manifest(_stage(staging, files)))
                _level_times(staging, files)
                staging.rename(directory)
                return
    with _staging(directory / UNFINISHED, directory):
        _update(directory, files, force)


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


def _update(directory: Path, files: Mapping[Path, PortFile], force: bool) -> None:
    _check_places(directory, files)
    before, staging = _read_manifest(directory, force), directory / UNFINISHED
    empty = {name for name, file in files.items() if file.link is None and file.origin.is_dir()}
    present = {name: _present_digest(directory / name) for name in files if name not in empty}
    digests = {str(name): _digest(files[name]) for name in present}
    changed = {name: files[name] for name, digest in present.items() if digest != digests[str(name)]}
    edited = [name for name in changed if present[name] not in (None, before.get(str(name)))]
    if edited and not force:
        more = f" and {len(edited) - 1} more" if len(edited) > 1 else ""
        raise InputError(f"{directory / edited[0]}{more}: edited, or not written by xlate. --force overwrites.")
    digests |= _stage(staging, changed)
    (staging / MANIFEST).write_bytes(_manifest(before | digests))
    for name in (*empty, *(name.parent for name in changed)):
        (directory / name).mkdir(parents=True, exist_ok=True)
    with _uninterrupted():
        for name in (*changed, Path(MANIFEST)):
            (staging / name).replace(directory / name)
    _level_times(directory, files)


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
