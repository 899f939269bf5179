"""One program's uses of CUDA, and what each target makes of them. It is translated in memory to find out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from xlate.base.diagnostics import Code, Diagnostic
from xlate.cpp.syntax import directives
from xlate.cpp.syntax.asm import asm_statements
from xlate.cpp.syntax.launches import launches
from xlate.cpp.syntax.structure import Structure
from xlate.cpp.tokens import Tokens, read_source
from xlate.porting.port import Port, shown_path
from xlate.porting.tree.translation import translate
from xlate.rules.libraries import any_api_pattern
from xlate.rules.rules import RuleSet, Status, as_text
from xlate.scanning.results import STATUSES, Outlook
from xlate.scanning.topics import topic_of

LAUNCH, PTX = "kernel launch", "inline PTX"
# The findings that come from no rule, each as an API with its family.
_CONSTRUCTS = {
    Code.UNSUPPORTED_PTX: (PTX, "ptx"),
    Code.DEVICE_LAUNCH: ("launch from a kernel", "launch"),
    Code.UNSUPPORTED_BUILD: ("build step", "build"),
    Code.UNREADABLE_SOURCE: ("unreadable source", "build"),
    Code.UNSUPPORTED_CALL: ("recursive or indirect call", "language"),
    Code.UNSUPPORTED_CONSTRUCT: ("inexpressible construct", "language"),
    Code.SPIN_LOCK: ("spin lock", "language"),
    Code.DIVERGENT_BARRIER: ("divergent barrier", "language"),
    Code.LOCKSTEP: ("implicit lockstep", "language"),
}
_Place = tuple[str, int, int]


@dataclass
class Use:
    name: str
    family: str
    status: dict[str, Status] = field(default_factory=dict)
    """By target. One that is absent has ported it."""


@dataclass
class Survey:
    uses: list[Use]
    targets: dict[str, Outlook]
    unknown: list[tuple[str, str]]
    """A name and its place, for each use."""


def survey(sources: Sequence[Path], rule_sets: Sequence[RuleSet]) -> Survey:
    ports = {rules.target: translate(sources, rules) for rules in rule_sets}
    tokens = {path: Tokens(read_source(path)) for port in list(ports.values())[:1] for path in sorted(port.uses)}
    uses: dict[tuple[_Place, str], Use] = {}

    def note(place: _Place, name: str, family: str) -> Use:
        return uses.setdefault((place, name), Use(name, family))

    for path, each in tokens.items():
        for launch in launches(each):
            note(_place(path, each, each.start[launch.opening[0]]), LAUNCH, "launch")
        for asm in asm_statements(each):
            if asm.looks_like_ptx:
                note(_place(path, each, each.start[asm.span[0]]), PTX, "ptx")
    outlooks = {}
    for target, port in ports.items():
        at: dict[_Place, Use] = {}
        for path, listed in port.uses.items():
            for offset, name, family, status in listed:
                place = _place(path, tokens[path], offset)
                use = note(place, as_text(name), family)
                use.status[target] = max(status, use.status.get(target, status), key=STATUSES.index)
                at |= {place: use} if status == "unsupported" else {}
        blockers = []
        for found in port.diagnostics:
            place = found.path, found.line, found.column
            if found.code in _CONSTRUCTS or (found.unsupported and place not in at):
                at[place] = note(place, *_CONSTRUCTS.get(found.code, (_quoted(found), "runtime")))
                at[place].status[target] = found.code.severity
            if found.unsupported:
                topic = topic_of(at[place].name, at[place].family)
                blockers.append(topic.title if topic.is_library else at[place].name)
            elif found.blocks:
                blockers.append(_quoted(found))
        outlooks[target] = Outlook(not blockers, sorted(set(blockers)), port.diagnostics)
    return Survey(list(uses.values()), outlooks, list(_unknown(tokens, rule_sets, next(iter(ports.values())))))


def _quoted(found: Diagnostic) -> str:
    named = re.search("`(.*?)`", found.reason)
    return named[1] if named else found.code.value


def _place(path: Path, tokens: Tokens, offset: int) -> _Place:
    return shown_path(path), *tokens.position(offset)


def _unknown(tokens: dict[Path, Tokens], rule_sets: Sequence[RuleSet], port: Port) -> Iterator[tuple[str, str]]:
    names = {text for each in tokens.values() for text in set(each.text) if any_api_pattern().fullmatch(text)}
    names = names.difference(*(rules.names for rules in rule_sets), port.defines)
    for each in tokens.values() if names else ():
        names -= {word for macro in directives.macros(each) for word in (macro.name, *(macro.parameters or ()))}
        names -= {found.name for found in Structure(each).declarations(names)}
    for path, each in tokens.items() if names else ():
        for index, text in enumerate(each.text):
            if text in names and {each.at(index - 1), each.at(index + 1)}.isdisjoint({".", "->", "##"}):
                directive = each.directive_of(index)
                if directive is None or directive.name == "define":
                    yield text, "{}:{}:{}".format(*_place(path, each, each.start[index]))
