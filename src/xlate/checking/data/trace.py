"""The record of what one process did on the device. The tracing library writes it, and recordings store it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlate.cpp.syntax.names import bare_name

Bytes = NDArray[np.uint8]
SUMMARY = np.dtype([("placed", "<u8"), ("unplaced", "<u8"), ("weighted", "<f8"), ("plain", "<f8"), ("squares", "<f8")])


class Site(NamedTuple):
    """A place in the source, with the name of the kernel or buffer there."""

    label: str
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Field(NamedTuple):
    """A run of numbers within an element."""

    name: str
    offset: int
    kind: str
    """i, u: integers. f: reals. b: bfloat16. o: bytes of unknown meaning."""
    width: int
    length: int

    @property
    def narrow_kind(self) -> str:
        """The name of a 16-bit real, and otherwise nothing."""
        return {"f": "half", "b": "bfloat16"}.get(self.kind, "") if self.width == 2 else ""


class Layout(NamedTuple):
    """The element type of a buffer."""

    name: str
    size: int
    fields: tuple[Field, ...]


@dataclass(frozen=True, eq=False)
class Content:
    """Memory at one moment: a hash of all of it, a summary of each block, and the first values of some blocks."""

    layout: Layout
    bytes: int
    hash: str
    block_length: int
    summaries: NDArray[Any]
    first_block: int
    values: Bytes
    """By block, element and byte."""

    @property
    def elements(self) -> int:
        return self.bytes // self.layout.size

    @property
    def is_whole(self) -> bool:
        return self.values.shape[:2] == (len(self.summaries), self.block_length)


class Buffer(NamedTuple):
    """An allocation on the device."""

    site: Site
    kind: str
    """device, pinned, managed, registered, array, vector or variable. `other` is memory that no probe saw allocated,
    and `group` stands for the later allocations of one place, whose ends count as its copies."""
    bytes: int


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A buffer after a launch, as the host copied it, or at its end."""

    kind: Literal["launch", "copy", "final"]
    buffer: int
    launches: int
    """How many the program had made."""
    content: Content
    produced: bool
    """Whether this launch changed it; for the other kinds, whether any did."""
    site: Site
    before: Content | None = None
    ordinal: int = 0
    copies: int = 1
    """Late in a loop, many copies are summed up as one."""

    @property
    def is_summed_up(self) -> bool:
        return self.copies > 1 or (self.content.elements > 1 and not len(self.content.values))


@dataclass(frozen=True)
class Launch:
    """A kernel launch, with a snapshot of each buffer that it was given."""

    history: str
    """A hash of the sequence of kernels so far, without their names."""
    site: Site
    extents: list[int]
    snapshots: dict[int, Snapshot]

    @property
    def kernel(self) -> str:
        return bare_name(self.site.label)


class Kernel(NamedTuple):
    """A kernel, with the number of its launches."""

    first_site: Site
    launches: int


@dataclass(eq=False)
class Trace:
    """The buffers, launches and snapshots of one process, decoded from `records` and `data`."""

    records: list[list[Any]]
    data: Bytes
    buffers: list[Buffer] = field(default_factory=list)
    launches: dict[int, Launch] = field(default_factory=dict)
    """Those that were looked at, by their numbers from 1."""
    snapshots: list[Snapshot] = field(default_factory=list)
    unfinished: tuple[int, Site] | None = None
    """The launch in which the process or its device died."""
    kernel_times: list[tuple[str, int, float]] = field(default_factory=list)
    """Of a timed run: kernels, their launches and their seconds. A kernel may come several times."""
    kernels: dict[str, Kernel] = field(default_factory=dict)
    """By name, in the order of their first launches. Until `has_ended`, only the launches that were looked at count."""
    has_ended: bool = False
    """Whether the process counted its launches at its end. The traces of the first release never do."""
    has_threads: bool = False
    """Whether several of the host's threads allocate or launch."""
    names_kernels: bool = True
    """False for plain SYCL, whose launches are only commands to a queue."""
    overruns: dict[int, int] = field(default_factory=dict)
    """The buffers beyond whose end something was written, with how many bytes beyond."""

    def __post_init__(self) -> None:
        layouts: list[Layout] = []
        contents: list[Content] = []
        for kind, *row in self.records:
            if kind == "layout":
                layouts.append(Layout(row[0], row[1], tuple(Field(*each) for each in row[2])))
            elif kind == "content":
                contents.append(self._content(layouts[row[0]], *row[1:]))
            elif kind == "buffer":
                self.buffers.append(Buffer(Site(*row[0]), *row[1:]))
            elif kind == "start":
                self.unfinished = self.unfinished or (row[0], Site(*row[1]))
            elif kind == "launch":
                self._add_launch(contents, *row)
            elif kind in ("copy", "final"):
                self._add_output(contents, *row)
            elif kind == "time":
                self.kernel_times.append((bare_name(row[2]), row[0], row[1] / 1e9))
            elif kind == "kernels":
                self.kernels = {bare_name(site[0]): Kernel(Site(*site), count) for site, count in row[0]}
                self.has_ended = True
            elif kind == "threads":
                self.has_threads = True
            elif kind == "nameless":
                self.names_kernels = False
            elif kind == "overrun":
                self.overruns[row[0]] = row[1]

    def _content(self, layout: Layout, size: int, digest: str, length: int, start: int, kept: list[int]) -> Content:
        values_at, first_block, kept_blocks, each = kept
        blocks = max(-(-(size // layout.size) // max(length, 1)), 1)
        summaries = self.data[start : start + blocks * SUMMARY.itemsize].view(SUMMARY).reshape(blocks)
        values = self.data[values_at : values_at + kept_blocks * each * layout.size]
        return Content(
            layout, size, digest, length, summaries, first_block, values.reshape(kept_blocks, each, layout.size)
        )

    def _add_launch(
        self, contents: list[Content], number: int, history: str, site: Any, extents: list[int], buffers: Any
    ) -> None:
        launch = self.launches[number] = Launch(history, Site(*site), extents, {})
        known = self.kernels.get(launch.kernel, Kernel(launch.site, 0))
        self.kernels[launch.kernel] = known._replace(launches=known.launches + 1)
        for buffer, first, second in buffers:
            before, after = contents[first], contents[second]
            changed = before.hash != after.hash
            launch.snapshots[buffer] = Snapshot("launch", buffer, number, after, changed, launch.site, before)
        self.snapshots += launch.snapshots.values()
        self.unfinished = None

    def _add_output(
        self, contents: list[Content], buffer: int, launches: int, content: int, produced: bool, *copy: Any
    ) -> None:
        produced = produced or (self.buffers[buffer].kind == "other" and launches > 0)
        common = buffer, launches, contents[content], produced
        if copy:
            self.snapshots.append(Snapshot("copy", *common, Site(*copy[0]), None, copy[1], copy[2]))
        else:
            self.snapshots.append(Snapshot("final", *common, self.buffers[buffer].site))


def _records(lines: Iterable[str]) -> list[list[Any]]:
    # A process that was killed may have left half a line.
    return [json.loads(line) for line in lines if line.endswith("\n")]


def read_traces(directory: Path) -> list[Trace]:
    """The trace of each process that used the device, in order. The values stay on disk."""
    traces = []
    for path in sorted(directory.glob("*.records"), key=lambda path: int(path.stem)):
        values = path.with_suffix(".bytes")
        data = np.memmap(values, np.uint8, "r") if values.is_file() and values.stat().st_size else np.zeros(0, np.uint8)
        with path.open(errors="replace") as lines:
            traces.append(Trace(_records(lines), np.asarray(data)))
    return traces
