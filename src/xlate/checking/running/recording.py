"""`xlate-recording.json`: runs of an original, kept for machines that have no NVIDIA GPU."""

import hashlib
import json
import re
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from xlate.base import atomic
from xlate.base.errors import InputError
from xlate.base.process import Outcome
from xlate.building.stage import Stage, is_program
from xlate.checking.data.limits import Limits
from xlate.checking.data.trace import Trace
from xlate.checking.files import File
from xlate.checking.running.runnable import Observation
from xlate.project import config, projects

FILE_NAME = "xlate-recording.json"
VERSION = 1
_MAX_KEPT_FILE = 256 << 10
_NO_INPUT = re.compile(r"(readme|licen[cs]e|copying|notice|\.git).*|.*\.(md|rst)", re.IGNORECASE)
_DAMAGE = (ValueError, LookupError, TypeError, ArithmeticError, zlib.error)


class StoredFile(msgspec.Struct):
    """A file that a recorded run wrote. A large one has only its size and hash."""

    size: int
    sha256: str
    content: bytes | None
    """Compressed with zlib, as are the other bytes."""


class StoredTrace(msgspec.Struct):
    """The two parts of a `Trace`, compressed."""

    records: bytes
    data: bytes


class StoredRun(msgspec.Struct):
    """An `Observation` as a recording holds it."""

    status: int
    stdout: str
    stderr: str
    files: dict[str, StoredFile]
    traces: list[StoredTrace] | None
    """None for the same as in the first run."""

    @classmethod
    def of(cls, run: Observation) -> "StoredRun":
        files = {
            name: StoredFile(
                file.size, file.sha256, zlib.compress(file.read()) if file.size <= _MAX_KEPT_FILE else None
            )
            for name, file in run.files.items()
        }
        traces = [
            StoredTrace(zlib.compress(json.dumps(trace.records).encode(), 9), zlib.compress(trace.data.tobytes(), 9))
            for trace in run.traces
        ]
        return cls(run.outcome.status, run.outcome.stdout, run.outcome.stderr, files, traces)

    def observation(self, settings: config.Settings, first: Observation | None, is_traced: bool) -> Observation:
        files = {
            name: File(file.size, file.sha256, file.content and zlib.decompress(file.content))
            for name, file in self.files.items()
        }
        traces = [
            Trace(json.loads(zlib.decompress(each.records)), np.frombuffer(zlib.decompress(each.data), np.uint8))
            for each in self.traces or ()
        ]
        outcome = Outcome(self.status, self.stdout, self.stderr, 0.0)
        traces = first.traces if first and self.traces is None else traces
        return Observation.of(outcome, settings, files, traces if is_traced else None)


class StoredTiming(msgspec.Struct):
    """The samples of one time or rate."""

    name: str
    unit: str
    samples: list[float]


class Entry(msgspec.Struct):
    """The recording of the original with one set of arguments."""

    arguments: list[list[str]] | None
    """None for the Makefile's `run:`."""
    make_args: tuple[str, ...]
    commands: list[str]
    toolchain: str
    device: str
    date: str
    xlate: str
    source_hashes: dict[str, str]
    limits: Limits | None
    """None if device data was not recorded."""
    timings: list[StoredTiming]
    runs: list[StoredRun]
    without_kernels: StoredRun | None = None
    program: str | None = None
    configure_args: tuple[str, ...] = ()

    @property
    def key(self) -> object:
        return self.program, self.arguments, self.configure_args, self.make_args

    def is_for(self, arguments: list[list[str]] | None, settings: config.Settings) -> bool:
        return self.key == (settings.program, arguments, settings.configure_args, settings.make_args)

    def staleness(self, project: Path) -> str | None:
        """Which sources have changed since the recording, or None if none has."""
        now = source_hashes(project, self.arguments)
        # Other new files may be what a run in the project's directory left there.
        names = {*self.source_hashes, *(name for name in now if projects.is_source(Path(name)))}
        changed = sorted(name for name in names if now.get(name) != self.source_hashes.get(name))
        more = f" and {len(changed) - 1} more files have" if len(changed) > 1 else " has"
        return f"{changed[0]}{more} changed since {self.date}" if changed else None

    def observations(self, project: Path, settings: config.Settings) -> tuple[list[Observation], Observation | None]:
        """The runs, and the one without kernels."""
        try:
            is_traced = self.limits is not None
            first = self.runs[0].observation(settings, None, is_traced)
            runs = [first, *(run.observation(settings, first, is_traced) for run in self.runs[1:])]
            return runs, self.without_kernels.observation(settings, None, False) if self.without_kernels else None
        except _DAMAGE as error:
            raise _damaged(project / FILE_NAME, error) from error


class _Recording(msgspec.Struct):
    version: int
    entries: list[Entry]


def _damaged(path: Path, error: Exception) -> InputError:
    return InputError(f"{path} is damaged: {error}. Restore it, or delete it and run `xlate record` again.")


def source_hashes(project: Path, arguments: list[list[str]] | None) -> dict[str, str]:
    """The hash of each file that a build copies, except those that no program reads, such as a README."""
    hashes = {}
    for name, path in sorted(Stage(project, arguments or ()).files.items()):
        unread = name.name in (FILE_NAME, config.FILE_NAME) or _NO_INPUT.fullmatch(name.name)
        if path.is_file() and not (unread and not projects.is_source(path)) and not is_program(path):
            with path.open("rb") as file:
                hashes[str(name)] = hashlib.file_digest(file, "sha256").hexdigest()[:16]
    return hashes


def load(project: Path) -> list[Entry]:
    path = project / FILE_NAME
    if not path.is_file():
        return []
    try:
        content = path.read_bytes()
        version = msgspec.json.decode(content, type=Mapping[str, Any]).get("version")
        if version != VERSION:
            raise InputError(
                f"{path}: format version {version!r} is not known; this xlate reads up to version {VERSION}"
            )
        return msgspec.json.decode(content, type=_Recording).entries
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise _damaged(path, error) from error


def store(project: Path, entry: Entry) -> None:
    """Write `entry` into the project's recording. Entries for other programs or arguments are kept."""
    others = [old for old in load(project) if old.key != entry.key]
    content = msgspec.json.format(msgspec.json.encode(_Recording(VERSION, [*others, entry])), indent=1)
    with atomic.replacing(project / FILE_NAME) as new:
        new.write_bytes(content + b"\n")
