"""A static reading of Makefiles: logical lines, words and variables. Nothing is executed."""

import functools
import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from xlate.cpp.tokens import BOM

_LINE = re.compile(r"(?:[^\n\\]++|\\\r?\n|\\)+")
_PLAIN_WORD = re.compile(r"(?:[^ \t\r\n\\]++|\\ (?=[\w.])|\\(?![\r\n]))+")
_NEEDS_CARE = re.compile(r"""["']|\$[({](?![\w.-]*[)}])""")
_DOLLAR = r"\$(?:[({][^)}]*+[)}]|[^({])"
_ASSIGNMENT = re.compile(
    rf"\s*(?:(?:{_DOLLAR}|[^$:=#])++:\s*)?(?:(?:export|override)\s+)*([\w.-]+)\s*(:{{0,2}}=|[+?!]=)"
)
_CONDITION = re.compile(r"\s*(?:else\s+)?ifn?(?:eq|def)\b")
_RULE_BEFORE_RECIPE = re.compile(rf"(?:{_DOLLAR}|[^$:;=])++:(?:{_DOLLAR}|[^$;=])*+;")
_COMMENT = re.compile(r"(?<!\\)#")
_REFERENCE = re.compile(r"\$(?:\(([\w.-]+)\)|\{([\w.-]+)\})")
_MAX_VALUES = 32
_MAX_DEPTH = 8


class Word(NamedTuple):
    """A word of a build file, and its offset."""

    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Line(NamedTuple):
    """A logical line without its comment. The words of an assignment are those of its value."""

    kind: Literal["assignment", "recipe", "condition", "other"]
    words: tuple[Word, ...]
    variable: str = ""
    operator: str = ""


@functools.lru_cache(maxsize=256)
def parse(source: str) -> tuple[Line, ...]:
    lines = []
    for found in _LINE.finditer(source, len(BOM) if source.startswith(BOM) else 0):
        start, end = found.span()
        if source[start] == "#":
            continue
        assignment = _ASSIGNMENT.match(source, start, end)
        # An indented assignment inside `ifeq` is not a recipe, though it starts with a tab.
        if source[start] == "\t" and not (assignment and source[assignment.start(2) - 1] in " \t"):
            if not found[0].lstrip().startswith("#"):
                lines.append(Line("recipe", _words(source, start, end)))
            continue
        if comment := _COMMENT.search(source, start, end):
            end = comment.start()
        if _CONDITION.match(source, start, end):
            lines.append(Line("condition", _words(source, start, end)))
        elif assignment and assignment.end() <= end:
            lines.append(Line("assignment", _words(source, assignment.end(), end), assignment[1], assignment[2]))
        elif rule := _RULE_BEFORE_RECIPE.match(source, start, end):
            lines.append(Line("other", _words(source, start, rule.end() - 1)))
            if words := _words(source, rule.end(), found.end()):
                lines.append(Line("recipe", words))
        elif words := _words(source, start, end):
            lines.append(Line("other", words))
    return tuple(lines)


def _words(source: str, start: int, end: int) -> tuple[Word, ...]:
    """Split at blanks, except inside quotes and `$(...)`."""
    if not _NEEDS_CARE.search(source, start, end):
        return tuple([Word(found[0], found.start()) for found in _PLAIN_WORD.finditer(source, start, end)])
    words = []
    first, depth, quote = start, 0, ""
    for place in range(start, end + 1):
        char = source[place] if place < end else " "
        continues = char == "\\" and source[place + 1 : place + 2] in ("\n", "\r")
        is_escaped = char == " " and source[place - 1 : place] == "\\" and source[place + 1 : place + 2].isalnum()
        if place == end or ((char in " \t\r\n" or continues) and not is_escaped and not depth and not quote):
            if place > first:
                words.append(Word(source[first:place], first))
            first = place + 1
        elif char in "({" and (depth or source[place - 1 : place] == "$"):
            depth += 1
        elif char in ")}" and depth:
            depth -= 1
        elif char == quote:
            quote = ""
        elif char in "\"'" and not quote and source.find(char, place + 1, end) >= 0:
            quote = char
    return tuple(words)


def references(text: str) -> list[str]:
    """The variables that `text` names as `$(NAME)` or `${NAME}`."""
    return [round_ or curly for round_, curly in _REFERENCE.findall(text)] if "$" in text else []


def sole_reference(text: str) -> str | None:
    """NAME, if `text` is `$(NAME)` and nothing else."""
    return references(text)[0] if _REFERENCE.fullmatch(text) else None


class Variables:
    """Every word that each variable is given anywhere, whatever the conditions."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self.values: dict[str, list[str]] = {}
        self._expanded: dict[tuple[str, int], list[str]] = {}
        for line in lines:
            if line.kind == "assignment":
                self.values.setdefault(line.variable, []).extend(word.text for word in line.words)

    def expand(self, text: str, depth: int = 0) -> list[str]:
        """The words that `text` can stand for. References to unknown variables stay as they are."""
        if "$" not in text:
            return [text]
        if (text, depth) not in self._expanded:
            self._expanded[text, depth] = self._expand(text, depth)
        return self._expanded[text, depth]

    def _expand(self, text: str, depth: int) -> list[str]:
        found = next((r for r in _REFERENCE.finditer(text) if self.values.get(r[1] or r[2])), None)
        if found is None or depth > _MAX_DEPTH:
            return [text]
        results: list[str] = []
        for value in self.values[found[1] or found[2]]:
            if found[0] not in value and len(results) < _MAX_VALUES:
                results += self.expand(text[: found.start()] + value + text[found.end() :], depth + 1)
        return results
