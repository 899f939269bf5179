"""Names that the program and the rules disagree on: its own that the target has too, and CUDA-like ones no one has."""

from xlate.base.diagnostics import Code
from xlate.porting.facts import CUDA_LOOKING
from xlate.rules.unit import Unit


def rename_collisions(unit: Unit) -> None:
    """Give an underscore to each of the program's names that would clash with the target's."""
    names, tokens = unit.names, unit.tokens
    clashing = {name for name in names.used & unit.rules.reserved if _clashes(unit, name)}
    reported = set()
    declared = {declaration.offset for declaration in unit.declarations}
    for index in tokens.find_any(clashing):
        text = tokens.text[index]
        unit.replace((index, index + 1), "name-collision", f"{text}_")
        unit.settled.add(index)
        if text not in reported and (tokens.start[index] in declared or tokens.at(index - 1) == "define"):
            reported.add(text)
            reason = f"{unit.rules.target.upper()} also has a `{text}`, so the program's own is now `{text}_`"
            unit.report(index, Code.NAME_COLLISION, reason, "Update any code outside the project that uses it.")


def _clashes(unit: Unit, name: str) -> bool:
    names = unit.names
    if name in names.globals:
        return True
    # In an inner scope a name does harm only by hiding what a rule renames to, or by being one of the target's macros.
    inner = name in names.owners or name in names.locals
    if name.lower().startswith("hip"):
        return inner or name in names.macros
    return inner and name.isupper()


def report_unknown_calls(unit: Unit) -> None:
    names, tokens = unit.names, unit.tokens
    unknown = set(filter(CUDA_LOOKING.fullmatch, names.used - unit.rules.names))
    unknown = unknown.difference(names.globals, names.macros, names.owners, names.locals)
    for index in tokens.find_any(unknown):
        text = tokens.text[index]
        called = tokens.at(index + 1) == "(" and tokens.at(index - 1) not in (".", "->", "::", "##", "define")
        if text in unknown and called and index not in unit.settled:
            unknown.remove(text)
            reason = f"`{text}` looks like CUDA's, but no rule knows it and the project does not declare it"
            unit.report(index, Code.UNKNOWN_API, reason, "If it is CUDA's, add a rule for it with --rules.")
