"""Apply rules to the names in a file.

A name that the program declares for itself is left alone wherever scope tells it from CUDA's. Where the two can
meet (a global overload, a stand-in under `#if`), both are renamed alike, which keeps every use's meaning.
"""

import re

from xlate.base.diagnostics import Code
from xlate.cpp.edits import Edit, Part
from xlate.cpp.tokens import Span, Tokens, is_identifier
from xlate.rules.rules import PLACEHOLDER, Rule
from xlate.rules.unit import Unit


def apply_rules(unit: Unit) -> None:
    tokens, settled = unit.tokens, unit.settled
    present = unit.rules.names.intersection(tokens.words)
    plain = {name: (rule, rule.replacement(name)) for name in present if (rule := _plain_rename(unit, name))}
    for each in tokens.directives:
        if each.name in ("include", "error", "warning"):
            settled.update(range(each.first, each.last))
    texts, starts, seen = tokens.text, tokens.start, set[str]()
    # From right to left, so that a rule for `scope::name` goes before one for `scope`.
    for index in reversed(tokens.find_any(present)):
        name = texts[index]
        if index in settled:
            continue
        if name not in seen or texts[index - 1] in (".", "->", "::"):
            _rewrite_name(unit, index, name)
            seen.update([name] if name in plain and texts[index - 1] not in (".", "->", "::") else ())
        else:
            # All that the general way would add to its first use of the name.
            rule, new = plain[name]
            unit.note_use(index, name, rule.family, rule.status)
            if new is not None and new != name:
                unit.edits.append(Edit(starts[index], starts[index] + len(name), (new,), rule.id))


def _plain_rename(unit: Unit, name: str) -> Rule | None:
    """The rule for `name`, if every use without a scope fares alike. Nearly all uses are of such names."""
    (scope, rule), names = unit.rules.lookup(name)[0], unit.names
    conditional = rule.when_project_uses or rule.incidental or rule.only_on_host or rule.only_on_device or rule.members
    own = name in names.globals or name in names.macros or name in names.locals or name in names.owners
    renames = rule.to or (rule.to is None and not (unit.rules.plain(name) or rule).to)
    return (
        rule
        if rule.match == "name" and rule.status == "ported" and renames and not (scope or conditional or own)
        else None
    )


def qualifier(tokens: Tokens, index: int) -> tuple[str, int]:
    """The scopes written before a name (`a::b` in `a::b::name`), and the index at which they start."""
    parts: list[str] = []
    while tokens.at(index - 1) == "::":
        before = tokens.at(index - 2)
        # `return ::name` and `x > ::name` name the global scope.
        detached = tokens.end(index - 2) < tokens.start[index - 1] and tokens.end(index - 1) == tokens.start[index]
        if detached or before == "return" or not (is_identifier(before) or before in (">", ">>")):
            break
        parts.insert(0, before)
        index -= 2
    return "::".join(parts), index


def _rewrite_name(unit: Unit, index: int, name: str) -> None:
    tokens, before = unit.tokens, unit.tokens.at(index - 1)
    member = before in (".", "->")
    written, first = qualifier(tokens, index) if before == "::" else ("", index)
    for scope, rule in unit.rules.lookup(name):
        if member != (rule.match == "member") or not _in_scope(unit, name, written, scope):
            continue
        if not _applies(unit, index, name, rule):
            continue
        if member or not _is_own(unit, index, name, written, scope, rule):
            _apply(unit, (first if scope else index, index + 1), name, scope, rule)
        return


def _in_scope(unit: Unit, name: str, written: str, expected: str) -> bool:
    if expected:
        return written == expected or (not written and expected in unit.names.opened)
    if not written:
        return True
    owner = written.rpartition("::")[2]
    enumeration = unit.rules.plain(owner) is not None and not unit.names.is_member(name, [owner])
    return enumeration or (owner in unit.names.opened and owner in unit.names.owners.get(name, ()))


def _applies(unit: Unit, index: int, name: str, rule: Rule) -> bool:
    tokens = unit.tokens
    if rule.when_project_uses and not unit.names.uses_any(rule.when_project_uses):
        return False
    if rule.incidental and (not unit.compiled_as_cuda or name in unit.names.macros):
        return False
    if rule.only_on_host and unit.structure.space(index) == "device":
        return False
    if rule.only_on_device and (name in unit.names.functions or not unit.is_device_code(index)):
        return False
    if rule.match in ("call", "template"):
        listed = _arguments(tokens, index, rule)
        if listed is None or (unit.names.shares_with_cuda(name) and not rule.incidental):
            return False
        return rule.arguments in (None, len(listed[0])) and len(listed[0]) >= max(rule.wrap, default=0)
    if rule.match == "namespace":
        alias = tokens.at(index - 1) == "=" and tokens.at(index - 3) == "namespace"
        return tokens.at(index + 1) == "::" or tokens.at(index - 1) == "namespace" or alias
    if rule.match == "defined":
        before = tokens.at(index - 2) if tokens.at(index - 1) == "(" else tokens.at(index - 1)
        return before in ("defined", "ifdef", "ifndef")
    return rule.match != "declaration" or name in unit.names.functions


