"""One source file from CUDA to HIP."""

from dataclasses import dataclass, field
from pathlib import Path

from xlate import projects
from xlate.diagnostics import Code, Diagnostic
from xlate.rewrite.edits import Edit, EditConflictError, apply_edits
from xlate.rewrite.engine import apply_rules
from xlate.rewrite.rules import RuleSet
from xlate.rewrite.unit import Unit
from xlate.syntax.tokens import Tokens, read_source
from xlate.translate.facts import FileFacts
from xlate.translate.hip import (
    collisions,
    conversions,
    guards,
    hazards,
    includes,
    pasted_names,
    vector_initializers,
    vector_operators,
)
from xlate.translate.inline_ptx import rewrite_ptx
from xlate.translate.program import Program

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
class Rewritten:
    """The new text, split where includes are to be added."""

    head: str
    tail: str
    diagnostics: list[Diagnostic]
    has_runtime: bool = False
    headers: set[str] = field(default_factory=set)
    root_headers: set[str] = field(default_factory=set)
    families: set[str] = field(default_factory=set)


def rewrite_source(job: Job, rules: RuleSet) -> Rewritten:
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
    point = includes.rewrite_includes(unit, job.own_headers)
    unit.edits.insert(0, Edit(point.offset, point.offset, (_MARK,), "includes"))
    unit.edits += job.edits
    is_unit = job.path.suffix.lower() in projects.HOST_UNITS
    guards.keep_cuda_branches(unit, program.has_makefile and not job.compiled_as_cuda and is_unit)
    collisions.rename_collisions(unit)
    pasted_names.rewrite_pasted_names(unit, program.pastes)
    vector_operators.prefer_own_operators(unit, program.aliases)
    vector_operators.report_generic_operators(unit)
    vector_initializers.complete_initializers(unit, program.aliases)
    conversions.rewrite_conversions(unit)
    rewrite_ptx(unit, "hip/ptx.h")
    if program.relocatable:
        hazards.expose_static_symbols(unit)
    hazards.check_launches(unit)
    hazards.check_spin_locks(unit)
    collisions.report_unknown_calls(unit)
    apply_rules(unit)
    try:
        head, _, tail = apply_edits(source, unit.edits).partition(_MARK)
    except EditConflictError as error:
        advice = "The file was copied as it is. Simplify this code, or change one of the rules."
        conflict = Diagnostic.at(job.shown, source, error.offset, Code.UNREADABLE_SOURCE, str(error), advice)
        return Rewritten("", source, [conflict])
    return Rewritten(head, tail, unit.diagnostics, point.has_runtime, unit.headers, unit.root_headers, unit.families)
