"""The knowledge of a whole program that the rewriting of each of its files needs."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

from xlate.cpp import limits
from xlate.cpp.syntax.directives import Macro
from xlate.cpp.tokens import Tokens, read_source
from xlate.porting.facts import FileFacts, References
from xlate.porting.passes.pasting import Pastes, find_pastes
from xlate.project import projects
from xlate.project.references import ProjectFiles
from xlate.rules.libraries import included_families
from xlate.rules.ownership import ProgramNames
from xlate.rules.rules import RuleSet


class Program:
    def __init__(self, project: ProjectFiles) -> None:
        self.names, self.pastes, self.references = ProgramNames(), Pastes(), References()
        self.aliases: dict[str, set[str]] = {}
        """For each name that a typedef or a macro makes stand for one other word, those words."""
        self.charset = project.charset
        self.already_ported, self.relocatable = False, project.relocatable
        self.has_makefile = bool(project.make_files) and not project.configure_scripts
        """Without one it is not known which files are compiled as CUDA."""


def summarize(
    project: ProjectFiles, facts: Mapping[Path, FileFacts], rules: RuleSet, tokens_of: Callable[[Path], Tokens]
) -> Program:
    program = Program(project)
    names = program.names
    macros: list[Macro] = []
    for path in facts:
        file = facts[path]
        macros += file.macros
        names.used |= file.used
        names.opened |= file.opened
        if file.references:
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
                names.families |= included_families(found[0].family)
            program.already_ported |= include.name.startswith(f"{rules.target}/") and include.depth <= 0
    names.macros = {macro.name for macro in macros}
    names.list_macros = {macro.name for macro in macros if "," in macro.body}
    for macro in macros:
        words = () if names.used.isdisjoint(macro.body) else zip(("", *macro.body), macro.body, strict=False)
        names.in_macros.update(word for before, word in words if word in names.used and before not in (".", "->"))
    foreign = (rules.plain(name) for name in names.used - names.macros - set(names.owners) if name.startswith("cuda"))
    program.already_ported &= rules.target != "cuda" and not any(rule and rule.to for rule in foreign)
    program.pastes = find_pastes(macros, [path for path in facts if not facts[path].refusal], tokens_of)
    return program


def cuda_units(project: ProjectFiles) -> set[Path]:
    """The files that nvcc compiles as CUDA, and so gives the runtime's header unasked."""
    units = set()
    for path in project.sources:
        suffix = os.path.splitext(path.name.removesuffix(projects.BACKUP))[1].lower()  # noqa: PTH122
        is_host = suffix in projects.HOST_UNITS and (project.compiles_all_as_cuda or _has(path, "__global__"))
        # A header that is ported by itself cannot count on the file that includes it.
        stands_alone = (
            project.in_place and path in project.own and (_has(path, "__global__") or _has(path, "__device__"))
        )
        if suffix in projects.CUDA_UNITS or is_host or stands_alone:
            units.add(path)
    return units


def _has(path: Path, word: str) -> bool:
    source = read_source(path) if path.stat().st_size <= limits.MAX_BYTES else ""
    return word in source and word in Tokens(source).text
