"""Declarations, conversions and initialisers that nvcc allows and HIP does not, or reads differently."""

from xlate.base.diagnostics import Code
from xlate.cpp.model.answers import Answer
from xlate.cpp.model.reading.entities import Entity, Variable
from xlate.cpp.syntax.names import QUALIFIERS, is_name
from xlate.porting.draft import Draft, each_file
from xlate.porting.hip.vector_types import generic_parameter
from xlate.porting.passes.narrow_casts import BFLOATS, HALVES
from xlate.rules.unit import Unit

_RULE = "conversion"
_HALVES = HALVES | {"half2", "__half2"}
_REORDERED = frozenset({"cudaKernelNodeParams", "cudaMemsetParams", "cudaFuncAttributes", "cudaTextureDesc"})
_PLAIN_TYPES = frozenset("bool char short int long unsigned float double size_t void".split())


def assigned_type(draft: Draft, unit: Unit, index: int) -> set[str]:
    """The names of the types that the variable or the type at a token may have, pointers left out."""
    meaning = draft.program.names.meaning(unit.file, index) if is_name(unit.tokens.at(index)) else Answer[Entity]()
    types = (draft.program.types.of(each) for each in meaning.candidates if _is_concrete(draft, each))
    return {each.name for found in types for each in found.candidates if not each.pointers}


def _is_concrete(draft: Draft, entity: Entity) -> bool:
    written = entity.declaration.type if isinstance(entity, Variable) else None
    return written is not None and not generic_parameter(draft, entity.file, written[0])


def _move_late_alignments(unit: Unit) -> None:
    """Only nvcc allows `alignas` after `__shared__` and the like."""
    tokens = unit.tokens
    for index in tokens.find_all("alignas"):
        first = index
        while tokens.at(first - 1) in (*QUALIFIERS, "extern", "static"):
            first -= 1
        if first < index and (closer := tokens.closer(index + 1)):
            parts = tokens.extent((index, closer + 1)), " ", tokens.extent((first, index))
            unit.replace((first, closer + 1), _RULE, *parts)


@each_file
def rewrite_conversions(draft: Draft, unit: Unit) -> None:
    tokens, used = unit.tokens, draft.names.used
    _move_late_alignments(unit)
    for index in tokens.find_all("make_uint3"):
        is_size = tokens.at(index - 2) == "dim3" or "dim3" in assigned_type(draft, unit, index - 2)
        if tokens.at(index - 1) in ("=", "(", "{") and is_size:
            unit.replace((index, index + 1), _RULE, "dim3")
            unit.settled.add(index)
    if "fp16" in draft.names.families or "bf16" in draft.names.families:
        _narrow_floats(draft, unit)
    for index in (index for name in _REORDERED & used for index in tokens.find_all(name)):
        opener = index + 2 + (tokens.at(index + 2) == "=")
        closer = tokens.partner(opener) if tokens.at(opener) == "{" and tokens.at(opener + 1) != "." else None
        if closer and set(tokens.text[opener + 1 : closer]) - {"0", ",", "NULL", "nullptr"}:
            reason = f"HIP's counterpart of `{tokens.text[index]}` has its members in another order"
            unit.report(index, Code.API_DIFFERS, reason, "Assign the members by name.")


def _narrow_floats(draft: Draft, unit: Unit) -> None:
    tokens = unit.tokens
    for index in tokens.find_all("="):
        is_cleared = tokens.text[index + 1 : index + 3] == ["{", "}"] and tokens.at(index - 2) in (";", "{", "}", ")")
        if is_cleared and assigned_type(draft, unit, index - 1) & (_HALVES | BFLOATS):
            unit.insert(tokens.start[index + 1], _RULE, f"decltype({tokens.at(index - 1)})")
    # HIP cannot cast between half and bfloat16. A template that is given both is likely to.
    pairs = ({tokens.at(comma - 1), tokens.at(comma + 1)} for comma in tokens.find_all(","))
    if any(pair & _HALVES and pair & BFLOATS for pair in pairs):
        for index in tokens.find_all("static_cast"):
            if tokens.at(index + 3) == ">" and tokens.at(index + 2) not in _PLAIN_TYPES:
                unit.replace((index, index + 1), _RULE, "xlate_cast")
                unit.headers.add("hip/narrow_cast.h")
