"""A module of LLVM's IR, as the lines that LLVM prints. Only as much is parsed as the retargeting needs."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

NAME = r'(?:[-\w$.]+|"\d+")'
"""A name without its `@` or `%`."""
_QUOTED = re.compile(r'"[^"\n]*"')
_LABEL = re.compile(rf"({NAME}):")
_CALLEE = re.compile(rf"\bcall\b[^@]*?([@%]{NAME})\(")
_TYPE = re.compile(r"void|ptr|half|bfloat|float|double|metadata|i\d+|[%<\[{].*")


class LackingError(Exception):
    """Device code uses something that has no counterpart on the CPU. The message names it."""


@dataclass
class Block:
    label: str
    """Empty for a first block that has none."""
    lines: list[str] = field(default_factory=list)

    @property
    def successors(self) -> list[str]:
        return re.findall(rf"\blabel %({NAME})", self.lines[-1])


class Signature(NamedTuple):
    name: str
    result: str
    parameters: list[str]
    """Their types."""

    @classmethod
    def parse(cls, head: str) -> "Signature":
        """From a line that starts with `define` or `declare`."""
        before, name, rest = re.split(rf"@({NAME})\(", head, maxsplit=1)
        return cls(name, type_in(before), [type_in(each) for each in listed(rest)])


@dataclass
class Function:
    head: str
    blocks: list[Block]

    def __post_init__(self) -> None:
        self.name = Signature.parse(self.head).name
        self.is_kernel = " amdgpu_kernel " in self.head

    def lines(self) -> Iterator[str]:
        return (line for block in self.blocks for line in block.lines)

    def __str__(self) -> str:
        blocks = ("\n".join([f"{block.label}:" if block.label else "", *block.lines]) for block in self.blocks)
        return "\n".join([self.head, *blocks, "}"])


class Module:
    """Each quoted text is replaced by its number, so that no pattern can match inside a string or a name."""

    def __init__(self, text: str) -> None:
        numbers: dict[str, int] = {}
        text = _QUOTED.sub(lambda found: f'"{numbers.setdefault(found[0], len(numbers))}"', text)
        self._quoted = list(numbers)
        self.functions: list[Function] = []
        self.others: list[str] = []
        """The lines outside functions: types, variables, declarations and attributes."""
        self._temporaries = itertools.count()
        lines = (line.partition(";")[0].strip() for line in text.split("\n"))
        for line in filter(None, lines):
            if line.startswith("define "):
                self.functions.append(Function(line, _blocks(itertools.takewhile("}".__ne__, lines))))
            else:
                self.others.append(line)

    def quote(self, text: str) -> str:
        """What stands for `"text"` in this module."""
        self._quoted.append(f'"{text}"')
        return f'"{len(self._quoted) - 1}"'

    def unquote(self, word: str) -> str:
        """The text of a name or a string."""
        return self._quoted[int(word[1:-1])][1:-1] if word.startswith('"') else word

    def temporary(self) -> str:
        return f"%xlate.{next(self._temporaries)}"

    def __str__(self) -> str:
        text = "\n".join([*self.others, *map(str, self.functions), ""])
        return _QUOTED.sub(lambda found: self._quoted[int(found[0][1:-1])], text)


def _blocks(lines: Iterator[str]) -> list[Block]:
    blocks: list[Block] = []
    for line in filter(None, lines):
        label = _LABEL.fullmatch(line)
        if label or not blocks:
            blocks.append(Block(label[1] if label else ""))
        if line.startswith("switch ") and line.endswith("["):
            for case in lines:
                line += f" {case}"
                if case.startswith("]"):
                    break
        if not label:
            blocks[-1].lines.append(line)
    return blocks


def _split(text: str, separator: str) -> list[str]:
    """The parts between the separators that are in no brackets, up to a bracket that closes what `text` is in."""
    parts, depth, start = [], 0, 0
    for place, character in enumerate(f"{text})"):
        depth += (character in "([{<") - (character in ")]}>")
        if depth < 0 or (depth == 0 and character == separator):
            parts.append(text[start:place].strip())
            start = place + 1
        if depth < 0:
            break
    return list(filter(None, parts))


def listed(text: str) -> list[str]:
    """The items of a list of operands, given the text from the first on."""
    return _split(text, ",")


def type_in(text: str) -> str:
    """The first type among some attributes, types and names."""
    return next((word for word in _split(text, " ") if _TYPE.fullmatch(word)), "...")


def value_in(operand: str) -> str:
    """What follows the type in an operand such as `ptr addrspace(3) %4`."""
    return re.sub(r"^ addrspace\(\d+\)", "", operand.partition(type_in(operand))[2]).strip()


def callee(line: str) -> str | None:
    """What an instruction calls: `@name`, or `%pointer`."""
    found = _CALLEE.search(line) if "call " in line else None
    return found[1] if found else None
