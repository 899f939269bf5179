"""`xlate-hipify-perl`: xlate's translation behind hipify-perl's command line.

click has no long options with one dash that take `=`, nor abbreviations, so this uses argparse.
"""

import argparse
import functools
import itertools
import os
import sys
from pathlib import Path

from xlate.base import atomic
from xlate.base.diagnostics import Code, Diagnostic
from xlate.base.errors import EXIT_USAGE, InputError
from xlate.base.version import __version__
from xlate.base.words import printable
from xlate.cli.endings import guarded
from xlate.cpp.tokens import read_source
from xlate.porting.hip.standalone import inline_support, launches_as_calls
from xlate.porting.port import Port, shown_path
from xlate.porting.tree.layout import Placement
from xlate.porting.tree.translation import translate
from xlate.project import projects
from xlate.report.conversions import Statistics
from xlate.rules.rules import RuleSet

_PROGRAM = "xlate-hipify-perl"
_SWITCHES = {
    "cuda-kernel-execution-syntax": "keep <<< >>>, which is the default",
    "hip-kernel-execution-syntax": "write launches as hipLaunchKernelGGL",
    "inplace": "replace each file, from a backup FILE.prehip that is made if there is none",
    "no-output": "write no code",
    "print-stats": "count the converted names, on standard error",
    "examine": "-no-output and -print-stats",
    "quiet-warnings": "print no warnings",
    "experimental": "accepted: every rule is always on",
    "roc": "refused: ports call the hip libraries",
    "miopen": "refused: cuDNN is not ported",
    "version": "show the versions of HIP and xlate",
    "help": "show this text",
}
_LISTS = {
    "exclude-dirs": "skip the files directly in these directories",
    "exclude-files": "skip these files",
    "whitelist": "print no warnings about these names",
}
_REFUSED = {
    "roc": "xlate ports to hipBLAS and its kin, not to rocBLAS. Those call the roc libraries on AMD; leave -roc out",
    "miopen": "xlate has no rules for cuDNN. Use hipify-perl itself for the files that call it",
}
_EDITED_AFTER_SECONDS = 2


def _parser() -> argparse.ArgumentParser:
    summary = "Port CUDA files to HIP, each to one self-contained file. Options take one dash or two."
    parser = argparse.ArgumentParser(_PROGRAM, description=summary, add_help=False)
    parser.add_argument("files", metavar="FILE", nargs="*")
    parser.add_argument("-o", "--o", metavar="FILE", type=Path, help="write there instead of to standard output")
    for name, text in _SWITCHES.items():
        parser.add_argument(f"-{name}", f"--{name}", action="store_true", help=text)
    for name, text in _LISTS.items():
        commas = functools.partial(str.split, sep=",")
        parser.add_argument(
            f"-{name}", f"--{name}", metavar="A,..", type=commas, action="extend", default=[], help=text
        )
    return parser


def _say(text: str) -> None:
    print(printable(text), file=sys.stderr)


def _check(given: argparse.Namespace) -> None:
    for name, reason in _REFUSED.items():
        if getattr(given, name):
            raise InputError(f"-{name} cannot be honoured: {reason}")
    if not given.files:
        raise InputError("name a file to port; -help lists the options")
    if given.o and (given.inplace or len(given.files) > 1):
        raise InputError("-o takes the port of one file, so it goes with neither -inplace nor several files")
    if given.o and os.path.realpath(given.o) == os.path.realpath(given.files[0]):
        raise InputError(f"{given.o} is the input; -inplace replaces it and keeps a backup")
    atomic.require_place(given.o)


def _is_excluded(path: Path, given: argparse.Namespace) -> bool:
    files, directories = ({*map(os.path.realpath, names)} for names in (given.exclude_files, given.exclude_dirs))
    return os.path.realpath(path) in files or os.path.dirname(os.path.realpath(path)) in directories


def _ported(source: Path, rules: RuleSet, as_calls: bool) -> tuple[str, Port, list[Diagnostic]]:
    if not source.is_file():
        raise InputError(f"{source} is not a file" if source.exists() else f"{source} does not exist")
    port = translate([source], rules, Placement(file_by_file=True))
    own = [found for found in port.diagnostics if os.path.abspath(found.path) == str(source)]  # noqa: PTH100
    if source in port.refusals:
        problem, advice = port.refusals[source]
        raise InputError(f"{shown_path(source)}: this file {problem}. {advice}")
    if failure := next((found for found in own if found.code is Code.UNREADABLE_SOURCE), None):
        raise InputError(f"{failure.path}: {failure.reason}. {failure.advice}")
    content = next(file.content for file in port.files.values() if file.origin == source)
    text = read_source(source) if content is None else content.decode("latin-1")
    text, kept = launches_as_calls(text, os.path.relpath(source)) if as_calls else (text, [])
    return text, port, own + kept


def _write(path: Path, content: bytes, like: Path) -> None:
    with atomic.replacing(Path(os.path.realpath(path))) as temporary:
        temporary.write_bytes(content)
        temporary.chmod(like.stat().st_mode & 0o777)


def _replace(path: Path, backup: Path, content: bytes) -> None:
    """Replace `path` by its port, with the original in `backup`.

    As in hipify-perl, later runs start from the backup. A file that was edited since is first saved beside it.
    """
    present = path.read_bytes() if path.exists() else None
    if not backup.exists():
        _write(backup, present or b"", path)
    elif present and present != content and path.stat().st_mtime > backup.stat().st_mtime + _EDITED_AFTER_SECONDS:
        names = (path.with_name(f"{path.name}.edited{number or ''}") for number in itertools.count())
        kept = next(name for name in names if not os.path.lexists(name))
        _write(kept, present, path)
        _say(f"{path} is newer than {backup}, from which it is made again; what it held is now in {kept}")
    if present != content:
        _write(path, content, backup)
        backup.touch()


def _run() -> int:
    parser = _parser()
    given = parser.parse_intermixed_args()
    if given.help or given.version:
        _say(parser.format_help() if given.help else f"HIP version 6.4 (xlate {__version__})")
        return 0
    _check(given)
    rules, status, statistics = RuleSet("hip"), 0, []
    for path in map(Path, given.files):
        if _is_excluded(path, given):
            _say(f"{path} is excluded, and skipped")
            continue
        backup = Path(f"{path}{projects.BACKUP}")
        source = projects.normalized((backup if given.inplace and backup.exists() else path).absolute())
        try:
            text, port, found = _ported(source, rules, given.hip_kernel_execution_syntax)
        except InputError as error:
            _say(f"{_PROGRAM}: error: {error}")
            status = EXIT_USAGE
            continue
        found = [each for each in found if not any(f"`{name}`" in each.reason for name in given.whitelist)]
        for each in () if given.quiet_warnings else found:
            _say(f"  {each.path}:{each.line}: warning: [{each.code.value}] {each.reason}. {each.advice}")
        if given.print_stats or given.examine:
            statistics.append(
                Statistics.of(port.uses[source], rules, text, read_source(source).count("\n"), len(found))
            )
            _say(statistics[-1].text(str(path)))
        if given.no_output or given.examine:
            continue
        content = inline_support(text, port).encode("latin-1")
        if given.inplace:
            _replace(path, backup, content)
        else:
            atomic.write_bytes(given.o or atomic.STDOUT, content)
    if len(statistics) > 1:
        _say(functools.reduce(lambda a, b: a.plus(b), statistics).text("GLOBAL"))
    return status


def main() -> None:
    sys.exit(guarded(_PROGRAM, _run))
