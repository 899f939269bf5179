"""Watch builds and runs, and gather what they read from outside their scratch copies."""

import contextlib
import os
import re
import stat
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from xlate.base.locations import PACKAGE, cache_dir, toolchains_dir
from xlate.building import environment
from xlate.building.reads import inputs
from xlate.building.reads.inputs import Inputs, Survey
from xlate.building.reads.library import library

_PROGRAM, _READ, _SOUGHT, _WRITTEN, _VARIABLE = "prlwv"
"""The letters of recorder.cpp's notes."""
_LOG, _GCC_HEADERS, _CLANG_HEADERS = "log", "gcc.d", "clang.txt"
_OWN_PARTS_OF_CACHE = ("builds", "emulator", "hip-nvidia", "ports", "reads", "runs", "trace")
# The kernel's files, and the caches that drivers and compilers keep for themselves.
_NO_INPUT = re.compile(
    r"/(proc|sys|dev(?!/shm/))(/|$)"
    r"|.*/(\.nv|ComputeCache|neo_compiler_cache|libsycl_cache|\.cache/(comgr|pocl)|\.?s?ccache(-tmp)?|__pycache__)(/|$)"
)
_SPLITS_A_LIST = re.compile(r"[\s:]")


class Witness:
    """Gathers the inputs of one build, or of all builds and runs of one verification. It is safe in threads."""

    def __init__(self) -> None:
        self._started = 0
        """When the first thing was watched."""
        self._uses: dict[str, str] = {}
        """For each path, the letters of its notes in the order in which each first came."""
        self._variables: set[str] = set()
        self._parts: list[Inputs] = []
        self._is_over, self._lock = False, threading.Lock()
        places = (PACKAGE, toolchains_dir(), *(cache_dir() / name for name in _OWN_PARTS_OF_CACHE))
        self._covered = tuple(f"{spelled}/" for place in places for spelled in (place, os.path.realpath(place)))
        """The keys of builds and results stand for what is in these."""

    def add(self, known: Inputs) -> None:
        with self._lock:
            self._parts.append(known)

    @contextlib.contextmanager
    def watching_build(self, root: Path, variables: Mapping[str, str]) -> Iterator[Mapping[str, str]]:
        """Yields the environment for the steps of a build in `root`.

        gcc and clang list their headers when these variables ask them to, whoever runs them. That also serves where
        the library cannot be loaded. The library sees the rest: linkers, make, and headers that were sought in vain.
        """
        with self._log_directory() as name:
            asked = {"CC_PRINT_HEADERS": "1", "CC_PRINT_HEADERS_FILE": f"{name}/{_CLANG_HEADERS}"}
            if " " not in name:
                asked["SUNPRO_DEPENDENCIES"] = f"{name}/{_GCC_HEADERS}"
            yield {**_preloading(variables, Path(name)), **asked}
            self._take([*_notes(Path(name)), *((_READ, path) for path in _headers(Path(name)))], root, for_build=True)

    @contextlib.contextmanager
    def watching_run(self, root: Path, variables: Mapping[str, str]) -> Iterator[Mapping[str, str]]:
        """Yields the environment for a run of a program in `root`. After `conclude` nothing is added to it."""
        if self._is_over:
            yield variables
            return
        with self._log_directory() as name:
            yield _preloading(variables, Path(name))
            notes, inside = _notes(Path(name)), f"{os.path.realpath(root)}/"
        self._take(notes, root, for_build=False)
        # A static program does not load the library, nor does one whose recipe sets LD_PRELOAD anew.
        if not any(kind == _PROGRAM and path.startswith(inside) for kind, path in notes):
            self.add(Inputs(are_known=False))

    def _log_directory(self) -> "tempfile.TemporaryDirectory[str]":
        self._started = self._started or time.time_ns()
        return tempfile.TemporaryDirectory(prefix="xlate-reads-")

    def _take(self, notes: list[tuple[str, str]], root: Path, *, for_build: bool) -> None:
        inside = f"{root}/", f"{os.path.realpath(root)}/"
        # make and CMake list the directories that they pass through.
        passed = {tempfile.gettempdir(), *(str(parent) for each in inside for parent in Path(each).parents)}
        # make and shells check whether these are still right.
        called_from = os.environ.get("PWD"), os.environ.get("OLDPWD")
        with self._lock:
            for kind, name in dict.fromkeys(notes):
                if kind == _VARIABLE:
                    if environment.may_matter(name, for_build=for_build):
                        self._variables.add(name)
                    continue
                if name.startswith(inside):
                    name = os.path.realpath(name)  # a build may have made a link to a file outside
                plain = os.path.normpath(name)
                if name[:1] != "/" or f"{plain}/".startswith((*inside, *self._covered)) or _NO_INPUT.match(plain):
                    continue
                if not ((for_build and plain in passed) or (kind == _SOUGHT and plain in called_from)):
                    # After a link, `..` does not lead where the spelling says.
                    path, use = name if "/.." in name else plain, _READ if kind == _PROGRAM else kind
                    if use not in self._uses.setdefault(path, ""):
                        self._uses[path] += use

    def conclude(self) -> Inputs:
        """Stop watching, and take the state of all that was read."""
        with self._lock:
            self._is_over, paths, parts = True, self._uses, self._parts
            self._uses, self._parts = {}, []
        survey, found, are_known = Survey(), Inputs(), True
        for path, uses in paths.items():
            if uses[0] == _WRITTEN or (_WRITTEN in uses and _READ not in uses):
                continue  # an output
            status = survey.status(path)
            if _READ not in uses or status is None:
                first = _first_absent(path, survey)
                found.sought[first] = survey.presence(first)
                continue
            found.files[path] = survey.stamp(path), survey.content(path)
            is_own_work = _WRITTEN in uses.partition(_READ)[0]
            is_stream = not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode))
            if is_stream or (status.st_ctime_ns > self._started and not is_own_work):
                are_known = False
        found.variables.update((name, inputs.variable(name)) for name in sorted(self._variables))
        return Inputs.union([*parts, found, Inputs(are_known=are_known)])


