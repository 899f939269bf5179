"""The last pass of a single-source port. It turns each file's edits into macros, or into lines under the switch."""

import re
from collections import defaultdict

from xlate.cpp.edits import Edit, apply_edits
from xlate.cpp.syntax.directives import Include
from xlate.cpp.syntax.standard import STANDARD_FUNCTIONS, STANDARD_MACROS
from xlate.cpp.tokens import is_identifier
from xlate.porting.draft import Draft
from xlate.porting.hip.single_source import weaving
from xlate.porting.passes.include_edits import remove_include
from xlate.rules.unit import Unit

_IMPLICIT = "cuda_runtime.h"
_TOO_COMMON = STANDARD_FUNCTIONS | STANDARD_MACROS | {"cuda"}
"""As macros these would reach into headers that come later."""


def share_with_cuda(draft: Draft) -> None:
    if not draft.project.choices.single_source:
        return
    macros = _macros(draft)
    for unit in draft.units:
        renames = {edit for edit in unit.edits if _renamed_token(unit, edit) in macros}
        unit.in_shared_header += (
            f"#define {name} {macros[name]}" for name in sorted(macros.keys() & unit.tokens.words)
        )
        moves = draft.job.moves.get(unit.file.path, ())
        unit.edits = [edit for edit in unit.edits if edit not in renames and edit not in moves]
        for_both = [*moves]
        for include in unit.file.includes:
            if include.name not in draft.program.files.own_includes(unit.file):
                for_both += _move_to_header(unit, include)
        old, new = (apply_edits(unit.tokens.source, edits) for edits in (for_both, [*unit.edits, *for_both]))
        unit.woven = weaving.weave(old, new, weaving.SOURCE)


def _renamed_token(unit: Unit, edit: Edit) -> str | None:
    """The name in code that an edit replaces with another, if that is all it does."""
    tokens, index, new = unit.tokens, unit.tokens.index_at(edit.start), edit.parts[0] if len(edit.parts) == 1 else None
    if not isinstance(new, str) or not all(map(is_identifier, new.split("::"))) or index >= len(tokens):
        return None
    is_whole = tokens.extent((index, index + 1)) == (edit.start, edit.end)
    return tokens.text[index] if is_whole and is_identifier(tokens.text[index]) and unit.file.is_code(index) else None


def _macros(draft: Draft) -> dict[str, str]:
    """The names that become the same wherever they stand, each with its new one. None is in what the port writes."""
    new: dict[str, set[object]] = defaultdict(set)
    for unit in draft.units:
        for edit in unit.edits:
            if name := _renamed_token(unit, edit):
                new[name].add(edit.parts[0])
    for unit in draft.units:
        tokens, starts = unit.tokens, {edit.start for edit in unit.edits if edit.end > edit.start}
        for index in tokens.find_any(new.keys()):
            directive = tokens.directive_of(index)
            is_kept = tokens.start[index] not in starts and not (directive and directive.name in ("include", "error"))
            if is_kept or (directive and directive.name in ("define", "undef") and index == directive.first + 2):
                new[tokens.text[index]].add(None)
    written = (part for unit in draft.units for edit in unit.edits for part in edit.parts if isinstance(part, str))
    for name in new.keys() & re.findall(r"\w+", " ".join(written)):
        new[name].add(None)
    return {name: str(*each) for name, each in new.items() if len(each) == 1 and name not in _TOO_COMMON}


def _move_to_header(unit: Unit, include: Include) -> list[Edit]:
    """AMD's headers have to be read before the macros are defined. Returns the edits that hold for CUDA too."""
    rule, rest = unit.rules.for_include(include.name) or (None, "")
    if rule is None or rule.status == "unsupported" or rule.to == "*":
        return []
    header = include.name if rule.to is None else rule.to.replace("*", rest)
    if header:
        line = f"#include <{header}>"
        lines = [*(f"#define {macro} 1" for macro in rule.defines), line]
        is_optional = unit.file.branches(include.token)
        unit.in_shared_header.append(
            "\n".join([f"#if __has_include(<{header}>)", *lines, "#endif"] if is_optional else lines)
        )
    if rule.to is None:
        return []
    start, end = unit.tokens.extent((include.token - 2, include.token + 1))
    unit.edits = [edit for edit in unit.edits if not (start <= edit.start <= end and edit.rule == rule.id)]
    remove_include(unit, include, rule)
    return [unit.edits.pop()] if include.name == _IMPLICIT and not unit.file.branches(include.token) else []
