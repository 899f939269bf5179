"""The program's own names that the target has too."""

import re

from xlate.base.diagnostics import Code
from xlate.cpp.model.reading.entities import MacroDefinition
from xlate.porting.draft import Draft, each_file
from xlate.rules.unit import Unit

_TARGETS_NAME = re.compile(r"\b(?:xlate|sycl)(?:::\w+)+")


@each_file
def rename_collisions(draft: Draft, unit: Unit) -> None:
    """Give an underscore to each of the program's names that would clash with the target's."""
    tokens = unit.tokens
    for name in sorted(tokens.words & draft.names.used & draft.rules.reserved):
        if not _clashes(draft, name):
            continue
        for index in tokens.find_all(name):
            unit.replace((index, index + 1), "name-collision", f"{name}_")
            unit.settled.add(index)
        if declared := [each.token for each in draft.names.declared(name) if each.file is unit.file]:
            reason = f"{draft.rules.target.upper()} also has a `{name}`, so the program's own is now `{name}_`"
            advice = "Update any code outside the project that uses it."
            unit.report(min(declared), Code.NAME_COLLISION, reason, advice)


def _clashes(draft: Draft, name: str) -> bool:
    declared = draft.names.declared(name)
    entities = [each for each in declared if not isinstance(each, MacroDefinition)]
    if any(draft.program.names.home(each) == () for each in entities):
        return True
    # In an inner scope a name does harm only by hiding what a rule renames to, or by being one of the target's macros.
    return bool(declared) if name.lower().startswith("hip") else bool(entities) and name.isupper()


@each_file
def rename_capturing_parameters(draft: Draft, unit: Unit) -> None:
    """A macro's parameter would also replace a part of a name that the port has put there, such as `xlate::warps`."""
    if not any(macro.parameters for macro in unit.file.macros):
        return
    tokens, captured = unit.tokens, set[tuple[int, int, str]]()
    for edit in unit.edits:
        names = _TARGETS_NAME.findall(" ".join(part for part in edit.parts if isinstance(part, str)))
        macro = unit.file.macro_at(tokens.index_at(edit.start)) if names else None
        if macro and macro.parameters:
            parts = {part for name in names for part in name.split("::")}
            captured.update((macro.first, macro.body_span[1], name) for name in parts.intersection(macro.parameters))
    for first, stop, name in sorted(captured):
        for index in (each for each in range(first + 3, stop) if tokens.text[each] == name):
            unit.replace((index, index + 1), "name-collision", f"{name}_")
