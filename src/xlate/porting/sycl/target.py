"""SYCL as a target: new file names, and the headers through which a port includes its support."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from xlate.base.locations import SUPPORT
from xlate.base.workers import parallel_map
from xlate.cpp.edits import line_end
from xlate.cpp.model.reading.source import SourceFile
from xlate.porting import support
from xlate.porting.builds.compiler import BuildEdits, Compiler
from xlate.porting.draft import Draft, ProjectJob
from xlate.porting.job import Context, Outcome, Rewritten, draft_project
from xlate.porting.port import Port, PortFile, shown_path
from xlate.porting.sycl import c_files, file_names, includes
from xlate.porting.sycl.makefile import THROUGH_POINTERS, Needs, SyclAutomakefile, SyclMakefile, icpx
from xlate.porting.sycl.own_names import stand_ins
from xlate.porting.sycl.passes import PASSES
from xlate.porting.target import Target
from xlate.porting.tree.layout import Layout
from xlate.project import projects
from xlate.project.references import ProjectFiles
from xlate.rules.libraries import is_sycl_library
from xlate.rules.rules import RuleSet

# Names such as SYCL's headers give to their own variables and template parameters.
_MAY_COLLIDE = re.compile(r"[A-Z][A-Z0-9]{0,2}|(?!_)\w*[a-z]\w*")
# The same in the header that icpx itself puts before each file. Only -include gets ahead of that.
_COLLIDES_AT_ONCE = re.compile(r"-D(N|T|I|AS|KNT|Name|Cond|Func)(=.*)?")
_C_CALLS = "sycl_c_calls.cpp"
_SUPPORT_USE = re.compile(r"xlate::|XLATE_ASSERT|SYCL_EXTERNAL")


class _Support(NamedTuple):
    """What one program needs of the support headers."""

    headers: set[str]
    stand_ins: list[str]
    options: list[str]
    macros: set[str]
    portable: set[Path]
    """Files whose device functions a host compiler sees too, by way of macros for the qualifiers."""
    c_names: set[str] | None
    """What its C files use of their interface. None if it has none that are compiled as C."""


def _rewrite_project(job: ProjectJob, context: Context) -> tuple[Outcome, _Support]:
    draft, outcome = draft_project(PASSES, job, context, all_files=True)
    kept = draft.analysis(stand_ins).values() if draft.kept else ()
    headers = {each.header for each in kept if each.header}.union(*(e.headers | e.root_headers for e in draft.units))
    portable = {unit.file.path for unit in draft.units if _has_qualifier_macro(draft, unit.file)}
    texts = [each.text for each in kept if each.text]
    in_c = draft.analysis(c_files.CFiles)
    c_names = None if in_c.needs_cxx or not job.project.c_files else in_c.used
    headers.update([*c_files.library_headers(c_names), *c_files.SHARED] if c_names is not None else ())
    return outcome, _Support(headers, texts, draft.options, set(draft.program.files.macros), portable, c_names)


def _for_c(used: set[str]) -> dict[str, str]:
    needed = [includes.RUNTIME, *map(includes.library_name, c_files.library_headers(used))]
    source = f'// For a program without other C++.\n#include "{c_files.CALLS}"\n'
    return {
        c_files.HEADER: c_files.header(used),
        c_files.CALLS: "\n".join(c_files.calls(used, needed)),
        _C_CALLS: source,
    }


def _has_qualifier_macro(draft: Draft, file: SourceFile) -> bool:
    return any(map(file.is_code, file.tokens.find_any(draft.program.files.outline(file).qualifier_macros)))


class SyclTarget(Target):
    effort = 4

    def __init__(self, layout: Layout, port: Port, units: Collection[Path], rules: RuleSet) -> None:
        super().__init__(layout, port, units, rules)
        self._programs: dict[ProjectFiles, _Support] = {}
        self._users: dict[ProjectFiles, list[Path]] = {}
        self._suffixes = file_names.choose_suffixes(layout.projects)
        layout.suffixes = {path: new[path.suffix] for path, new in self._suffixes.items() if path.suffix in new}
        port.spellings |= {layout.place(path).name: path.name for path in layout.suffixes}

    def rewrite(self, work: Sequence[ProjectJob], context: Context, jobs: int) -> Iterator[tuple[Path, Rewritten]]:
        done = parallel_map(_rewrite_project, work, context, jobs)
        for job, (outcome, needed) in zip(work, done, strict=True):
            self.outcomes[job.project] = outcome
            if job.owned:
                self._programs[job.project] = needed
            yield from outcome.files.items()

    def finished_source(self, path: Path) -> str:
        own = self.rewritten[path]
        first = None if own.untouched else self._first_header(path)
        names = [*filter(None, [first]), *([] if own.untouched else self._libraries(path))]
        lines = (f'#include "{self._support(path, name)}"{line_end(own.head + own.tail)}' for name in names)
        text = own.head + "".join(lines) + own.tail
        if own.has_runtime:
            text = text.replace(f'"{includes.PLACEHOLDER}"', f'"{self._support(path, includes.RUNTIME)}"')
        return text

    def _libraries(self, path: Path) -> list[str]:
        """The headers of libraries, and of the user's rules, that a file needs.

        A unit also includes those of its headers, so that they are read before any of the program's macros.
        """
        files = [path] if path.suffix.lower() in projects.HEADERS else self.layout.owner[path].reachable([path])
        used = {header for file in files for header in self.rewritten[file].headers}
        libraries = sorted(map(includes.library_name, filter(is_sycl_library, used)))
        return libraries + sorted({header for file in files for header in self._own_headers(file)})

    def _own_headers(self, path: Path) -> set[str]:
        """The headers of the user's rules that applied in a file."""
        file = self.rewritten[path]
        return self.rules.user.headers.keys() & (file.headers | file.root_headers)

    def _first_header(self, path: Path) -> str | None:
        if path in self.units:
            reached = (self.rewritten[file] for file in self.layout.owner[path].reachable([path]))
            uses_cuda = any(file.families or file.headers or file.root_headers for file in reached)
            return includes.KERNELS if uses_cuda else "sycl/implicit.h"
        is_host_unit = path.suffix.lower() in projects.HOST_UNITS
        return includes.RUNTIME if is_host_unit and self._reaches_portable_code(path) else None

    def _reaches_portable_code(self, path: Path) -> bool:
        project = self.layout.owner[path]
        portable = project.reachable([path]) & self._programs[project].portable
        return path.suffix != ".c" and any(_SUPPORT_USE.search(self.rewritten[file].tail) for file in portable)

    def _support(self, path: Path, header: str, base: Path | None = None) -> str:
        """How a file names one of its project's support headers, from its own directory or from `base`."""
        project = self.layout.owner[path]
        home, program = self.layout.place(project.directory), self._programs[project]
        directory = home / support.DIRECTORY
        if directory / includes.RUNTIME not in self.port.files:
            macros = project.defined_macros
            macros |= program.macros if self._host_users(project) else set()
            hidden = sorted(filter(_MAY_COLLIDE.fullmatch, macros))
            own = program.headers & self.rules.user.headers.keys()
            has_c = program.c_names is not None and any(user.suffix == ".c" for user in self._host_users(project))
            texts = {
                includes.RUNTIME: includes.runtime_header(program.headers - own, hidden, program.options, has_c),
                includes.KERNELS: includes.kernels_header(program.stand_ins, hidden, own, has_c),
            }
            for library in filter(is_sycl_library, program.headers):
                texts[includes.library_name(library)] = includes.library_header(library, hidden, has_c)
            texts |= _for_c(program.c_names or set()) if has_c else {}
            for name, text in texts.items():
                self.port.files[directory / name] = PortFile(
                    SUPPORT / "sycl/runtime.h", text.encode("latin-1"), generated=True
                )
            self._carry({"sycl/kernels.h", *program.headers}, project)
        return os.fsencode(os.path.relpath(directory / header, self.layout.place(base or path.parent))).decode(
            "latin-1"
        )

    def _host_users(self, project: ProjectFiles) -> list[Path]:
        """The files that are compiled as host code, and may include SYCL's headers."""
        if project in self._users:
            return self._users[project]
        hosts = (
            path for path in project.sources if path.suffix.lower() in projects.HOST_UNITS and path not in self.units
        )
        self._users[project] = [
            path
            for path in hosts
            if any(self.rewritten[file].has_runtime for file in project.reachable([path]))
            or self._reaches_portable_code(path)
            or (path.suffix != ".c" and any(map(self._own_headers, project.reachable([path]))))
        ]
        return self._users[project]

    def _needs(self, project: ProjectFiles, forced: str = "") -> Needs:
        users = self._host_users(project)
        program, c_users = self._programs.get(project), [user for user in users if user.suffix == ".c"]
        as_cxx = project.compiles_all_as_cuda or bool(c_users and program and program.c_names is None)
        return Needs(
            len(users) > len(c_users),
            as_cxx,
            forced,
            program.headers if program else (),
            bool(c_users),
            bool(program and THROUGH_POINTERS in program.options),
            plain_sources={path.name for path in project.sources} - {path.name for path in (*users, *self.units)},
            fails_on_warnings=project.fails_on_warnings,
        )

    def makefile(self, path: Path, source: str) -> BuildEdits:
        project = self.layout.owner[path]
        make, forced = project.make_files[path], ""
        is_new = project in self._programs and not self.outcomes[project].already_ported
        if is_new and any(map(_COLLIDES_AT_ONCE.fullmatch, project.defines)):
            forced = self._support(path, includes.RUNTIME, make.base)
        rewriter = SyclAutomakefile if project.configure_scripts else SyclMakefile
        needs = self._needs(project, forced)
        if needs.c_code_calls_sycl and not needs.c_code_uses_sycl and project.sources.isdisjoint(self.units):
            needs = replace(needs, linked_source=self._support(path, _C_CALLS, make.base))
        return rewriter(shown_path(path), source, make.usage, project, needs)

    def compiler(self, project: ProjectFiles) -> Compiler:
        return icpx(project, self._needs(project), self._suffixes[min(project.build_files)][".cu"])

    def finished_build_file(self, path: Path, moved: str, ported: str) -> str:
        return file_names.rename_in_makefile(ported, self._suffixes[path])
