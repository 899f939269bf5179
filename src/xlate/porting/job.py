"""Rewrite one program's sources: read them, run a target's passes, and apply the edits."""

import gc
from collections.abc import Sequence, Set
from pathlib import Path
from typing import NamedTuple

from xlate.base.diagnostics import Code, Diagnostic
from xlate.cpp import limits
from xlate.cpp.edits import Edit, EditConflictError, apply_edits
from xlate.cpp.model.files import Sources
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax import directives
from xlate.porting.draft import Draft, Pass, ProjectJob, run_passes
from xlate.porting.port import shown_path
from xlate.porting.tree.charsets import misread_characters
from xlate.project import projects
from xlate.rules.ownership import LibraryNames, Ownership
from xlate.rules.rules import RuleSet
from xlate.rules.unit import ApiUse, Unit

_MARK = "\0"
_LARGE = 1_000_000


class Context(NamedTuple):
    """What the programs of one translation share within a process."""

    rules: RuleSet
    sources: Sources


class Rewritten(NamedTuple):
    """The new text of a file, split where includes are to be added."""

    head: str
    tail: str
    diagnostics: list[Diagnostic]
    has_runtime: bool = False
    headers: Set[str] = frozenset()
    root_headers: Set[str] = frozenset()
    families: Set[str] = frozenset()
    untouched: bool = True
    """Whether the passes left the file out, because it is unreadable or a port already."""
    uses: Sequence[ApiUse] = ()
    refused: bool = False
    """Whether it is copied as it is, and has no text here."""
    link_flags: Sequence[tuple[str, ...]] = ()
    refusal: limits.Refusal | None = None
    first_double: str | None = None
    """The place, as messages show it."""
    in_shared_header: Sequence[str] = ()


class Outcome(NamedTuple):
    """What is kept of one program, once its model is gone."""

    files: dict[Path, Rewritten]
    """Those that it owns."""
    used: Set[str]
    """The names in it that rules know."""
    already_ported: bool


def rewrite_project(passes: Sequence[Pass], job: ProjectJob, context: Context) -> Outcome:
    """For a target that needs nothing of a program but its files."""
    return draft_project(passes, job, context)[1]


def draft_project(
    passes: Sequence[Pass], job: ProjectJob, context: Context, *, all_files: bool = False
) -> tuple[Draft, Outcome]:
    """With `all_files` the passes also go through files that other programs own, to learn what those need."""
    project, rules = job.project, context.rules
    if project.size > _LARGE:
        gc.collect(1)  # the last program's model is full of cycles, which the collector would leave for long
    read = {path: context.sources.read(path, project.charset) for path in sorted(project.sources)}
    files = [file for file in read.values() if isinstance(file, SourceFile)]
    vendored = {path for path in project.sources if projects.is_vendored(path, project.directory)}
    program = Program(files, project.included, LibraryNames(rules), context.sources, project.defines, vendored)
    names = Ownership(program, rules)
    already_ported = _is_ported(names)
    wanted = [file for file in files if file.path in job.owned or all_files] if job.owned else []
    draft = Draft(job, names, [] if already_ported else wanted)
    for unit in draft.units:
        unit.edits += job.moves.get(unit.file.path, ())
        unit.diagnostics += misread_characters(unit.path, unit.tokens)
    run_passes(draft, passes if draft.units else ())

    done = {}
    for path in sorted(job.owned):
        file = read[path]
        if not isinstance(file, SourceFile):
            done[path] = refuse(path, file)
        elif already_ported:
            done[path] = Rewritten("", apply_edits(file.tokens.source, job.moves.get(path, ())), [])
        else:
            done[path] = _finish(draft.unit(file))
    return draft, Outcome(done, names.used, already_ported)


def _is_ported(names: Ownership) -> bool:
    """Whether a program includes the target's headers under no condition, and calls nothing of CUDA's runtime."""
    rules, includes = names.rules, (include for file in names.program.files for include in file.includes)
    if rules.target == "cuda" or not any(e.name.startswith(f"{rules.target}/") and e.depth <= 0 for e in includes):
        return False
    renamed = (name for name in names.used if name.startswith("cuda") and (rule := rules.plain(name)) and rule.to)
    return all(names.declared(name) for name in renamed)


def refuse(path: Path, refusal: limits.Refusal) -> Rewritten:
    reason = f"this file {refusal[0]}, and was copied as it is"
    return Rewritten(
        "",
        "",
        [Diagnostic(shown_path(path), 1, 1, Code.UNREADABLE_SOURCE, reason, refusal[1])],
        refused=True,
        refusal=refusal,
    )


def _finish(unit: Unit) -> Rewritten:
    source = unit.tokens.source
    split_at = directives.top_of_file(unit.tokens) if unit.includes_at is None else unit.includes_at
    try:
        text = apply_edits(source, [Edit(split_at, split_at, (_MARK,), "includes"), *unit.edits])
    except EditConflictError as error:
        advice = "The file was copied as it is. Simplify this code, or change one of the rules."
        conflict = Diagnostic.at(unit.path, source, error.offset, Code.UNREADABLE_SOURCE, str(error), advice)
        return Rewritten("", "", [conflict], refused=True)
    head, _, tail = text.partition(_MARK) if unit.woven is None else ("", "", unit.woven)
    double = unit.first_double and unit.tokens.position(unit.tokens.start[unit.first_double])
    return Rewritten(
        head,
        tail,
        unit.diagnostics,
        unit.has_runtime,
        unit.headers,
        unit.root_headers,
        unit.families,
        untouched=False,
        uses=unit.uses,
        link_flags=unit.link_flags,
        in_shared_header=unit.in_shared_header,
        first_double="{}:{}:{}".format(unit.path, *double) if double else None,
    )
