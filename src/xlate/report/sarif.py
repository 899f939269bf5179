"""A scan's diagnostics and a check's findings as SARIF 2.1.0, for code-scanning views."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from xlate.base.diagnostics import Code, Diagnostic
from xlate.base.version import __version__
from xlate.checking.defects.findings import MEANINGS, NOTES, Finding, Report
from xlate.scanning.results import Scan

_Object = Mapping[str, object]


def _message(text: str) -> _Object:
    # Brackets would make a link, and braces a placeholder.
    return {"text": text.translate({ord(char): f"\\{char}" for char in "\\[]"} | {123: "{{", 125: "}}"})}


def _location(name: str, **region: int) -> dict[str, object]:
    path = Path(name)
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path))
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _rule(identity: str, name: str, meaning: str, level: str) -> _Object:
    return {
        "id": identity,
        "name": name.title().replace("_", "").replace("-", ""),
        "shortDescription": {"text": meaning},
        "defaultConfiguration": {"level": level},
    }


def _document(rules: Sequence[_Object], results: Sequence[_Object], **more: object) -> str:
    run = {"tool": {"driver": {"name": "xlate", "version": __version__, "rules": rules}}, "results": results, **more}
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _level(code: Code) -> str:
    return "error" if code.severity == "unsupported" else "warning"


def _of_diagnostic(found: Diagnostic, targets: list[str]) -> _Object:
    return {
        "ruleId": found.code.value,
        "ruleIndex": list(Code).index(found.code),
        "level": _level(found.code),
        "message": _message(f"{', '.join(targets)}: {found.reason}. {found.advice}"),
        "locations": [_location(found.path, startLine=found.line, startColumn=found.column)],
        "properties": {"targets": targets},
    }


def to_sarif(scan: Scan) -> str:
    findings: dict[Diagnostic, list[str]] = {}
    for program in scan.programs:
        for target, outlook in program.targets.items():
            for found in outlook.diagnostics:
                findings[found] = sorted({*findings.get(found, ()), target})
    rules = [_rule(code.value, code.name, code.meaning, _level(code)) for code in Code]
    return _document(rules, [_of_diagnostic(found, targets) for found, targets in findings.items()])


def _of_finding(finding: Finding, level: str, **more: object) -> _Object:
    accesses = [
        _location(each.file, startLine=each.line) | {"id": number, "message": _message(each.description)}
        for number, each in enumerate(finding.accesses)
        if each.file
    ]
    return {
        "ruleId": finding.kind,
        "ruleIndex": list(MEANINGS).index(finding.kind),
        "level": level,
        "message": _message(finding.message),
        "locations": [_location(finding.file, startLine=finding.line)] if finding.file else [],
        "relatedLocations": accesses,
        "occurrenceCount": finding.count,
        "properties": {"program": finding.program},
        **more,
    }


def defects_to_sarif(report: Report) -> str:
    rules = [_rule(kind, kind, text, "note" if kind in NOTES else "error") for kind, text in MEANINGS.items()]
    results = [
        *(_of_finding(each, "error") for each in report.findings),
        *(_of_finding(each, "note") for each in report.notes),
        *(_of_finding(each, "error", suppressions=[{"kind": "external"}]) for each in report.suppressed),
    ]
    problems = [
        {"level": "error", "message": _message(f"{run.name} was not checked to the end: {run.reason}")}
        for run in report.programs
        if not run.complete
    ]
    invocation = {"executionSuccessful": report.complete, "toolExecutionNotifications": problems}
    return _document(rules, results, invocations=[invocation])
