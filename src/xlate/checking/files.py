"""The files that a run writes."""

import fnmatch
import hashlib
import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from xlate.building.driver import Build
from xlate.building.stage import is_program
from xlate.checking.data.numbers import Tolerance, compare_numbers
from xlate.checking.data.trace import SUMMARY, Content, Field, Layout
from xlate.checking.text.compare import Comparison, Expectation
from xlate.checking.text.output import Line, read_lines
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
    notes: list[str] = field(default_factory=list)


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
    baseline: Sequence[Mapping[str, File]], port: Mapping[str, File], settings: Settings, tolerance: Tolerance
) -> FileComparison:
    """Compare the files that the original writes in every run with the port's. Other files are ignored."""
    result = FileComparison()
    for pattern in settings.output_files:
        if not fnmatch.filter(baseline[0], pattern):
            result.notes.append(f"the original writes no file that matches `{pattern}` of `output_files`")
    for name in baseline[0]:
        versions = list({run[name].sha256: run[name] for run in baseline if name in run}.values())
        if not all(name in run for run in baseline) or _is_named(name, settings.ignore_files):
            continue
        if name not in port:
            result.problems.append(f"the port does not write {name}")
        else:
            _compare_file(name, versions, port[name], settings, tolerance, result)
    return result


def _compare_file(
    name: str, versions: list[File], actual: File, settings: Settings, tolerance: Tolerance, result: FileComparison
) -> None:
    is_same = [actual.sha256] == [each.sha256 for each in versions]
    if all(each.is_text for each in (*versions, actual)):

        def lines(file: File) -> list[Line]:
            return read_lines(file.read(0, _SAMPLE if is_same else _MAX_TEXT).decode("latin-1"), settings)

        comparison = Expectation(list(map(lines, versions)), settings).compare(lines(actual), source=name)
        result.text.extend(comparison)
        if not comparison.differences:
            result.agreed += 1
    elif is_same:
        result.agreed, result.agreed_binary = result.agreed + 1, result.agreed_binary + 1
    elif len({each.size for each in versions}) > 1:
        result.notes.append(f"{name} was not compared: its size varies between the original's own runs")
    elif actual.size != versions[0].size and all(each.source is not None for each in versions):
        result.problems.append(f"{name} has {actual.size} bytes, not {versions[0].size}")
    elif any(each.source is None for each in versions):
        if len(versions) == 1:
            result.problems.append(f"{name} differs from the recorded file, which was too large to keep")
    elif problem := _compare_bytes([versions[0], actual, *versions[1:]], tolerance):
        result.problems.append(f"{name} {problem}")
    else:
        result.agreed += 1
        if len(versions) == 1:
            result.agreed_binary += 1


def _compare_bytes(files: list[File], tolerance: Tolerance) -> str | None:
    """Where binary files first differ, if they do. Bytes that look like reals are compared as reals."""
    width = next(width for width in (8, 4, 1) if files[0].size % width == 0)
    layout = Layout("", width, (Field("", 0, "o", width, 1),))
    for start in range(0, files[0].size, _CHUNK):
        chunks = (np.frombuffer(file.read(start, _CHUNK), np.uint8).reshape(1, -1, width) for file in files)
        expected, actual, *others = (
            Content(layout, chunk.size, "", chunk.shape[1], np.zeros(1, SUMMARY), 0, chunk) for chunk in chunks
        )
        with np.errstate(all="ignore"):
            tally = compare_numbers([expected, actual, *(c for other in others for c in (expected, other))], tolerance)
        if tally.index is not None:
            return f"differs from byte {start + tally.index * width} on"
    return None
