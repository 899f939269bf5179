"""Braced initialisers of vectors, which are aggregates in CUDA and not in HIP."""

import re

from xlate.cpp.edits import Edit
from xlate.cpp.model.reading.entities import Variable
from xlate.cpp.model.types import with_pointers
from xlate.cpp.syntax.names import ARITHMETIC, TAGS, is_name, last_part, name_start
from xlate.cpp.tokens import Span
from xlate.porting.draft import Draft, each_file
from xlate.porting.hip.vector_types import HEADER, generic_parameter, uses_vectors, vector_shapes
from xlate.rules.unit import Unit

_BEFORE_NO_VECTOR = frozenset({*TAGS, *ARITHMETIC, "namespace", "->", ".", "*", "define", "public", "private"})


@each_file
def complete_initializers(draft: Draft, unit: Unit) -> None:
    """`float4 v = {1}` zeroes the other elements in CUDA. HIP rejects it, or copies the 1 to all of them."""
    tokens = unit.tokens
    for opener in tokens.find_all("{") if uses_vectors(draft) else ():
        name = opener - 2 if tokens.at(opener - 1) == "=" else opener - 1
        while tokens.at(name) == "]":
            name = (tokens.partner(name) or 0) - 1
        if is_name(tokens.at(name)) and tokens.at(name - 1) not in _BEFORE_NO_VECTOR:
            _complete_if_vector(draft, unit, name, opener)


def _complete_if_vector(draft: Draft, unit: Unit, name: int, opener: int) -> None:
    """`name` is the variable or the type that the braces at `opener` belong to."""
    file, tokens, types = unit.file, unit.tokens, draft.program.types
    variable = draft.program.files.outline(file).declared_at(name)
    if isinstance(variable, Variable) and variable.declaration.type:
        written, dimensions = variable.declaration.type, variable.declarator.dimensions
        found = with_pointers(types.of(variable), -dimensions)
    elif variable is None and name == opener - 1:
        written, dimensions, found = (name_start(tokens, name), opener), 0, types.named(file, name)
    else:
        return
    lengths = {length for _, length in vector_shapes(found)}
    if len(lengths) != 1 or dimensions > 1 or generic_parameter(draft, file, last_part(tokens, written[0])):
        return
    if dimensions:
        _complete_array(unit, tokens.source_of(written), min(lengths), name + 1, opener)
    else:
        _complete(unit, tokens.source_of(written), min(lengths), opener)


def _complete_array(unit: Unit, type_: str, length: int, bracket: int, opener: int) -> None:
    tokens = unit.tokens
    end = tokens.partner(opener) or opener
    if tokens.at(bracket + 1) != "]" and end == opener + 2 and re.fullmatch(r"0\.?0*f?", tokens.text[opener + 1]):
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
    return last in ("...", "__VA_ARGS__") or any(
        "," in macro.body for _, macro in unit.program.files.macros.get(first, ())
    )
