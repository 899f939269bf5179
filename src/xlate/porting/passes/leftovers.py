"""The safety net. It runs last, and reports each of CUDA's names that no pass has replaced or reported."""

import functools
from collections.abc import Iterator

from xlate.base.diagnostics import Code
from xlate.base.ranges import Ranges
from xlate.cpp.syntax.names import is_pasted, name_ending_at
from xlate.porting.draft import Draft, each_file
from xlate.rules.libraries import ported_api_pattern, ported_constant_pattern
from xlate.rules.rules import as_text
from xlate.rules.unit import Unit


@each_file
def report_leftovers(draft: Draft, unit: Unit) -> None:
    tokens, replaced = unit.tokens, {edit.start for edit in unit.edits if edit.end > edit.start and len(edit.parts) < 2}
    is_gone, reported = _Gone(unit), {found.line for found in unit.diagnostics if found.unsupported}
    for name in sorted((draft.rules.names & (tokens.words & draft.names.used)) - draft.kept):
        left = [index for index in tokens.find_all(name) if tokens.start[index] not in replaced]
        if not left or not _is_missing_in_target(draft, name) or draft.names.replaces(name):
            continue
        for index in left:
            if (
                _is_cudas(unit, index)
                and not is_gone(index)
                and tokens.position(tokens.start[index])[0] not in reported
            ):
                reason = f"`{as_text(name)}` is still CUDA's in the port, because no rule fits this use of it"
                unit.report(index, Code.UNSUPPORTED_API, reason, "Write it plainly, or add a rule for this form.")
    for index in _unknown(draft, unit):
        reason = f"`{tokens.text[index]}` looks like CUDA's, but no rule knows it and the project does not declare it"
        unit.report(index, Code.UNKNOWN_API, reason, "If it is CUDA's, add a rule for it with --rules.")


def _is_missing_in_target(draft: Draft, name: str) -> bool:
    """Whether a port that still has this name would not build. What only the user's rules know is not CUDA's."""
    if any(name in rule.names for file in draft.rules.user.files for rule in file.rules):
        return bool(ported_api_pattern().fullmatch(name))
    found = (rule for scope, rule in draft.rules.lookup(name) if not scope and not rule.incidental)
    rules = [rule for rule in found if not rule.when_project_uses or draft.names.uses_any(rule.when_project_uses)]
    if plain := next((rule for rule in rules if rule.match == "name"), None):
        return plain.status == "unsupported" or plain.replacement(name) not in (None, name)
    return bool(rules and ported_api_pattern().fullmatch(name))


def _is_cudas(unit: Unit, index: int) -> bool:
    """Whether a token is in live code, and is neither a member nor the program's own."""
    file, tokens, program = unit.file, unit.tokens, unit.program
    if not file.is_code(index) or file.is_dead(index) or is_pasted(tokens, index) or tokens.at(index - 1) == "#":
        return False
    if program.names.is_member_access(file, index) or index in program.pastes.sites.get(file, ()):
        return False
    # A library's namespace may have a `half` or a `float4` of its own, but hardly a `cudaMalloc`.
    if len(name_ending_at(tokens, index).parts) > 1 and not ported_api_pattern().fullmatch(tokens.text[index]):
        return False
    return not program.names.meaning(file, index).candidates


class _Gone:
    """Whether an edit of several tokens takes a token away."""

    def __init__(self, unit: Unit) -> None:
        self._unit = unit

    @functools.cached_property
    def _removed(self) -> Ranges:
        spans = []
        for edit in self._unit.edits:
            start = edit.start
            for first, stop in sorted(part for part in edit.parts if isinstance(part, tuple)):
                spans.append((start, first))
                start = max(start, stop)
            spans.append((start, edit.end))
        return Ranges(span for span in spans if span[0] < span[1])

    def __call__(self, index: int) -> bool:
        return self._removed.holds(self._unit.tokens.start[index])


def _unknown(draft: Draft, unit: Unit) -> Iterator[int]:
    """The first use of each name that looks like CUDA's, and that no rule, declaration or `-D` explains."""
    tokens, defined = unit.tokens, draft.project.defined_macros
    for name in sorted(word for word in tokens.words if word[:2] in ("cu", "CU") and word not in draft.rules.names):
        looks_so = ported_api_pattern().fullmatch(name) or ported_constant_pattern().fullmatch(name)
        if looks_so and name not in defined and not draft.names.declared(name) and not _may_vanish(draft, name):
            uses = (index for index in tokens.find_all(name) if index not in unit.settled and _is_cudas(unit, index))
            yield from [index for index in uses if not _is_label(unit, index)][:1]


def _may_vanish(draft: Draft, name: str) -> bool:
    """Whether a word starts a name that `##` builds, or is a macro that an `#if` asks for and a build may define."""
    if any(
        built.startswith(name) and built != name for names in draft.program.pastes.built.values() for built in names
    ):
        return True
    places = ((file, index) for file in draft.program.files.mentioning(name) for index in file.tokens.find_all(name))
    return any(not file.is_code(index) for file, index in places)


def _is_label(unit: Unit, index: int) -> bool:
    tokens = unit.tokens
    return tokens.at(index - 1) == "goto" or (tokens.at(index + 1) == ":" and tokens.at(index - 1) in (";", "{", "}"))
