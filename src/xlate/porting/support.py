"""The support headers that a port carries with it."""

import functools
import os
import re
from collections.abc import Iterable
from pathlib import Path

from xlate.base.locations import SUPPORT
from xlate.cpp.edits import Edit, apply_edits
from xlate.cpp.model.program import Program, program_of
from xlate.cpp.model.reading.entities import Entity
from xlate.cpp.syntax import directives
from xlate.porting.port import PortFile
from xlate.porting.tree.layout import Layout
from xlate.project import projects
from xlate.project.references import ProjectFiles
from xlate.rules.engine import apply_rules
from xlate.rules.ownership import LibraryNames, Ownership
from xlate.rules.rules import RuleSet, UserRules, as_source
from xlate.rules.unit import Unit

DIRECTORY = projects.SUPPORT
WRITTEN_IN_CUDA = "cuda/"
"""These headers serve every target, and are translated by the rules like a program's own."""
_LOCAL_INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)


@functools.cache
def _with_dependencies(header: str) -> frozenset[str]:
    path = SUPPORT / header
    names = (os.path.relpath(path.parent / name, SUPPORT) for name in _LOCAL_INCLUDE.findall(path.read_text()))
    return frozenset({header}).union(*map(_with_dependencies, names))


@functools.cache
def header_file(header: str) -> PortFile:
    return PortFile(SUPPORT / header, (SUPPORT / header).read_bytes(), generated=True)


def closure(headers: Iterable[str], user: UserRules) -> list[str]:
    """`headers` and the support headers that they include. Those of the user's rules count as support headers."""
    return sorted(
        {name for header in headers for name in user.needed_headers.get(header) or _with_dependencies(header)}
    )


def own_header_file(origin: Path, place: Path, layout: Layout, project: ProjectFiles) -> PortFile:
    """A header of the user's rules, for `place`. If the project has that file too, this only includes it."""
    if origin not in project.sources and layout.owner.get(origin) is not project:
        return PortFile(origin, origin.read_bytes(), generated=True)
    spelled = os.fsencode(os.path.relpath(layout.place(origin), place.parent))
    return PortFile(origin, b'#include "%b"\n' % spelled, generated=True)


def include_line(header: str, home: Path, including: Path) -> str:
    """The directive with which the file `including` reaches a header of the project at `home`."""
    spelled = os.path.relpath(f"/{home}/{DIRECTORY}/{header}", f"/{including}/..")
    return f'#include "{os.fsencode(spelled).decode("latin-1")}"'


class _AllCudas(Ownership):
    """A support header defines CUDA's names, so that they are renamed where it declares them too."""

    def __init__(self, program: Program, rules: RuleSet, used: Iterable[str]) -> None:
        """`used` are the names of the program that gets the header, which decide between rules."""
        super().__init__(program, rules)
        self.used, self.families = set(used), {"runtime", "device"}

    def declared(self, name: str) -> list[Entity]:
        return []


def translated(header: str, rules: RuleSet, used: Iterable[str]) -> tuple[str, set[str]]:
    """A header for a program that has the names `used`, and the support headers that it then needs."""
    program, file = program_of((SUPPORT / header).read_text(), LibraryNames(rules))
    tokens, unit = file.tokens, Unit(header, file, _AllCudas(program, rules, used))
    for include in directives.includes(tokens):
        if found := rules.for_include(include.name):
            rule, start = found[0], tokens.start[include.token - 2]
            unit.headers.update([rule.header] if rule.header else [])
            unit.headers.update([] if rule.to else [f"{rules.target}/runtime.h"])
            lines = [*(f"#define {macro} 1" for macro in rule.defines), f"#include <{rule.to}>"]
            unit.edits.append(Edit(start, tokens.end(include.token), ("\n".join(lines) if rule.to else "",), rule.id))
    apply_rules(unit)
    unit.headers.discard(header)
    unit.insert(
        directives.top_of_file(tokens),
        "",
        "".join(f'\n#include "../{as_source(name)}"' for name in sorted(unit.headers)),
    )
    return apply_edits(tokens.source, unit.edits), unit.headers
