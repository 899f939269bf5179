"""Download and unpack Debian's packages on any Linux, without root, apt or dpkg."""

import fnmatch
import hashlib
import http.client
import io
import lzma
import os
import re
import shutil
import tarfile
import urllib.request
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from email.message import Message
from email.parser import HeaderParser
from pathlib import Path
from tempfile import NamedTemporaryFile

from xlate.base import process
from xlate.base.errors import BrokenEnvironmentError

MIRROR_VARIABLE = "XLATE_DEBIAN_MIRROR"
VERSIONS = "packages.tsv"
"""The file in a prefix that has the name, the version and the SHA-256 of each package."""
APT = Path("/etc/apt")
KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
_INDEX = "main/binary-amd64/Packages.xz"
_ATTEMPTS = 3


@dataclass(frozen=True)
class Selection:
    """Some packages, with all that they depend on."""

    names: Sequence[str]
    suite: str
    newer: str | None = None
    """A suite that goes first, for the packages of the team that keeps the first of `names`."""
    skipped: Sequence[str] = ()
    """Patterns for the dependencies that are left out."""


def find_mirror(named: str | None) -> str:
    """The one that the user names, or else the one in apt's configuration."""
    if mirror := named or os.environ.get(MIRROR_VARIABLE) or next(_apt_mirrors(), None):
        if not re.match(r"(https?|file)://", mirror):
            raise BrokenEnvironmentError(f"the Debian mirror `{mirror}` is no URL that starts with https, http or file")
        return mirror.rstrip("/")
    raise BrokenEnvironmentError(
        "this toolchain comes from Debian's packages, and apt has no Debian mirror here. Give the URL of one, "
        f"which ends in /debian, with --debian-mirror or in {MIRROR_VARIABLE}."
    )


def _apt_mirrors() -> Iterator[str]:
    """The archives in apt's lists of sources, in either format, and in the lists of mirrors that those name."""
    lists = [APT / "sources.list", *sorted(APT.glob("sources.list.d/*")), *sorted(APT.glob("mirrors/*"))]
    for path in (path for path in lists if path.suffix in (".list", ".sources") and path.is_file()):
        for entry in re.split(r"\n\s*\n", re.sub(r"#.*", "", path.read_text(errors="replace"))):
            if not re.search(r"(?im)^Enabled:\s*no", entry):
                # Other vendors end their archives in /debian too, after a longer path or without `main`.
                is_main = re.search(r"\bmain\b|\A\s*http\S+\s*\Z", entry)
                yield from (
                    re.findall(r"https?://[^/\s]+(?:/pub|/mirrors?)?/debian(?=/?(?:\s|$))", entry) if is_main else ()
                )


def unpack(selection: Selection, prefix: Path, mirror: str, announce: Callable[[str], None]) -> None:
    """Unpack packages into `prefix`, and note their versions there."""
    if not _can_check_signatures():
        announce("this machine lacks gpgv or Debian's keyring, so the hashes are checked against the mirror's word")
    suite = _read_index(mirror, selection.suite)
    newer = _read_index(mirror, selection.newer) if selection.newer else {}
    rows = []
    for package in _with_dependencies(selection, suite, newer):
        _extract(_download(f"{mirror}/{package['Filename']}", package["SHA256"]), prefix)
        rows.append(f"{package['Package']}\t{package['Version']}\t{package['SHA256']}\n")
    (prefix / VERSIONS).write_text("".join(sorted(rows)))


def _download(url: str, sha256: str | None = None) -> bytes:
    failure = ""
    for _ in range(_ATTEMPTS):
        try:
            with urllib.request.urlopen(url, timeout=120) as response:
                content: bytes = response.read()
        except (OSError, http.client.HTTPException) as error:
            failure = str(error)
            continue
        if sha256 in (None, hashlib.sha256(content).hexdigest()):
            return content
        failure = "its SHA-256 is not the one in the mirror's index"
    raise BrokenEnvironmentError(f"could not download {url}: {failure}")


def _can_check_signatures() -> bool:
    return KEYRING.is_file() and shutil.which("gpgv") is not None


def _signed_text(release: bytes, url: str) -> str:
    """The part of a release file that Debian's signature covers."""
    if not _can_check_signatures():
        return release.decode(errors="replace")
    with NamedTemporaryFile() as file:
        file.write(release)
        file.flush()
        checked = process.run(["gpgv", "--keyring", KEYRING, "--status-fd=2", "--output=-", file.name], timeout=60)
    # A file has several signatures, and an older keyring knows only some of the keys.
    if "[GNUPG:] GOODSIG" not in checked.stderr:
        raise BrokenEnvironmentError(f"{url} has no valid signature by a key in {KEYRING}")
    return checked.stdout


def _read_index(mirror: str, suite: str) -> dict[str, str]:
    """The paragraph on each package of a suite. Of several versions, the last is the newest."""
    url = f"{mirror}/dists/{suite}/InRelease"
    listed = re.search(rf"(?m)^ (\w{{64}}) +\d+ {_INDEX}$", _signed_text(_download(url), url))
    if not listed:
        raise BrokenEnvironmentError(f"{url} does not list {_INDEX}. Is this a Debian mirror?")
    index = lzma.decompress(_download(f"{mirror}/dists/{suite}/{_INDEX}", listed[1])).decode()
    return {each.split(maxsplit=2)[1]: each for each in index.split("\n\n") if each.strip()}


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
        archive.extractall(prefix, filter=_inside_prefix)


def _inside_prefix(member: tarfile.TarInfo, prefix: str) -> tarfile.TarInfo | None:
    """Leave out the manuals, and make absolute links lead into the prefix."""
    if member.name.startswith(("./usr/share/man", "./usr/share/locale")):
        return None
    if member.issym() and member.linkname.startswith("/"):
        member = member.replace(linkname=os.path.relpath(f".{member.linkname}", os.path.dirname(member.name)))
    return tarfile.data_filter(member, prefix)
