"""Texture and surface references become objects. support/cuda/texture_references.h has the types."""

import re

from msgspec import Struct

from xlate.base.diagnostics import Code
from xlate.cpp.edits import Edit, Part, line_end
from xlate.cpp.model.files import Place
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.entities import Class, Variable
from xlate.cpp.tokens import Span, is_identifier
from xlate.porting.draft import Draft, each_file
from xlate.rules.unit import Unit

_RULE = "texture-reference"
_HEADER = "cuda/texture_references.h"
_BOUND = "_bound"
_PLAIN_TEXEL = r"(unsigned |u)?(char|short|int|float)[124]?"
_READS = {"tex1Dfetch": 2, "tex1D": 2, "tex2D": 3, "tex3D": 4, "tex1DLayered": 3, "tex2DLayered": 4}
_READS |= {"tex1DLod": 3, "tex2DLod": 4, "tex3DLod": 5}
"""With the number of arguments, which is one more where an object's value is returned through a pointer."""


class _Spelling(Struct, frozen=True):
    variable: tuple[str, str]
    """What surrounds the type of a device variable."""
    value: str
    copy: str


_SPELLINGS = {
    "cuda": _Spelling(("__device__ ", ""), "", "cudaMemcpyToSymbol({}"),
    "hip": _Spelling(("__device__ ", ""), "", "hipMemcpyToSymbol(HIP_SYMBOL({})"),
    "sycl": _Spelling(("xlate::device_global<", ">"), ".get()", "xlate::memcpy_to_symbol({}"),
}


class _References:
    """Where a program writes the type of a reference, and the variables at file scope that have one."""

    def __init__(self, draft: Draft) -> None:
        program = draft.program
        written = (place for kind in ("texture", "surface") for place in program.files.occurrences(kind))
        self.types = {
            place: _plain_variables(program, place) for place in sorted(written, key=_token) if _is_type(program, place)
        }
        self.texels = {variable: _texel(place) for place, group in self.types.items() for variable in group}
        """For each variable, the type that a read gives, where that is a built-in one."""
        self.external = {variable.name for variable in self.texels if "extern" in variable.words}

    def at(self, unit: Unit, index: int) -> list[Variable]:
        """The references that a token may use."""
        if unit.is_dead(index) or not unit.file.is_code(index) or not is_identifier(unit.tokens.text[index]):
            return []
        meaning = unit.program.names.meaning(unit.file, index).candidates
        found = [each for each in meaning if isinstance(each, Variable) and each in self.texels]
        return [] if any((each.file, each.token) == (unit.file, index) for each in found) else found


def _token(place: Place) -> int:
    return place.token


def _is_type(program: Program, place: Place) -> bool:
    """Whether `texture` or `surface` is CUDA's template here, and no class or variable of the program's."""
    file, index = place
    tokens = file.tokens
    closer = tokens.angle_partner(index + 1) if tokens.at(index + 1) == "<" else None
    if closer is None or tokens.at(index - 1) in (".", "->", "::") or not is_identifier(tokens.at(index + 2)):
        return False
    if {"&&", "||", "?"} & {*tokens.text[index:closer]}:
        return False
    own = program.names.meaning(file, index).candidates
    return not any(not isinstance(each, Class) or each.members for each in own)


def _plain_variables(program: Program, place: Place) -> list[Variable]:
    """Those at file scope that are declared with the type at a place. None unless all are of that very type."""
    declared = program.declared_with(*place)
    found = [each for each in declared if isinstance(each, Variable) and each.kind == "global"]
    are_plain = all(
        each.declarator.span == (each.token, each.token + 1)
        and place.file.tokens.at(each.token + 1) in ("(", ",", ";")
        and each.scope.routine is None
        for each in found
    )
    return found if are_plain and len(found) == len(declared) else []


def _texel(place: Place) -> str:
    tokens = place.file.tokens
    closer = tokens.angle_partner(place.token + 1) or place.token
    element, *rest = map(tokens.source_of, tokens.split(place.token + 1, closer, templates=True) or [(0, 0)])
    as_stored = re.fullmatch(_PLAIN_TEXEL, element) and rest[1:] in ([], ["cudaReadModeElementType"])
    return element if as_stored else ""


