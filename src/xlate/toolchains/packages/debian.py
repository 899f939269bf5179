"""Download and unpack Debian's packages on any Linux, without root, apt or dpkg."""

import base64
import fnmatch
import hashlib
import http.client
import io
import lzma
import os
import re
import shutil
import tarfile
import urllib.parse
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from email.message import Message
from email.parser import HeaderParser
from pathlib import Path
from tempfile import TemporaryDirectory

from xlate.base import process
from xlate.base.errors import BrokenEnvironmentError
from xlate.toolchains.packages import apt

MIRROR_VARIABLE = "XLATE_DEBIAN_MIRROR"
KEYRING_VARIABLE = "XLATE_DEBIAN_KEYRING"
VERSIONS = "packages.tsv"
"""The file in a prefix that has the name, the version and the SHA-256 of each package."""
KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
_INDEX = "main/binary-amd64/Packages.xz"
_ATTEMPTS = 3
_ADVICE = f"Give the URL of a mirror, which usually ends in /debian, with --debian-mirror or in {MIRROR_VARIABLE}"
_MANUALS = ("./usr/share/man", "./usr/share/locale")


@dataclass(frozen=True)
class Selection:
    """Some packages, with all that they depend on."""

    names: Sequence[str]
    suite: str
    newer: str | None = None
    """A suite that goes first, for the packages of the team that keeps the first of `names`."""
    skipped: Sequence[str] = ()
    """Patterns for the dependencies that are left out."""
    versions: Mapping[str, str] = field(default_factory=dict)
    """Packages, each with a pattern for how its version must start."""


@dataclass(frozen=True)
class Mirror:
    """A copy of Debian's archive."""

    url: str
    keyring: Path | None
    """The keys that sign it, or None if signatures cannot be checked here."""
    credentials: str = ""
    """The user and password that its URL had, with a colon between them."""


def find_mirror(named: str | None, keyring: Path | None) -> Mirror:
    """The one that the user names, or else the one in apt's configuration."""
    url = named or os.environ.get(MIRROR_VARIABLE) or next(apt.mirrors(), None)
    if url is None:
        raise BrokenEnvironmentError(f"it comes from Debian's packages, and apt has no Debian mirror here. {_ADVICE}")
    parts = re.fullmatch(r"(https?://|file:(?=/))(?:([^/]*)@)?(\S+?)/*", url.strip())
    if parts is None:
        raise BrokenEnvironmentError(f"the Debian mirror `{url}` is no URL that starts with https, http or file")
    if keyring and not shutil.which("gpgv"):
        raise BrokenEnvironmentError(f"checking signatures against {keyring} needs gpgv, which is not on PATH")
    keyring = keyring or (KEYRING if KEYRING.is_file() and shutil.which("gpgv") else None)
    return Mirror(parts[1] + parts[3], keyring, urllib.parse.unquote(parts[2] or ""))


def unpack(selection: Selection, prefix: Path, mirror: Mirror) -> None:
    """Unpack packages into `prefix`, and note their versions there."""
    suite = _read_index(mirror, selection.suite)
    newer = _read_index(mirror, selection.newer) if selection.newer else {}
    rows = []
    for package in list(_with_dependencies(selection, suite, newer)):
        name = package["Package"]
        if not (package["Filename"] and package["SHA256"]):
            raise BrokenEnvironmentError(f"the index of {mirror.url} has no file or no SHA-256 for {name}")
        try:
            _extract(_download(mirror, package["Filename"], package["SHA256"]), prefix)
        except (ValueError, EOFError, tarfile.TarError, lzma.LZMAError) as error:
            raise BrokenEnvironmentError(f"the package {name} cannot be unpacked: {error}") from error
        rows.append(f"{name}\t{package['Version']}\t{package['SHA256']}\n")
    (prefix / VERSIONS).write_text("".join(sorted(rows)))


def _download(mirror: Mirror, path: str, sha256: str | None = None) -> bytes:
    request, failure = urllib.request.Request(f"{mirror.url}/{path}"), ""
    if mirror.credentials:
        request.add_unredirected_header(
            "Authorization", f"Basic {base64.b64encode(mirror.credentials.encode()).decode()}"
        )
    for _ in range(_ATTEMPTS):
        try:
            with urllib.request.urlopen(request, timeout=120) as response:
                content: bytes = response.read()
        except (OSError, ValueError, http.client.HTTPException) as error:
            failure = str(getattr(error, "reason", error))
            continue
        if sha256 in (None, hashlib.sha256(content).hexdigest()):
            return content
        failure = "its SHA-256 is not the one that the mirror lists"
    raise BrokenEnvironmentError(f"could not download {request.full_url}: {failure}. {_ADVICE}")


