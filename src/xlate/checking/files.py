"""The files that a run writes."""

import fnmatch
import functools
import hashlib
import operator
import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from xlate.building.driver import Build
from xlate.building.stage import is_program
from xlate.checking.data.numbers import compare_numbers
from xlate.checking.data.trace import SUMMARY, Content, Field, Layout
from xlate.checking.text.compare import Comparison, Expectation
from xlate.checking.text.output import Line, read_lines
from xlate.checking.variation import Cause, Runs, Tolerance, Variation
from xlate.project import projects
from xlate.project.config import Settings

_MAX_TEXT = 16 << 20
"""Longer files are compared as bytes."""
_SAMPLE = 16 << 10
"""Of a text that is the same on both sides, this much is read to see whether it holds results."""
_CHUNK = 16 << 20


@dataclass(frozen=True)
class File:
    """A file that a run wrote."""

    size: int
    sha256: str
    source: Path | bytes | None
    """A recording keeps only small files."""

    def read(self, start: int = 0, count: int = _MAX_TEXT) -> bytes:
        if not isinstance(self.source, Path):
            return (self.source or b"")[start : start + count]
        with self.source.open("rb") as file:
            file.seek(start)
            return file.read(count)

    @property
    def is_text(self) -> bool:
        head = self.read(0, _SAMPLE)
        return self.source is not None and self.size <= _MAX_TEXT and min(head.translate(None, b"\t\n\r") or b" ") >= 32


@dataclass
class FileComparison:
    """The outcome of comparing the files that two runs wrote."""

    text: Comparison = field(default_factory=Comparison)
    agreed: int = 0
    agreed_binary: int = 0
    problems: list[str] = field(default_factory=list)
    """Other than differing lines of text."""
    doubts: list[str] = field(default_factory=list)
    """Differences that may or may not be of rounding."""
    notes: list[str] = field(default_factory=list)


Files = Mapping[str, File]


def _is_named(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns)


def collect(build: Build, keep: Path, respell: Callable[[str], str]) -> dict[str, File]:
    """Copy what the last run wrote into the directory `keep`. `respell` gives the original's name for a port's file."""
    files, settings = {}, build.settings
    for number, written in enumerate(build.stage.written()):
        path, name = projects.normalized(build.directory / written), os.path.normpath(respell(written))
        wanted = _is_named(name, settings.output_files or ["*"]) and not _is_named(name, settings.ignore_files)
        if wanted and not is_program(path) and not projects.is_build_product(path):
            copy = Path(shutil.copyfile(path, keep / f"file-{number}"))
            with copy.open("rb") as file:
                files[name] = File(copy.stat().st_size, hashlib.file_digest(file, "sha256").hexdigest(), copy)
    return files


def compare_files(
    baseline: Runs[Files], port: Files, settings: Settings, tolerance: Tolerance, *, vouched: bool
) -> FileComparison:
    """Compare the files that the original writes in every run with the port's. Other files are ignored."""
    result = FileComparison()
    for pattern in settings.output_files:
        if not fnmatch.filter(baseline.plain[0], pattern):
            result.notes.append(f"the original writes no file that matches `{pattern}` of `output_files`")
    for name in baseline.plain[0]:
        versions: Runs[File] = baseline.map(operator.methodcaller("get", name))
        if len(versions.plain) < len(baseline.plain) or _is_named(name, settings.ignore_files):
            continue
        if name not in port:
            result.problems.append(f"the port does not write {name}")
        elif all(each.is_text for each in (*versions.plain, port[name])):
            comparison = _compare_text(name, versions, port[name], settings, tolerance, vouched)
            result.text.extend(comparison)
            result.agreed += not comparison.differences
        else:
            _compare_binary(name, versions, port[name], tolerance, result)
    return result


def _compare_text(
    name: str, versions: Runs[File], actual: File, settings: Settings, tolerance: Tolerance, vouched: bool
) -> Comparison:
    is_same = {actual.sha256} == {each.sha256 for each in versions.plain}
    read: dict[str, list[Line]] = {}

    def lines(file: File) -> list[Line]:
        if file.sha256 not in read:
            read[file.sha256] = read_lines(file.read(0, _SAMPLE if is_same else _MAX_TEXT).decode("latin-1"), settings)
        return read[file.sha256]

    return Expectation(versions.map(lines), tolerance, vouched=vouched).compare(lines(actual), source=name)


def _compare_binary(
    name: str, versions: Runs[File], actual: File, tolerance: Tolerance, result: FileComparison
) -> None:
    expected, is_steady = versions.plain[0], len({each.sha256 for each in versions.plain}) == 1
    if is_steady and actual.sha256 == expected.sha256:
        result.agreed, result.agreed_binary = result.agreed + 1, result.agreed_binary + 1
    elif len({each.size for each in versions.plain}) > 1:
        result.notes.append(f"{name} was not compared: its size varies between the original's own runs")
    elif any(each.source is None for each in versions.plain):
        if is_steady:
            result.problems.append(f"{name} differs from the recorded file, which was too large to keep")
    elif actual.size != expected.size:
        result.problems.append(f"{name} has {actual.size} bytes, not {expected.size}")
    else:
        variations = [*(Variation(Cause.SCHEDULE, expected, (each,)) for each in versions.plain[1:]), *versions.rounded]
        variations = [each for each in variations if all(file.size == expected.size for file in each.all)]
        for start in range(0, expected.size, _CHUNK):
            chunk = functools.cache(functools.partial(_chunk, start=start))
            with np.errstate(all="ignore"):
                tally = compare_numbers(
                    chunk(expected), chunk(actual), [each.map(chunk) for each in variations], tolerance
                )
            if tally.index is not None:
                result.problems.append(
                    f"{name} differs from byte {start + tally.index * chunk(expected).layout.size} on"
                )
                return
            if tally.undecided:
                result.doubts.append(f"{name} differs slightly, and nothing shows that its bytes are reals")
        result.agreed, result.agreed_binary = result.agreed + 1, result.agreed_binary + is_steady


def _chunk(file: File, start: int) -> Content:
    """A part of a file, as bytes of unknown meaning."""
    width = next(width for width in (8, 4, 1) if file.size % width == 0)
    values = np.frombuffer(file.read(start, _CHUNK), np.uint8).reshape(1, -1, width)
    layout = Layout("", width, (Field("", 0, "o", width, 1),))
    return Content(layout, values.size, "", values.shape[1], np.zeros(1, SUMMARY), 0, values)
