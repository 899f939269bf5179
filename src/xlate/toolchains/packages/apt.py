"""The Debian mirrors in apt's configuration."""

import re
from collections.abc import Iterator
from email.parser import HeaderParser
from pathlib import Path

CONFIGURATION = Path("/etc/apt")
_ONE_LINE = re.compile(r"^[ \t]*deb[ \t]+(?:\[[^]]*\][ \t]*)?(\S+)[ \t]+(\S+)(.*)", re.MULTILINE)
_DEBIAN = re.compile(r"(https?|file):.*/debian(?!-security|-ports)[\w-]*(/\d{8}T\d{6}Z)?/*")


def mirrors() -> Iterator[str]:
    """Other vendors' archives may look like Debian's, so the files in which Debian puts its own are read first."""
    others = sorted(CONFIGURATION.glob("sources.list.d/*"), key=lambda path: (path.stem != "debian", path))
    for path in (CONFIGURATION / "sources.list", *others):
        for address, suites, components in _entries(path):
            if "main" in components.split() and not all(suite.endswith("-security") for suite in suites.split()):
                yield from filter(_DEBIAN.fullmatch, _addresses(address))


def _entries(path: Path) -> Iterator[tuple[str, str, str]]:
    """The address, suites and components of each archive of binary packages, in either of apt's formats."""
    if path.suffix == ".list":
        yield from _ONE_LINE.findall(_without_comments(path))
    elif path.suffix == ".sources":
        for paragraph in re.split(r"\n\s*\n", _without_comments(path)):
            fields = HeaderParser().parsestr(paragraph.lstrip())
            if "deb" in fields.get("Types", "").split() and fields.get("Enabled", "").strip().lower() != "no":
                for address in fields.get("URIs", "").split():
                    yield address, fields.get("Suites", ""), fields.get("Components", "")


def _addresses(address: str) -> list[str]:
    """An address may name a file that lists mirrors, one in each line."""
    if listed := re.fullmatch(r"mirror\+file:/*(/.*)", address):
        return re.findall(r"^\s*(\S+)", _without_comments(Path(listed[1])), re.MULTILINE)
    return [address]


def _without_comments(path: Path) -> str:
    try:
        return re.sub(r"(?m)^#.*\n?|[ \t]#.*", "", path.read_text(errors="replace"))
    except OSError:
        return ""  # it is absent, or only root may read it
