"""What a project's build files say about it. Nothing is executed to find out."""

import functools
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from xlate.cpp import encodings, limits
from xlate.cpp.tokens import read_source
from xlate.project import projects
from xlate.project.builds import cmake, flags, makefile
from xlate.project.builds.compile_commands import command_lines
from xlate.project.builds.nvcc_usage import NvccUsage
from xlate.project.live.systems import lines_on_linux
from xlate.project.paths import HERE, Reference, spelled_path, upward_paths

_SEARCH = re.compile(r"\$\((wildcard|shell find)|^vpath$|/[%*]\.(?!o\b|obj\b|d\b|exe\b)")
_CHARSET = re.compile(r"""-finput-charset=[\\"']*([^\s,;>\\"']+)""")
_COMPUTED_HOST_FLAGS = re.compile(
    r"""(-Xcompiler|--compiler-options)[ \t=,;"'\\]*((?<=["'])[^"'\n]*|[^\s"']*)(\$|@\w+@)"""
    r"|addprefix\s+(-Xcompiler|--compiler-options)"
)
_HOST_OPTIMIZATION = re.compile(rf"({flags.HOST_MATH.pattern}|-O[01sgz])\b")


@dataclass(eq=False)
class MakeFile:
    """A Makefile together with the fragments that it includes."""

    base: Path
    """The directory in which make reads it."""
    lines: list[makefile.Line]
    """Its own lines and those of every file that is read with it."""

    @functools.cached_property
    def usage(self) -> NvccUsage:
        return NvccUsage(self.lines)


@dataclass(eq=False)
class BuildFacts:
    """What the build files of the project in `directory` say."""

    directory: Path
    include_dirs: list[Path] = field(default_factory=list)
    make_files: dict[Path, MakeFile] = field(default_factory=dict)
    cmake_files: set[Path] = field(default_factory=set)
    """Empty unless the project's CMake build uses CUDA."""
    configure_scripts: set[Path] = field(default_factory=set)
    setup_scripts: set[Path] = field(default_factory=set)
    """The Python files that build an extension of PyTorch with CUDA."""
    system_include_dirs: list[str] = field(default_factory=list)
    """The absolute ones."""
    forced_includes: set[str] = field(default_factory=set)
    """The names of the files that `-include` gives."""
    marked_as_cuda: set[str] = field(default_factory=set)
    """The words of the CMake commands that give sources the language CUDA, without their directories."""
    database_macros: set[str] = field(default_factory=set)
    """Those that a compile_commands.json defines."""
    unreadable: dict[Path, limits.Refusal] = field(default_factory=dict)
    """The build files that cannot be read, and why."""
    references: dict[Path, list[Reference]] = field(default_factory=lambda: defaultdict(list))
    """For each file, the places where it spells a path that a port may have to change."""
    named_paths: list[Path] = field(default_factory=list)
    """The files and directories that the build names with `../`."""
    compiles_all_as_cuda: bool = False
    compiles_unnamed: bool = False
    """Whether the build searches for sources, so that any in a directory that it names may be compiled."""
    relocatable: bool = False
    """Whether device code is compiled separately and linked."""
    hides_host_flags: bool = False
    """Whether nvcc may get flags for host code alone that no `-Xcompiler` spells out."""
    forbids_fma: bool = False
    """Whether some build has `--fmad=false`."""
    fails_on_warnings: bool = False
    """Whether some build has `-Werror`."""
    defines: list[str] = field(default_factory=list)
    """The -D flags that the build may give."""
    named_charsets: dict[str, Path] = field(default_factory=dict)
    """Each value of -finput-charset, with a build file that gives it."""

    @functools.cached_property
    def charset(self) -> str | None:
        """The character set of the sources, where the build names one other than UTF-8."""
        known = filter(encodings.is_known, self.named_charsets)
        return next((name for name in known if not encodings.is_same(name, "utf-8")), None)

    @functools.cached_property
    def build_files(self) -> set[Path]:
        return {*self.make_files, *self.cmake_files, *self.configure_scripts, *self.setup_scripts}

    @property
    def defined_macros(self) -> set[str]:
        """The names in `defines`."""
        return {word[2:].partition("=")[0] for word in self.defines}


