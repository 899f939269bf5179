"""Code that needs no translation, but that DPC++ rejects or runs differently."""

import re

from xlate.base.diagnostics import Code
from xlate.cpp.model.reading.entities import Entity, Variable
from xlate.cpp.syntax.names import QUALIFIERS
from xlate.porting.draft import Draft, each_file
from xlate.porting.sycl.memory.redeclaration import MemoryDeclarations
from xlate.rules.unit import Unit

_WIDE_TILES = frozenset({"64", "128", "256", "512", "1024"})
_STARRED_FORMAT = re.compile(r"%[-+ #\d.]*\*")


@each_file
def check_hazards(draft: Draft, unit: Unit) -> None:
    _check_statics(unit)
    _check_permutations(draft, unit)
    _check_formats(unit)
    _check_wide_tiles(unit)
    _check_complex_numbers(unit)


def _check_complex_numbers(unit: Unit) -> None:
    """DPC++'s <cmath> declares the functions of C's complex numbers in a way that clashes with glibc's."""
    is_cxx = unit.file.path.suffix in (".cu", ".cpp", ".cc", ".cxx")
    if is_cxx and any(include.name == "complex.h" for include in unit.file.includes):
        for index in unit.tokens.find_all("_Complex")[:1]:
            reason = "DPC++ cannot compile C's <complex.h> beside SYCL"
            unit.report(index, Code.UNSUPPORTED_CONSTRUCT, reason, "Use std::complex, or move this to a C file.")


def _check_statics(unit: Unit) -> None:
    for index in filter(unit.file.is_code, unit.tokens.find_all("static")):
        if unit.program.routine_at(unit.file, index) is None or not unit.is_device_code(index):
            continue
        if any(map(_is_changing_static, unit.program.declared_with(unit.file, index))):
            reason = "a SYCL kernel cannot have a static variable that changes"
            unit.report(index, Code.UNSUPPORTED_CONSTRUCT, reason, "Make it a __device__ variable of the file.")


def _is_changing_static(entity: Entity) -> bool:
    """One with a memory qualifier is another pass's business."""
    if not isinstance(entity, Variable) or entity.kind != "local":
        return False
    return entity.words.isdisjoint({"const", "constexpr", *QUALIFIERS})


def _check_permutations(draft: Draft, unit: Unit) -> None:
    """`s[place[t]] = s[t]` is a race, which a GPU forgives within a warp: its lanes all read before any writes."""
    tokens, declarations = unit.tokens, draft.analysis(MemoryDeclarations).all
    shared = {variable for each in declarations if "__shared__" in each.words for variable in each.variables}
    for target in tokens.find_any({variable.name for variable in shared}):
        name = tokens.text[target]
        closer = tokens.closer(target + 1) if tokens.at(target + 1) == "[" else None
        if closer is None or tokens.text[closer + 1 : closer + 4] != ["=", name, "["]:
            continue
        end = tokens.closer(closer + 3) or closer
        places = tokens.text[target + 2 : closer], tokens.text[closer + 4 : end]
        permutes = tokens.at(end + 1) == ";" and places[0] != places[1] and "[" in places[0] + places[1]
        if permutes and not shared.isdisjoint(draft.program.names.meaning(unit.file, target).candidates):
            reason = (
                f"if threads permute `{name}` here together, they count on a warp keeping step, which a CPU does not"
            )
            unit.report(target, Code.LOCKSTEP, reason, "Read into a variable, then synchronise, then write.")


def _check_wide_tiles(unit: Unit) -> None:
    tokens = unit.tokens
    for index in tokens.find_all("tiled_partition"):
        if tokens.at(index + 1) == "<" and not _WIDE_TILES.isdisjoint(_spelling(unit, index + 2)):
            reason = "on CPUs and Intel GPUs a tile of over 32 threads waits for its whole block"
            unit.report(index, Code.API_DIFFERS, reason, "Let all tiles of a block make the same calls.")


def _spelling(unit: Unit, index: int) -> set[str]:
    """A token's text, and the words of the macro or the constant that it names."""
    text = unit.tokens.at(index)
    words = {text}.union(*(macro.body for _, macro in unit.program.files.macros.get(text, ())))
    for each in unit.program.names.meaning(unit.file, index).candidates if text.isidentifier() else ():
        if isinstance(each, Variable) and each.initializer:
            words.update(each.file.tokens.text[slice(*each.initializer)])
    return words


def _check_formats(unit: Unit) -> None:
    tokens = unit.tokens
    for index in tokens.find_all("printf"):
        listed = tokens.arguments(index + 1)
        written = tokens.source_of(listed[0][0]).replace("%%", "") if listed and listed[0] else ""
        if _STARRED_FORMAT.search(written) and unit.is_device_code(index):
            reason = "`printf` on CPUs and Intel GPUs misreads a `*` for a width or precision"
            unit.report(index, Code.API_DIFFERS, reason, "Write the number into the format.")
