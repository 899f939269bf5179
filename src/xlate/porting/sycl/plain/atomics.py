"""Atomic operations as `sycl::atomic_ref`, where the declaration of the memory spells out its type."""

from xlate.cpp.model.reading.entities import Variable
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.tokens import Span
from xlate.porting.draft import Draft, each_file
from xlate.porting.sycl.plain.respelling import Respelling, function_around
from xlate.rules.unit import Unit

_MEMBERS = {
    "atomicAdd": "fetch_add",
    "atomicSub": "fetch_sub",
    "atomicMin": "fetch_min",
    "atomicMax": "fetch_max",
    "atomicAnd": "fetch_and",
    "atomicOr": "fetch_or",
    "atomicXor": "fetch_xor",
    "atomicExch": "exchange",
}
_TYPES = frozenset(
    {"int", "unsigned", "unsigned int", "unsigned long long", "unsigned long long int", "float", "double"}
)


@each_file
def use_atomic_ref(draft: Draft, unit: Unit) -> None:
    tokens = unit.tokens
    places = tokens.find_any(_MEMBERS)
    if not places:
        return
    respelling = Respelling(unit)
    for index in places:
        arguments, _ = tokens.arguments(index + 1, templates=True) or ([], 0)
        if (
            len(arguments) != 2
            or not respelling.is_renamed(index, "xlate::atomic_")
            or not function_around(unit, index)
        ):
            continue
        address, value = arguments
        takes_address = tokens.text[address[0]] == "&"
        head, comma = (index, address[0] + takes_address), (address[1], value[0])
        element = _element_type(unit, address)
        if (
            element
            and tokens.at(index - 1) != "::"
            and respelling.has_only_renames(head)
            and respelling.is_untouched(comma)
        ):
            reference = f"sycl::atomic_ref<{element}, sycl::memory_order::relaxed, sycl::memory_scope::device>"
            respelling.replace(head, f"{reference}({'' if takes_address else '*'}")
            respelling.replace(comma, f").{_MEMBERS[tokens.text[index]]}(", up_to_next=True)
    respelling.finish()


def _element_type(unit: Unit, address: Span) -> str | None:
    """That of `pointer`, `&variable` or `&array[i]`, as a parameter or a local variable is declared."""
    program, file = unit.program, unit.file
    node = program.files.outline(file).expression(address)
    found = program.types.of_node(file, node).resolved
    base = _array(node.children[0]) if node.kind == "prefix" and file.tokens.text[node.token] == "&" else node
    variable = program.names.meaning(file, base.token).resolved if base.kind == "name" else None
    if not (
        found and found.pointers == 1 and isinstance(variable, Variable) and variable.kind in ("parameter", "local")
    ):
        return None
    written = " ".join(variable.file.tokens.text[slice(*(variable.declaration.type or (0, 0)))])
    return written if written in _TYPES and "volatile" not in variable.words else None


def _array(node: Expression) -> Expression:
    return _array(node.children[0]) if node.kind == "index" else node
