"""Which `#if` branches no current CUDA compiler would ever take.

Such branches are still translated. Knowing them matters because what they declare (a stand-in for an intrinsic
that old GPUs lack, say) does not hide CUDA's names, and what they use is no reason to call a port unsupported.
"""

import operator
import re
from collections.abc import Callable, Mapping

from xlate.cpp.tokens import Directive, Span, Tokens, is_identifier

Macros = Mapping[str, int | str | None]
"""Macros whose state is known: their value, their text if that is no number, or None where they are undefined."""
CONDITIONALS = frozenset({"if", "ifdef", "ifndef", "elif", "else", "endif"})

_BINARY: dict[str, tuple[int, Callable[[int, int], int]]] = {
    "||": (1, lambda a, b: int(bool(a or b))),
    "&&": (2, lambda a, b: int(bool(a and b))),
    "==": (3, operator.eq),
    "!=": (3, operator.ne),
    "<": (4, operator.lt),
    "<=": (4, operator.le),
    ">": (4, operator.gt),
    ">=": (4, operator.ge),
    "+": (5, operator.add),
    "-": (5, operator.sub),
    "*": (6, operator.mul),
}
_DECIMAL = re.compile(r"(0|[1-9][0-9]{0,18})[uUlL]*")
_MAX_TOKENS = 200


class _Expression:
    """Three-valued evaluation: None is "depends on the build"."""

    def __init__(self, words: list[str], macros: Macros) -> None:
        self._words = words[::-1]
        self._macros = macros

    def value(self) -> int | None:
        try:
            result = self._binary(1)
        except IndexError:
            return None
        return None if self._words else result

    def _binary(self, level: int) -> int | None:
        left = self._unary()
        while self._words and _BINARY.get(self._words[-1], (0,))[0] >= level:
            symbol = self._words.pop()
            precedence, apply = _BINARY[symbol]
            right = self._binary(precedence + 1)
            if left is not None and right is not None:
                left = int(apply(left, right))
            elif symbol == "&&" and 0 in (left, right):
                left = 0
            else:
                left = 1 if symbol == "||" and (left or right) else None
        return left

    def _unary(self) -> int | None:
        word = self._words.pop()
        if word == "!":
            operand = self._unary()
            return None if operand is None else int(not operand)
        if word == "(":
            inner = self._binary(1)
            return inner if self._words.pop() == ")" else None
        if word == "defined":
            name = self._words.pop()
            if name == "(":
                name = self._words.pop()
                self._words.pop()
            return int(self._macros[name] is not None) if name in self._macros else None
        if is_identifier(word):
            value = self._macros.get(word, "")
            return None if isinstance(value, str) else value or 0
        return number(word)


def number(word: str) -> int | None:
    found = _DECIMAL.fullmatch(word)
    return int(found[1]) if found else None


def holds(tokens: Tokens, directive: Directive, macros: Macros) -> bool | None:
    """Whether the condition of an `#if`, `#elif` or `#else` is true. None if that cannot be told."""
    words = tokens.text[directive.first + 2 : directive.last]
    words = {"ifdef": ["defined", *words], "ifndef": ["!", "defined", *words], "else": ["1"]}.get(directive.name, words)
    value = _Expression(words, macros).value() if len(words) < _MAX_TOKENS else None
    return None if value is None else bool(value)


def _untaken(tokens: Tokens, macros: Macros) -> set[Span]:
    """The stretches between neighbouring conditional directives that are certainly skipped."""
    skipped: set[Span] = set()
    stack: list[tuple[bool, bool]] = []  # (a branch was certainly taken, this branch is certainly skipped)
    previous = 0
    for directive in tokens.directives:
        name = directive.name
        if name not in CONDITIONALS:
            continue
        if any(skipping for _, skipping in stack):
            skipped.add((previous, directive.first))
        previous = directive.last
        taken = stack.pop()[0] if stack and not name.startswith("if") else False
        if name == "endif":
            continue
        value = holds(tokens, directive, macros)
        stack.append((taken or bool(value), taken or value is False))
    return skipped


def dead_code(tokens: Tokens, passes: list[Macros]) -> list[Span]:
    """The offset ranges that are skipped in every one of the compiler's `passes`."""
    spans = set.intersection(*(_untaken(tokens, macros) for macros in passes))
    return sorted((tokens.start[first], tokens.start[stop]) for first, stop in spans)


def later_branches(tokens: Tokens, branch: Directive) -> tuple[list[int], int]:
    """Where the code of an `#else` or `#elif` starts, and that of each branch after it; and the end of the `#endif`."""
    rest = [each for each in tokens.conditional_of(branch) if each.first >= branch.first]
    return [each.last + 1 for each in rest if each.name != "endif"], rest[-1].last + 1
