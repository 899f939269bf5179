"""A result as JSON holds it. docs/verifying.md describes the fields, which may be added to but never removed."""

import dataclasses
from typing import Any

import msgspec

from xlate.checking.result import Result


def encode(result: Result) -> dict[str, Any]:
    fields = dataclasses.asdict(result)
    fields["diagnostics"] = [found.fields() for found in result.diagnostics]
    first = {"benchmark": result.benchmark, "target": result.target, "toolchain": result.port.toolchain}
    return first | {"verdict": result.verdict.value, "failed": result.failed} | fields


def decode(fields: Any) -> Result:
    """The result that `encode` stored. Raises msgspec.ValidationError."""
    result = msgspec.convert(fields, Result)
    if "run_expected" not in fields:
        result.run_expected = bool(fields.get("failed", True))
    return result
