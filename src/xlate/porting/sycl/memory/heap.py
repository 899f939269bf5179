"""`new` and `delete` in device code use the heap of `support/sycl/heap.h`."""

from xlate.base.diagnostics import Code
from xlate.porting.draft import Draft, each_file
from xlate.rules.unit import Unit

_RULE = "device-heap"


@each_file
def use_heap(draft: Draft, unit: Unit) -> None:
    tokens = unit.tokens
    places = [index for index in tokens.find_any(("new", "delete")) if _needs_device_heap(unit, index)]
    has_own_allocation = bool(places) and _has_own_allocation(draft)
    for index in places:
        if has_own_allocation:
            reason = f"`{tokens.text[index]}` may mean the program's own operator, or a heap, which SYCL kernels lack"
            unit.report(index, Code.UNSUPPORTED_CONSTRUCT, reason, "Call the allocating function by its name.")
            continue
        unit.headers.add("sycl/heap.h")
        if tokens.text[index] == "new":
            unit.insert(tokens.end(index), _RULE, " (xlate::heap)")
        else:
            _rewrite_delete(draft, unit, index)


def _needs_device_heap(unit: Unit, index: int) -> bool:
    """Whether a `new` or `delete` is an expression in device code, other than a placement `new`."""
    tokens = unit.tokens
    is_expression = tokens.at(index - 1) != "operator" and tokens.at(index + 1) != ";"
    is_placed = tokens.text[index : index + 2] == ["new", "("]
    if not unit.file.is_code(index) or not is_expression or is_placed:
        return False
    return unit.program.routine_at(unit.file, index) is not None and unit.is_device_code(index)


def _has_own_allocation(draft: Draft) -> bool:
    return any(file.tokens.at(index - 1) == "operator" for file, index in draft.program.files.occurrences("new"))


def _rewrite_delete(draft: Draft, unit: Unit, index: int) -> None:
    nodes = draft.program.files.outline(unit.file).nodes_at(index)
    operand = next((node.children[0] for node in nodes if node.kind == "prefix" and node.token == index), None)
    if operand is None:
        reason = "xlate cannot tell what this `delete` applies to"
        unit.report(index, Code.UNSUPPORTED_CONSTRUCT, reason, "Call xlate::heap_delete.")
        return
    function = "heap_delete_array" if unit.tokens.at(index + 1) == "[" else "heap_delete"
    unit.replace((index, operand.span[1]), _RULE, f"xlate::{function}(", unit.tokens.extent(operand.span), ")")
