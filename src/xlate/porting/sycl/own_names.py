"""CUDA names that the program shares: it has a meaning of its own for them, which can meet CUDA's.

An overload or a macro of the program's cannot move into a namespace with CUDA's function. So such a name stays as it
is, and a stand-in under that name passes on the calls that were CUDA's.
"""

from typing import NamedTuple

from xlate.cpp.model.reading.entities import MacroDefinition, Variable
from xlate.porting.draft import Draft
from xlate.rules.ownership import Ownership
from xlate.rules.rules import Rule
from xlate.rules.unit import Unit

_FORWARD = """\
template <class... Arguments>
auto ({name})(Arguments &&...arguments) -> decltype({new}(arguments...)) {{
  return {new}(arguments...);
}}"""
_NAMES_A_MACRO = ("define", "undef", "ifdef", "ifndef", "defined")


class StandIn(NamedTuple):
    """Both are empty for a name that stays and needs none."""

    header: str = ""
    text: str = ""


def stand_ins(draft: Draft) -> dict[str, StandIn]:
    """For each name that stays."""
    names, kept = draft.names, {}
    for name in sorted(names.used & draft.rules.names):
        rule = _moving_rule(name, names)
        if rule is None or not names.shared(name):
            continue
        new = rule.replacement(name) or name
        text = rule.stand_in.replace("*", name).replace("$", new)
        macros = (each.macro for each in names.shared(name) if isinstance(each, MacroDefinition))
        if names.has_function(name) or any(macro.parameters is not None for macro in macros):
            kept[name] = StandIn(rule.header, text or _FORWARD.format(name=name, new=new))
        elif names.replaces(name):
            kept[name] = StandIn(rule.header, text) if text and not names.hides(name) else StandIn()
        elif text and any(isinstance(each, Variable) for each in names.shared(name)):
            kept[name] = StandIn(rule.header, text)
    return kept


def _moving_rule(name: str, names: Ownership) -> Rule | None:
    """The rule that would move `name` into a namespace in this program."""
    rule = next((found for scope, found in names.rules.lookup(name) if not scope and found.match == "name"), None)
    if rule is None or rule.incidental or "::" not in (rule.to or ""):
        return None
    return rule if names.uses_any(rule.when_project_uses or [rule.family]) else None


def keep_own_names(draft: Draft) -> None:
    draft.kept.update(draft.analysis(stand_ins))
    for unit in draft.units:
        unit.settled.update(unit.tokens.find_any(draft.kept))
        _keep_macro_names(unit)


def _keep_macro_names(unit: Unit) -> None:
    """The name in `#define __host__` and the like, which only another macro's name could replace."""
    tokens = unit.tokens
    for index in (index for each in tokens.directives for index in range(each.first, each.last)):
        if tokens.text[index] in unit.rules.names:
            before = tokens.at(index - 2 if tokens.text[index - 2 : index] == ["defined", "("] else index - 1)
            rule = unit.rules.plain(tokens.text[index])
            if before in _NAMES_A_MACRO and not (rule and (rule.to or "").startswith("XLATE_")):
                unit.settled.add(index)
