"""A work-item's place and its barrier, from a `sycl::nd_item`.

SYCL's indices have 64 bits and CUDA's 32, so they are cast wherever that could change a result.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from xlate.cpp.model.answers import Answer
from xlate.cpp.model.reading.entities import Function, Variable
from xlate.cpp.model.types import Type
from xlate.cpp.syntax.expressions import Expression
from xlate.porting.draft import Draft, each_file
from xlate.porting.sycl.kernels.warps import WarpUse
from xlate.porting.sycl.plain.respelling import Respelling, free_name, function_around, is_whole_program
from xlate.rules.unit import Unit

_QUERIES = {
    "threadIdx": "get_local_id",
    "blockIdx": "get_group",
    "blockDim": "get_local_range",
    "gridDim": "get_group_range",
}
_DIMENSIONS = {"x": 2, "y": 1, "z": 0}
_GLOBAL = {
    **dict.fromkeys(
        (
            "blockIdx * blockDim + threadIdx",
            "blockDim * blockIdx + threadIdx",
            "threadIdx + blockIdx * blockDim",
            "threadIdx + blockDim * blockIdx",
        ),
        "get_global_id",
    ),
    **dict.fromkeys(("gridDim * blockDim", "blockDim * gridDim"), "get_global_range"),
}
_NARROW_INTEGERS = frozenset({"int", "unsigned int", "short", "unsigned short"})
_INTEGERS = _NARROW_INTEGERS | {"long", "unsigned long", "long long", "unsigned long long"}
_COMPARISONS = frozenset("== != < <= > >=".split())


@each_file
def use_nd_item(draft: Draft, unit: Unit) -> None:
    places = unit.tokens.find_any({*_QUERIES, "__syncthreads"})
    if not places or unit.file.path in draft.job.shared or not draft.analysis(is_whole_program):
        return
    uses = defaultdict[Function, list[int]](list)
    for index in places:
        if function := function_around(unit, index):
            uses[function].append(index)
    respelling = Respelling(unit)
    for function, indices in uses.items():
        is_plain = unit.program.spaces.of(function) == "device" and not draft.analysis(WarpUse).may_flatten(function)
        if is_plain and (name := free_name(draft, function, "item", "nd_item")):
            _rewrite_function(unit, respelling, function, name, indices)
    respelling.finish()


def _rewrite_function(unit: Unit, respelling: Respelling, function: Function, item: str, uses: list[int]) -> None:
    tokens, done = unit.tokens, 0
    for index in uses:
        if index < done:
            continue
        if tokens.text[index : index + 3] == ["__syncthreads", "(", ")"]:
            if respelling.is_renamed(index, "sycl::group_barrier(xlate::work_group())"):
                done = index + 3
                respelling.replace((index, done), f"sycl::group_barrier({item}.get_group())")
        elif respelling.is_renamed(index, "xlate::") and (found := _query_at(unit, index)):
            (node, *around), query = found
            if respelling.has_only_renames(node.span) and node.span[0] >= done:
                done, text = node.span[1], f"{item}.{query}"
                respelling.replace(node.span, text if _width_is_moot(unit, node, around) else f"unsigned({text})")
    if done:
        respelling.declare(function, f"const sycl::nd_item<3> {item} = xlate::work_item();")


def _query_at(unit: Unit, index: int) -> tuple[Sequence[Expression], str] | None:
    """The largest expression around an index that is one call in SYCL, the nodes around that, and the call."""
    words, nodes = unit.tokens.text, unit.program.files.outline(unit.file).nodes_at(index)[1:]
    if (
        not nodes
        or nodes[0].span != (index, index + 3)
        or words[index + 1] != "."
        or words[index + 2] not in _DIMENSIONS
    ):
        return None
    axis = words[index + 2]
    for level in (2, 1):
        spelled = " ".join(words[slice(*nodes[level].span)]) if level < len(nodes) else ""
        if query := _GLOBAL.get(spelled.replace(f" . {axis}", "")):
            return nodes[level:], f"{query}({_DIMENSIONS[axis]})"
    if len(nodes) > 1 and nodes[1].kind == "prefix" and words[nodes[1].token] == "&":
        return None
    return nodes, f"{_QUERIES[words[index]]}({_DIMENSIONS[axis]})"


def _width_is_moot(unit: Unit, node: Expression, around: Sequence[Expression]) -> bool:
    """Whether a `size_t` in the place of the `unsigned` at `node` gives the same result."""
    words, is_small = unit.tokens.text, node.kind == "member"

    def types(of: Expression) -> Answer[Type]:
        return unit.program.types.of_node(unit.file, of)

    if around and is_small and around[0].kind == "index" and around[0].children[-1] is node:
        array = types(around[0].children[0])
        return not array.is_open and all(each.pointers for each in array.candidates)
    if around and is_small and around[0].kind == "binary" and words[around[0].token] in _COMPARISONS:
        return any(each.kind == "literal" and words[each.token].isdigit() for each in around[0].children)
    # The low 32 bits of a sum or a product depend on no others.
    for outer in around:
        symbol = words[outer.token]
        if outer.kind == "assign" and symbol in ("=", "+=", "-=") and outer.children[-1] is node:
            return _is_among(types(outer.children[0]), _NARROW_INTEGERS)
        is_ring = outer.kind == "group" or (outer.kind == "binary" and symbol in ("+", "-", "*"))
        if not is_ring or not all(_is_among(types(each), _INTEGERS) for each in outer.children):
            return False
        if _has_open_macro(unit, outer):
            return False
        node = outer
    first = node.span[0]
    variable = unit.program.files.outline(unit.file).declared_at(first - 2) if words[first - 1] == "=" else None
    if not isinstance(variable, Variable) or "auto" in variable.words or variable.declarator.is_reference:
        return False
    return variable.initializer == node.span and _is_among(unit.program.types.of(variable), _NARROW_INTEGERS)


def _has_open_macro(unit: Unit, node: Expression) -> bool:
    """Whether it uses a macro such as `n / 2`, without parentheses, whose operators the tree does not show."""
    macros = unit.program.files.macros
    bodies = (macro.body for word in unit.tokens.text[slice(*node.span)] for _, macro in macros.get(word, ()))
    return any(not _is_parenthesized(body) and (len(body) != 1 or body[0] in macros) for body in bodies)


def _is_parenthesized(words: Sequence[str]) -> bool:
    depths = accumulate((word == "(") - (word == ")") for word in words[:-1])
    return len(words) > 2 and all(depths)


def _is_among(types: Answer[Type], names: frozenset[str]) -> bool:
    return not types.is_open and all(each.name in names and not each.pointers for each in types.candidates)
