"""One program's uses of CUDA, and what each target makes of them. It is translated in memory to find out."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from xlate.base.diagnostics import Code, Diagnostic
from xlate.cpp.model.files import Sources
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.asm import asm_statements
from xlate.cpp.syntax.launches import launches
from xlate.cpp.syntax.names import is_pasted
from xlate.porting.port import shown_path
from xlate.porting.tree.translation import translate
from xlate.project.choices import Choices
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
    count: int = 1
    """The uses that every target ports are counted together."""


@dataclass
class Survey:
    uses: list[Use]
    targets: dict[str, Outlook]
    unknown: list[tuple[str, str]]
    """A name and its place, for each use."""


def survey(sources: Sequence[Path], rule_sets: Sequence[RuleSet], choices: Choices, reader: Sources) -> Survey:
    """The `reader` keeps all files."""
    reader.next_program()
    ports = {rules.target: translate(sources, rules, choices=choices, reader=reader) for rules in rule_sets}
    first, files = next(iter(ports.values())), reader.kept()
    surveyed = [files[path] for path in sorted(first.uses)]
    uses: dict[tuple[_Place, str], Use] = {}

    shown = {file: shown_path(path) for path, file in files.items()}

    def place_of(file: SourceFile, offset: int) -> _Place:
        return shown[file], *file.tokens.position(offset)

    def note(place: _Place, name: str, family: str) -> Use:
        return uses.setdefault((place, name), Use(name, family))

    for file in surveyed:
        for launch in launches(file.tokens):
            note(place_of(file, file.tokens.start[launch.opening[0]]), LAUNCH, "launch")
        for asm in asm_statements(file.tokens):
            if asm.looks_like_ptx:
                note(place_of(file, file.tokens.start[asm.span[0]]), PTX, "ptx")
    outlooks = {}
    for target, port in ports.items():
        at: dict[_Place, Use] = {}
        off = {(each.diagnostic.path, each.diagnostic.line) for each in port.switched_off}
        for path, listed in port.uses.items():
            for offset, name, family, status in listed:
                if status == "ported":
                    continue
                place = place_of(files[path], offset)
                if status == "unsupported" and place[:2] in off:
                    continue
                use = note(place, as_text(name), family)
                use.status[target] = max(status, use.status.get(target, status), key=STATUSES.index)
                if status == "unsupported":
                    at[place] = use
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
        outlooks[target] = Outlook(
            not blockers, sorted(set(blockers)), port.diagnostics, min(port.doubles, default=None), port.switched_off
        )
    ported = Counter[tuple[str, str]]()
    for path in {path for port in ports.values() for path in port.uses}:
        every = [use for port in reversed(ports.values()) for use in port.uses.get(path, ())]
        families = {(offset, name): family for offset, name, family, status in every if status == "ported"}
        for offset, name in {use[:2] for use in every if use[3] != "ported"}:
            if (place_of(files[path], offset), as_text(name)) in uses:
                families.pop((offset, name), None)
        ported.update((name, family) for (_, name), family in families.items())
    counted = [*uses.values(), *(Use(as_text(name), family, count=n) for (name, family), n in sorted(ported.items()))]
    program = Program(files.values(), first.included, sources=reader)
    return Survey(counted, outlooks, list(_unknown(program, surveyed, rule_sets, first.defines)))


def _quoted(found: Diagnostic) -> str:
    named = re.search("`(.*?)`", found.reason)
    return named[1] if named else found.code.value


def _unknown(
    program: Program, files: Sequence[SourceFile], rule_sets: Sequence[RuleSet], defines: Collection[str]
) -> Iterator[tuple[str, str]]:
    """The uses of names that look like CUDA's, and that no rule, declaration, macro or `-D` explains."""
    macros = {macro.name for file in program.files for macro in file.macros}
    for file in files:
        names = set(filter(any_api_pattern().fullmatch, file.tokens.words))
        for index in file.tokens.find_any(names.difference(macros, defines, *(rules.names for rules in rule_sets))):
            if not file.is_code(index) or is_pasted(file.tokens, index) or program.names.is_member_access(file, index):
                continue
            if not program.names.meaning(file, index).candidates:
                line, column = file.tokens.position(file.tokens.start[index])
                yield file.tokens.text[index], f"{shown_path(file.path)}:{line}:{column}"
