"""One file as hipify-perl gives it: self-contained, and if asked, with function calls for launches."""

import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path

from xlate.base.diagnostics import Code, Diagnostic
from xlate.base.locations import SUPPORT
from xlate.cpp.edits import Edit, Part, apply_edits, line_end
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.launches import launches
from xlate.cpp.tokens import Tokens
from xlate.porting import support
from xlate.porting.port import Port

_SUPPORT_INCLUDE = re.compile(rf'#include "(?:[^"\n]*/)?{support.DIRECTORY}/([^"\n]+)"\r?\n')
_DIRECTIVE = re.compile(r'#\s*(if|el|endif|include "([^"]+)")')


class _Inliner:
    """A header is left out where it has been put in before, under conditions that hold here too."""

    def __init__(self, port: Port) -> None:
        files = ((name.parts, file) for name, file in port.files.items() if file.generated and file.content)
        self._texts = {
            "/".join(parts[parts.index(support.DIRECTORY) + 1 :]): (file.content or b"").decode("latin-1")
            for parts, file in files
        }
        self._done: set[tuple[str, tuple[int, ...]]] = set()
        self._numbers = itertools.count()

    def lines(self, header: str, branches: tuple[int, ...] = ()) -> Iterator[str]:
        if any((header, branches[:length]) in self._done for length in range(len(branches) + 1)):
            return
        self._done.add((header, branches))
        opened: list[int] = []  # the first is the include guard
        for line in (self._texts.get(header) or (SUPPORT / header).read_text()).splitlines():
            found = _DIRECTIVE.match(line)
            if found and found[2]:
                yield from self.lines(os.path.normpath(Path(header).parent / found[2]), (*branches, *opened[1:]))
                continue
            if found:
                if found[1] != "if":
                    opened.pop()
                if found[1] != "endif":
                    opened.append(next(self._numbers))
            yield line


def inline_support(text: str, port: Port) -> str:
    """The support headers have include guards, so files that each carry a copy can include each other."""
    inliner, ending = _Inliner(port), line_end(text)

    def inlined(found: re.Match[str]) -> str:
        known = (SUPPORT / found[1]).is_file()
        return "".join(line + ending for line in inliner.lines(found[1])) if known else found[0]

    return _SUPPORT_INCLUDE.sub(inlined, text)


def launches_as_calls(text: str, shown: str) -> tuple[str, list[Diagnostic]]:
    file, edits, diagnostics = SourceFile(Path(shown), Tokens(text)), [], []
    tokens = file.tokens
    for launch in launches(tokens):
        configuration = tokens.split(launch.opening[1] - 1, launch.closing[0], templates=True)
        macro = file.macro_at(launch.opening[0])
        first = max(launch.callee[0], macro.body_first if macro else 0)
        is_whole = launch.arguments_end is not None and first < launch.callee[1] and 2 <= len(configuration) <= 4
        if not is_whole or launch.arguments_end is None or tokens.source_of(launch.closing) != ">>>":
            reason, advice = "a macro holds part of this launch, so it keeps its <<< >>>", "HIP accepts that too."
            offset = tokens.start[launch.opening[0]]
            diagnostics.append(Diagnostic.at(shown, text, offset, Code.API_DIFFERS, reason, advice))
            continue
        callee, given = tokens.extent((first, launch.callee[1])), list(map(tokens.extent, configuration))
        name: list[Part] = ["HIP_KERNEL_NAME(", callee, ")"] if "<" in text[slice(*callee)] else [callee]
        parts: list[Part] = ["hipLaunchKernelGGL(", *name, ", dim3(", given[0], "), dim3(", given[1], ")"]
        parts += [part for place in (2, 3) for part in (", ", given[place] if place < len(given) else "0")]
        arguments = tokens.end(launch.closing[1]), tokens.start[launch.arguments_end]
        parts += [", " if launch.arguments_end > launch.closing[1] + 1 else "", arguments, ")"]
        edits.append(Edit(callee[0], tokens.end(launch.arguments_end), tuple(parts), "launch"))
    return apply_edits(text, edits), diagnostics
