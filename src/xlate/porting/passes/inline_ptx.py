"""Replace inline PTX with C++ that computes the same bits.

PTX's carry flag becomes a variable of the statement, or of the function if it passes between statements. If it may
pass between functions or macros anywhere in the program, all statements use the thread's own, from `carry.h`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from xlate.base.diagnostics import Code
from xlate.cpp.model.calling.graph import CallGraph
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.entities import Function, Routine
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.asm import KEYWORDS, Asm, aliases, asm_statements
from xlate.porting.draft import Draft
from xlate.rules import ptx
from xlate.rules.unit import Unit

_RULE = "inline-ptx"
_THREADS_CARRY = "xlate::ptx::carry()"
_CUDA_NAME = re.compile(
    r"\b(?:__\w+|atomic[A-Z]\w+|threadIdx|blockIdx|blockDim|gridDim|clock64|xlate_(?!op\d)\w+(?=\())"
)


class _Statement(NamedTuple):
    file: SourceFile
    asm: Asm
    routine: Routine | None
    lowered: ptx.Lowered


def rewrite_ptx(draft: Draft) -> None:
    statements = list(_translatable(draft))
    chains: dict[Routine | None, list[_Statement]] = defaultdict(list)
    for each in statements:
        if each.lowered.uses_carry:
            chains[each.routine].append(each)
    # Another program may use the same header in ways that this one does not show.
    is_shared = any(each.file.path in draft.job.shared for chain in chains.values() for each in chain)
    carries: dict[Routine | None, str] = {}
    if is_shared or _crosses_routines(draft.program, chains):
        carries = dict.fromkeys(chains, _THREADS_CARRY)
    else:
        for routine, chain in chains.items():
            if isinstance(routine, Function) and routine.signature.body and _passes_carry(chain):
                carries[routine] = ptx.CARRY
                start = routine.file.tokens.end(routine.signature.body[0])
                draft.unit(routine.file).insert(start, _RULE, f" bool {ptx.CARRY} = false;")
    for each in statements:
        _replace(draft.unit(each.file), each.asm, carries.get(each.routine) if each.lowered.uses_carry else None)


def _translatable(draft: Draft) -> Iterator[_Statement]:
    """The PTX statements of all files, since a chain may begin in one that another program owns. Reports the rest."""
    program = draft.program
    if not any(map(program.files.mentioning, KEYWORDS)):
        return
    keywords = KEYWORDS | aliases((macro for group in program.files.macros.values() for _, macro in group))
    for file in program.files:
        for asm in asm_statements(file.tokens, keywords):
            is_blank = asm.literal and not asm.template.strip() and not asm.operands
            if asm.looks_like_ptx or (not is_blank and program.spaces.at(file, asm.span[0]) == "device"):
                try:
                    yield _Statement(file, asm, program.routine_at(file, asm.span[0]), ptx.lower(file.tokens, asm))
                except ptx.UnsupportedPtxError as error:
                    reason = f"this inline PTX cannot be translated because of {error}"
                    advice = "Write it in C++ or with the target's intrinsics."
                    draft.unit(file).report(asm.span[0], Code.UNSUPPORTED_PTX, reason, advice)


def _passes_carry(chain: list[_Statement]) -> bool:
    return any(each.lowered.reads_outer_carry for each in chain)


def _crosses_routines(program: Program, chains: dict[Routine | None, list[_Statement]]) -> bool:
    """Whether a statement may read a carry flag that another function or macro has set."""
    if not all(_keeps_carry(program, routine, chain) for routine, chain in chains.items()):
        return True
    readers = [routine for routine, chain in chains.items() if routine and _passes_carry(chain)]
    return not chains.keys().isdisjoint(CallGraph(program, readers).callers)


def _keeps_carry(program: Program, routine: Routine | None, chain: list[_Statement]) -> bool:
    """Whether a routine neither takes the flag from its caller nor leaves one for it."""
    if isinstance(routine, Function) and program.spaces.is_kernel(routine):
        return True
    if chain[-1].lowered.leaves_carry:
        return False
    if not _passes_carry(chain):
        return True
    if not isinstance(routine, Function) or chain[0].lowered.reads_outer_carry:
        return False
    # The first statement must be on every way to the others.
    file, first, last = routine.file, chain[0].asm.span[0], chain[-1].asm.span[0]
    scope, branches = program.files.outline(file).scope_at(first), file.branches(first)
    is_skipped = "goto" in program.body(routine).words or "case" in file.tokens.text[first:last]
    in_same_branch = all(file.branches(each.asm.span[0])[: len(branches)] == branches for each in chain)
    return last < scope.span[1] and in_same_branch and not is_skipped


def _replace(unit: Unit, asm: Asm, carry: str | None) -> None:
    lowered = ptx.lower(unit.tokens, asm, carry=carry, for_port=True)
    parts = lowered.parts
    unit.replace(asm.span, _RULE, *(_respelled(unit, part) if isinstance(part, str) else part for part in parts))
    unit.headers.add(f"{unit.rules.target}/{'ptx_matrices' if lowered.has_matrices else 'ptx'}.h")
    if carry == _THREADS_CARRY:
        unit.headers.add(f"{unit.rules.target}/carry.h")
    unit.families.add("device")


def _respelled(unit: Unit, text: str) -> str:
    """C++ that uses CUDA's names, with the target's. HIP has CUDA's."""

    def respell(found: re.Match[str]) -> str:
        name = found[0].replace("xlate_", "__")
        rule = unit.rules.plain(name)
        if rule and rule.header:
            unit.headers.add(rule.header)
        return (rule and rule.replacement(name)) or found[0].replace("xlate_", "xlate::")

    return text if unit.rules.target == "hip" else _CUDA_NAME.sub(respell, text)
