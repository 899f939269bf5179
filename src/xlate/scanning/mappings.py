"""What the rules make of one name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from xlate.porting.examples import translate_snippet
from xlate.rules.rules import Rule, RuleSet, Status, as_source, as_text

# Constructs that passes rewrite, so that no rule shows all of what becomes of them.
_CONSTRUCTS = {
    "<<<>>>": "__global__ void k(int *p) {}\nvoid f(int *p) { k<<<8, 256>>>(p); }",
    "__shared__": "__global__ void k() { __shared__ int tile[64]; }",
    "__constant__": "__constant__ float table[4];",
    "asm": '__device__ void f(unsigned &n) { asm("mov.u32 %0, %%laneid;" : "=r"(n)); }',
}
_CONDITIONS = {"call": "as a call", "defined": "in #ifdef", "declaration": "if the program declares it too"}


@dataclass(frozen=True)
class Mapping:
    status: Status
    to: str
    condition: str
    rule: Rule


def known_names(rules: RuleSet) -> Iterator[str]:
    """With their namespaces; headers too."""
    names = (f"{scope}::{name}" if scope else name for name in sorted(rules.names) for scope, _ in rules.lookup(name))
    return map(as_text, dict.fromkeys([*names, *rules.headers]))


def _condition(rule: Rule) -> str:
    parts = []
    if rule.arguments is not None:
        parts.append(f"with {rule.arguments} arguments")
    elif rule.match in _CONDITIONS:
        parts.append(_CONDITIONS[rule.match])
    if rule.when_project_uses:
        parts.append(f"where the program uses {as_text(' or '.join(rule.when_project_uses[:3]))}")
    if rule.only_on_host:
        parts.append("in host code")
    if rule.only_on_device:
        parts.append("in device code")
    return ", ".join(parts)


def _mapping(rule: Rule, to: str) -> Mapping:
    return Mapping(rule.status, "" if rule.status == "unsupported" else as_text(to), _condition(rule), rule)


def mappings(name: str, rules: RuleSet) -> list[Mapping]:
    """In the order in which they are tried, up to the first that always applies."""
    name = as_source(name)
    if name not in rules.names and (header := rules.for_include(name)):
        rule, rest = header
        to = name if rule.to is None else rule.to.replace("*", rest.removesuffix(".cuh")) or "the port's own header"
        return [_mapping(rule, to)]
    scope, _, last = name.rpartition("::")
    found, plain = [], rules.plain(last)
    for rule in (rule for wanted, rule in rules.lookup(last) if wanted == scope):
        new = rule.replacement(last)
        renamed = new if new is not None else (plain and plain.replacement(last)) or name
        to = renamed if rule.template is None else rule.template.replace("$0", renamed)
        to += "".join(f" with {text.replace('$', f'${number}')}" for number, text in rule.wrap.items())
        found.append(_mapping(rule, to or "(removed)"))
        if not found[-1].condition:
            break
    plainest = {(each.status, each.to, each.rule.note, each.rule.header): each for each in found}
    return list(plainest.values()) or _through_namespace(name, rules)


def _through_namespace(name: str, rules: RuleSet) -> list[Mapping]:
    scope, _, rest = name.partition("::")
    rule = next((rule for outer, rule in rules.lookup(scope) if rest and not outer and rule.match == "namespace"), None)
    if rule is None:
        return []
    if rule.status == "unsupported" or (rule.members and rest.partition("::")[0] not in rule.members):
        return [Mapping("unsupported", "", "", rule)]
    return [Mapping(rule.status, as_text(f"{rule.replacement(scope) or scope}::{rest}"), "", rule)]


def example(name: str, rules: RuleSet) -> tuple[str, str] | None:
    """Code before and after: a rule's own if it shows the name. Otherwise the translator makes one."""
    before = _CONSTRUCTS.get(name)
    found = [] if before else mappings(name, rules)
    for each in found:
        own = each.rule.example
        if own and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", own.before) and (after := own.expected(rules.target)):
            return own.before, after
    if found and found[-1].status != "unsupported":
        rule = found[-1].rule
        arguments = ", ".join("abcdefghijklmnopqrst"[: rule.arguments or max(rule.wrap, default=0)]) or "..."
        before = f"#include <{name}>" if rule.match == "include" else name
        if rule.match == "call":
            before += f"({arguments})"
    return None if before is None else (before, translate_snippet(before, rules).code)


def is_construct(name: str) -> bool:
    return name in _CONSTRUCTS
