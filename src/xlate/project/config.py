"""`xlate.toml`: the settings that cannot be inferred."""

import functools
import glob
import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from xlate.base import settings_files
from xlate.base.errors import InputError
from xlate.base.locations import cache_dir
from xlate.project.projects import cuda_projects, find_projects, split_variant

FILE_NAME = "xlate.toml"
VERSION = 1

Arguments = str | list[str | list[str]]
_NotNegative = Annotated[float, msgspec.Meta(ge=0)]
_Positive = Annotated[float, msgspec.Meta(gt=0)]
DefectKind = Literal[
    "race",
    "missing-sync",
    "out-of-bounds",
    "use-after-free",
    "bad-free",
    "uninitialized-read",
    "device-memory-on-host",
    "host-memory-in-kernel",
    "divergent-barrier",
    "warp-mask",
    "same-value",
    "float-cast",
]


class Suppression(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The findings of `check` that have an access for which all the given keys hold."""

    kind: DefectKind | msgspec.UnsetType = msgspec.UNSET
    file: str | None = None
    line: Annotated[int, msgspec.Meta(ge=1)] | None = None
    kernel: str | None = None
    reason: str = ""
    """For the file's readers."""

    def __post_init__(self) -> None:
        if not (self.kind or self.file or self.kernel):
            raise ValueError("a suppression needs a `kind`, a `file` or a `kernel`")


class Variant(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Another implementation of a benchmark, with its shell commands."""

    run: str
    build: str = "make"
    directory: str = "."


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The settings of one benchmark. docs/configuration.md describes each."""

    args: Arguments | None = None
    small_args: Arguments | None = None
    program: str | None = None
    configure_args: tuple[str, ...] = ()
    make_args: tuple[str, ...] = ()
    rtol: _NotNegative = 1e-5
    atol: _NotNegative | None = None
    timeout: _Positive = 300.0
    build_timeout: _Positive = 900.0
    lockstep: bool = False
    exit_status: int = 0
    ignore: tuple[str, ...] = ()
    pass_pattern: str | None = None
    fail_pattern: str | None = None
    data_check: bool = True
    check: bool = False
    suppress: tuple[Suppression, ...] = ()
    ignore_buffers: tuple[str, ...] = ()
    output_files: tuple[str, ...] = ()
    ignore_files: tuple[str, ...] = ()
    figures: tuple[str, ...] = ()
    repeat: Annotated[int, msgspec.Meta(ge=0)] | None = None
    warmup: Annotated[int, msgspec.Meta(ge=0)] = 1
    max_slowdown: _Positive | None = None
    variants: dict[str, Variant] = {}
    expected_failure: bool | str | tuple[str, ...] = False
    rules: str | tuple[str, ...] = ()
    """`load` makes these paths absolute."""
    exclude: tuple[str, ...] = ()
    """`load` makes these patterns absolute."""

    def __post_init__(self) -> None:
        if any(not path or "\0" in path for path in _listed(self.rules)):
            raise ValueError("`rules` has an entry that is not a path")
        for pattern in (*self.ignore, *self.figures, self.pass_pattern, self.fail_pattern):
            try:
                re.compile(pattern or "")
            except re.error as error:
                raise ValueError(f"{pattern!r} is not a regular expression: {error}") from error
        for pattern in self.figures:
            if not re.compile(pattern).groups:
                raise ValueError(f"the pattern {pattern!r} in `figures` needs a group around the number")
        _runs(self.args)
        _runs(self.small_args)

    def rule_files(self) -> list[Path]:
        """The files and directories of `rules`. Only a translation needs them, so only this checks that they exist."""
        paths = list(map(Path, _listed(self.rules)))
        for path in paths:
            if not os.path.exists(path):
                raise InputError(f"{path} does not exist. `rules` in {FILE_NAME} names it, from that file's directory.")
        return paths

    def runs(self, on_cpu: bool) -> list[list[str]] | None:
        """The arguments of each run, or None where the Makefile decides."""
        return _runs(self.small_args if on_cpu and self.small_args is not None else self.args)


def _listed(value: str | Sequence[str]) -> Sequence[str]:
    return [value] if isinstance(value, str) else value


def _runs(arguments: Arguments | None) -> list[list[str]] | None:
    if arguments is None:
        return None
    if isinstance(arguments, str):
        return [shlex.split(arguments)]
    words = [item for item in arguments if isinstance(item, str)]
    runs = [item for item in arguments if isinstance(item, list)]
    if words and runs:
        raise ValueError("arguments are a string, a list of words, or a list of such lists, not a mixture")
    return runs or [words]


def load(project: Path, extra: Path | None = None, program: str = "") -> Settings:
    """The settings for `project`, or one of its programs. Nearer files override farther ones, and `extra` all."""
    files: list[Path] = []
    for directory in (project, *project.parents):
        if (directory / FILE_NAME).is_file():
            files.insert(0, directory / FILE_NAME)
        if (directory / ".git").exists():
            break
    merged: dict[str, Any] = {}
    for path in [*files, extra] if extra else files:
        common, benchmarks = _read(path)
        merged |= common
        own_names = split_variant(project.name)[0], project.name
        for name in (*own_names, Path(program).name, program):
            if name not in own_names and "rules" in benchmarks.get(name, {}):
                raise InputError(f"{path}: [benchmark.{name}]: `rules` are for a whole project, not for one program")
            merged |= benchmarks.get(name, {})
    return msgspec.convert(merged, Settings)


def rule_files(sources: Sequence[Path], output: Path | None = None) -> list[Path]:
    """The `rules` of the files, projects and suites `sources`, which are ported together and so must agree on them."""
    skip = frozenset(filter(None, [cache_dir(), output]))
    homes: list[Path] = []
    for source in sources:
        homes += (cuda_projects(find_projects(source, skip)) or [source]) if source.is_dir() else [source.parent]
    first, *others = dict.fromkeys(homes)
    rules = load(first).rule_files()
    for other in others:
        if load(other).rule_files() != rules:
            raise InputError(
                f"{first} and {other} have different `rules` in {FILE_NAME}, and one command takes one set. "
                "Take them one at a time, or give them the same rules."
            )
    return rules


def _read(path: Path) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
    stat = path.stat()
    return _parsed(path, stat.st_mtime_ns, stat.st_size)


@functools.lru_cache(maxsize=16)
def _parsed(path: Path, *stamp: int) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
    """Every benchmark of a suite asks for the suite's file."""
    common = settings_files.read(path, VERSION)
    benchmarks = common.pop("benchmark", {})
    if not isinstance(benchmarks, dict) or not all(isinstance(table, dict) for table in benchmarks.values()):
        raise InputError(f"{path}: `benchmark` holds one table per benchmark, written [benchmark.NAME]")
    settings_files.convert(common, Settings, path, also=("benchmark",))
    for name, table in benchmarks.items():
        settings_files.convert(table, Settings, path, f"benchmark.{name}")
    for table in (common, *benchmarks.values()):
        if "rules" in table:
            table["rules"] = [os.path.realpath(path.parent / name) for name in _listed(table["rules"])]
        if "exclude" in table:
            table["exclude"] = [anchored(pattern, path.parent.resolve()) for pattern in table["exclude"]]
    return common, benchmarks


def anchored(pattern: str, directory: Path) -> str:
    """A pattern as in a `.gitignore` of `directory`, for absolute paths."""
    negation, rest = ("!", pattern[1:]) if pattern.startswith("!") else ("", pattern)
    anywhere = "" if "/" in rest.rstrip("/") else "**/"
    return f"{negation}{glob.escape(str(directory)).rstrip('/')}/{anywhere}{rest.removeprefix('./').lstrip('/')}"
