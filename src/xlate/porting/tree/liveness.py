"""Hold a port's diagnostics against the code that its build compiles, and report the includes that lead nowhere."""

import functools
import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from xlate.base.diagnostics import Code, Diagnostic, SwitchedOff
from xlate.cpp.model.files import Sources
from xlate.porting.port import Port, shown_path
from xlate.project.live.code import LiveCode
from xlate.project.references import ProjectFiles
from xlate.rules.rules import RuleSet, as_text

_SYSTEM_DIRECTORIES = (
    "usr/include usr/include/* usr/include/*-linux-gnu/*/ usr/include/c++/* usr/local/include "
    "usr/lib/gcc/*/*/include usr/lib/*/*/include"
).split()
_FROM_ELSEWHERE = ("hip/", "hipcub/", "sycl/", "torch/", "ATen/", "c10/", "pybind11/", "xlate_support/")
"""The target's compiler or PyTorch's build supplies these."""


@functools.cache
def _system_directories() -> list[str]:
    found = (str(each) for pattern in _SYSTEM_DIRECTORIES for each in Path("/").glob(pattern))
    return [*filter(os.path.isdir, found), *filter(None, os.environ.get("CPATH", "").split(os.pathsep))]


@functools.cache
def _is_installed(header: str) -> bool:
    """A machine without a compiler's headers cannot tell. The standard library's have no suffix."""
    if "." not in header or os.path.isfile(f"/usr/include/{header}") or not os.path.isfile("/usr/include/stdio.h"):
        return True
    return any(os.path.isfile(f"{directory}/{header}") for directory in _system_directories())


class Liveness:
    def __init__(self, projects: Sequence[ProjectFiles], units: Collection[Path], sources: Sources) -> None:
        self._projects = projects
        self._of = functools.cache(lambda project: LiveCode(project, units, sources))

    def set_aside(self, port: Port) -> None:
        """Move the blockers that no build compiles from the port's diagnostics to `switched_off`."""
        if not any(found.blocks for found in port.diagnostics):
            return
        paths, live = {shown_path(path): path for path in port.uses}, []
        for found in port.diagnostics:
            macros = self._switch(paths[found.path], found.line) if found.blocks and found.path in paths else None
            if macros is None:
                live.append(found)
            else:
                port.switched_off.append(SwitchedOff(found, macros))
        port.diagnostics = live

    def _switch(self, path: Path, line: int) -> tuple[str, ...] | None:
        switches = [self._of(each).switch(path, line) for each in self._projects if path in each.sources]
        return None if None in switches else max(filter(None, switches), default=())

    def missing_includes(self, rules: RuleSet) -> Iterator[Diagnostic]:
        """Without build files, the include path is not known."""
        # The rules for `modernize` leave CUDA's headers alone, and so do not list them.
        rules = RuleSet("hip") if rules.target == "cuda" else rules
        for project in (each for each in self._projects if each.build_files):
            names = {name for listed in project.unresolved.values() for name in listed}
            missing = {name for name in names if not rules.for_include(name) and not _may_exist(name, project)}
            live = self._of(project) if missing else None
            for file, include in live.includes if live else ():
                if include.name in missing and not (
                    live and live.names(Path(include.name).stem) and not include.angled
                ):
                    place = shown_path(file.path), *file.tokens.position(file.tokens.start[include.token])
                    yield _missing(place, as_text(include.name), is_angled=include.angled)


def _may_exist(header: str, project: ProjectFiles) -> bool:
    """Whether the system has a header, or the project has it somewhere or has a template for it."""
    if header.startswith(_FROM_ELSEWHERE) or (not header.startswith("..") and _is_installed(header)):
        return True
    name = header.rpartition("/")[2]
    is_near = any(os.path.isfile(f"{directory}/{header}") for directory in project.system_include_dirs)
    return is_near or any(path.name in (name, f"{name}.in", f"{name}.cmake") for path in project.own)


def _missing(place: tuple[str, int, int], name: str, *, is_angled: bool) -> Diagnostic:
    if is_angled:
        reason = f"`{name}` is neither in the project nor among this machine's headers"
        return Diagnostic(*place, Code.MISSING_HEADER, reason, "Install its library where the port is built.")
    return Diagnostic(*place, Code.MISSING_FILE, f"`{name}` does not exist", "Supply it and translate again.")