def _first_absent(path: str, survey: Survey) -> str:
    """`path`, or its topmost directory that is absent too. That one stands for all that was sought under it."""
    while survey.status(path) is None and survey.status(os.path.dirname(path)) is None:
        path = os.path.dirname(path)
    return path


def _preloading(variables: Mapping[str, str], directory: Path) -> Mapping[str, str]:
    """`variables`, with those that load the library and give it a log in `directory`."""
    (directory / _LOG).touch()
    path = library()
    if path and _SPLITS_A_LIST.search(str(path)):
        (directory / path.name).symlink_to(path)
        path = directory / path.name
    if path is None or _SPLITS_A_LIST.search(str(path)):
        return variables
    return {
        **variables,
        "XLATE_READS": str(directory / _LOG),
        "LD_PRELOAD": " ".join(filter(None, [variables.get("LD_PRELOAD"), str(path)])),
        # Otherwise AddressSanitizer refuses to start after another library.
        "ASAN_OPTIONS": ":".join(filter(None, ["verify_asan_link_order=0", variables.get("ASAN_OPTIONS")])),
    }


def _text(path: Path) -> str:
    return os.fsdecode(path.read_bytes()) if path.exists() else ""


def _notes(directory: Path) -> list[tuple[str, str]]:
    """The notes in the log, except those about the log's own directory."""
    notes = ((note[:1], note[1:]) for note in _text(directory / _LOG).split("\0")[:-1])
    return [(kind, name) for kind, name in notes if not name.startswith(str(directory))]


def _headers(directory: Path) -> list[str]:
    """Those in the compilers' dependency output."""
    words = re.findall(r"(?:\\.|[^\s\\])+", _text(directory / _GCC_HEADERS))
    of_gcc = (re.sub(r"\\([ #])|\$(\$)", r"\1\2", word) for word in words if not word.endswith(":"))
    of_clang = (re.sub(r'\\([\\"])', r"\1", line) for line in _text(directory / _CLANG_HEADERS).splitlines())
    return [*of_gcc, *of_clang]
