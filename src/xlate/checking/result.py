"""Verdicts, and what stands behind each."""

from dataclasses import dataclass, field
from enum import StrEnum

from xlate.base.diagnostics import Diagnostic
from xlate.building.resources import Resources
from xlate.checking.data.locate import FirstDifference
from xlate.checking.defects.findings import Finding
from xlate.checking.evidence import Evidence
from xlate.checking.timing.ratios import Timings, VariantTimings
from xlate.toolchains.model import KINDS


class Verdict(StrEnum):
    """How a verification ended. docs/verifying.md explains each."""

    MATCH = "match"
    MISMATCH = "mismatch"
    INCONCLUSIVE = "inconclusive"
    BUILDS = "builds"
    UNSUPPORTED = "unsupported"
    BUILD_FAILED = "build-failed"
    RUN_FAILED = "run-failed"
    TIMEOUT = "timeout"
    BASELINE_FAILED = "baseline-failed"
    ENV_FAILED = "env-failed"


class ConcludedError(Exception):
    """Ends a verification early, with its verdict."""

    def __init__(self, verdict: Verdict, reason: str, details: str = "") -> None:
        super().__init__(reason)
        self.verdict, self.reason, self.details = verdict, reason, details


def tail(text: str, lines: int = 15) -> str:
    """The end of a log, for a result's details."""
    return "\n".join(line[:300] for line in text.splitlines()[-lines:])


@dataclass
class Side:
    """What is known of the original's or the port's build and run."""

    toolchain: str
    device: str | None = None
    commands: list[str] = field(default_factory=list)
    build_seconds: float | None = None
    run_seconds: float | None = None
    exit_status: int | None = None
    directory: str | None = None
    build_log: str | None = None
    recording: str | None = None
    """The file that stood in for this side."""
    modernized: bool = False
    """Whether it built only after `xlate modernize`."""
    resources: list[Resources] = field(default_factory=list)
    """Of its kernels, if it was compiled for a GPU."""

    @property
    def is_emulated(self) -> bool:
        return self.toolchain in KINDS and KINDS[self.toolchain].runs_on == "emulator"


@dataclass
class Cost:
    """The seconds that a verification took."""

    build: float = 0
    check: float = 0
    """Translating, running and comparing."""
    timing: float = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.build + other.build, self.check + other.check, self.timing + other.timing)

    @property
    def seconds(self) -> float:
        return self.build + self.check + self.timing


@dataclass(frozen=True)
class Excerpt:
    """The lines around `line` of a source file."""

    title: str
    path: str
    line: int
    first_line: int
    lines: list[str]


@dataclass
class Result:
    """The verdict on one benchmark with one pair of toolchains, and all that a report shows of it."""

    benchmark: str
    path: str
    target: str
    original: Side
    port: Side
    verdict: Verdict = Verdict.INCONCLUSIVE
    reason: str = ""
    details: str = ""
    """The diff of a mismatch, or the end of the log of a failure."""
    evidence: Evidence | None = None
    diagnostics: list[Diagnostic] = field(default_factory=list)
    run_expected: bool = True
    """False where the user chose a toolchain that has no device here."""
    notes: list[str] = field(default_factory=list)
    """What was left out or done otherwise than usual."""
    first_difference: FirstDifference | None = None
    original_defects: list[Finding] = field(default_factory=list)
    """Looked for after a mismatch, and with the setting `check`."""
    port_defects: list[Finding] = field(default_factory=list)
    """Those that the original lacks. Looked for with the setting `check`."""
    timings: Timings | None = None
    variants: list[VariantTimings] = field(default_factory=list)
    lockstep: bool = False
    """Whether the emulator had to keep warps in lockstep."""
    log: str = ""
    excerpts: list[Excerpt] = field(default_factory=list)
    cost: Cost = field(default_factory=Cost)
    cached: bool = False
    attempts: int = 1
    flaky: bool = False
    expected_to_fail: bool = False

    @property
    def passed(self) -> bool:
        """Whether this is a match that is not too slow, or a build where no run was expected."""
        if self.timings and self.timings.too_slow:
            return False
        return self.verdict is Verdict.MATCH or (self.verdict is Verdict.BUILDS and not self.run_expected)

    @property
    def failed(self) -> bool:
        """Whether this fails the command: it is an unexpected failure or an unexpected pass."""
        return self.passed == self.expected_to_fail

    @property
    def marks(self) -> list[str]:
        marks = []
        if self.expected_to_fail:
            marks.append("unexpected pass" if self.passed else "expected")
        if self.flaky:
            marks.append("flaky")
        if self.cached:
            marks.append("cached")
        return marks

    @property
    def summary(self) -> str:
        return f"{self.verdict} ({', '.join(self.marks)})" if self.marks else self.verdict.value
