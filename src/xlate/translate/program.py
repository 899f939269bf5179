"""The knowledge of a whole program that the rewriting of each of its files needs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from xlate import projects
from xlate.rewrite.ownership import ProgramNames
from xlate.rewrite.rules import RuleSet
from xlate.syntax.directives import Macro
from xlate.translate.facts import FileFacts, References
from xlate.translate.pasting import Pastes, find_pastes
from xlate.translate.references import ProjectFiles


@dataclass
class Program:
    names: ProgramNames = field(default_factory=ProgramNames)
    aliases: dict[str, set[str]] = field(default_factory=dict)
    """For each name that a typedef or a macro makes stand for one other word, those words."""
    pastes: Pastes = field(default_factory=Pastes)
    references: References = field(default_factory=References)
    already_ported: bool = False
    relocatable: bool = False
    has_makefile: bool = False
    """Without one it is not known which files are compiled as CUDA."""


def summarize(project: ProjectFiles, facts: Mapping[Path, FileFacts], rules: RuleSet) -> Program:
    program = Program(
        relocatable=project.relocatable, has_makefile=bool(project.make_files) and not project.configure_scripts
    )
    names = program.names
    macros: list[Macro] = []
    for path in sorted(project.sources):
        file = facts[path]
        macros += file.macros
        names.used |= file.used
        names.opened |= file.opened
        program.references.update(file.references)
        names.declare(file.declarations)
        for derived, base in file.bases:
            names.bases[derived].add(base)
        for new, old in (
            *file.aliases,
            *((macro.name, macro.body[0]) for macro in file.macros if len(macro.body) == 1),
        ):
            program.aliases.setdefault(new, set()).add(old)
        for include in file.live_includes:
            if include.name not in project.included[path] and (found := rules.for_include(include.name)):
                names.families |= {found[0].family, found[0].family.removeprefix("handleless-")}
            program.already_ported |= include.name.startswith(f"{rules.target}/") and not include.conditional
    names.macros = {macro.name for macro in macros}
    names.list_macros = {macro.name for macro in macros if "," in macro.body}
    for macro in macros:
        words = zip(("", *macro.body), macro.body, strict=False)
        names.in_macros.update(word for before, word in words if word in names.used and before not in (".", "->"))
    foreign = (rules.plain(name) for name in names.used - names.macros - set(names.owners) if name.startswith("cuda"))
    program.already_ported &= rules.target != "cuda" and not any(rule and rule.to for rule in foreign)
    program.pastes = find_pastes(macros, project.sources)
    return program


def cuda_units(project: ProjectFiles, facts: Mapping[Path, FileFacts]) -> set[Path]:
    """The files that nvcc compiles as CUDA, and so gives the runtime's header unasked."""
    units = set()
    for path in project.sources:
        suffix = path.suffix.lower()
        forced = project.compiles_all_as_cuda or "__global__" in facts[path].used
        if suffix in projects.CUDA_UNITS or (forced and suffix in projects.HOST_UNITS):
            units.add(path)
    return units
