"""Read what the checker in a program has written. emulator/include/check/log.cpp is the other side."""

import contextlib
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from xlate.project.config import DefectKind

DIRECTORY = "XLATE_CHECK_DIRECTORY"
"""The variable that tells a program where to write."""
Frame = tuple[str, int]
"""A program or a library, and an address in it."""


class Party(msgspec.Struct):
    """One side of an event. `site` and `work` are numbers of sites, and `work` is None for the host."""

    action: str
    site: int
    work: int | None = None
    skipped: int = 0
    """The lines at the site of `work` that come before the call which submitted it."""
    kernel: str = ""
    block: tuple[int, int, int] | None = None
    thread: tuple[int, int, int] | None = None


class Memory(msgspec.Struct):
    """The allocation or variable that an access was in or near, and the access's `offset` from its start."""

    space: str
    name: str
    bytes: int
    offset: int
    allocated: int
    freed: int


class Event(msgspec.Struct, tag="finding"):
    """A finding, told apart from others by machine code and not yet by lines."""

    counter: int
    kind: DefectKind
    detail: str
    party: Party
    bytes: int
    mask: int
    other: Party | None = None
    memory: Memory | None = None
    count: int = 1


class _Site(msgspec.Struct, tag="site"):
    site: int
    frames: list[Frame]


class _Peek(msgspec.Struct, tag="peek"):
    site: int


@dataclass
class Log:
    """That of one process."""

    launches: int
    sites: dict[int, list[Frame]] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)
    peeks: set[int] = field(default_factory=set)
    """The sites of plain reads that an atomic operation on the same address has followed."""


def read_logs(directory: Path) -> list[Log]:
    return [_read(path) for path in sorted(directory.glob("*.log"), key=lambda path: path.stat().st_mtime_ns)]


def _read(path: Path) -> Log:
    counts = memoryview(path.with_suffix("").read_bytes()).cast("Q")
    log, decoder = Log(counts[0]), msgspec.json.Decoder(Event | _Site | _Peek)
    for line in path.read_bytes().splitlines():
        # The last line of a process that was killed may be cut short.
        with contextlib.suppress(msgspec.DecodeError):
            entry = decoder.decode(line)
            if isinstance(entry, _Site):
                log.sites[entry.site] = entry.frames
            elif isinstance(entry, _Peek):
                log.peeks.add(entry.site)
            else:
                entry.count = counts[entry.counter]
                log.events.append(entry)
    return log
