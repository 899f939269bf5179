"""Verdicts as JSON. docs/verifying.md describes the format; fields may be added to a schema, never removed."""

import dataclasses
import json
from collections.abc import Sequence

from xlate import __version__
from xlate.report.means import means
from xlate.verify.result import Result

SCHEMA = 1


def _entry(result: Result) -> dict[str, object]:
    diagnostics = [
        {**dataclasses.asdict(found), "code": found.code.value, "severity": found.code.severity}
        for found in result.diagnostics
    ]
    return {
        "benchmark": result.benchmark,
        "path": result.path,
        "target": result.target,
        "toolchain": result.port.toolchain,
        "verdict": result.verdict.value,
        "failed": result.failed,
        "reason": result.reason,
        "details": result.details,
        "evidence": result.evidence and dataclasses.asdict(result.evidence),
        "original": dataclasses.asdict(result.original),
        "port": dataclasses.asdict(result.port),
        "diagnostics": diagnostics,
        "notes": result.notes,
        "first_difference": result.first_difference and dataclasses.asdict(result.first_difference),
        "timings": result.timings and dataclasses.asdict(result.timings),
        "variants": list(map(dataclasses.asdict, result.variants)),
    }


def to_json(results: Sequence[Result]) -> str:
    report = {"schema": SCHEMA, "xlate": __version__, "results": list(map(_entry, results))}
    return json.dumps(report | {"geometric_means": list(map(dataclasses.asdict, means(results)))}, indent=2) + "\n"
