"""Put probes and fixed seeds into the sources of a scratch copy. Every line keeps its number."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path

from xlate.cpp.edits import Edit, EditConflictError, apply_edits
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.tokens import BOM, Tokens, read_source
from xlate.project import projects
from xlate.project.references import ProjectFiles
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
    paths = [path for path in paths if path.is_file() and _SUPPORT not in path.parts]
    files = [SourceFile(path, Tokens(read_source(path))) for path in paths]
    program = Program(files, ProjectFiles(tree, paths).included, calls.LibraryNames(language))
    probes = _Probes(program, language, tree.with_name("trace")) if level is level.PROBES else None
    for file in files:
        path, tokens = file.path, file.tokens
        try:
            edits = [*seed_edits(program, file), *(probes.edits(file) if probes else ())]
            text = apply_edits(tokens.source, edits)
        except (EditConflictError, RecursionError):
            text = tokens.source
        if probes and (text != tokens.source or path.suffix.lower() not in projects.HEADERS):
            text = probes.with_includes(path, text)
        if text != tokens.source:
            # make must not take the file for newer than what the project ships as made from it.
            before = path.stat()
            path.write_bytes(text.encode("latin-1"))
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


class _Probes:
    def __init__(self, program: Program, language: Language, directory: Path) -> None:
        self._program, self._language, self._directory = program, language, directory
        self._aliases = calls.aliases(program, language)
        self._chevron_macros = {macro for file in program.files for macro in launches.chevron_macros(file)}
        members = set(_COMMON_MEMBERS)
        for file in program.files:
            with contextlib.suppress(RecursionError):  # the members of such a file count as bytes of unknown meaning
                members |= declarations.member_names(program, file)
        shutil.copytree(HEADERS, directory, ignore=shutil.ignore_patterns("runtime"), copy_function=shutil.copyfile)
        directory.chmod(0o755)
        (directory / "language.h").write_text(f"#define XLATE_TRACE_{language.upper()}\n")
        (directory / "members.h").write_text(
            "".join(f"#ifndef {n}\nXLATE_TRACE_MEMBER({n})\n#endif\n" for n in sorted(members))
        )

    def edits(self, file: SourceFile) -> Iterator[Edit]:
        program, sycl = self._program, self._language == "sycl"
        launched = (
            launches.sycl_edits(file.tokens) if sycl else launches.chevron_edits(program, file, self._chevron_macros)
        )
        found = [
            *calls.call_edits(program, file, self._language, self._aliases),
            *((at, [edit]) for at, edit in launched),
        ]
        for index, edits in found:
            if sycl or program.spaces.at(file, index) != "device":
                yield from edits
        yield from declarations.variable_edits(program, file)

    def with_includes(self, path: Path, text: str) -> str:
        directory = os.path.relpath(self._directory, path.parent)
        end = "" if path.suffix.lower() in projects.HEADERS else f'\n\n#include "{directory}/backend.h"\n'
        return f'#include "{directory}/probes.h"\n#line 1\n{text.removeprefix(BOM)}{end}'
