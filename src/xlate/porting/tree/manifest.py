"""What a port remembers of the files that xlate wrote: the digest of each, and the text of those that can be merged."""

import hashlib
import json
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from xlate.base.errors import InputError
from xlate.porting.port import PortFile
from xlate.project.projects import MERGE_BASES

MANIFEST = ".xlate-manifest.json"
_VERSION = 1
_BASES_VERSION = b"xlate merge bases, version 1"
_CHUNK = 1 << 20
_LARGEST_COPY = 1 << 20
"""A larger file that is only copied is taken for data, and has no base."""


def chunks(file: PortFile) -> Iterator[bytes]:
    if file.content is not None:
        yield file.content
        return
    with file.origin.open("rb", buffering=0) as opened:
        yield from iter(lambda: opened.read(_CHUNK), b"")


def digest_of(file: PortFile) -> str:
    if file.link is not None:
        return f"link:{file.link}"
    digest = hashlib.sha256()
    for chunk in chunks(file):
        digest.update(chunk)
    return digest.hexdigest()


def present_digest(path: Path) -> str | None:
    if path.is_symlink():
        return f"link:{path.readlink()}"
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file, and the port has one of that name. Move it away.")
    return digest_of(PortFile(path)) if path.exists() else None


def text_of(file: PortFile) -> bytes | None:
    """The content of a file that can be merged line by line."""
    if file.link is not None or (file.content is None and file.origin.stat().st_size > _LARGEST_COPY):
        return None
    content = b"".join(chunks(file))
    return None if b"\0" in content else content


class Manifest:
    """That of a directory. Without one, every file there is the user's."""

    def __init__(self, directory: Path, *, force: bool = False) -> None:
        self._bases, path = directory / MERGE_BASES, directory / MANIFEST
        self.digests: dict[str, str] = {}
        try:
            stored: Any = json.loads(path.read_bytes()) if present_digest(path) else {"version": 1, "files": {}}
            if stored["version"] > _VERSION:
                raise ValueError(f"format version {stored['version']} is not known")
            self.digests = dict(stored["files"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            if not force:
                raise InputError(
                    f"{path} cannot be read ({error}), so edits cannot be told. --force overwrites."
                ) from error

    def bases(self, digests: set[str]) -> dict[str, bytes]:
        """The texts with these digests. A port may lack any of them: an early one has none."""
        try:
            with zipfile.ZipFile(self._bases) as archive:
                known = archive.namelist() if archive.comment == _BASES_VERSION else []
                return {digest: archive.read(digest) for digest in digests.intersection(known)}
        except (OSError, zipfile.BadZipFile):
            return {}

    def write_next(self, staging: Path, digests: Mapping[str, str], files: Mapping[Path, PortFile]) -> None:
        """Write the manifest that has `digests`. The texts that `files` lack are carried over."""
        stored = json.dumps({"version": _VERSION, "files": digests}, indent=0, sort_keys=True)
        (staging / MANIFEST).write_text(stored + "\n")
        new = {digests[str(name)]: file for name, file in files.items() if str(name) in digests}
        carried = self.bases(set(digests.values()) - new.keys())
        with zipfile.ZipFile(staging / MERGE_BASES, "w") as archive:
            archive.comment = _BASES_VERSION
            for digest in sorted(new.keys() | carried.keys()):
                if (text := text_of(new[digest]) if digest in new else carried[digest]) is not None:
                    archive.writestr(zipfile.ZipInfo(digest), text, zipfile.ZIP_DEFLATED, 1)
