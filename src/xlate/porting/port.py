"""A port in memory."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from xlate.base.diagnostics import Diagnostic, SwitchedOff
from xlate.cpp.limits import Refusal
from xlate.rules.unit import ApiUse


class PortFile(NamedTuple):
    """A file of a port: new content, a link, or a copy of its original."""

    origin: Path
    content: bytes | None = None
    """None for a plain copy of `origin`."""
    link: str | None = None
    """What a symbolic link points to."""
    generated: bool = False
    """Whether `origin` only lends its permissions to a file that the translation made up."""


class Port:
    """The files and diagnostics of a translation."""

    def __init__(self) -> None:
        self.files: dict[Path, PortFile] = {}
        """By path under the output directory."""
        self.diagnostics: list[Diagnostic] = []
        self.switched_off: list[SwitchedOff] = []
        self.roots: list[Path] = []
        """Where each directory among the sources goes."""
        self.doubles: list[str] = []
        """For each file of a SYCL port whose device code computes in double, the first such place."""
        self.families: set[str] = set()
        self.uses: dict[Path, Sequence[ApiUse]] = {}
        """For each source that is part of a program."""
        self.included: dict[Path, dict[str, Path]] = {}
        """For each source, the file that each of its includes names, where that is one of the user's."""
        self.defines: set[str] = set()
        """The macros that the build files may define."""
        self.spellings: dict[str, str] = {}
        """The original spelling of each path that the port spells differently."""
        self.origins: dict[Path, Path] = {}
        """For `_external` and directories in it, the originals, relative to the first source."""
        self.refusals: dict[Path, Refusal] = {}
        """The sources that could not be read, and why."""
        self.left_out: list[Path] = []
        """Products of earlier builds."""


def shown_path(path: Path) -> str:
    """`path` as diagnostics show it: relative to the current directory, unless that is longer."""
    return min(os.path.relpath(path), str(path), key=len)
