"""The report of `xlate check` as text and as JSON. docs/checking.md describes the format."""

import dataclasses
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from xlate.base.errors import InputError
from xlate.base.version import __version__
from xlate.base.words import counted, printable
from xlate.checking.defects.findings import Finding, Report

SCHEMA = 1


def to_json(report: Report) -> str:
    head = {"schema": SCHEMA, "xlate": __version__, "clean": report.clean}
    return json.dumps(head | dataclasses.asdict(report), indent=2) + "\n"


def parse(fields: dict[str, Any], path: Path) -> Report:
    """The report in `fields`, which were read from `path`."""
    try:
        return msgspec.convert(fields, Report)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"{path} is damaged: {error}") from error


def summary(report: Report) -> str:
    """Such as `2 findings and 1 note in 3 programs.` Only a report that is clean has that word."""
    counts = [counted(len(report.findings), "finding")]
    counts += [counted(len(report.notes), "note")] if report.notes else []
    counts += [f"{len(report.suppressed)} suppressed"] if report.suppressed else []
    launches = counted(sum(run.launches for run in report.programs), "kernel run")
    text = f"{', '.join(counts)} in {counted(len(report.programs), 'program')}, with {launches}."
    if cut_short := sum(not run.complete for run in report.programs):
        return f"{text} {counted(cut_short, 'program')} could not be checked to the end."
    return f"{text} Clean." if report.clean else text


def _lines(finding: Finding, label: str) -> Iterator[str]:
    times = f" ({finding.count} times)" if finding.count > 1 else ""
    yield f"{finding.accesses[0].place}: {label} [{finding.kind}]: {finding.message}{times}"
    for access in finding.accesses:
        yield f"  {access.place}: {access.description}"
        if access.source:
            yield f"      {access.source}"
        yield from (f"    called from {caller}" for caller in access.callers[:3])


def to_text(report: Report) -> str:
    lines = [line for finding in report.findings for line in _lines(finding, "error")]
    lines += (line for note in report.notes for line in _lines(note, "note"))
    for run in report.programs:
        if not run.complete:
            lines.append(f"{run.name}: not checked to the end: {run.reason}")
            lines += (f"  {line}" for line in run.details.splitlines())
    return printable("".join(f"{line}\n" for line in (*lines, summary(report))))
