"""Declarations, conversions and initialisers that nvcc allows and HIP does not, or reads differently."""

from xlate.base.diagnostics import Code
from xlate.cpp.syntax.declarators import late_alignments, variables
from xlate.cpp.tokens import Tokens
from xlate.rules.unit import Unit

_RULE = "conversion"
_HALVES = frozenset({"half", "__half", "half2", "__half2"})
_BFLOATS = frozenset({"__nv_bfloat16", "nv_bfloat16"})
_INDICES = frozenset({"threadIdx", "blockIdx", "blockDim", "gridDim"})
_REORDERED = frozenset({"cudaKernelNodeParams", "cudaMemsetParams", "cudaFuncAttributes", "cudaTextureDesc"})
_PLAIN_TYPES = frozenset("bool char short int long unsigned float double size_t void".split())


def _declared_as(tokens: Tokens, types: frozenset[str]) -> set[str]:
    """The variables that a file declares with one of `types`."""
    uses = (index for type_ in types for index in tokens.find_all(type_))
    return {tokens.text[name] for index in uses for name in variables(tokens, index)}


def rewrite_conversions(unit: Unit) -> None:
    tokens, used = unit.tokens, unit.names.used
    for first, span in late_alignments(tokens, ("__shared__", "__device__", "__constant__", "__managed__")):
        unit.replace((first, span[1]), _RULE, tokens.extent(span), " ", tokens.extent((first, span[0])))
    if "make_uint3" in used:
        sizes = _declared_as(tokens, frozenset({"dim3"}))
        for index in tokens.find_all("make_uint3"):
            if tokens.at(index - 1) in ("=", "(", "{") and tokens.at(index - 2) in {"dim3", *sizes}:
                unit.replace((index, index + 1), _RULE, "dim3")
                unit.settled.add(index)
    if "uint3" in used:
        triples = _declared_as(tokens, frozenset({"uint3"}))
        for index in tokens.find_all("="):
            source = tokens.at(index + 1)
            if tokens.at(index - 1) in triples and source in _INDICES and tokens.at(index + 2) in (";", ","):
                unit.replace((index + 1, index + 2), _RULE, f"make_uint3({source}.x, {source}.y, {source}.z)")
    if "fp16" in unit.names.families or "bf16" in unit.names.families:
        _narrow_floats(unit)
    for index in (index for name in _REORDERED & used for index in tokens.find_all(name)):
        opener = index + 2 + (tokens.at(index + 2) == "=")
        closer = tokens.partner(opener) if tokens.at(opener) == "{" and tokens.at(opener + 1) != "." else None
        if closer and set(tokens.text[opener + 1 : closer]) - {"0", ",", "NULL", "nullptr"}:
            reason = f"HIP's counterpart of `{tokens.text[index]}` has its members in another order"
            unit.report(index, Code.API_DIFFERS, reason, "Assign the members by name.")


def _narrow_floats(unit: Unit) -> None:
    tokens = unit.tokens
    narrow = _declared_as(tokens, _HALVES | _BFLOATS)
    for index in tokens.find_all("="):
        name = tokens.at(index - 1)
        if name in narrow and tokens.text[index + 1 : index + 3] == ["{", "}"] and tokens.at(index - 2) in ";{})":
            unit.insert(tokens.start[index + 1], _RULE, f"decltype({name})")
    # HIP cannot cast between half and bfloat16. A template that is given both is likely to.
    pairs = ({tokens.at(comma - 1), tokens.at(comma + 1)} for comma in tokens.find_all(","))
    if any(pair & _HALVES and pair & _BFLOATS for pair in pairs):
        for index in tokens.find_all("static_cast"):
            if tokens.at(index + 3) == ">" and tokens.at(index + 2) not in _PLAIN_TYPES:
                unit.replace((index, index + 1), _RULE, "xlate_cast")
                unit.headers.add("hip/narrow_cast.h")
