"""Apply rules to the names in a file. `ownership` says which of those are the program's own."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from xlate.base.diagnostics import Code
from xlate.cpp.edits import Edit, Part
from xlate.cpp.model.reading.entities import Function, Namespace, NamespaceAlias
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.names import ATTRIBUTES, name_ending_at
from xlate.cpp.tokens import Span, Tokens
from xlate.rules.rules import PLACEHOLDER, Rule
from xlate.rules.unit import ApiUse, Unit


def apply_rules(unit: Unit) -> None:
    tokens, settled = unit.tokens, unit.settled
    present = unit.rules.names.intersection(tokens.words)
    for each in tokens.directives:
        if each.name in ("include", "error", "warning"):
            settled.update(range(each.first, each.last))
    places = []
    for name in present:
        rule = _plain_rename(unit, name) if len(tokens.find_all(name)) > 1 else None
        if rule and settled.isdisjoint(tokens.find_all(name)):
            alike = unit.file.remembered((name, rule.id, rule.to, rule.family), partial(_alike, unit.file, name, rule))
            unit.edits += alike.edits
            unit.uses += alike.uses
            places += alike.others
        else:
            places += tokens.find_all(name)
    # From right to left, so that a rule for `scope::name` goes before one for `scope`.
    for index in sorted(places, reverse=True):
        if index not in settled:
            _rewrite_name(unit, index, tokens.text[index])


class _Alike(NamedTuple):
    """The uses of one name in a file that need no closer look, and the tokens of those that do."""

    edits: list[Edit]
    uses: list[ApiUse]
    others: list[int]


def _alike(file: SourceFile, name: str, rule: Rule) -> _Alike:
    """One use is left among the others, since it notes what the rule needs, such as its header."""
    tokens, new, found = file.tokens, rule.replacement(name), _Alike([], [], [])
    has_noted = False
    for index in tokens.find_all(name):
        is_bare = tokens.at(index - 1) not in (".", "->", "::") and tokens.at(index + 1) != "::"
        if not (is_bare and has_noted):
            found.others.append(index)
            has_noted |= is_bare
            continue
        start = tokens.start[index]
        if not file.is_dead(index):
            found.uses.append((start, name, rule.family, rule.status))
        if new == "":
            found.edits.append(_removal(tokens, (index, index + 1), rule))
        elif new not in (None, name):
            found.edits.append(Edit(start, start + len(name), (str(new),), rule.id))
    return found


def _plain_rename(unit: Unit, name: str) -> Rule | None:
    """The rule for `name`, if every use without a scope fares alike. Nearly all uses are of such names."""
    scope, rule = unit.rules.lookup(name)[0]
    conditional = rule.when_project_uses or rule.incidental or rule.only_on_host or rule.only_on_device or rule.members
    renames = rule.to is not None or not (unit.rules.plain(name) or rule).to
    if rule.match != "name" or rule.status != "ported" or not renames or scope or conditional:
        return None
    return None if unit.names.is_claimed(name) else rule


def _rewrite_name(unit: Unit, index: int, name: str) -> None:
    tokens, written = unit.tokens, name_ending_at(unit.tokens, index)
    scopes = "::".join(tokens.text[part] for part in written.parts[:-1])
    # A member that is renamed where it is declared has to be renamed where it is used.
    member = unit.program.names.is_member_access(unit.file, index)
    for scope, rule in unit.rules.lookup(name):
        if rule.match == "member":
            fits = member and unit.program.names.meaning(unit.file, index).resolved is None
        elif member:
            fits = rule.match == "name" and not (scope or rule.incidental) and _is_shared_member(unit, index)
        else:
            fits = _in_scope(unit, index, scopes, scope)
        if fits and _applies(unit, index, name, rule):
            if rule.match == "member" or not _is_own(unit, index, scopes, scope, rule):
                _apply(unit, (written.parts[0] if scope else index, index + 1), name, scope, rule)
            return


def _is_shared_member(unit: Unit, index: int) -> bool:
    shared = unit.names.shared(unit.tokens.text[index])
    return any(each.scope.kind == "class" for each in shared) and unit.names.is_shared(unit.file, index)


def _in_scope(unit: Unit, index: int, written: str, expected: str) -> bool:
    """Whether the scopes that are `written` before a name lead to the namespace that a rule has `expected`."""
    if expected:
        return expected in (_spellings(unit, written) if written else unit.program.names.opened)
    if not written or unit.names.is_shared(unit.file, index):
        return True
    return unit.rules.plain(written.rpartition("::")[2]) is not None  # an enumerator that is named through its type


def _spellings(unit: Unit, written: str) -> Iterator[str]:
    """Scopes as they are written, and as they are without an alias such as `namespace cg = cooperative_groups`."""
    yield written
    first, colons, rest = written.partition("::")
    for alias in (each for each in unit.names.declared(first) if isinstance(each, NamespaceAlias)):
        tokens = alias.file.tokens
        yield "::".join(tokens.text[part] for part in name_ending_at(tokens, alias.target).parts) + colons + rest


def _applies(unit: Unit, index: int, name: str, rule: Rule) -> bool:
    tokens = unit.tokens
    if rule.when_project_uses and not unit.names.uses_any(rule.when_project_uses):
        return False
    if rule.incidental and (not unit.compiled_as_cuda or name in unit.program.files.macros):
        return False
    if rule.match in ("call", "template"):
        listed = _arguments(tokens, index, rule)
        # The program's own `__align__` can only be meant for compilers that lack nvcc's.
        if listed is None or (not rule.incidental and name not in ATTRIBUTES and unit.names.replaces(name)):
            return False
        if rule.arguments not in (None, len(listed[0])) or len(listed[0]) < max(rule.wrap, default=0):
            return False
    if rule.only_on_host and unit.program.spaces.at(unit.file, index) == "device":
        return False
    if rule.only_on_device and (not unit.is_device_code(index) or unit.names.has_function(name)):
        return False
    if rule.match == "namespace":
        alias = tokens.at(index - 1) == "=" and tokens.at(index - 3) == "namespace"
        return tokens.at(index + 1) == "::" or tokens.at(index - 1) == "namespace" or alias
    if rule.match == "defined":
        before = tokens.at(index - 2) if tokens.at(index - 1) == "(" else tokens.at(index - 1)
        return before in ("defined", "ifdef", "ifndef")
    return rule.match != "declaration" or unit.names.has_function(name)


def _is_own(unit: Unit, index: int, written: str, scope: str, rule: Rule) -> bool:
    """Whether the name is the program's, so that the rule for CUDA's does not apply."""
    names, name = unit.names, unit.tokens.text[index]
    if scope and written:
        brings_library = any(isinstance(each, Namespace) for each in names.shared(scope.partition("::")[0]))
        return brings_library and rule.family not in names.families
    if names.is_own(unit.file, index):
        return True
    if scope:
        return names.is_shared(unit.file, index) and not names.has_function(name)
    if names.replaces(name) and not rule.incidental:
        return rule.family not in names.families or (rule.status == "unsupported" and _may_mean_own(unit, index))
    if not names.is_shared(unit.file, index) or unit.program.names.meaning(unit.file, index).is_open:
        return False
    # A local variable that a macro also uses, where other uses of that macro mean CUDA's. No local can have a scope.
    return not names.replaces(name) and (rule.status == "unsupported" or "::" in (rule.to or ""))


def _may_mean_own(unit: Unit, index: int) -> bool:
    """For a shared name: whether this use can do without CUDA's."""
    file, program = unit.file, unit.program
    if not file.is_code(index) or file.macro_at(index):
        return True
    if not all(isinstance(each, Function) for each in unit.names.shared(unit.tokens.text[index])):
        return True
    call = program.calls.named_at(file, index)
    return call is None or bool(call.callees.candidates)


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
        unit.edits.append(_removal(tokens, (span[0], listed[1] + 1), rule))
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
    if new and "::" in new and not scope and len(name_ending_at(tokens, index).parts) > 1:
        new = new.rpartition("::")[2]  # the scope that is written stays
    if new == "":
        unit.edits.append(_removal(tokens, span, rule))
    elif new is not None and (scope or new != name):
        unit.replace(span, rule.id, new)


def _removal(tokens: Tokens, span: Span, rule: Rule) -> Edit:
    """The blank after it goes too, and so does its line if nothing else is on it."""
    source, (start, end) = tokens.source, tokens.extent(span)
    line_start, line_end = source.rfind("\n", 0, start) + 1, source.find("\n", end) + 1
    if source[line_start:line_end].strip() == source[start:end] and not tokens.directive_of(span[0]):
        is_indented_alike = source.startswith(source[line_start:start], line_end)
        end = line_end + (start - line_start) if is_indented_alike else line_end
    elif source.startswith(" ", end):
        end += 1
    return Edit(start, end, (), rule.id)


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
