"""The macros that a project's build defines, and the files that it names."""

import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from xlate.cpp.tokens import read_source
from xlate.project import projects
from xlate.project.builds import flags
from xlate.project.builds.makefile import Line, Word
from xlate.project.builds.nvcc_usage import NvccUsage, program_of, recipe_commands
from xlate.project.builds.reading import globs_sources, searches_for_sources
from xlate.project.live.branches import Truth, any_of
from xlate.project.live.cmake import commands_run
from xlate.project.live.make import MakeRun
from xlate.project.references import ProjectFiles

_WORD = re.compile(r"[\w+]+(?:-[\w+]+)*")
_DEFINE = re.compile(r"(?:-D|--define-macro=?)\s*([^\s]*)")
_RUNS_MAKE = re.compile(r"\$[({]MAKE[)}]|\bmake\b")
_TEMPLATE_DEFINE = re.compile(r"#\s*(?:cmakedefine(?:01)?|undef|define)\s+(\w+)")


@dataclass
class Definitions:
    certain: dict[str, str] = field(default_factory=dict)
    """The macros that every CUDA file gets, with their values."""
    possible: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    """Those of the build files, without the parts that are switched off."""
    searches: Truth = False
    """Whether the build looks for its sources, and so may compile those that it does not name."""

    def note_searches(self, are_made: Iterable[Truth]) -> None:
        self.searches = any_of([self.searches, *are_made])


def definitions(project: ProjectFiles) -> Definitions:
    found = Definitions()
    if project.configure_scripts:
        _add_text(found, " ".join(map(read_source, project.build_files)), may_compute=True)
    else:
        _from_make(project, found)
    _from_cmake(project, found)
    _add_text(found, " ".join(map(read_source, project.setup_scripts)), may_compute=True)
    found.note_searches(
        [None] if project.compiles_unnamed and (project.configure_scripts or project.setup_scripts) else []
    )
    for template in (path for path in project.own if path.suffix in (".in", ".cmake") and path.is_file()):
        found.possible.update(_TEMPLATE_DEFINE.findall(read_source(template)))
    found.possible.update(project.database_macros)
    return found


def _add_text(found: Definitions, text: str, *, may_compute: bool) -> None:
    """Where a build computes its flags, any of its words may become a macro."""
    values = _DEFINE.findall(text)
    words = {*_WORD.findall(text), *re.findall(r"\w+", text)}
    found.words |= words
    found.possible.update(name for value in values for name in re.findall(r"\w+", value))
    if may_compute or any(not re.match(r"\w+(?![\w$])", value) for value in values):
        found.possible |= words


def _from_make(project: ProjectFiles, found: Definitions) -> None:
    given: dict[str, str | None] = {
        name: value for name, equals, value in (word.partition("=") for word in project.settings.make_args) if equals
    }
    files, top = set(project.make_files), projects.makefile_of(project.directory)
    runs = [MakeRun(top, given, files)] if top and top in files else []
    text = _text(line for run in runs for line, _ in run.lines)
    if not runs or _RUNS_MAKE.search(_text(line for run in runs for line, _ in run.lines if line.kind == "recipe")):
        # The Makefile above may pass on any variable that it mentions.
        inherited = dict.fromkeys(_WORD.findall(text)) | given
        runs += (
            MakeRun(path, inherited, files) for path in sorted(files) if path != top and path.name in projects.MAKEFILES
        )
    arguments = [
        Line("assignment", tuple(Word(word, 0) for word in shlex.split(value or "")), name)
        for name, value in given.items()
    ]
    _add_text(found, _text([*arguments, *(line for run in runs for line, _ in run.lines)]), may_compute=False)
    found.note_searches(is_read for run in runs for line, is_read in run.lines if searches_for_sources(line))
    commands = [macros for run in runs for macros in _macros_of_commands(run, arguments)]
    found.certain |= set.intersection(*commands) if commands else ()


def _text(lines: Iterable[Line]) -> str:
    return " ".join(" ".join([line.variable, *(word.text for word in line.words)]) for line in lines)


def _macros_of_commands(run: MakeRun, arguments: list[Line]) -> Iterator[set[tuple[str, str]]]:
    """For each command with which nvcc may compile, the macros that it has for certain."""
    possible = NvccUsage([*arguments, *(line for line, _ in run.lines)])
    changing = {line.variable for line, is_read in run.lines if not is_read and line.operator not in ("", "+=")}
    certain = NvccUsage(
        [*arguments, *(line for line, is_read in run.lines if is_read and line.variable not in changing)]
    )
    for command in (each for line, _ in run.lines if line.kind == "recipe" for each in recipe_commands(line)):
        texts = possible.expanded(command)
        compiles = possible.only_compiles(command) or any(re.search(r"\.cu\b|\$[<^]", text) for text in texts)
        if possible.may_be_nvcc(program_of(command)) and compiles:
            yield set(_macros(flags.nvcc_to_clang(certain.expanded(command))))


def _macros(words: Iterable[str]) -> Iterator[tuple[str, str]]:
    defined = (re.fullmatch(r"-D(\w+)(?:=(.*))?", word) for word in words)
    return ((found[1], "1" if found[2] is None else found[2]) for found in defined if found)


def _from_cmake(project: ProjectFiles, found: Definitions) -> None:
    arguments = (re.fullmatch(r"-D(\w+)(?::\w+)?=(.*)", word) for word in project.settings.configure_args)
    given = {each[1]: each[2] for each in arguments if each}
    top, texts = Path(project.directory, "CMakeLists.txt"), list(given.values())
    for command, runs in commands_run(project.cmake_files, top, given):
        texts += command.texts if command.name not in ("option", "message", "if", "elseif") else ()
        found.note_searches([runs] if globs_sources(command) else [])
        if runs and command.name in ("add_definitions", "add_compile_definitions") and not project.make_files:
            found.certain |= _macros("-D" + text.removeprefix("-D") for text in command.texts)
    _add_text(found, " ".join(texts), may_compute=True)
