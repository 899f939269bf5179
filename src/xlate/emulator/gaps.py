"""How a build or a run on the CPU says that it needs something that is not emulated."""

import re

from xlate.emulator.amd import LACKS


def lacking(output: str) -> str | None:
    """That error, if a build or a program has printed it."""
    found = re.search(rf"(?m)^(?:error|xlate emulator): ((?:{LACKS}|the emulator lacks) .*)", output)
    return found[1] if found else None
