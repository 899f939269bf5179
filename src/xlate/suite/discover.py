"""What a benchmark runs and needs, read from its files. Nothing is executed."""

import glob
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from xlate.base.catalogue.libraries import libraries
from xlate.base.ranges import Ranges
from xlate.base.tables import LFS_POINTER
from xlate.cpp.syntax import directives
from xlate.cpp.syntax.conditions import dead_code
from xlate.cpp.tokens import Tokens, read_source
from xlate.project import config, projects
from xlate.project.builds import makefile
from xlate.project.builds.nvcc_usage import commands
from xlate.project.builds.reading import MakeFile
from xlate.project.references import ProjectFiles
from xlate.rules.rules import RuleSet

Data = Literal["", "missing", "packed", "download"]
_MPI_IN_BUILD = re.compile(r"(.*/)?(mpi(run|exec|cc|cxx|c\+\+|CC)|-lmpi\w*)")
_DOWNLOADS = re.compile(r"\b(wget|curl|gdown|git clone|git lfs|dvc pull)\b")
_ARCHIVE = re.compile(r".*\.(tar|tgz|zip|gz|bz2?|xz|zst|7z)")
_OUTPUT = re.compile(r"(?<![a-z])(out|result|log\b|dump)|^--?o$", re.IGNORECASE)
_FILE_NAME = re.compile(r"[^-\s$][^\s$=]*(\.[A-Za-z]\w{0,7}|/[^\s$]*)")
_LAUNCHER = re.compile(r"\$[({]\w+[)}]|mpirun|mpiexec|srun|-.*|\d+")
_TOOLKIT = {family: library for family, library in libraries().items() if library.toolkit}
_TOOLKIT_LINKS = frozenset(name for library in _TOOLKIT.values() for link in library.link for name in link.names)
_USUAL_LIBRARIES = re.compile(r"m|c|rt|dl|pthread|stdc\+\+\w*|g?omp|mpi\w*")
_OTHER_HEADERS = re.compile(r"(boost|Eigen|gsl|opencv2|hdf5|GL)[/.]")


@dataclass(frozen=True)
class Listing:
    """What `xlate suite list` shows of one benchmark."""

    name: str
    path: str
    """From the suite's root."""
    arguments: list[list[str]]
    """Those of each run."""
    mpi: bool
    data: Data
    missing: list[str]
    libraries: list[str]


def relative_name(project: Path, root: Path) -> str:
    return project.name if project == root else str(project.relative_to(root))


def describe(project: Path, root: Path, rules: RuleSet, config_file: Path | None, on_cpu: bool = False) -> Listing:
    files = ProjectFiles(project, projects.walk(project))
    top = projects.makefile_of(project)
    make_file = files.make_files[top] if top in files.make_files else MakeFile(project, [])
    lines, variables = make_file.lines, make_file.usage.variables
    words = {text for line in lines for word in line.words for text in variables.expand(word.text)}
    arguments = config.load(project, config_file).runs(on_cpu)
    arguments = list(_make_run(lines, variables)) if arguments is None else arguments
    includes = set(_includes(files))
    data, missing = _data(files, arguments, words)
    mpi = "mpi.h" in includes or any(_MPI_IN_BUILD.fullmatch(word.lstrip("@")) for word in words)
    libraries = _libraries(includes, words, rules)
    return Listing(project.name, relative_name(project, root), arguments, mpi, data, missing, libraries)


def _make_run(lines: list[makefile.Line], variables: makefile.Variables) -> Iterator[list[str]]:
    in_run = False
    for line in lines:
        if line.kind == "other" and any(":" in word.text for word in line.words):
            in_run = "run" in " ".join(word.text for word in line.words).partition(":")[0].split()
        for command in commands(line.words) if line.kind == "recipe" and in_run else ():
            texts = [word.text.lstrip("@") for word in command]
            start = next((n for n, text in enumerate(texts) if not _LAUNCHER.fullmatch(text)), None)
            if start is not None and "/" in texts[start]:
                given = " ".join(word for text in texts[start + 1 :] for word in variables.expand(text))
                try:
                    yield shlex.split(re.split(r"\s\d?[>|]", f" {given}")[0], comments=True)
                except ValueError:
                    yield given.split()


