"""A static reading of CMake files: their commands, and the words in those. Nothing is executed."""

import re
from collections.abc import Iterator

from msgspec import Struct

from xlate.project.builds.makefile import Word

_TOKEN = re.compile(
    r"""(?P<comment>\#\[(?P<a>=*)\[.*?\](?P=a)\]|\#[^\n]*)
      | \[(?P<b>=*)\[.*?\](?P=b)\] | "(?:\\.|[^"\\])*" | [()] | (?:\\.|"(?:\\.|[^"\\])*"|[^\s()\#"\\])+""",
    re.VERBOSE | re.DOTALL,
)


class Command(Struct, frozen=True):
    """A command in a CMake file, and the offset at which it ends."""

    head: Word
    arguments: tuple[Word, ...]
    end: int
    has_parentheses: bool = False
    """Whether there are some among its arguments, which leave them out."""

    @property
    def name(self) -> str:
        return self.head.text.lower()

    @property
    def texts(self) -> list[str]:
        return [word.text.strip('"') for word in self.arguments]


def commands(source: str) -> Iterator[Command]:
    head, depth, is_nested = Word("", 0), 0, False
    arguments: list[Word] = []
    for found in _TOKEN.finditer(source):
        depth += (found[0] == "(") - (found[0] == ")" and depth > 0)
        is_nested |= depth > 1
        if found[0] == ")" and not depth:
            yield Command(head, tuple(arguments), found.end(), is_nested)
            arguments, is_nested = [], False
        elif not found["comment"] and found[0] not in "()":
            if depth:
                arguments.append(Word(found[0], found.start()))
            else:
                head = Word(found[0], found.start())


def uses_cuda(source: str) -> bool:
    finders = ("project", "enable_language", "find_package", "check_language")
    return any(c.name in finders and {"CUDA", "CUDAToolkit"} & {*c.texts} for c in commands(source))
