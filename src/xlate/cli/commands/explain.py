"""`xlate explain`."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from xlate.base.diagnostics import Code
from xlate.base.errors import InputError
from xlate.base.words import suggestion
from xlate.cli import options
from xlate.porting.checked_rules import load_rules
from xlate.rules.rules import TARGETS, RuleSet
from xlate.scanning import mappings
from xlate.scanning.topics import topic_of


def _code(name: str) -> str:
    code = next((code for code in Code if code.value == name), None)
    if code is None:
        raise InputError(f"there is no diagnostic {name}. The codes are {', '.join(code.value for code in Code)}.")
    if code.severity == "unsupported":
        effect = "The code is left as it is, so the port does not compile there"
    else:
        effect = "The code is ported"
    return f"{name} ({code.severity}): {code.meaning}.\n{effect}."


def _for_target(name: str, rules: RuleSet) -> Iterator[str]:
    found = [] if mappings.is_construct(name) else mappings.mappings(name, rules)
    for each in found:
        line = f"{rules.target}: {each.status}"
        if each.to:
            line += f" as {each.to}"
        if each.condition:
            line += f", {each.condition}"
        yield line
        if each.rule.note:
            yield f"  It {each.rule.note}. {each.rule.advice}".rstrip()
        if each.rule.header:
            yield f"  Support header: {each.rule.header}"
    if not found:
        yield f"{rules.target}: {'ported' if mappings.is_construct(name) else 'no rule; the name stays as it is'}"
    if example := mappings.example(name, rules):
        for title, code in zip(("CUDA", rules.target.upper()), example, strict=True):
            yield f"  {title + ':':<6}" + textwrap.indent(code.strip() or "(nothing)", " " * 8).lstrip()


def _api(name: str, rule_sets: Sequence[RuleSet]) -> str:
    known = {each for rules in rule_sets for each in mappings.known_names(rules)}
    name = name if name in known else next((each for each in sorted(known) if each.endswith(f"::{name}")), name)
    found = [each for rules in rule_sets for each in mappings.mappings(name, rules)]
    if not found and not mappings.is_construct(name):
        raise InputError(f"no rule knows `{name}`.{suggestion(name, known, 0.75)}")
    family = f" ({topic_of(name, found[0].rule.family).title})" if found else ""
    return "\n".join([name + family, *(line for rules in rule_sets for line in ("", *_for_target(name, rules)))])


@click.command("explain")
@click.argument("name", metavar="NAME | CODE")
@options.targets("both")
@options.rules
def command(name: str, targets: list[str], rule_files: tuple[Path, ...]) -> None:
    """Show what an API or a header becomes in each target, or what a diagnostic code means."""
    if re.fullmatch(r"[xX]\d+", name):
        click.echo(_code(name.upper()))
    else:
        name = "<<<>>>" if name.startswith("<<<") else name.removesuffix("()").strip("<>")
        click.echo(_api(name, [load_rules(target, rule_files) for target in targets or TARGETS]))
