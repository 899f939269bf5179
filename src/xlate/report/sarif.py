"""A scan's diagnostics as SARIF 2.1.0, for code-scanning views."""

import json
import os
from pathlib import Path
from urllib.parse import quote

from xlate.base.diagnostics import Code, Diagnostic
from xlate.base.version import __version__
from xlate.scanning.results import Scan


def _level(code: Code) -> str:
    return "error" if code.severity == "unsupported" else "warning"


def _result(found: Diagnostic, targets: list[str]) -> dict[str, object]:
    path = Path(found.path)
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path))
    place = {"artifactLocation": {"uri": uri}, "region": {"startLine": found.line, "startColumn": found.column}}
    text = f"{', '.join(targets)}: {found.reason}. {found.advice}"
    return {
        "ruleId": found.code.value,
        "ruleIndex": list(Code).index(found.code),
        "level": _level(found.code),
        # Brackets would make a link, and braces a placeholder.
        "message": {"text": text.translate({ord(char): f"\\{char}" for char in "\\[]"} | {123: "{{", 125: "}}"})},
        "locations": [{"physicalLocation": place}],
        "properties": {"targets": targets},
    }


def to_sarif(scan: Scan) -> str:
    findings: dict[Diagnostic, list[str]] = {}
    for program in scan.programs:
        for target, outlook in program.targets.items():
            for found in outlook.diagnostics:
                findings[found] = sorted({*findings.get(found, ()), target})
    rules = [
        {
            "id": code.value,
            "name": code.name.title().replace("_", ""),
            "shortDescription": {"text": code.meaning},
            "defaultConfiguration": {"level": _level(code)},
        }
        for code in Code
    ]
    run = {
        "tool": {"driver": {"name": "xlate", "version": __version__, "rules": rules}},
        "results": [_result(found, targets) for found, targets in findings.items()],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"
