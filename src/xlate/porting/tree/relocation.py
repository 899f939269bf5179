"""Make a file's references follow their targets into the port."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from xlate.base.diagnostics import Code, Diagnostic
from xlate.cpp.edits import Edit
from xlate.cpp.tokens import read_source
from xlate.porting.port import shown_path
from xlate.porting.tree.layout import Layout
from xlate.project.paths import Reference


class Relocation(NamedTuple):
    """The edits and diagnostics for the paths that one file spells."""

    edits: list[Edit]
    diagnostics: list[Diagnostic]
    spellings: dict[str, str]
    """The original spelling of each path that the port spells differently."""


def _name(spelling: str) -> str:
    return os.fsdecode(spelling.encode("latin-1"))


def relocate(layout: Layout, path: Path, output: Path | None) -> Relocation:
    result = Relocation([], [], {})

    def report(reference: Reference, reason: str, advice: str) -> None:
        source, shown = read_source(path), shown_path(path)
        reason = f"`{_name(reference.text)}` {reason}"
        result.diagnostics.append(Diagnostic.at(shown, source, reference.start, Code.OUTSIDE_PATH, reason, advice))

    for reference in layout.owner[path].references.get(path, ()):
        target, base, old = reference.target, reference.base, reference.text
        if reference.in_string:
            if (
                output
                and os.path.exists(target)
                and not base.is_relative_to(target)
                and not layout.still_reaches(old, target, base, output)
            ):
                report(reference, "is in a string, which stays as it is", "Make that path valid where the port runs.")
        elif not (layout.holds(target) or os.path.exists(target)):
            report(reference, "does not exist, so the port lacks it", "Supply it and translate again.")
        elif (new := layout.relative(target, base)) != os.path.normpath(_name(old).replace("\\ ", " ")):
            new = os.fsencode(new).decode("latin-1").replace(" ", "\\ " if "\\ " in old else " ")
            result.edits.append(Edit(reference.start, reference.end, (new,), "moved-file"))
            result.spellings[new] = old
    return result


def rename_directories(source: str, renamed: dict[str, str]) -> str:
    """Follow `foo-cuda` to `foo-hip` where a Makefile names a project without a path of its own to it."""
    if "-cuda" not in source and "_cuda" not in source:
        return source
    return re.sub(r"(?<![\w.+-])(?<!_external/)[\w.+-]+[-_]cuda(?![\w.+-])", lambda m: renamed.get(m[0], m[0]), source)