def _signed_text(release: bytes, keyring: Path, url: str) -> str:
    """The part of a release file that the signature covers."""
    keys = keyring.read_bytes()
    # Keys are often published as text, which gpgv does not read.
    armored = re.findall(rb"(?s)BEGIN PGP PUBLIC KEY BLOCK.*?\n\r?\n([\w+/\s]+(?:(?<!\n)=+)?)", keys)
    with TemporaryDirectory() as home:
        Path(home, "keys.gpg").write_bytes(b"".join(map(base64.b64decode, armored)) or keys)
        Path(home, "InRelease").write_bytes(release)
        command = ["gpgv", f"--homedir={home}", "--keyring=./keys.gpg", "--status-fd=2", "--output=-", "InRelease"]
        checked = process.run(command, cwd=Path(home), timeout=60)
    # A file has several signatures, and an older keyring knows only some of the keys.
    statuses = set(re.findall(r"(?m)^\[GNUPG:\] (\w+)", checked.stderr))
    if "BADSIG" in statuses:
        raise BrokenEnvironmentError(f"{url} was changed after it was signed. {_ADVICE}")
    if "GOODSIG" not in statuses:
        raise BrokenEnvironmentError(
            f"{url} is not signed by a current key in {keyring}. If that keyring is old, update the package "
            "debian-archive-keyring, or name a file with the archive's keys "
            f"with --debian-keyring or in {KEYRING_VARIABLE}"
        )
    return checked.stdout


def _read_index(mirror: Mirror, suite: str) -> dict[str, str]:
    """The paragraph on each package of a suite. Of several versions, the last is the newest."""
    path = f"dists/{suite}/InRelease"
    release, url = _download(mirror, path), f"{mirror.url}/{path}"
    text = _signed_text(release, mirror.keyring, url) if mirror.keyring else release.decode(errors="replace")
    listed = re.search(rf"(?m)^ (\w{{64}}) +\d+ {_INDEX}$", text)
    if not listed:
        raise BrokenEnvironmentError(f"{url} does not list {_INDEX}. {_ADVICE}")
    try:
        index = lzma.decompress(_download(mirror, f"dists/{suite}/{_INDEX}", listed[1])).decode(errors="replace")
    except lzma.LZMAError as error:
        raise BrokenEnvironmentError(f"the index of {suite} at {mirror.url} cannot be unpacked: {error}") from error
    return {found[1]: each for each in index.split("\n\n") if (found := re.match(r"Package: (\S+)", each))}


def _with_dependencies(selection: Selection, suite: Mapping[str, str], newer: Mapping[str, str]) -> Iterator[Message]:
    def team(paragraph: str | None) -> str:
        return HeaderParser().parsestr(paragraph or "").get("Maintainer", "").rpartition("<")[2]

    names = list(selection.names)
    keeper = team(newer.get(names[0]) or suite.get(names[0]))
    for name in names:
        paragraph = newer[name] if name in newer and team(newer[name]) == keeper else suite.get(name)
        if paragraph is None:
            raise BrokenEnvironmentError(f"Debian's {selection.suite} has no package {name}")
        package = HeaderParser().parsestr(paragraph)
        if not re.match(selection.versions.get(name, ""), package.get("Version", "")):
            raise BrokenEnvironmentError(
                f"Debian's {name} has moved to version {package['Version']}, which is not this toolchain's. "
                "Name a snapshot of an earlier day with --debian-mirror"
            )
        yield package
        for needed in re.findall(r"(?:^|,)\s*([\w.+-]+)", package.get("Depends", "")):
            if needed not in names and not any(fnmatch.fnmatch(needed, each) for each in selection.skipped):
                names.append(needed)


def _extract(package: bytes, prefix: Path) -> None:
    """A package is an `ar` archive, whose members each have a header of 60 bytes. One is a tar file of its contents."""
    place = len(b"!<arch>\n")
    while not package.startswith(b"data.tar", place):
        size = int(package[place + 48 : place + 58])
        place += 60 + size + size % 2
    with tarfile.open(fileobj=io.BytesIO(package[place + 60 :])) as archive:
        for member in archive:
            if not member.isdir() and not member.name.startswith(_MANUALS):
                _extract_file(archive, member, prefix)


def _extract_file(archive: tarfile.TarFile, member: tarfile.TarInfo, prefix: Path) -> None:
    """tarfile's own extraction cannot be held to a directory before Python 3.11.4.

    Absolute links are made to lead into the prefix.
    """
    path = prefix / member.name
    if not path.parent.resolve().is_relative_to(prefix.resolve()):
        raise ValueError(f"{member.name} is outside its directory")
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_symlink() or path.is_file():
        path.unlink()
    if member.issym():
        is_absolute = member.linkname.startswith("/")
        path.symlink_to(os.path.relpath(f"{prefix}{member.linkname}", path.parent) if is_absolute else member.linkname)
    elif content := archive.extractfile(member):
        with path.open("wb") as file:
            shutil.copyfileobj(content, file)
        path.chmod(member.mode & 0o755 | 0o600)
