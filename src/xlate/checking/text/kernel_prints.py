"""The lines that kernels print. Blocks run in any order, so those lines may come in any order too."""

import re
from collections.abc import Iterator, Sequence

from xlate.checking.text.output import Kind, Line
from xlate.checking.text.values import real
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.source import SourceFile

_PIECE = re.compile(r"(?P<value>%[-+ #0-9.*hlzjtL]*(?P<conversion>[a-zA-Z]))|%(?P<percent>%)|\\(?P<escaped>.)|.")
_NUMBER = r"\s*[-+]?(?:[0-9a-fA-Fxp.+-]+|nan|inf|\(nil\))\s*"


def _formats(program: Program, file: SourceFile) -> Iterator[str]:
    tokens = file.tokens
    for index in tokens.find_all("printf"):
        arguments, _ = tokens.arguments(index + 1) or ([], 0)
        routine = program.routine_at(file, index) if arguments else None
        if routine and program.spaces.may_run_on_device(routine):
            # A macro such as PRIu64 ends a conversion.
            words = tokens.text[slice(*arguments[0])]
            yield "".join(word[1:-1] if word.startswith('"') else "d" for word in words)


def _pattern(line: str) -> str:
    def piece(found: re.Match[str]) -> str:
        if found["value"]:
            return ".*" if found["conversion"] in "sc" else _NUMBER
        return re.escape(found["percent"] or {"t": "\t"}.get(found["escaped"], found["escaped"]) or found[0])

    return _PIECE.sub(piece, line)


def kernel_patterns(program: Program) -> list[re.Pattern[str]]:
    """A pattern for each whole line in the formats of device code. One that any line would match is left out."""
    formats = {text for file in program.files for text in _formats(program, file)}
    patterns = {_pattern(line) for text in formats for line in text.split("\\n")[:-1]}
    return [re.compile(each) for each in sorted(patterns) if each.replace(".*", "").replace("\\", "").strip()]


def with_kernels_lines_last(lines: list[Line], patterns: Sequence[re.Pattern[str]]) -> list[Line]:
    """`lines`, with those of kernels sorted and moved to the end. Reals come last in the order, as they may differ."""

    def order(line: Line) -> tuple[object, ...]:
        values = list(zip(line.tokens, line.kinds, strict=True))
        reals = [real(token) or 0 for token, kind in values if kind is Kind.REAL]
        return line.shape, [token for token, kind in values if kind is Kind.EXACT], reals

    are_kernels = [any(pattern.fullmatch(line.text) for pattern in patterns) for line in lines]
    hosts = [line for line, is_kernels in zip(lines, are_kernels, strict=True) if not is_kernels]
    return hosts + sorted((line for line, is_kernels in zip(lines, are_kernels, strict=True) if is_kernels), key=order)
