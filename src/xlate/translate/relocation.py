"""Make a file's references follow their targets into the port."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from xlate.diagnostics import Code, Diagnostic
from xlate.rewrite.edits import Edit
from xlate.translate.layout import Layout
from xlate.translate.references import Reference


@dataclass
class Relocation:
    edits: list[Edit] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    spellings: dict[str, str] = field(default_factory=dict)
    """The original spelling of each path that the port spells differently."""


def relocate(layout: Layout, path: Path, shown: str, source: str, output: Path | None) -> Relocation:
    result = Relocation()

    def report(reference: Reference, reason: str, advice: str) -> None:
        reason = f"`{source[reference.start : reference.end]}` {reason}"
        result.diagnostics.append(Diagnostic.at(shown, source, reference.start, Code.OUTSIDE_PATH, reason, advice))

    for reference in layout.owner[path].references.get(path, ()):
        target, base = reference.target, reference.base
        old = source[reference.start : reference.end]
        if reference.in_string:
            if (
                output
                and target.exists()
                and not base.is_relative_to(target)
                and not layout.still_reaches(old, target, base, output)
            ):
                report(reference, "is in a string, which stays as it is", "Make that path valid where the port runs.")
        elif not (target.exists() or layout.holds(target)):
            report(reference, "does not exist, so the port lacks it", "Supply it and translate again.")
        elif (new := layout.relative(target, base)) != os.path.relpath(target, base):
            new = os.fsencode(new).decode("latin-1")
            result.edits.append(Edit(reference.start, reference.end, (new,), "moved-file"))
            result.spellings[new] = old
    return result


def rename_directories(source: str, renamed: dict[str, str]) -> str:
    """Follow `foo-cuda` to `foo-hip` where a Makefile names a project without a path of its own to it."""
    return re.sub(r"(?<![\w.+-])(?<!_external/)[\w.+-]+[-_]cuda(?![\w.+-])", lambda m: renamed.get(m[0], m[0]), source)
