"""Copies of 16 bytes at once, as in `*(float4 *)&tile[i] = *(const float4 *)&a[j]`.

Kernels cast to a vector type to get one wide load and one wide store. DPC++ would copy the struct in halves.
"""

from xlate.cpp.syntax.expressions import Expression
from xlate.porting.draft import Draft, each_file
from xlate.rules.unit import Unit

_WIDE_TYPES = ("int4", "uint4", "float4", "long2", "ulong2", "longlong2", "ulonglong2", "double2")


@each_file
def keep_copies_wide(draft: Draft, unit: Unit) -> None:
    tokens = unit.tokens
    casts = (
        index
        for index in tokens.find_any(_WIDE_TYPES)
        if tokens.text[index + 1 : index + 3] in (["*", ")"], ["*", ">"]) and unit.file.is_code(index)
    )
    copies = {
        node.token: node.children[0]
        for index in casts
        if unit.is_device_code(index)
        for node in draft.program.files.outline(unit.file).nodes_at(index)
        if node.kind == "assign" and tokens.text[node.token] == "="
        if all(_is_element(unit, side) for side in node.children)
    }
    for destination in copies.values():
        start, end = tokens.extent(destination.span)
        unit.insert(start, "wide-copy", "xlate::at_once(")
        unit.insert(end, "wide-copy", ")")


def _is_element(unit: Unit, node: Expression) -> bool:
    """Whether it is `*pointer` or `array[index]`."""
    return node.kind == "index" or (node.kind == "prefix" and unit.tokens.text[node.token] == "*")
