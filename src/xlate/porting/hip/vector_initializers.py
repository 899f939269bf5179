"""Braced initialisers of vectors, which are aggregates in CUDA and not in HIP."""

import re

from xlate.cpp.edits import Edit
from xlate.cpp.syntax.declarators import variables
from xlate.cpp.tokens import Span
from xlate.porting.hip.vector_types import HEADER, Aliases, vector_shapes
from xlate.rules.unit import Unit


def complete_initializers(unit: Unit, aliases: Aliases) -> None:
    """`float4 v = {1}` zeroes the other elements in CUDA. HIP rejects it, or copies the 1 to all of them."""
    tokens = unit.tokens
    words = tokens.words & {*(name for name in unit.names.used if name[-1] in "1234x"), *aliases}
    lengths = {word: {length for _, length in vector_shapes(unit, word, aliases)} for word in words}
    types = {word: min(found) for word, found in lengths.items() if len(found) == 1}
    for index in tokens.find_any(types):
        text = tokens.text[index]
        if tokens.at(index - 1) not in ("::", "->", ".", "define"):
            for name in (index, *variables(tokens, index)):
                opener = name + 1 + (tokens.at(name + 1) == "=" and name != index)
                if tokens.at(opener) == "{":
                    _complete(unit, text, types[text], opener)
            _complete_array(unit, text, types[text], index + 2)


def _complete_array(unit: Unit, type_: str, length: int, bracket: int) -> None:
    tokens = unit.tokens
    closer = tokens.partner(bracket) if tokens.at(bracket) == "[" else None
    opener = closer + 1 + (tokens.at(closer + 1) == "=") if closer else bracket
    if closer and tokens.at(opener) == "{" and (end := tokens.partner(opener)):
        if closer > bracket + 1 and end == opener + 2 and re.fullmatch(r"0\.?0*f?", tokens.text[opener + 1]):
            unit.replace((opener + 1, end), "vector-initializer", "")
        for first, _ in tokens.split(opener, end):
            if tokens.at(first) == "{":
                _complete(unit, type_, length, first)


def _complete(unit: Unit, type_: str, length: int, opener: int) -> None:
    tokens, closer = unit.tokens, unit.tokens.partner(opener)
    if closer is None or {";", "{", "#"} & {tokens.at(opener + 1), tokens.at(closer - 1)}:
        return
    items = [item for item in tokens.split(opener, closer, templates=True) if item[0] < item[1]]
    if tokens.at(opener + 1) == ".":
        if [tokens.text[first : first + 3] for first, _ in items] != [
            [".", axis, "="] for axis in "xyzw"[: len(items)]
        ]:
            return
        # HIP's vectors are not aggregates, so members cannot be named. These are in order.
        unit.edits += [
            Edit(tokens.start[first], tokens.start[first + 3], (), "vector-initializer") for first, _ in items
        ]
        items = [(first + 3, stop) for first, stop in items]
    # A macro or a pack may stand for several elements.
    if not 0 < len(items) < length or any(_may_be_list(unit, item) for item in items):
        return
    start, end = tokens.extent(items[-1])
    if len(items) > 1 or tokens.source[start:end].lstrip("-+. ")[:1].isdigit():
        unit.insert(end, "vector-initializer", ", 0" * (length - len(items)))
    else:
        # One expression: a scalar, or a vector to copy. Its type decides.
        unit.insert(start, "vector-initializer", f"xlate_vector_from<{type_}>(")
        unit.insert(end, "vector-initializer", ")")
        unit.headers.add(HEADER)


def _may_be_list(unit: Unit, item: Span) -> bool:
    first, last = unit.tokens.text[item[0]], unit.tokens.text[item[1] - 1]
    return last in ("...", "__VA_ARGS__") or first in unit.names.list_macros
