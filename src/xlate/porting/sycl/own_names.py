"""CUDA names that the program has a meaning of its own for.

An overload or a macro of the program's cannot move into a namespace with CUDA's function. So such a name stays as it
is, and a stand-in under that name passes on the calls that were CUDA's.
"""

from xlate.rules.ownership import ProgramNames
from xlate.rules.rules import Rule, RuleSet
from xlate.rules.unit import Unit

_FORWARD = """\
template <class... Arguments>
auto ({name})(Arguments &&...arguments) -> decltype({new}(arguments...)) {{
  return {new}(arguments...);
}}"""
_NAMES_A_MACRO = ("define", "undef", "ifdef", "ifndef", "defined")


def kept_names(names: ProgramNames, rules: RuleSet, function_macros: set[str]) -> dict[str, tuple[str, str]]:
    """Each name that stays, with the support header and the text of its stand-in. Both are empty if it needs none."""
    kept = {}
    for name in sorted(names.used & rules.names):
        rule = _moving_rule(name, names, rules)
        if rule is None:
            continue
        new = rule.replacement(name) or name
        stand_in = rule.stand_in.replace("*", name).replace("$", new)
        is_callable = name in names.functions | function_macros or names.opened & set(names.owners.get(name, ()))
        if is_callable:
            kept[name] = rule.header, stand_in or _FORWARD.format(name=name, new=new)
        elif names.shares_with_cuda(name):
            kept[name] = "", ""
        elif stand_in and name in names.locals and name in names.in_macros:
            kept[name] = rule.header, stand_in
    return kept


def _moving_rule(name: str, names: ProgramNames, rules: RuleSet) -> Rule | None:
    """The rule that would move `name` into a namespace in this program."""
    rule = next((found for scope, found in rules.lookup(name) if not scope and found.match == "name"), None)
    if rule is None or rule.incidental or "::" not in (rule.to or ""):
        return None
    return rule if names.uses_any(rule.when_project_uses or [rule.family]) else None


def keep_own_names(unit: Unit, kept: set[str]) -> None:
    """Also keeps the name in `#define __host__` and the like, which only another macro's name could replace."""
    tokens = unit.tokens
    unit.settled.update(tokens.find_any(kept))
    for index in (index for each in tokens.directives for index in range(each.first, each.last)):
        if tokens.text[index] in unit.rules.names:
            before = tokens.at(index - 1 - (tokens.text[index - 2 : index] == ["defined", "("]))
            rule = unit.rules.plain(tokens.text[index])
            if before in _NAMES_A_MACRO and not (rule and (rule.to or "").startswith("XLATE_")):
                unit.settled.add(index)
