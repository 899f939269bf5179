"""`threadIdx` and its kin as whole values. In HIP they are empty classes, which convert to `dim3` alone."""

from xlate.cpp.model.reading.entities import Function
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.syntax.standard import BUILT_IN_VARIABLES
from xlate.porting.draft import Draft, each_file
from xlate.porting.hip.conversions import assigned_type
from xlate.rules.unit import Unit

_RULE = "whole-index"
_TRIPLES = frozenset({"uint3", "dim3"})
_INDICES = frozenset(name for name, kind in BUILT_IN_VARIABLES.items() if kind in _TRIPLES)


@each_file
def convert_whole_indices(draft: Draft, unit: Unit) -> None:
    tokens, file = unit.tokens, unit.file
    for index in tokens.find_any(_INDICES):
        if tokens.at(index + 1) in (".", "##") or tokens.at(index - 1) in (".", "->", "::", "##", "&"):
            continue
        if index in unit.settled or not file.is_code(index) or not unit.is_device_code(index):
            continue
        if not draft.program.names.meaning(file, index).candidates and (text := _converted(draft, unit, index)):
            unit.replace((index, index + 1), _RULE, text)


def _converted(draft: Draft, unit: Unit, index: int) -> str:
    """What takes the place of the name, if anything."""
    tokens, name = unit.tokens, unit.tokens.text[index]
    nodes = draft.program.files.outline(unit.file).nodes_at(index)
    own = BUILT_IN_VARIABLES[name]
    is_operand = len(nodes) > 1 and nodes[1].kind == "binary" and tokens.at(nodes[1].token) != ","
    is_assigned = tokens.at(index - 1) == "=" and tokens.at(index + 1) in (";", ",")
    found = assigned_type(draft, unit, index - 2) if is_assigned else _parameter_types(draft, unit, nodes)
    wanted = found & _TRIPLES
    if is_operand and len(wanted) != 1:
        wanted = {own}  # HIP's element-wise operators would take any other class for a scalar
    if wanted == {"uint3"}:
        return f"make_uint3({name}.x, {name}.y, {name}.z)"
    if wanted == {"dim3"}:
        return f"dim3({name})" if is_operand or "auto" in tokens.text[index - 4 : index - 2] else ""
    if _only_meets_macro(draft, unit, index, nodes) and not draft.names.uses_any(("uint3", "make_uint3")):
        return ""
    unit.headers.add("hip/indices.h")
    return f"xlate_{own}{{{name}}}"  # with parentheses, `uint3 v(threadIdx);` would come to declare a function


def _parameter_types(draft: Draft, unit: Unit, nodes: list[Expression]) -> set[str]:
    """The names of the types with which the program's functions and operators may take `nodes[0]`."""
    call = draft.program.calls.at(unit.file, nodes[1]) if len(nodes) > 1 else None
    if call is None or nodes[0] not in call.arguments:
        return set()
    place, count = call.arguments.index(nodes[0]), len(call.arguments)
    functions = (each for each in call.callees.candidates if isinstance(each, Function) and not each.template)
    types = (draft.program.types.of(each.parameters[place]) for each in functions if len(each.parameters) >= count)
    return {each.name for found in types for each in found.candidates if not each.pointers}


def _only_meets_macro(draft: Draft, unit: Unit, index: int, nodes: list[Expression]) -> bool:
    """Whether the name is a macro's whole body or its argument, where a member most likely follows it."""
    call = draft.program.calls.at(unit.file, nodes[1]) if len(nodes) > 1 else None
    macro = unit.file.macro_at(index)
    return (call is not None and call.kind == "macro") or (macro is not None and len(macro.body) == 1)
