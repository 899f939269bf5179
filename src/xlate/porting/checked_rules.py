"""Load the rules for a target, and check the examples of the user's own."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from xlate.base.errors import InputError
from xlate.porting.examples import translate_snippet
from xlate.rules import rule_files
from xlate.rules.rules import TARGETS, Example, Rule, RuleFile, RuleSet


def load_rules(target: str, paths: Sequence[Path] = ()) -> RuleSet:
    """The built-in rules, and those of the user's files and directories `paths`."""
    rules = RuleSet(target, rule_files.read(paths))
    for file in rules.user.files:
        for rule in file.rules_for(target):
            if rule.example:
                _check_example(rule.example, rule, file, rules)
    return rules


def _check_example(example: Example, rule: Rule, file: RuleFile, rules: RuleSet) -> None:
    expected = example.expected(rules.target)
    if expected is None:
        return
    result = translate_snippet(example.before, rules, rule)
    if result.reads_as(expected):
        return
    # One `after` cannot show a rule's result in both targets, so there it may show either.
    is_for_either = rule.target is None and isinstance(example.after, str)
    others = _other_readings(file, rules, TARGETS if is_for_either else ())
    if any(translate_snippet(example.before, other, rule).reads_as(expected) for other in others):
        return
    lines = [f"{file.path}: the example of rule `{rule.id}` is wrong."]
    for title, code in (("before", example.before), ("after", expected), (f"{rules.target} gives", result.code)):
        lines.append(f"  {title + ':':<12}" + textwrap.indent(code.strip() or "(nothing)", " " * 14).lstrip())
    lines += [f"  {found.code.value}: {found.reason}" for found in result.port.diagnostics if found.unsupported]
    raise InputError("\n".join(lines))


def _other_readings(file: RuleFile, rules: RuleSet, more_targets: Sequence[str]) -> Iterator[RuleSet]:
    """The other rule sets under which an example may have been written. A later file may override what it shows."""
    files = rules.user.files
    for target in dict.fromkeys([rules.target, *more_targets]):
        for chosen in (files, files[: files.index(file) + 1], (file,)):
            yield RuleSet(target, replace(rules.user, files=chosen))
