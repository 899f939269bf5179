"""Texture and surface references become objects. support/cuda/texture_references.h has the types."""

from dataclasses import dataclass

from xlate.base.diagnostics import Code
from xlate.cpp.edits import Edit, Part, line_end
from xlate.cpp.syntax.textures import ReferenceType, reference_types
from xlate.cpp.tokens import Span
from xlate.porting.facts import References
from xlate.rules.unit import Unit

_RULE = "texture-reference"
_HEADER = "cuda/texture_references.h"
_BOUND = "_bound"
_READS = {"tex1Dfetch": 2, "tex1D": 2, "tex2D": 3, "tex3D": 4, "tex1DLayered": 3, "tex2DLayered": 4}
_READS |= {"tex1DLod": 3, "tex2DLod": 4, "tex3DLod": 5}
"""With the number of arguments, which is one more where an object's value is returned through a pointer."""


@dataclass(frozen=True)
class _Spelling:
    variable: tuple[str, str]
    """What surrounds the type of a device variable."""
    value: str
    copy: str


_SPELLINGS = {
    "cuda": _Spelling(("__device__ ", ""), "", "cudaMemcpyToSymbol({}"),
    "hip": _Spelling(("__device__ ", ""), "", "hipMemcpyToSymbol(HIP_SYMBOL({})"),
    "sycl": _Spelling(("xlate::device_global<", ">"), ".get()", "xlate::memcpy_to_symbol({}"),
}


def rewrite_texture_references(unit: Unit, known: References) -> None:
    if not known.texels or (known.own_kinds and not any(name.startswith("cudaBind") for name in unit.names.used)):
        return
    declared: set[int] = set()
    for found in reference_types(unit.tokens):
        if unit.tokens.text[found.index] not in known.own_kinds and not unit.is_dead(found.index):
            unit.headers.add(_HEADER)
            unit.families.add("texture")
            declared.update(first for first, _ in found.declarators)
            _rewrite_type(unit, found, known)
    _Uses(unit, known, declared).rewrite()


def _rewrite_type(unit: Unit, found: ReferenceType, known: References) -> None:
    tokens, index = unit.tokens, found.index
    kind, context = tokens.text[index], unit.structure.context(index)
    if found.declarators and not (tokens.directive_of(index) or context.body):
        _declare(unit, found, known)
    elif tokens.at(found.first - 1) in ("(", ",") and not tokens.directive_of(index):
        unit.replace((index, index + 1), _RULE, f"xlate_{'bound_' * _is_device_parameter(unit, index)}{kind}")
    else:
        reason = f"this {kind} reference is neither a plain variable at file scope nor a parameter"
        unit.report(index, Code.UNSUPPORTED_CONSTRUCT, reason, f"Declare it as one, or use a {kind} object.")


def _is_device_parameter(unit: Unit, index: int) -> bool:
    while unit.tokens.at(index) not in ("", ";", "{", "}", "__device__", "__global__"):
        index -= 1
    return unit.tokens.at(index).startswith("__")


def _declare(unit: Unit, found: ReferenceType, known: References) -> None:
    tokens, spelling = unit.tokens, _SPELLINGS[unit.rules.target]
    kind, arguments = tokens.text[found.index], tokens.extent((found.index + 1, found.closer + 1))
    new_line = line_end(tokens.source)
    parts: list[Part] = []
    for first, stop in found.declarators:
        name = tokens.text[first]
        # As in CUDA, each file has its own unless one of them says `extern`.
        storage = "extern " if "extern" in found.specifiers else "" if name in known.external else "static "
        before, after = spelling.variable
        parts += [f"{new_line * bool(parts)}{storage}{before}xlate_bound_{kind}", arguments, f"{after} {name}{_BOUND};"]
        parts += [f"{new_line}{storage}xlate_{kind}", arguments, f" {name}"]
        if storage != "extern ":
            copy = spelling.copy.format(name + _BOUND)
            parts.append(f"({new_line}    [](const void *object) {{ return {copy}, object, sizeof(long long)); }}")
            parts += [", ", tokens.extent((first + 2, stop - 1)), ")"] if stop - first > 3 else [")"]
        parts.append(";")
    span = found.first, found.declarators[-1][1] + 1
    unit.settled.update(range(found.first, found.index))
    unit.edits.append(Edit(*tokens.extent(span), tuple(parts), _RULE))
    unit.headers.update(["sycl/symbols.h"] * (unit.rules.target == "sycl"))


class _Uses:
    def __init__(self, unit: Unit, known: References, declared: set[int]) -> None:
        self._unit, self._tokens, self._known, self._declared = unit, unit.tokens, known, declared
        self._locals = [found for found in unit.structure.declarations(known.texels) if found.reach]

    def rewrite(self) -> None:
        unit, tokens, in_reads = self._unit, self._tokens, set[int]()
        for index, text in enumerate(tokens.text):
            listed = (
                tokens.arguments(index + 1) if text.startswith(("tex", "surf")) and text in unit.rules.names else None
            )
            if listed:
                in_reads.update(first for first, _ in listed[0])
                if len(listed[0]) == _READS.get(text) and not unit.names.shares_with_cuda(text):
                    self._name_texel(index, listed[0][0])
            elif text.startswith("surf") and tokens.at(index + 1) == "<" and text in unit.rules.names:
                in_reads.add((tokens.angle_partner(index + 1) or index) + 2)
            if self._is_reference(index) and (index in in_reads or unit.structure.space(index) == "device"):
                unit.replace((index, index + 1), _RULE, text + _BOUND + _SPELLINGS[unit.rules.target].value)

    def _is_reference(self, index: int) -> bool:
        tokens = self._tokens
        name, offset = tokens.text[index], tokens.start[index]
        if name not in self._known.texels or index in self._declared or tokens.at(index - 1) in (".", "->"):
            return False
        if directive := tokens.directive_of(index):
            parameters = tokens.arguments(directive.first + 3) if tokens.at(directive.first + 3) == "(" else None
            return not (parameters and name in tokens.text[directive.first + 3 : parameters[1]])
        hidden = any(f.name == name and f.reach and f.reach[0] <= offset < f.reach[1] for f in self._locals)
        return not hidden and not self._unit.is_dead(index)

    def _name_texel(self, read: int, argument: Span) -> None:
        """An object's reads have to be told the type that a reference's know."""
        unit, tokens, (first, stop) = self._unit, self._tokens, argument
        is_named = stop == first + 1 and self._is_reference(first)
        texel = is_named and self._known.texels[tokens.text[first]]
        if unit.is_dead(read):
            return
        unit.headers.add(_HEADER)
        unit.insert(tokens.end(read), _RULE, f"<{texel or f'xlate_texel<decltype({tokens.source_of(argument)})>'}>")
