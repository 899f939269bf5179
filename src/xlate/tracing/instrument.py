"""Put probes and fixed seeds into the sources of a scratch copy. Every line keeps its number."""

import os
import shutil
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path

from xlate.cpp.edits import Edit, EditConflictError, apply_edits
from xlate.cpp.syntax.structure import Structure
from xlate.cpp.tokens import BOM, Tokens, read_source
from xlate.project import projects
from xlate.toolchains.model import Language
from xlate.tracing import calls, declarations, launches
from xlate.tracing.library import HEADERS
from xlate.tracing.seeds import seed_edits

_SUPPORT = "xlate_support"
_COMMON_MEMBERS = ("x", "y", "z", "w", "first", "second")


class Instrumentation(StrEnum):
    NONE = ""
    SEEDS = "seeded"
    PROBES = "traced"
    """With fixed seeds too."""


def takes_probes(project: Path, language: Language) -> bool:
    """SYCL has no calls to hook other than those of xlate's own support headers."""
    sources = filter(projects.is_source, projects.walk(project))
    return language != "sycl" or any(f"{_SUPPORT}/sycl" in read_source(path) for path in sources if path.is_file())


def instrument(tree: Path, language: Language, level: Instrumentation) -> None:
    """`tree` holds the copied files. The probes' headers go beside it."""
    paths = [path for path in projects.walk(tree) if projects.is_source(path) and not path.is_symlink()]
    files = {path: Tokens(read_source(path)) for path in paths if path.is_file() and _SUPPORT not in path.parts}
    probes = _Probes(list(files.values()), language, tree.with_name("trace")) if level is level.PROBES else None
    for path, tokens in files.items():
        try:
            edits = [*seed_edits(tokens), *(probes.edits(tokens) if probes else ())]
            text = apply_edits(tokens.source, edits)
        except EditConflictError:
            text = tokens.source
        if probes and (text != tokens.source or path.suffix.lower() not in projects.HEADERS):
            text = probes.with_includes(path, text)
        if text != tokens.source:
            # make must not take the file for newer than what the project ships as made from it.
            before = path.stat()
            path.write_bytes(text.encode("latin-1"))
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


class _Probes:
    def __init__(self, files: list[Tokens], language: Language, directory: Path) -> None:
        self._language, self._directory = language, directory
        self._aliases = {name: probe for tokens in files for name, probe in calls.aliases(tokens, language).items()}
        self._chevron_macros = {macro for tokens in files for macro in launches.chevron_macros(tokens).items()}
        members = sorted({*_COMMON_MEMBERS}.union(*map(declarations.member_names, files)))
        shutil.copytree(HEADERS, directory, ignore=shutil.ignore_patterns("runtime"), copy_function=shutil.copyfile)
        directory.chmod(0o755)
        (directory / "language.h").write_text(f"#define XLATE_TRACE_{language.upper()}\n")
        (directory / "members.h").write_text(
            "".join(f"#ifndef {n}\nXLATE_TRACE_MEMBER({n})\n#endif\n" for n in members)
        )

    def edits(self, tokens: Tokens) -> Iterator[Edit]:
        structure, sycl = Structure(tokens), self._language == "sycl"
        launched = launches.sycl_edits(tokens) if sycl else launches.chevron_edits(tokens, self._chevron_macros)
        found = [*calls.call_edits(tokens, self._language, self._aliases), *((at, [edit]) for at, edit in launched)]
        for index, edits in found:
            if sycl or tokens.directive_of(index) or structure.context(index).space != "device":
                yield from edits
        yield from declarations.variable_edits(tokens)

    def with_includes(self, path: Path, text: str) -> str:
        directory = os.path.relpath(self._directory, path.parent)
        end = "" if path.suffix.lower() in projects.HEADERS else f'\n\n#include "{directory}/backend.h"\n'
        return f'#include "{directory}/probes.h"\n#line 1\n{text.removeprefix(BOM)}{end}'
