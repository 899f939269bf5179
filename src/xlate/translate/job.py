"""The rewriting of one source file, as far as all targets have it in common."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from xlate.diagnostics import Code, Diagnostic
from xlate.rewrite.edits import Edit, EditConflictError, apply_edits
from xlate.rewrite.rules import RuleSet
from xlate.rewrite.unit import ApiUse, Unit
from xlate.syntax.tokens import Tokens, read_source
from xlate.translate.facts import FileFacts
from xlate.translate.program import Program
from xlate.translate.references import ProjectFiles

_MARK = "\0"


@dataclass(frozen=True)
class Job:
    path: Path
    shown: str
    facts: FileFacts
    program: Program
    compiled_as_cuda: bool
    own_headers: frozenset[str]
    edits: tuple[Edit, ...]
    """Changes that follow from the layout of the port."""


@dataclass(frozen=True)
class ProjectJob:
    project: ProjectFiles
    files: Sequence[Job]
    owned: frozenset[Path]
    """The files to rewrite. The others are rewritten in the light of another project."""


@dataclass(frozen=True)
class Rewritten:
    """The new text, split where includes are to be added."""

    head: str
    tail: str
    diagnostics: list[Diagnostic]
    has_runtime: bool = False
    headers: set[str] = field(default_factory=set)
    root_headers: set[str] = field(default_factory=set)
    families: set[str] = field(default_factory=set)
    untouched: bool = True
    """Whether the passes left the file out, because it is unreadable or a port already."""
    uses: Sequence[ApiUse] = ()


def begin(job: Job, rules: RuleSet) -> Unit | Rewritten:
    """The file ready for the passes, or finished if there is nothing for them to do."""
    source = read_source(job.path)
    if _MARK in source or ("\r" in source and "\n" not in source):
        fault = "holds NUL bytes, so it is binary or UTF-16" if _MARK in source else "ends its lines with CR alone"
        reason, advice = f"this file {fault}, and was copied as it is", "Save it as UTF-8 with LF or CRLF line ends."
        return Rewritten("", source, [Diagnostic(job.shown, 1, 1, Code.UNREADABLE_SOURCE, reason, advice)])
    program = job.program
    if program.already_ported:
        return Rewritten("", apply_edits(source, job.edits), [])
    unit = Unit(
        job.shown, Tokens(source), rules, program.names, job.facts.declarations, job.facts.dead, job.compiled_as_cuda
    )
    unit.settled |= program.pastes.sites.get(job.path, set())
    unit.edits += job.edits
    return unit


def finish(unit: Unit, split_at: int, has_runtime: bool = False) -> Rewritten:
    source = unit.tokens.source
    try:
        head, _, tail = apply_edits(source, [Edit(split_at, split_at, (_MARK,), "includes"), *unit.edits]).partition(
            _MARK
        )
    except EditConflictError as error:
        advice = "The file was copied as it is. Simplify this code, or change one of the rules."
        conflict = Diagnostic.at(unit.path, source, error.offset, Code.UNREADABLE_SOURCE, str(error), advice)
        return Rewritten("", source, [conflict])
    needs = unit.headers, unit.root_headers, unit.families
    return Rewritten(head, tail, unit.diagnostics, has_runtime, *needs, untouched=False, uses=unit.uses)