def _is_own(unit: Unit, index: int, name: str, written: str, scope: str, rule: Rule) -> bool:
    names = unit.names
    if scope:
        return scope.partition("::")[0] in names.globals and rule.family not in names.families
    if names.shares_with_cuda(name) and not rule.incidental:
        return rule.status == "unsupported" or rule.family not in names.families
    if written or unit.tokens.at(index - 1) == "::":
        return False
    offset = unit.tokens.start[index]
    if name in names.locals and unit.locals[name].holds(offset):
        # A macro that uses the name may be expanded here, and its body is renamed. No local can have a scope.
        return name not in names.in_macros or rule.status == "unsupported" or "::" in (rule.to or "")
    return name in names.owners and names.is_member(name, unit.structure.context(index).owners)


def _arguments(tokens: Tokens, index: int, rule: Rule) -> tuple[list[Span], int] | None:
    if rule.match == "call":
        return tokens.arguments(index + 1, templates=True)
    closer = tokens.angle_partner(index + 1) if tokens.at(index + 1) == "<" else None
    return None if closer is None else (tokens.split(index + 1, closer, templates=True), closer)


def _apply(unit: Unit, span: Span, name: str, scope: str, rule: Rule) -> None:
    tokens, index = unit.tokens, span[1] - 1
    if rule.members and tokens.at(index + 1) == "::" and tokens.at(index + 2) not in rule.members:
        reason = f"`{name}::{tokens.at(index + 2)}` is not among the parts of this library that ports have"
        unit.report(span[0], Code.UNSUPPORTED_API, reason, rule.advice or "Rewrite this use.")
        unit.families.add(rule.family)
        unit.note_use(span[0], f"{name}::{tokens.at(index + 2)}", rule.family, "unsupported")
        return
    unit.use(span[0], f"{scope}::{name}" if scope else name, rule)
    if rule.status == "unsupported":
        return
    listed = _arguments(tokens, index, rule) if rule.match in ("call", "template") else None
    if listed and rule.template == "":
        _remove(unit, (span[0], listed[1] + 1), rule)
        return
    if listed and rule.template is not None:
        plain = unit.rules.plain(name)
        template = rule.template.replace("$0", (plain and plain.replacement(name)) or name)
        unit.replace((span[0], listed[1] + 1), rule.id, *_fill(tokens, template, index + 1, *listed))
        return
    if listed:
        _adjust_arguments(unit, rule, *listed)
    new = rule.replacement(name)
    if new is None and not scope and (plain := unit.rules.plain(name)):
        new = plain.replacement(name)
    if new is not None and scope:
        unit.settled.update(range(*span))
    if new and "::" in new and not scope and tokens.at(index - 1) == "::" and qualifier(tokens, index)[0]:
        new = new.rpartition("::")[2]  # an enumerator that is named through its type
    if new == "":
        _remove(unit, span, rule)
    elif new is not None and (scope or new != name):
        unit.replace(span, rule.id, new)


def _remove(unit: Unit, span: Span, rule: Rule) -> None:
    """The blank after it goes too, and so does its line if nothing else is on it."""
    source, (start, end) = unit.tokens.source, unit.tokens.extent(span)
    line_start, line_end = source.rfind("\n", 0, start) + 1, source.find("\n", end) + 1
    if source[line_start:line_end].strip() == source[start:end] and not unit.tokens.directive_of(span[0]):
        end = line_end + (start - line_start) * source.startswith(source[line_start:start], line_end)
    else:
        end += source.startswith(" ", end)
    unit.edits.append(Edit(start, end, (), rule.id))


def _adjust_arguments(unit: Unit, rule: Rule, arguments: list[Span], closer: int) -> None:
    tokens = unit.tokens
    for number, wrapper in rule.wrap.items():
        argument = arguments[number - 1]
        before, after = wrapper.split("$")
        # An argument that is cast already has the form that the target wants, as has a symbol's address.
        lead = tokens.text[argument[0]]
        if lead not in ("(", "reinterpret_cast", "__VA_ARGS__") and (lead != "&" or before.startswith("(")):
            start, end = tokens.extent(argument)
            unit.insert(start, rule.id, before)
            unit.insert(end, rule.id, after)
    if rule.append:
        # The list may end inside a `>>` that also closes its last argument.
        inner = sum(text == "<" for text in tokens.text[slice(*arguments[-1])]) if rule.match == "template" else 0
        inner -= sum(len(text) for text in tokens.text[slice(*arguments[-1])] if inner and not text.strip(">"))
        unit.insert(tokens.start[closer] + inner, rule.id, rule.append)


def _fill(tokens: Tokens, template: str, opener: int, arguments: list[Span], closer: int) -> list[Part]:
    parts: list[Part] = []
    for place, piece in enumerate(re.split(PLACEHOLDER, template)):
        if place % 2 == 0:
            parts.append(piece)
        elif piece == "*":
            parts.append((tokens.end(opener), tokens.start[closer]))
        else:
            parts.append(tokens.extent(arguments[int(piece) - 1]))
    return parts
