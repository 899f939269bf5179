"""The result of a scan. docs/scanning.md describes it as JSON, to which fields may be added."""

from dataclasses import dataclass, field

from xlate.base.diagnostics import Diagnostic, SwitchedOff
from xlate.rules.rules import Status

STATUSES: tuple[Status, ...] = ("ported", "caveat", "unsupported")


@dataclass
class Tally:
    """An API, or a family of them."""

    name: str
    family: str
    uses: int = 0
    programs: list[str] = field(default_factory=list)
    status: dict[str, Status] = field(default_factory=dict)
    """By target, that of its worst use."""
    blocked: dict[str, int] = field(default_factory=dict)
    """By target, the programs in which it is unsupported."""


@dataclass
class Outlook:
    """A program with one target."""

    ready: bool
    blockers: list[str]
    diagnostics: list[Diagnostic]
    needs_fp64: str | None = None
    """For SYCL, a place where device code computes in double."""
    switched_off: list[SwitchedOff] = field(default_factory=list)


@dataclass
class ScannedProgram:
    name: str
    path: str
    targets: dict[str, Outlook]


@dataclass
class Blocker:
    target: str
    name: str
    unlocks: int
    """The programs that have no other blocker."""
    programs: list[str]


@dataclass
class UnknownName:
    name: str
    uses: int
    programs: list[str]
    place: str
    """Of the first use."""


@dataclass
class Scan:
    targets: list[str]
    programs: list[ScannedProgram]
    apis: list[Tally]
    families: list[Tally]
    blockers: list[Blocker]
    unknown: list[UnknownName]

    def ready(self, target: str) -> int:
        return sum(program.targets[target].ready for program in self.programs)