def _includes(files: ProjectFiles) -> Iterator[str]:
    """The headers from outside the project, except those under a condition that nothing turns on."""
    tokens = {path: Tokens(read_source(path), files.charset) for path in files.sources}
    defined = files.defined_macros
    defined |= {macro.name for each in tokens.values() for macro in directives.macros(each)}
    for path, each in tokens.items():
        tested = {text for d in each.directives if "if" in d.name for text in each.text[d.first + 2 : d.last]}
        switches = {name for name in tested - defined if name[0].isupper()} if files.make_files else set()
        dead = Ranges(dead_code(each, [dict.fromkeys(switches)]))
        for include in directives.includes(each):
            if include.name not in files.included[path] and not dead.holds(each.start[include.token]):
                yield include.name


def _libraries(includes: set[str], words: set[str], rules: RuleSet) -> list[str]:
    names = {word[2:] for word in words if re.fullmatch(r"-l[\w+.-]+", word)}
    names = {name for name in names - _TOOLKIT_LINKS if not _USUAL_LIBRARIES.fullmatch(name)}
    for header in includes:
        found = rules.for_include(header)
        if _OTHER_HEADERS.match(header) or (found and found[0].family not in _TOOLKIT):
            names.add(re.split(r"[/._]", header)[0])
    return sorted(names)


def _is_pointer(path: Path) -> bool:
    return path.is_file() and path.stat().st_size < 1024 and path.read_bytes().startswith(LFS_POINTER.encode())


def _data(files: ProjectFiles, arguments: list[list[str]], words: set[str]) -> tuple[Data, list[str]]:
    """How a benchmark's absent input files can be had, and their names.

    An argument is taken for an input if it looks like a file's name, and not like an output's.
    """
    project = files.directory
    stored = [path for path in (*files.own, *files.outside) if path.suffix == ".dvc" or _ARCHIVE.fullmatch(path.name)]
    stems = {path.name.partition(".")[0] for path in stored if path.parent == project}
    inputs = [
        word
        for run in arguments
        for before, word in zip(["", *run], (each.rpartition("=")[2] for each in run), strict=False)
        if (_FILE_NAME.fullmatch(word) or word in stems) and not _OUTPUT.search(Path(word).name)
        if not (before.startswith("-") and _OUTPUT.search(before))
    ]
    absent = [word for word in inputs if not glob.glob(word, root_dir=project)]  # noqa: PTH207
    pointers = [word for word in inputs if _is_pointer(project / word)]
    pointers += [str(path.relative_to(project)) for path in files.own if _is_pointer(path) and not inputs]
    # With no file among its arguments, a program still reads the data set that stands beside it.
    unfetched = [path for path in stored if path.suffix == ".dvc" and not path.with_suffix("").exists()]
    implied = [path.stem for path in unfetched if path.parent == project and not inputs]
    missing = list(dict.fromkeys([*absent, *pointers, *implied]))
    homes = (projects.normalized(project / word).parent for word in absent)
    nearby = [path for home in homes if home.is_dir() and not project.is_relative_to(home) for path in home.iterdir()]
    scripts = (read_source(path) for path in files.own if path.suffix == ".sh" and path.is_file())
    if not missing:
        return "", []
    if any(_ARCHIVE.fullmatch(path.name) and not _is_pointer(path) for path in (*stored, *nearby)) and not unfetched:
        return "packed", missing
    fetched = any(map(_DOWNLOADS.search, (*words, *scripts))) or any(path.suffix == ".dvc" for path in nearby)
    return "download" if pointers or unfetched or fetched else "missing", missing
