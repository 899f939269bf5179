"""Verdicts, and what stands behind each."""

from dataclasses import dataclass, field
from enum import StrEnum

from xlate.diagnostics import Diagnostic
from xlate.verify.data.locate import FirstDifference
from xlate.verify.evidence import Evidence
from xlate.verify.timing.ratios import Timings, VariantTimings


class Verdict(StrEnum):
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


@dataclass
class Result:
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
    timings: Timings | None = None
    variants: list[VariantTimings] = field(default_factory=list)

    @property
    def failed(self) -> bool:
        """Only a match passes, or a build where no more was asked for: a check that compared nothing is no pass."""
        if self.timings and self.timings.too_slow:
            return True
        return self.verdict is not Verdict.MATCH and (self.run_expected or self.verdict is not Verdict.BUILDS)
