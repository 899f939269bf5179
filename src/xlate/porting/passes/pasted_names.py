"""CUDA names that macros build with `##`.

Where HIP's change of prefix (`cuda##name` to `hip##name`) is right for every use, the macro gets it. Otherwise each
name that it builds is defined as its counterpart, just before the macro.
"""

from xlate.cpp.edits import line_end
from xlate.cpp.syntax.directives import Macro
from xlate.porting.draft import Draft, each_file
from xlate.rules.libraries import with_hip_prefix
from xlate.rules.unit import Unit

_RULE = "pasted-name"


@each_file
def settle_operands(draft: Draft, unit: Unit) -> None:
    """Renaming a word that is handed to a macro for pasting would change the name that it builds."""
    unit.settled.update(draft.program.pastes.sites.get(unit.file, ()))


@each_file
def rewrite_pasted_names(draft: Draft, unit: Unit) -> None:
    for macro in unit.file.macros if "##" in unit.tokens.words else ():
        body = ("", *macro.body, "")
        fragments = [
            (macro.body_first + place, before != "##")
            for place, (before, word, after) in enumerate(zip(body, body[1:], body[2:], strict=False))
            if "##" in (before, after) and word not in (macro.parameters or ())
        ]
        unit.settled.update(index for index, _ in fragments)
        if "##" in macro.body:
            _rewrite_macro(unit, macro, [index for index, leading in fragments if leading])


def _rewrite_macro(unit: Unit, macro: Macro, leading: list[int]) -> None:
    tokens, pastes = unit.tokens, unit.program.pastes
    built = pastes.built.get(macro.name, set())
    wanted = {name: _counterpart(unit, macro, name) for name in sorted(built | pastes.operands.get(macro.name, set()))}
    prefixes = tuple(
        tokens.text[index] for index in leading if with_hip_prefix(tokens.text[index]) != tokens.text[index]
    )
    affected = [name for name in built if name.startswith(prefixes)]
    if unit.rules.target == "hip" and all(wanted[name] == with_hip_prefix(name) for name in affected):
        for index in leading:
            if tokens.text[index] in prefixes:
                unit.replace((index, index + 1), _RULE, with_hip_prefix(tokens.text[index]))
        wanted = {name: new for name, new in wanted.items() if name not in affected}
    aliases = [f"#define {name} {new}{line_end(tokens.source)}" for name, new in wanted.items() if new != name]
    if aliases:
        unit.insert(tokens.start[macro.first], _RULE, "".join(aliases))


def _counterpart(unit: Unit, macro: Macro, name: str) -> str:
    rule = unit.rules.plain(name)
    if rule is None or rule.incidental or (rule.status == "unsupported" and unit.names.replaces(name)):
        return name
    candidates = (other for scope, other in unit.rules.lookup(name) if not scope and other.match == "name")
    rule = next((r for r in candidates if unit.names.uses_any(r.when_project_uses)), rule)
    unit.use(macro.first, name, rule)
    return rule.replacement(name) or name
