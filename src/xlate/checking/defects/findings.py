"""What a check finds. docs/checking.md describes the fields, which may be added to but never removed."""

from dataclasses import dataclass, field

from xlate.project.config import DefectKind

MEANINGS: dict[DefectKind, str] = {
    "race": "Two threads of a kernel access the same memory in no order, and one of them writes",
    "missing-sync": "Two streams, or a stream and the host, access the same memory in no order, and one writes",
    "out-of-bounds": "An access outside an allocation, a shared variable or a symbol",
    "use-after-free": "An access of memory that was freed",
    "bad-free": "A free of what is no allocation, was freed before, or needs another call",
    "uninitialized-read": "A read of memory that was never written",
    "device-memory-on-host": "Host code accesses device memory",
    "host-memory-in-kernel": "A kernel accesses host memory that is neither pinned nor managed",
    "divergent-barrier": "A barrier that not all threads of the block reach",
    "warp-mask": "A warp operation that not all lanes of its mask reach",
    "same-value": "Several threads or streams write the same value in no order",
    "float-cast": "A kernel casts a real to an integer that cannot hold it. A GPU saturates, and the emulator does not",
}
NOTES: tuple[DefectKind, ...] = ("same-value", "float-cast")
"""The kinds that are never more than a note."""


@dataclass(frozen=True, order=True)
class Place:
    """A line of the program. `file` is empty where the code was compiled without lines."""

    file: str = ""
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.file else "an unknown line"


@dataclass(frozen=True)
class Access:
    """What one thread, stream or the host did, the first time that a finding came up."""

    action: str
    """`read`, `write`, `atomic`, `free`, `barrier`, `warp` or `cast`."""
    file: str
    line: int
    description: str
    source: str = ""
    """The text of the line."""
    kernel: str = ""
    block: tuple[int, int, int] | None = None
    thread: tuple[int, int, int] | None = None
    callers: tuple[Place, ...] = ()
    submitted: Place | None = None
    """The launch, copy or fill that the access belongs to."""

    @property
    def place(self) -> Place:
        return Place(self.file, self.line)


@dataclass
class Finding:
    """One defect, or one note, however often it came up. `file` and `line` are those of its first access."""

    kind: DefectKind
    file: str
    line: int
    message: str
    count: int
    accesses: list[Access]
    memory: str = ""
    """`device`, `heap`, `shared`, `symbol`, `managed`, `pinned` or `pageable`, if memory is involved."""
    scope: str = ""
    """For a race, the widest group that its two threads were apart in: `warp`, `block` or `grid`."""
    program: str = ""

    def __str__(self) -> str:
        return f"{Place(self.file, self.line)}: {self.kind}: {self.message}"


@dataclass
class Run:
    """How the check of one program went."""

    name: str
    path: str
    toolchain: str
    complete: bool = False
    """Whether it ran to an orderly end, and used the device."""
    reason: str = ""
    """Why not."""
    details: str = ""
    commands: list[str] = field(default_factory=list)
    launches: int = 0
    seconds: float | None = None


@dataclass
class Report:
    """The outcome of checking one program or many."""

    findings: list[Finding] = field(default_factory=list)
    notes: list[Finding] = field(default_factory=list)
    """What is irregular, and most often meant."""
    suppressed: list[Finding] = field(default_factory=list)
    programs: list[Run] = field(default_factory=list)

    def __add__(self, other: "Report") -> "Report":
        return Report(
            self.findings + other.findings,
            self.notes + other.notes,
            self.suppressed + other.suppressed,
            self.programs + other.programs,
        )

    @property
    def complete(self) -> bool:
        return all(run.complete for run in self.programs)

    @property
    def clean(self) -> bool:
        return self.complete and not self.findings
