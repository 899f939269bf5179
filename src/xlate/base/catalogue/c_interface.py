"""The interface for C files, from `rules/c_interface.txt`: its declarations, and the C++ that defines its functions."""

import functools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from xlate.base.locations import RULES, SUPPORT

Renamer = Callable[[str], str | None]
"""Gives the target's name for one of CUDA's, or None if it has none."""
_CUDA_NAME = re.compile(r"\b(?:cuda|cublas|curand|CUBLAS_|CURAND_)\w+|\bdim3\b")
_FUNCTION = re.compile(r"(.*?)(\w+)\((.*)\);")
_TAGGED = re.compile(r"typedef (enum|struct) \{(.*)\} (\w+);")
_TYPES = {"S": "float", "D": "double"}
_SYMBOL = "xlate_c_"


class Declaration(NamedTuple):
    family: str
    text: str

    @property
    def names(self) -> list[str]:
        """Those of CUDA's that it declares."""
        function = _FUNCTION.fullmatch(self.text)
        return [function[2]] if function else _CUDA_NAME.findall(self.text)


@functools.cache
def declarations() -> list[Declaration]:
    codes = re.findall(r"X\((\d+), (\w+),", (SUPPORT / "common/error_codes.h").read_text())
    errors, family = ", ".join(f"cuda{name} = {value}" for value, name in codes), ""
    found: list[Declaration] = []
    for line in (RULES / "c_interface.txt").read_text().splitlines():
        if line.startswith("["):
            family = line.strip("[]")
        elif not line.startswith("#"):
            typed = (line.replace("cublas?", f"cublas{letter}").replace("?", name) for letter, name in _TYPES.items())
            found += (Declaration(family, text.replace("ERRORS", errors)) for text in dict.fromkeys(typed))
    return found


def _renamed(text: str, rename: Renamer) -> str:
    """Without the enumerators that the target lacks."""
    kept = re.sub(r"(\w+) = \d+,? ?", lambda found: found[0] if rename(found[1]) else "", text)
    return _CUDA_NAME.sub(lambda found: rename(found[0]) or found[0], kept)


def for_c(listed: Iterable[Declaration], rename: Renamer) -> Iterator[str]:
    """The lines of a C header. A type can be named with its keyword too, as CUDA's can."""
    for text in dict.fromkeys(_renamed(each.text, rename) for each in listed):
        if function := _FUNCTION.fullmatch(text):
            yield f'{text[:-1]} __asm__("{_SYMBOL}{function[2]}");'
        else:
            yield _TAGGED.sub(r"typedef \1 \3 {\2} \3;", text)


def for_cxx(listed: Iterable[Declaration], rename: Renamer, in_c: Renamer) -> Iterator[str]:
    """The functions that C calls by the names `in_c`, and a check of each enumerator's number."""
    lines = []
    for each in listed:
        if function := _FUNCTION.fullmatch(each.text):
            result, name, parameters = (_renamed(part, rename) for part in function.groups())
            arguments = ", ".join(re.findall(r"[ *](\w+)(?:,|$)", parameters))
            head = f'extern "C" [[gnu::used]] inline {result}{_SYMBOL}{in_c(function[2])}({parameters})'
            lines.append(f"{head} {{ return {name}({arguments}); }}")
        elif "enum" in each.text:
            numbered = re.findall(r"(\w+) = (\d+)", each.text) or [
                (name, str(n)) for n, name in enumerate(each.names[:-1])
            ]
            lines += (f"static_assert(int({rename(name)}) == {value});" for name, value in numbered if rename(name))
    yield from dict.fromkeys(lines)