def _written_lines(path: Path) -> Sequence[makefile.Line]:
    """The lines of a Makefile that a person wrote. Of a Makefile.in, those are the few that its Makefile.am has too."""
    lines, model = lines_on_linux(read_source(path)), path.with_suffix(".am")
    if path.suffix != ".in" or not model.is_file():
        return lines
    written = {tuple(word.text for word in line.words) for line in makefile.parse(read_source(model))}
    return [line for line in lines if tuple(word.text for word in line.words) in written]


def globs_sources(command: cmake.Command) -> bool:
    return command.name == "aux_source_directory" or (
        command.name == "file" and "".join(command.texts[:1]).startswith("GLOB")
    )


def searches_for_sources(line: makefile.Line) -> bool:
    return line.variable == "VPATH" or any(_SEARCH.search(word.text) for word in line.words)


def _changes_directory(words: Sequence[str]) -> bool:
    return any(word.lstrip("@+-(") in ("cd", "pushd") for word in words)


class BuildReader:
    """Reads Makefiles, CMake files and compilation databases into a BuildFacts."""

    def __init__(self, project: BuildFacts) -> None:
        self._project = project
        self._sharing: dict[Path, list[MakeFile]] = {}
        """For each file, the Makefiles that read it. A fragment is rewritten in the light of them all."""

    def read(self, files: list[Path], databases: list[Path]) -> None:
        project = self._project
        make_files = filter(self._is_readable, filter(projects.is_make_file, files))
        for path in sorted(make_files, key=lambda path: (path.name not in projects.MAKEFILES, len(path.parts))):
            if path not in project.make_files:
                self._read_make(path)
        for path, readers in self._sharing.items():
            if len(readers) > 1:
                project.make_files[path] = MakeFile(readers[0].base, [line for each in readers for line in each.lines])
        if (
            any(path.name.startswith("configure") for path in files)
            and projects.build_system(project.directory) == "autoconf"
        ):
            self._read_autotools(files)
        if cmake_files := list(filter(self._is_readable, filter(projects.is_cmake_file, files))):
            self._read_cmake({path: read_source(path) for path in cmake_files})
        scripts = (path for path in files if path.name == "setup.py" and self._is_readable(path))
        project.setup_scripts = {path for path in scripts if "CUDAExtension" in read_source(path)}
        project.compiles_unnamed |= any("glob" in read_source(path) for path in project.setup_scripts)
        self._note_host_flags("\n".join(map(read_source, project.build_files)))
        for database in databases:
            for base, words in command_lines(database):
                self._follow_words([self._relative(word, base) for word in words if not word.endswith(".o")], base)
                self._note_charsets(words, database)
                project.database_macros.update(word[2:].partition("=")[0] for word in words if word[:2] == "-D")

    def _note_host_flags(self, text: str) -> None:
        """They may come from a variable, or be forwarded as unknown to nvcc, which CMake always asks for."""
        project = self._project
        forwards = bool(project.cmake_files) or "forward-unknown" in text
        project.hides_host_flags = bool(
            _COMPUTED_HOST_FLAGS.search(text) or (forwards and _HOST_OPTIMIZATION.search(text))
        )
        project.forbids_fma = re.search(r"-fmad[ =;]+false", text) is not None
        project.fails_on_warnings = re.search(r"-Werror(?![=-])", text) is not None

    def _is_readable(self, path: Path) -> bool:
        refusal = limits.TOO_LARGE if path.stat().st_size > limits.MAX_BYTES else limits.refuse_text(read_source(path))
        if refusal:
            self._project.unreadable[path] = refusal
        return refusal is None

    def _read_make(self, top: Path) -> None:
        """Read a Makefile and the fragments that it includes."""
        shared, pending, seen = MakeFile(top.parent, self._inherited(top)), [top], {top}
        while pending:
            path = pending.pop()
            lines = _written_lines(path)
            shared.lines.extend(lines)
            if earlier := self._project.make_files.get(path):
                self._sharing[path].append(shared)
            else:
                self._project.make_files[path], self._sharing[path] = shared, [shared]
            for line in lines:
                texts = [word.text for word in line.words]
                if not earlier and not _changes_directory(texts):
                    for word in (word for word in line.words if ".." in word.text):
                        self._project.references[path] += upward_paths(word.text, shared.base, word.start)
                if line.kind == "other" and texts[0] in ("include", "-include", "sinclude"):
                    variables = makefile.Variables(shared.lines)
                    spelled = (re.sub(f"^{HERE}", "", name) for text in texts[1:] for name in variables.expand(text))
                    named = {spelled_path(shared.base, name) for name in spelled} - seen
                    pending += filter(os.path.isfile, sorted(named))
                    seen |= named
        variables = shared.usage.variables
        self._project.compiles_unnamed |= any(map(searches_for_sources, shared.lines))
        self._project.relocatable |= shared.usage.relocatable
        for line in shared.lines:
            words = [text for word in line.words for text in variables.expand(word.text)]
            self._follow_words(
                [] if _changes_directory(words) and "cmake" in " ".join(words).lower() else words, shared.base
            )
            self._note_charsets(words, top)

    def _inherited(self, path: Path) -> list[makefile.Line]:
        """The assignments of the variables that the project's top Makefile exports, which runs the others."""
        top = projects.makefile_of(self._project.directory)
        if top is None or top == path or top not in self._project.make_files:
            return []
        exports = re.findall(r"(?m)^[ \t]*export\b([\w \t]*)", read_source(top))
        names, lines = set(" ".join(exports).split()), self._project.make_files[top].lines
        has_all = any(not each.strip() for each in exports)
        return [line for line in lines if line.kind == "assignment" and (has_all or line.variable in names)]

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
        has_project = any(
            c.name == "project" for c in cmake.commands(sources.get(self._project.directory / "CMakeLists.txt", ""))
        )
        if not (has_project and any(map(cmake.uses_cuda, sources.values()))):
            return
        self._project.cmake_files = set(sources)
        for path, source in sources.items():
            self._project.relocatable |= projects.compiles_separately(source)
            for command in cmake.commands(source):
                self._project.compiles_unnamed |= globs_sources(command)
                if "LANGUAGE CUDA" in " ".join(command.texts) and command.name != "set_target_properties":
                    self._project.marked_as_cuda.update(text.rpartition("/")[2] for text in command.texts)
                prefix = ""
                if command.name.endswith("include_directories"):
                    prefix = "-I"
                elif command.name.endswith("compile_definitions"):
                    prefix = "-D"
                self._follow_words([prefix + text.removeprefix(prefix) for text in command.texts if text], path.parent)
                self._note_charsets(command.texts, path)
                for word in command.arguments:
                    self._project.references[path] += upward_paths(word.text, path.parent, word.start)

    def _note_charsets(self, words: list[str], build_file: Path) -> None:
        """The flag may be anywhere in a word, as in `-Xcompiler=-Wall,-finput-charset=gbk`."""
        for name in _CHARSET.findall(" ".join(words)):
            self._project.named_charsets.setdefault(name, build_file)

    def _relative(self, word: str, base: Path) -> str:
        """`word` with a relative path for an absolute one near the project, as a compilation database has them."""
        option, path = ("-I", word[2:]) if word.startswith("-I") else ("", word)
        near = path.startswith("/") and Path(path).is_relative_to(self._project.directory.parent)
        return option + os.path.relpath(path, base) if near else word

    def _follow_words(self, words: list[str], base: Path) -> None:
        """Note the flags and the `../` paths among the words of a command that runs in `base`."""
        for before, quoted in zip(["", *words], words, strict=False):
            word = quoted[1:-1] if quoted.startswith(('"-I', "'-I")) else quoted
            if word[:1] != "-" and before[:1] != "-" and ".." not in word:
                continue
            self._project.compiles_all_as_cuda |= f"{before} {word}".endswith(("-x cu", "-x=cu"))
            if word.startswith("-D") and word not in self._project.defines:
                self._project.defines.append(word)
            if word.startswith("-I") or before in ("-I", "-isystem"):
                directory = spelled_path(base, re.sub(f"^(-I)?{HERE}?", "", re.sub(r"""["']|\\(?= )""", "", word)))
                if word[:3] != "-I/" and word[:1] != "/" and directory not in self._project.include_dirs:
                    self._project.include_dirs.append(directory)
                elif word.removeprefix("-I")[:1] == "/":
                    self._project.system_include_dirs.append(str(directory))
            if before in ("-include", "--pre-include"):
                self._project.forced_includes.add(word.rpartition("/")[2])
            if ".." in word:
                self._project.named_paths += [reference.target for reference in upward_paths(word, base)]
