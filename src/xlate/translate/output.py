"""Write a port, or show how it differs from the original."""

import difflib
import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from xlate import projects
from xlate.errors import InputError
from xlate.translate.port import Port, PortFile, shown_path

MANIFEST = ".xlate-manifest.json"
_MANIFEST_VERSION = 1


def _digest(path: Path) -> str:
    if path.is_symlink():
        return f"link:{path.readlink()}"
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _new_digest(file: PortFile) -> str:
    if file.link is not None:
        return f"link:{file.link}"
    return _digest(file.origin.resolve()) if file.content is None else hashlib.sha256(file.content).hexdigest()


def _read_manifest(directory: Path) -> dict[str, str]:
    """What xlate wrote here before. Without a readable manifest every file counts as the user's."""
    try:
        return dict(json.loads((directory / MANIFEST).read_text())["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def write_port(port: Port, directory: Path, *, force: bool = False) -> None:
    """Write each file atomically. Without `force`, refuse beforehand to replace any that xlate did not write."""
    before = _read_manifest(directory)
    files = {name: file for name, file in port.files.items() if file.link is not None or not file.origin.is_dir()}
    digests = {str(name): _new_digest(file) for name, file in files.items()}
    present = {
        str(name): _digest(directory / name)
        for name in files
        if (directory / name).is_file() or (directory / name).is_symlink()
    }
    origins = {file.origin.resolve() for file in files.values()}
    for path in (directory / name for name in present):
        if path.parent.resolve() / path.name in origins:
            raise InputError(f"{path} is one of the sources; choose another output directory")
    edited = [name for name, digest in present.items() if digest not in (digests[name], before.get(name))]
    if edited and not force:
        more = f" and {len(edited) - 1} more" if len(edited) > 1 else ""
        raise InputError(f"{directory / edited[0]}{more}: edited, or not written by xlate. --force overwrites.")
    for name, file in port.files.items():
        if name not in files:
            (directory / name).mkdir(parents=True, exist_ok=True)
        elif present.get(str(name)) != digests[str(name)]:
            _write(directory / name, file)
    projects.level_times(directory / name for name in files)
    manifest = {"version": _MANIFEST_VERSION, "files": before | digests}
    (directory / MANIFEST).write_text(json.dumps(manifest, indent=0, sort_keys=True) + "\n")


def _write(path: Path, file: PortFile) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".xlate-{os.getpid()}.tmp")
    try:
        if file.link is not None:
            temporary.symlink_to(file.link)
        elif file.content is None:
            shutil.copy(file.origin, temporary)
        else:
            temporary.write_bytes(file.content)
            shutil.copymode(file.origin, temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def unified_diff(port: Port, directory: Path) -> Iterator[bytes]:
    """The changes to each translated file, as bytes, since the files' encodings are unknown."""
    for name, file in port.files.items():
        if file.content is not None and not file.generated:
            old, new = file.origin.read_bytes().splitlines(True), file.content.splitlines(True)
            labels = os.fsencode(shown_path(file.origin)), os.fsencode(shown_path(directory / name))
            for line in difflib.diff_bytes(difflib.unified_diff, old, new, *labels):
                yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
