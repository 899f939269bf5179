"""Casts to and from half and bfloat16. CUDA's saturate and round once; those of the targets' types may do neither."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from xlate.cpp.model.answers import Answer
from xlate.cpp.model.types import Type
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.syntax.names import is_name
from xlate.cpp.syntax.standard import INTEGER_ALIASES
from xlate.porting.draft import Draft, each_file
from xlate.rules.unit import Unit

HALVES = frozenset({"half", "__half", "nv_half", "__nv_half"})
BFLOATS = frozenset({"__nv_bfloat16", "nv_bfloat16"})
_NARROW = HALVES | BFLOATS
_WORDS = frozenset({"int", "unsigned int"})
_LONGS = frozenset({"long", "unsigned long", "long long", "unsigned long long"})
_INTEGERS = _WORDS | _LONGS | {"char", "signed char", "unsigned char", "short", "unsigned short"}
_TYPE_NAMES = frozenset({*_NARROW, *INTEGER_ALIASES, "char", "short", "int", "long", "unsigned"})
_GIVES_NARROW = re.compile(
    r"__h(add|sub|mul|div|fma|max|min|neg|abs)(_[a-z]+)?|h(rint|floor|ceil|trunc|r?sqrt|rcp|(exp|log)\d*)"
    r"|__\w+(2|_as_)(half|bfloat16)(_r.)?"
)


@dataclass(frozen=True)
class _Dialect:
    prefix: str
    header: str
    unsaturated: frozenset[str]
    """The integers to which the target's casts do not saturate."""
    through_float: frozenset[str]
    """The types whose casts from a double round twice."""


_DIALECTS = {
    "hip": _Dialect("xlate_", "hip/casts.h", _INTEGERS - _WORDS, BFLOATS),
    "sycl": _Dialect("xlate::", "sycl/half.h", _INTEGERS, _NARROW),
}


@each_file
def keep_narrow_casts(draft: Draft, unit: Unit) -> None:
    dialect = _DIALECTS[draft.rules.target]
    for types, operand in _casts(unit) if draft.names.uses_any(("fp16", "bf16")) else ():
        if wrapper := _wrapper(unit, dialect, types, operand):
            start, end = unit.tokens.extent(operand.span)
            is_group = operand.kind == "group" and unit.tokens.at(operand.children[0].token) != ","
            unit.insert(start, "narrow-cast", dialect.prefix + wrapper + ("" if is_group else "("))
            unit.insert(end, "narrow-cast", "" if is_group else ")")
            unit.headers.add(dialect.header)


def _casts(unit: Unit) -> Iterator[tuple[Answer[Type], Expression]]:
    """The type and the operand of each cast."""
    tokens, file, types = unit.tokens, unit.file, unit.program.types
    ends = (index for index in tokens.find_all(")") if is_name(tokens.at(index + 1)) or tokens.at(index + 1) in "(*-")
    named = (index for index in tokens.find_any(_TYPE_NAMES) if tokens.at(index + 1) == "(")
    for index in sorted([*ends, *named, *tokens.find_all("static_cast")]):
        nodes = unit.program.files.outline(file).nodes_at(index) if file.is_code(index) else []
        if nodes and nodes[0].kind == "cast" and len(nodes[0].children) == 1:
            yield types.of_node(file, nodes[0]), nodes[0].children[0]
        elif len(nodes) > 1 and nodes[1].kind == "call" and nodes[1].token == index + 1 and len(nodes[1].children) == 2:
            # `int8_t(x)` and `(int8_t)(x)` read as calls, since the parser does not know which names are types.
            name = index - 1 if nodes[0].kind == "group" else index
            yield types.named(file, name), nodes[1].children[1]


def _wrapper(unit: Unit, dialect: _Dialect, types: Answer[Type], operand: Expression) -> str:
    """The support function to put around the operand, if any. It has to suit every type that the cast may have."""
    targets = _names(types)
    if types.is_open or not targets or not (targets <= _INTEGERS or targets <= _NARROW):
        return ""
    if targets <= _INTEGERS:
        return "saturating" if targets & dialect.unsaturated and _may_be_narrow(unit, operand) else ""
    given = unit.program.types.of_node(unit.file, operand)
    twice_rounded = {
        *(_WORDS | _LONGS if targets & BFLOATS else ()),
        *(["double"] if targets & dialect.through_float else ()),
    }
    is_constant = all(node.kind in ("literal", "prefix", "group", "binary") for node in operand.walk())
    return "rounding_once" if not (is_constant or given.is_open) and set() < _names(given) <= twice_rounded else ""


def _names(types: Answer[Type]) -> set[str]:
    return {"" if each.pointers or each.entity else each.name for each in types.candidates}


def _may_be_narrow(unit: Unit, node: Expression) -> bool:
    """The model knows the types of variables, and not what CUDA's functions and operators return."""
    symbol, types = unit.tokens.at(node.token), unit.program.types
    if _names(types.of_node(unit.file, node)) & _NARROW:
        return True
    if node.kind == "call":
        return _GIVES_NARROW.fullmatch(unit.tokens.at(node.children[0].token)) is not None
    if node.kind == "member":
        return any(name.removesuffix("2") in _NARROW for name in _names(types.of_node(unit.file, node.children[0])))
    is_arithmetic = node.kind in ("binary", "prefix") and symbol in ("+", "-", "*", "/")
    passes_on = is_arithmetic or node.kind in ("group", "conditional")
    return passes_on and any(_may_be_narrow(unit, child) for child in node.children)
