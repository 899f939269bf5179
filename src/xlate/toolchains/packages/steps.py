"""What the steps of an installation share."""

from pathlib import Path

from xlate.base import process
from xlate.base.errors import BrokenEnvironmentError


def checked(*command: str | Path) -> str:
    """Run a step of an installation, and return its output."""
    outcome = process.run(command, timeout=1800)
    if not outcome.ok:
        raise BrokenEnvironmentError(f"{command[0]} failed:\n{outcome.stderr.strip()}")
    return outcome.stdout


def unpacked(prefix: Path, pattern: str) -> Path:
    """The first file that matches. Raises BrokenEnvironmentError if the packages have none."""
    if found := sorted(prefix.glob(pattern)):
        return found[0]
    raise BrokenEnvironmentError(f"the packages have no {pattern}. They may have changed since this xlate was made")
