"""The rewriting of one program's sources, as far as all targets have it in common."""

from collections.abc import Callable, Mapping, Sequence, Set
from pathlib import Path
from typing import NamedTuple

from xlate.base.diagnostics import Code, Diagnostic
from xlate.cpp import limits
from xlate.cpp.edits import Edit, EditConflictError, apply_edits
from xlate.cpp.syntax.structure import Structure
from xlate.cpp.tokens import Tokens, read_source
from xlate.porting.facts import FileFacts, gather, parse
from xlate.porting.port import shown_path
from xlate.porting.program import Program, summarize
from xlate.porting.tree.charsets import misread_characters
from xlate.project.references import ProjectFiles
from xlate.rules.rules import RuleSet
from xlate.rules.unit import ApiUse, Unit

_MARK = "\0"
_KEPT_TOKENS = 1_000_000
"""Of a program with more, the remaining files are read twice rather than held in memory."""


class ProjectJob(NamedTuple):
    project: ProjectFiles
    owned: frozenset[Path]
    """The files to rewrite. The others are rewritten in the light of another project."""
    shared: frozenset[Path]
    """The files that other programs have too."""
    as_cuda: frozenset[Path]
    moves: Mapping[Path, Sequence[Edit]]
    """Changes that follow from the layout of the port."""


class Context(NamedTuple):
    """What the programs of one translation share within a process."""

    rules: RuleSet
    facts: dict[Path, FileFacts]


class Job(NamedTuple):
    path: Path
    facts: FileFacts
    program: Program
    compiled_as_cuda: bool
    own_headers: frozenset[str]
    edits: Sequence[Edit]
    structure: Structure | None


class Rewritten(NamedTuple):
    """The new text, split where includes are to be added."""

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


def prepare(work: ProjectJob, context: Context) -> tuple[Program, list[Job]]:
    """The first round: what each file declares and uses, and from that what is known of the program."""
    project, facts, kept, room = work.project, dict[Path, FileFacts](), dict[Path, Structure](), _KEPT_TOKENS
    for path in sorted(project.sources):
        if path in context.facts:
            facts[path] = context.facts[path]
            continue
        parsed = parse(path, project.charset)
        facts[path] = gather(parsed, context.rules) if isinstance(parsed, Structure) else FileFacts(refusal=parsed)
        if isinstance(parsed, Structure) and (room > 0):
            kept[path], room = parsed, room - len(parsed.tokens)
        if path in work.shared:
            context.facts[path] = facts[path]
    program = summarize(
        project, facts, context.rules, lambda path: _structure(path, kept.get(path), project.charset).tokens
    )
    return program, [
        Job(
            path,
            found,
            program,
            path in work.as_cuda,
            frozenset(project.included[path]),
            work.moves.get(path, ()),
            kept.get(path),
        )
        for path, found in facts.items()
    ]


def _structure(path: Path, kept: Structure | None, charset: str | None) -> Structure:
    return kept or Structure(Tokens(read_source(path), charset))


def refuse(path: Path, refusal: limits.Refusal) -> Rewritten:
    reason = f"this file {refusal[0]}, and was copied as it is"
    return Rewritten(
        "", "", [Diagnostic(shown_path(path), 1, 1, Code.UNREADABLE_SOURCE, reason, refusal[1])], refused=True
    )


def refusal_for(error: Exception) -> limits.Refusal:
    """Code that a pass cannot follow costs its own file or program, and never the rest of a suite."""
    if isinstance(error, RecursionError):
        return limits.TOO_DEEP
    return f"has code that xlate fails on ({error!r})", "If it compiles with nvcc, report this as a fault of xlate's."


def begin(job: Job, rules: RuleSet) -> Unit | Rewritten:
    """The file ready for the passes, or finished if there is nothing for them to do."""
    program, facts = job.program, job.facts
    if facts.refusal:
        return refuse(job.path, facts.refusal)
    structure = _structure(job.path, job.structure, program.charset)
    source, shown = structure.tokens.source, shown_path(job.path)
    if program.already_ported:
        return Rewritten("", apply_edits(source, job.edits), [])
    unit = Unit(shown, structure, rules, program.names, facts.declarations, facts.dead, job.compiled_as_cuda)
    unit.settled |= program.pastes.sites.get(job.path, set())
    unit.edits += job.edits
    unit.diagnostics += misread_characters(shown, structure.tokens)
    return unit


def finish(unit: Unit, split_at: int, has_runtime: bool = False) -> Rewritten:
    source = unit.tokens.source
    try:
        text = apply_edits(source, [Edit(split_at, split_at, (_MARK,), "includes"), *unit.edits])
    except EditConflictError as error:
        advice = "The file was copied as it is. Simplify this code, or change one of the rules."
        conflict = Diagnostic.at(unit.path, source, error.offset, Code.UNREADABLE_SOURCE, str(error), advice)
        return Rewritten("", "", [conflict], refused=True)
    head, _, tail = text.partition(_MARK)
    needs = unit.headers, unit.root_headers, unit.families
    return Rewritten(
        head, tail, unit.diagnostics, has_runtime, *needs, untouched=False, uses=unit.uses, link_flags=unit.link_flags
    )


def rewrite_each(
    passes: Callable[[Job, Unit], Rewritten], work: ProjectJob, context: Context
) -> tuple[Program, dict[Path, Rewritten]]:
    """For a target that rewrites each file by itself."""
    program, jobs = prepare(work, context)
    files = {}
    for job in (job for job in jobs if job.path in work.owned):
        started = begin(job, context.rules)
        try:
            files[job.path] = started if isinstance(started, Rewritten) else passes(job, started)
        except Exception as error:
            files[job.path] = refuse(job.path, refusal_for(error))
    return program, files
