"""What a translation found, for the terminal."""

import sys
from pathlib import Path

from xlate.base.words import WITHOUT_FP64, counted, printable
from xlate.porting.port import Port, shown_path


def print_findings(port: Port, written_to: Path | None) -> None:
    lines = [str(diagnostic) for diagnostic in port.diagnostics]
    lines += [f"{shown_path(path)}: left out, as a product of an earlier build" for path in port.left_out]
    if port.doubles:
        more = f" and in {counted(len(port.doubles) - 1, 'more file')}" if port.doubles[1:] else ""
        lines.append(
            f"{min(port.doubles)}: note: device code computes in double here{more}, "
            f"which needs fp64. {WITHOUT_FP64} lack it."
        )
    unsupported = sum(diagnostic.unsupported for diagnostic in port.diagnostics)
    changed = sum(file.content is not None and not file.generated for file in port.files.values())
    where = f"written to {shown_path(written_to)}" if written_to else "nothing written"
    caveats = counted(len(port.diagnostics) - unsupported, "caveat")
    lines.append(
        f"{changed} of {counted(len(port.files), 'file')} translated, {unsupported} unsupported, {caveats}; {where}"
    )
    print(printable("\n".join(lines)), file=sys.stderr)
