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
from xlate.tracing import calls, declarations, launches, plain_sycl, templates
from xlate.tracing.library import HEADERS
from xlate.tracing.macro_calls import MacroCalls
from xlate.tracing.seeds import seed_edits

_SUPPORT = "xlate_support"
_COMMON_MEMBERS = ("x", "y", "z", "w", "first", "second")


class Instrumentation(StrEnum):
    NONE = ""
    SEEDS = "seeded"
    PROBES = "traced"
    """With fixed seeds too."""
    FIRST_PROBES = "traced-1"
    """Only those of the first release. More would number launches and copies otherwise than its recordings do."""

    @property
    def has_probes(self) -> bool:
        return self in (Instrumentation.PROBES, Instrumentation.FIRST_PROBES)


def instrument(tree: Path, language: Language, level: Instrumentation) -> None:
    """`tree` holds the copied files. The probes' headers go beside it."""
    paths = [path for path in projects.walk(tree) if projects.is_source(path) and not path.is_symlink()]
    program = program_of(tree, [path for path in paths if path.is_file() and _SUPPORT not in path.parts], language)
    probes = _Probes(program, language, tree.with_name("trace"), level) if level.has_probes else None
    for file in program.files:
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
    if probes:
        probes.write_macros()


def program_of(root: Path, paths: list[Path], language: Language) -> Program:
    files = [SourceFile(path, Tokens(read_source(path))) for path in paths]
    return Program(files, ProjectFiles(root, paths).included, calls.LibraryNames(language))


class _Probes:
    def __init__(self, program: Program, language: Language, directory: Path, level: Instrumentation) -> None:
        self._program, self._language, self._directory = program, language, directory
        self._has_all = level is Instrumentation.PROBES
        is_ported = any(f"{_SUPPORT}/sycl" in file.tokens.source for file in program.files)
        self._is_plain_sycl = language == "sycl" and not is_ported
        self._aliases = calls.aliases(program, language)
        self._macro_calls = MacroCalls(program, language, self._aliases)
        self._chevron_macros = {macro for file in program.files for macro in launches.chevron_macros(file)}
        members = set(_COMMON_MEMBERS)
        for file in program.files:
            with contextlib.suppress(RecursionError):  # the members of such a file count as bytes of unknown meaning
                members |= declarations.member_names(program, file)
        shutil.copytree(HEADERS, directory, ignore=shutil.ignore_patterns("runtime"), copy_function=shutil.copyfile)
        directory.chmod(0o755)
        runtime = "PLAIN_SYCL" if self._is_plain_sycl else language.upper()
        (directory / "language.h").write_text(f"#define XLATE_TRACE_{runtime}\n")
        (directory / "members.h").write_text(
            "".join(f"#ifndef {n}\nXLATE_TRACE_MEMBER({n})\n#endif\n" for n in sorted(members))
        )

    def edits(self, file: SourceFile) -> Iterator[Edit]:
        program = self._program
        if self._is_plain_sycl:
            yield from (edit for _, edits in plain_sycl.call_edits(program, file) for edit in edits)
            return
        for index, edits in self._around_calls(file):
            if self._language == "sycl" or program.spaces.at(file, index) != "device":
                yield from edits
        yield from declarations.variable_edits(program, file)
        if self._has_all:
            yield from templates.vector_edits(program, file)

    def _around_calls(self, file: SourceFile) -> Iterator[tuple[int, list[Edit]]]:
        program = self._program
        yield from calls.call_edits(program, file, self._language, self._aliases, has_all=self._has_all)
        if self._language == "sycl":
            yield from plain_sycl.call_edits(program, file, is_port=True)
            launched = launches.sycl_edits(file.tokens)
        else:
            launched = launches.chevron_edits(program, file, self._chevron_macros)
        for index, edit in launched:
            yield index, [edit, *(launches.argument_edits(program, file, edit) if self._has_all else ())]
        if self._has_all:
            yield from self._macro_calls.edits(file)
            yield from templates.call_edits(program, file)

    def write_macros(self) -> None:
        """Call it after the edits of all files."""
        (self._directory / "macro_calls.h").write_text(self._macro_calls.header())

    def with_includes(self, path: Path, text: str) -> str:
        directory = os.path.relpath(self._directory, path.parent)
        end = "" if path.suffix.lower() in projects.HEADERS else f'\n\n#include "{directory}/backend.h"\n'
        return f'#include "{directory}/probes.h"\n#line 1\n{text.removeprefix(BOM)}{end}'
