"""Join two versions of a file into one, in which a switch chooses between the parts that differ."""

import difflib
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from xlate.cpp.edits import line_end
from xlate.cpp.tokens import BOM, Tokens
from xlate.porting.hip.single_source import SWITCH
from xlate.project.builds import cmake


class Syntax(NamedTuple):
    cuts: Callable[[str], Iterable[int]]
    """The starts of lines before which a condition may stand."""
    nests: re.Pattern[str]
    """Matches a piece that opens, continues or closes a block."""
    either: Callable[[str, str], str | None]
    """One such piece that stands for an old and a new one, if there is a way to write that."""
    when: str
    unless: str
    otherwise: str
    end: str


def weave(old: str, new: str, syntax: Syntax) -> str:
    mark, ending = BOM if old.startswith(BOM) else "", line_end(old)
    before, after = (_pieces(text.removeprefix(BOM), syntax, ending) for text in (old, new))
    if before == after:
        return old
    woven = []
    for kind, start, stop, new_start, new_stop in difflib.SequenceMatcher(None, before, after, False).get_opcodes():
        parts = (
            before[start:stop]
            if kind == "equal"
            else _hunk(before[start:stop], after[new_start:new_stop], syntax, ending)
        )
        if parts is None:
            return mark + _both("".join(before), "".join(after), syntax, ending)
        woven += parts
    return mark + "".join(woven)


def _pieces(text: str, syntax: Syntax, ending: str) -> list[str]:
    text += "" if text.endswith("\n") else ending
    return [text[start:stop] for start, stop in pairwise(sorted({0, *syntax.cuts(text), len(text)}))]


def _hunk(old: list[str], new: list[str], syntax: Syntax, ending: str) -> list[str] | None:
    """None if the blocks of the two versions differ, so that only the whole file can be doubled."""
    heads = [[place for place, piece in enumerate(side) if syntax.nests.match(piece)] for side in (old, new)]
    if not heads[0]:  # blocks that are only new are whole
        return [_both("".join(old), "".join(new), syntax, ending)]
    if len(heads[0]) != len(heads[1]):
        return None
    first, second = heads[0][0], heads[1][0]
    head = old[first] if old[first] == new[second] else syntax.either(old[first], new[second])
    rest = _hunk(old[first + 1 :], new[second + 1 :], syntax, ending)
    if head is None or rest is None:
        return None
    return [_both("".join(old[:first]), "".join(new[:second]), syntax, ending), head.rstrip("\r\n") + ending, *rest]


def _both(old: str, new: str, syntax: Syntax, ending: str) -> str:
    if old.strip() == new.strip():
        return old
    if not new.strip():
        return f"{syntax.unless}{ending}{old}{syntax.end}{ending}"
    otherwise = f"{syntax.otherwise}{ending}{old}" if old.strip() else ""
    return f"{syntax.when}{ending}{new}{otherwise}{syntax.end}{ending}{'' if otherwise else old}"


def _line_starts(text: str) -> Iterator[int]:
    return (found.end() for found in re.finditer(r"(?<![\\\r])\r?\n", text))


def _cuts_of_source(text: str) -> Iterator[int]:
    """Not in a comment or a raw string."""
    tokens = Tokens(text)
    ends = [0, *(tokens.end(index) for index in range(len(tokens)))]
    for start, stop in zip(ends, [*tokens.start, len(text)], strict=False):
        yield from [start] if text[start - 1 : start] == "\n" else []
        for found in re.finditer(r"/\*.*?\*/|//(?:\\\r?\n|[^\n])*|\\\r?\n|(\n)", text[start:stop], re.DOTALL):
            yield from [start + found.end()] if found[1] else []


def _either_directive(old: str, new: str) -> str:
    conditions = []
    for words in (Tokens(piece).text[1:-1] for piece in (new, old)):
        test = {"ifdef": "defined({})", "ifndef": "!defined({})"}.get(words[0], "({})")
        conditions.append(test.format(" ".join(words[1:])))
    return f"#{'elif' if words[0] == 'elif' else 'if'} defined({SWITCH}) ? {' : '.join(conditions)}"


def _cuts_of_makefile(text: str) -> Iterator[int]:
    """Not inside `define`."""
    whole = [found.span() for found in re.finditer(r"(?ms)^ *(\w+ +)?define\b.*?^\s*endef\b", text)]
    return (cut for cut in _line_starts(text) if not any(start < cut < stop for start, stop in whole))


def _cuts_of_cmake(text: str) -> Iterator[int]:
    whole = [(command.head.start, command.end) for command in cmake.commands(text)]
    whole += (found.span() for found in re.finditer(r"(?s)#\[(=*)\[.*?\]\1\]", text))
    return (cut for cut in _line_starts(text) if not any(start < cut < stop for start, stop in whole))


def _either_command(old: str, new: str) -> str | None:
    before, after = (re.fullmatch(r"(?is)(\s*(?:else)?if)\s*\((.*)\)\s*", piece) for piece in (old, new))
    return f"{before[1]}(({SWITCH} AND ({after[2]})) OR (NOT {SWITCH} AND ({before[2]})))" if before and after else None


SOURCE = Syntax(
    _cuts_of_source,
    re.compile(r"\s*#\s*(if|el|endif)"),
    _either_directive,
    f"#ifdef {SWITCH}",
    f"#ifndef {SWITCH}",
    "#else",
    "#endif",
)
MAKE = Syntax(
    _cuts_of_makefile,
    re.compile(r" *(ifn?(eq|def)|else|endif)\b"),
    lambda old, new: None,
    f"ifdef {SWITCH}",
    f"ifndef {SWITCH}",
    "else",
    "endif",
)
CMAKE = Syntax(
    _cuts_of_cmake,
    re.compile(r"(?i)\s*(else|(else|end)?if|(end)?(foreach|while|function|macro|block))\s*\("),
    _either_command,
    *(f"if({SWITCH})", f"if(NOT {SWITCH})", "else()", "endif()"),
)
