"""What a project's build files say about it. Nothing is executed to find out."""

import functools
import os
import re
from collections.abc import Sequence
from pathlib import Path

from xlate.cpp import limits
from xlate.cpp.tokens import read_source
from xlate.project import projects
from xlate.project.builds import makefile
from xlate.project.builds.nvcc_usage import NvccUsage
from xlate.project.references import HERE, ProjectFiles, spelled_path, upward_paths

_SEARCH = re.compile(r"\$\((wildcard|shell find)|^vpath$|/[%*]\.")
_CHARSET = re.compile(r"""-finput-charset=[\\"']*([^\s,;>\\"']+)""")


class MakeFile:
    def __init__(self, base: Path, lines: list[makefile.Line]) -> None:
        self.base = base
        """The directory in which make reads it."""
        self.lines = lines
        """Its own lines and those of every file that is read with it."""

    @functools.cached_property
    def usage(self) -> NvccUsage:
        return NvccUsage(self.lines)


def _written_lines(path: Path) -> Sequence[makefile.Line]:
    """Of a Makefile.in, only the few lines that automake took from its author."""
    lines, model = makefile.parse(read_source(path)), path.with_suffix(".am")
    if path.suffix != ".in" or not model.is_file():
        return lines
    written = {tuple(word.text for word in line.words) for line in makefile.parse(read_source(model))}
    return [line for line in lines if tuple(word.text for word in line.words) in written]


class BuildReader:
    def __init__(self, project: ProjectFiles) -> None:
        self._project = project

    def read(self, files: list[Path], databases: list[Path]) -> None:
        project = self._project
        make_files = filter(self._is_readable, filter(projects.is_make_file, files))
        for path in sorted(make_files, key=lambda path: path.name not in projects.MAKEFILES):
            if path not in project.make_files:
                self._read_make(path)
        if (
            any(path.name.startswith("configure") for path in files)
            and projects.build_system(project.directory) == "autoconf"
        ):
            self._read_autotools(files)
        if cmake_files := list(filter(self._is_readable, filter(projects.is_cmake_file, files))):
            self._read_cmake({path: read_source(path) for path in cmake_files})
        if databases:
            from xlate.project.builds.compile_commands import command_lines

            for database in databases:
                for base, words in command_lines(database):
                    self._follow_words([self._relative(word, base) for word in words if not word.endswith(".o")], base)
                    self._note_charsets(words, database)

    def _is_readable(self, path: Path) -> bool:
        refusal = limits.TOO_LARGE if path.stat().st_size > limits.MAX_BYTES else limits.refuse_text(read_source(path))
        if refusal:
            self._project.unreadable[path] = refusal
        return refusal is None

    def _read_make(self, top: Path) -> None:
        shared = MakeFile(top.parent, [])
        pending = [top]
        while pending:
            path = pending.pop()
            lines = _written_lines(path)
            shared.lines.extend(lines)
            self._project.make_files[path] = shared
            for line in lines:
                texts = [word.text for word in line.words]
                if "cd" not in texts:
                    for word in (word for word in line.words if ".." in word.text):
                        self._project.references[path] += upward_paths(word.text, shared.base, word.start)
                if line.kind == "other" and texts[0] in ("include", "-include", "sinclude"):
                    variables = makefile.Variables(shared.lines)
                    named = (spelled_path(shared.base, name) for text in texts[1:] for name in variables.expand(text))
                    pending += [file for file in named if os.path.isfile(file) and file not in self._project.make_files]
        variables = shared.usage.variables
        self._project.compiles_unnamed |= any(
            line.variable == "VPATH" or _SEARCH.search(word.text) for line in shared.lines for word in line.words
        )
        self._project.relocatable |= shared.usage.relocatable
        for line in shared.lines:
            words = [text for word in line.words for text in variables.expand(word.text)]
            self._follow_words(words, shared.base)
            self._note_charsets(words, top)

    def _read_autotools(self, files: list[Path]) -> None:
        """What a Makefile includes depends on configure, so each is read with all fragments."""
        self._project.configure_scripts = set(filter(projects.is_configure_script, files))
        fragments = [
            made for path, made in self._project.make_files.items() if not path.name.lower().startswith("makefile")
        ]
        common = [line for made in fragments for line in made.lines]
        self._project.make_files = {
            path: MakeFile(made.base, [*made.lines, *common]) for path, made in self._project.make_files.items()
        }

    def _read_cmake(self, sources: dict[Path, str]) -> None:
        from xlate.project.builds import cmake

        has_project = any(
            c.name == "project" for c in cmake.commands(sources.get(self._project.directory / "CMakeLists.txt", ""))
        )
        if not (has_project and any(map(cmake.uses_cuda, sources.values()))):
            return
        self._project.cmake_files = set(sources)
        for path, source in sources.items():
            self._project.relocatable |= projects.compiles_separately(source)
            for command in cmake.commands(source):
                self._project.compiles_unnamed |= command.name in ("file", "aux_source_directory")
                prefix = "-I" * command.name.endswith("include_directories") + "-D" * command.name.endswith(
                    "compile_definitions"
                )
                self._follow_words([prefix + text.removeprefix(prefix) for text in command.texts if text], path.parent)
                self._note_charsets(command.texts, path)
                for word in command.arguments:
                    self._project.references[path] += upward_paths(word.text, path.parent, word.start)

    def _note_charsets(self, words: list[str], build_file: Path) -> None:
        """The flag may be anywhere in a word, as in `-Xcompiler=-Wall,-finput-charset=gbk`."""
        for name in _CHARSET.findall(" ".join(words)):
            self._project.named_charsets.setdefault(name, build_file)

    def _relative(self, word: str, base: Path) -> str:
        """A compilation database has absolute paths. Those near the project are followed like relative ones."""
        option, path = ("-I", word[2:]) if word.startswith("-I") else ("", word)
        near = path.startswith("/") and Path(path).is_relative_to(self._project.directory.parent)
        return option + os.path.relpath(path, base) if near else word

    def _follow_words(self, words: list[str], base: Path) -> None:
        for before, word in zip(["", *words], words, strict=False):
            if word[:1] != "-" and before[:1] != "-" and ".." not in word:
                continue
            self._project.compiles_all_as_cuda |= f"{before} {word}".endswith(("-x cu", "-x=cu"))
            if word.startswith("-D") and word not in self._project.defines:
                self._project.defines.append(word)
            if word.startswith("-I") or before in ("-I", "-isystem"):
                directory = spelled_path(base, re.sub(f"^(-I)?{HERE}?", "", word))
                if word[:3] != "-I/" and word[:1] != "/" and directory not in self._project.include_dirs:
                    self._project.include_dirs.append(directory)
            for reference in upward_paths(word, base) if ".." in word else ():
                self._project.take(reference.target)
