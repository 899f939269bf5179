"""What a translation found, for the terminal."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from xlate.base.diagnostics import SwitchedOff
from xlate.base.words import WITHOUT_FP64, counted, printable
from xlate.porting.port import Port, shown_path


def switched_off_lines(listed: Iterable[SwitchedOff]) -> list[str]:
    """One for each file and switch."""
    groups: dict[tuple[str, tuple[str, ...]], list[SwitchedOff]] = defaultdict(list)
    for each in listed:
        groups[each.diagnostic.path, each.macros].append(each)
    return [f"{first}{f', and {len(more)} more' if more else ''}" for first, *more in groups.values()]


def print_findings(port: Port, written_to: Path | None, conflicts: Mapping[Path, str]) -> None:
    lines = [str(diagnostic) for diagnostic in port.diagnostics]
    lines += switched_off_lines(port.switched_off)
    lines += [f"{shown_path(path)}: left out, as a product of an earlier build" for path in port.left_out]
    if port.doubles:
        more = f" and in {counted(len(port.doubles) - 1, 'more file')}" if port.doubles[1:] else ""
        lines.append(
            f"{min(port.doubles)}: note: device code computes in double here{more}, "
            f"which needs fp64. {WITHOUT_FP64} lack it."
        )
    lines += [f"{shown_path(path)}: conflict: this file {reason}" for path, reason in conflicts.items()]
    unsupported = sum(diagnostic.unsupported for diagnostic in port.diagnostics)
    changed = sum(file.content is not None and not file.generated for file in port.files.values())
    where = f"written to {shown_path(written_to)}" if written_to else "nothing written"
    caveats = counted(len(port.diagnostics) - unsupported, "caveat")
    open_ends = f", {counted(len(conflicts), 'conflict')}" if conflicts else ""
    translated = f"{changed} of {counted(len(port.files), 'file')} translated"
    lines.append(f"{translated}, {unsupported} unsupported, {caveats}{open_ends}; {where}")
    print(printable("\n".join(lines)), file=sys.stderr)
