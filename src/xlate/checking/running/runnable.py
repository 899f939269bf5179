"""Run one side, and gather what it leaves: its text, its files and its trace."""

import os
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from xlate.base.process import OUTPUT_LIMIT, Outcome
from xlate.building import runs
from xlate.building.driver import Build
from xlate.checking.data.limits import Limits
from xlate.checking.data.trace import Trace, read_traces
from xlate.checking.files import File, collect
from xlate.checking.result import Side, tail
from xlate.checking.running.device_access import DeviceAccess
from xlate.checking.text.output import Line, read_lines
from xlate.emulator import gaps
from xlate.project.config import Settings
from xlate.tracing.library import CLOCKS, library, trace_environment

DEVICE = "DEVICE"
"""What stands for the name of either side's device."""


@dataclass(frozen=True, eq=False)
class Observation:
    """What one run printed, wrote and did on the device."""

    outcome: Outcome
    """Its text has neutral words for the device's name and the scratch directory."""
    streams: tuple[list[Line], list[Line]]
    files: Mapping[str, File]
    traces: list[Trace]
    is_traced: bool
    program: "Runnable | None" = None
    """What made it, unless it is recorded."""

    @classmethod
    def of(
        cls, outcome: Outcome, settings: Settings, written: Mapping[str, File], traces: list[Trace] | None
    ) -> "Observation":
        """`traces` is None for a run without probes."""
        cut_short = outcome.flooded or outcome.timed_out
        stdout, stderr = ([] if cut_short else read_lines(text, settings) for text in (outcome.stdout, outcome.stderr))
        return cls(outcome, (stdout, stderr), written, traces or [], traces is not None)

    @property
    def hashes(self) -> tuple[str, ...]:
        """The same for two runs with the same device data."""
        return tuple(snapshot.content.hash for trace in self.traces for snapshot in trace.snapshots)

    @property
    def last_words(self) -> str:
        return tail(self.outcome.stdout + self.outcome.stderr)

    @property
    def _messages(self) -> str:
        """Standard error as printed by the emulator, which signs its messages with the name of its device."""
        return self.outcome.stderr.replace(f"{DEVICE}: ", "xlate emulator: ")

    @property
    def lacking(self) -> str | None:
        """What the run stopped for, if that is something that is not emulated."""
        return gaps.lacking(self._messages)

    def breakdown(self, timeout: float) -> str | None:
        """Why the run did not come to an orderly end."""
        outcome = self.outcome
        if outcome.timed_out:
            return f"ran for over {timeout:g} s"
        if outcome.flooded:
            return f"printed over {OUTPUT_LIMIT >> 20} MiB"
        said = next((f": {line}" for line in self._messages.splitlines() if line.startswith("xlate ")), "")
        if outcome.signal_name:
            return f"was killed by {outcome.signal_name}{said}"
        return "could not be started" if outcome.status in (126, 127) else None

    def failure(self, settings: Settings) -> str | None:
        """Why a run of the original cannot serve as a baseline."""
        if problem := self.breakdown(settings.timeout):
            return problem
        if self.outcome.status != settings.exit_status:
            return f"ended with status {self.outcome.status}"
        failing = next((line for lines in self.streams for line in lines if line.fails), None)
        return f"fails its own check: {failing.text.strip()[:100]}" if failing else None


@dataclass
class Runnable:
    """The original or the port, built and ready to run."""

    build: Build
    side: Side
    access: DeviceAccess
    scratch: Path
    """For traces and files, which are read from there for as long as they are compared."""
    limits: Limits | None = None
    """None for no data check."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """Texts that this side prints where the other prints something else, with what to read them as."""
    origins: Mapping[Path, Path] = field(default_factory=dict)
    """As `Port.origins`."""
    environment: Mapping[str, str] = field(default_factory=dict)
    requests: Mapping[str, int] = field(default_factory=dict)
    """To the tracing library, beside the limits."""
    timeout: float | None = None
    """Default: that of the settings."""

    @property
    def time_limit(self) -> float:
        return self.timeout or self.build.settings.timeout

    def patience(self, usual: Observation) -> float:
        """The time limit for a run under other conditions, which may never end."""
        return min(10 * usual.outcome.seconds + 5, self.time_limit)

    def under(self, environment: Mapping[str, str]) -> "Runnable":
        return replace(self, environment={**self.environment, **environment})

    def asking(self, requests: Mapping[str, int]) -> "Runnable":
        return replace(self, requests={**self.requests, **requests})

    def run(self) -> Observation:
        """Run once, and gather the output, files and traces."""
        directory, variables = Path(tempfile.mkdtemp(dir=self.scratch)), dict(self.environment)
        preloaded = [library("clocks")] if CLOCKS in variables else []
        if self.limits:
            variables |= trace_environment(directory, self.limits.requests() | dict(self.requests))
            preloaded.append(Path(variables["XLATE_TRACE_LIBRARY"]))  # then the host's allocations start from zeros too
        if paths := [str(path) for path in preloaded if " " not in str(path)]:
            variables["LD_PRELOAD"] = " ".join(filter(None, [os.environ.get("LD_PRELOAD"), *paths]))
        outcome = self.execute(variables)
        if self.side.run_seconds is None:
            self.side.run_seconds, self.side.exit_status = outcome.seconds, outcome.status
        written = collect(self.build, directory, self._as_in_original)
        traces = read_traces(directory) if self.limits else None
        return replace(Observation.of(outcome, self.build.settings, written, traces), program=self)

    def execute(self, variables: Mapping[str, str], *, alone: bool = False) -> Outcome:
        """Run once from a fresh state, and return only the output. With `alone`, no other run shares the GPU."""
        build = self.build
        build.stage.restore()
        with self.access.hold(build.toolchain, alone=alone):
            raw = runs.execute(build, self.side.commands, self.time_limit, extra_environment=variables)
        stdout, stderr = self._neutral(raw.stdout), self._neutral(raw.stderr)
        return Outcome(raw.status, stdout, stderr, raw.seconds, raw.timed_out, raw.flooded)

    def _as_in_original(self, path: str) -> str:
        """The original's name for a file that this side wrote. Both are relative to their projects."""
        for directory in Path(path).parents:
            if directory in self.origins:
                return str(self.origins[directory] / Path(path).relative_to(directory))
        return path

    def _neutral(self, text: str) -> str:
        """`text` without what differs between the sides anyway: directories, paths and the device's name."""
        same = {str(self.build.directory): ".", self.side.device or "": DEVICE, **self.spellings}
        for printed in sorted(filter(None, same), key=len, reverse=True):
            text = text.replace(printed, same[printed])
        return text
