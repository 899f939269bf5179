"""The log and the source lines behind a failure. They go into its result, since a report may be made elsewhere."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

from xlate.checking.result import Excerpt, Result, Verdict, tail
from xlate.project import projects

_CONTEXT = 4
_MOST = 4
_LOG_LINES = 100
_COMPILER_ERROR = re.compile(r"^([^\s:(][^:(\n]*)[:(](\d+)[:)\d]* (?:fatal |catastrophic )?error", re.MULTILINE)


def add_excerpts(result: Result, port: Path | None) -> None:
    """Put the build's log and the source lines of a failure in `result`. `port` is the port's directory, if any."""
    original = Path(result.path)
    side, home = (result.original, original) if result.verdict is Verdict.BASELINE_FAILED else (result.port, port)
    log = ""
    with contextlib.suppress(OSError):
        log = Path(side.build_log).read_text(errors="replace") if side.build_log else ""
    result.log = tail(log, _LOG_LINES)

    def places() -> Iterator[tuple[str, Path | None, str, int]]:
        if first := result.first_difference:
            yield "First difference, in the port", port, first.file, first.line
            yield "First difference, in the original", original, first.original_file, first.original_line
        for found in result.diagnostics:
            if found.unsupported:
                yield f"{found.code.value}: {found.reason}", Path(), found.path, found.line
        for error in list(_COMPILER_ERROR.finditer(log))[:1]:
            yield "First error of the compiler", home, error[1], int(error[2])

    for title, base, name, line in places():
        if base and len(result.excerpts) < _MOST and (path := _find(base, name)):
            lines = path.read_text(errors="replace").split("\n")
            start = max(line - _CONTEXT, 1)
            shown = [text.rstrip()[:200] for text in lines[start - 1 : line + _CONTEXT]]
            result.excerpts.append(Excerpt(title, name, line, start, shown))


def _find(base: Path, name: str) -> Path | None:
    """The file `name` under `base`, or else its only namesake: a compiler may have run in another directory."""
    if (base / name).is_file():
        return base / name
    namesakes = [path for path in projects.walk(base) if path.name == Path(name).name] if base.name else []
    return namesakes[0] if len(namesakes) == 1 and namesakes[0].is_file() else None