@each_file
def rewrite_texture_references(draft: Draft, unit: Unit) -> None:
    known = draft.analysis(_References)
    for (file, index), variables in known.types.items():
        if file is unit.file:
            unit.headers.add(_HEADER)
            unit.families.add("texture")
            if variables:
                _declare(unit, index, variables, known)
            else:
                _rewrite_parameter(unit, index)
    if known.types:
        _rewrite_uses(unit, known)


def _rewrite_parameter(unit: Unit, index: int) -> None:
    kind, scope = unit.tokens.text[index], unit.program.files.outline(unit.file).scope_at(index)
    if scope.kind == "function" and not unit.file.macro_at(index):
        new = f"xlate_bound_{kind}" if unit.is_device_code(index) else f"xlate_{kind}"
        unit.replace((index, index + 1), _RULE, new)
    else:
        reason = f"this {kind} reference is neither a plain variable at file scope nor a parameter"
        unit.report(index, Code.UNSUPPORTED_CONSTRUCT, reason, f"Declare it as one, or use a {kind} object.")


def _declare(unit: Unit, index: int, variables: list[Variable], known: _References) -> None:
    """Each reference becomes a host object, and a device variable that holds what it is bound to."""
    tokens, spelling, declaration = unit.tokens, _SPELLINGS[unit.rules.target], variables[0].declaration
    kind, arguments = tokens.text[index], tokens.extent((index + 1, (tokens.angle_partner(index + 1) or index) + 1))
    new_line, (before, after) = line_end(tokens.source), spelling.variable
    parts: list[Part] = []
    for variable in variables:
        name, value = variable.name, variable.initializer
        # As in CUDA, each file has its own unless one of them says `extern`.
        storage = "extern " if "extern" in variable.words else "" if name in known.external else "static "
        parts += [new_line, f"{storage}{before}xlate_bound_{kind}", arguments, f"{after} {name}{_BOUND};"]
        parts += [f"{new_line}{storage}xlate_{kind}", arguments, f" {name}"]
        if storage != "extern ":
            copy = spelling.copy.format(name + _BOUND)
            parts.append(f"({new_line}    [](const void *object) {{ return {copy}, object, sizeof(long long)); }}")
            parts += [", ", tokens.extent((value[0] + 1, value[1] - 1)), ")"] if value else [")"]
        parts.append(";")
    unit.settled.update(range(declaration.first, index))
    unit.edits.append(Edit(*tokens.extent((declaration.first, declaration.stop + 1)), tuple(parts[1:]), _RULE))
    if unit.rules.target == "sycl":
        unit.headers.add("sycl/symbols.h")


def _rewrite_uses(unit: Unit, known: _References) -> None:
    """Device code reads the device variable. So does a read in a macro, wherever that is used."""
    tokens, in_reads = unit.tokens, set[int]()
    reads = [word for word in tokens.words if word.startswith(("tex", "surf")) and word in unit.rules.names]
    for index in tokens.find_any(reads):
        text = tokens.text[index]
        if listed := tokens.arguments(index + 1):
            in_reads.update(first for first, _ in listed[0])
            if len(listed[0]) == _READS.get(text) and not unit.names.replaces(text) and not unit.is_dead(index):
                _name_texel(unit, index, listed[0][0], known)
        elif text.startswith("surf") and tokens.at(index + 1) == "<":
            in_reads.add((tokens.angle_partner(index + 1) or index) + 2)
    for index in tokens.find_any({variable.name for variable in known.texels}):
        if known.at(unit, index) and (index in in_reads or unit.program.spaces.at(unit.file, index) == "device"):
            unit.replace((index, index + 1), _RULE, tokens.text[index] + _BOUND + _SPELLINGS[unit.rules.target].value)


def _name_texel(unit: Unit, read: int, argument: Span, known: _References) -> None:
    """An object's reads have to be told the type that a reference's know."""
    tokens, (first, stop) = unit.tokens, argument
    texels = {known.texels[each] for each in known.at(unit, first)} if stop == first + 1 else set()
    texel = texels.pop() if len(texels) == 1 else ""
    unit.headers.add(_HEADER)
    unit.insert(tokens.end(read), _RULE, f"<{texel or f'xlate_texel<decltype({tokens.source_of(argument)})>'}>")
