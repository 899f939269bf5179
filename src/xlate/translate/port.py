"""A port in memory."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from xlate.diagnostics import Diagnostic
from xlate.rewrite.unit import ApiUse


@dataclass(frozen=True)
class PortFile:
    origin: Path
    content: bytes | None = None
    """None for a plain copy of `origin`."""
    link: str | None = None
    """What a symbolic link points to."""
    generated: bool = False
    """Whether `origin` only lends its permissions to a file that the translation made up."""


@dataclass
class Port:
    files: dict[Path, PortFile] = field(default_factory=dict)
    """By path under the output directory."""
    diagnostics: list[Diagnostic] = field(default_factory=list)
    families: set[str] = field(default_factory=set)
    uses: dict[Path, Sequence[ApiUse]] = field(default_factory=dict)
    """For each source that is part of a program."""
    defines: set[str] = field(default_factory=set)
    """The macros that the build files may define."""
    spellings: dict[str, str] = field(default_factory=dict)
    """The original spelling of each path that the port spells differently."""
    left_out: list[Path] = field(default_factory=list)
    """Products of earlier builds."""


def shown_path(path: Path) -> str:
    """`path` as diagnostics show it: relative to the current directory, unless that is longer."""
    return min(os.path.relpath(path), str(path), key=len)
