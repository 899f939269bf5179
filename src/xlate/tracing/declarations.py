"""What probes need to know of a file's declarations: its variables on the device, and the names of its members."""

import re
from collections.abc import Iterator

from xlate.cpp.edits import Edit, insertion
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.entities import Function, Routine, Variable
from xlate.cpp.model.reading.source import SourceFile
from xlate.tracing.calls import RULE, crosses_directive

_STORAGE = frozenset("__device__ __constant__ __managed__".split())
_NOT_WATCHED = frozenset("extern template const constexpr __shared__ __host__ auto".split())
_TAGS = frozenset({"struct", "class", "union"})
# members.h tests each name with #ifndef and writes it after `::`. C allows a few names that would break it.
_MEMBER = re.compile(r"(?!__|(defined|noexcept|final|override)$)[A-Za-z_]\w*", re.ASCII)


def variable_edits(program: Program, file: SourceFile) -> Iterator[Edit]:
    """Register each variable on the device, after its definition."""
    outline, tokens = program.files.outline(file), file.tokens
    for entity in outline.within(outline.root, lambda _: False):
        if isinstance(entity, Variable) and entity.kind == "global" and _is_watched(program, entity):
            yield insertion(tokens.end(entity.declaration.stop), f" XLATE_TRACE_VARIABLE({entity.name})", RULE)


def _is_watched(program: Program, variable: Variable) -> bool:
    """Whether it is a plain definition of a variable on the device that kernels may change."""
    tokens, declaration, declarator = variable.file.tokens, variable.declaration, variable.declarator
    if tokens.at(declaration.stop) != ";" or crosses_directive(tokens, declaration.first, declaration.stop):
        return False
    if declaration.templates or variable.is_qualified or declarator.points_to_function or not variable.name:
        return False
    written = tokens.text[slice(*declaration.specifiers)]
    if not _NOT_WATCHED.isdisjoint([*variable.words, *written, *tokens.text[slice(*declarator.span)]]):
        return False
    if "device_global" in written or not _STORAGE.isdisjoint(written):
        return True
    # A macro for the qualifier counts only if no branch defines it otherwise, as for a host compiler.
    macros = filter(None, map(program.macros.definitions, written))
    return any(all(not _STORAGE.isdisjoint(each.macro.body) for each in group) for group in macros)


def member_names(program: Program, file: SourceFile) -> set[str]:
    """The names of the data members of all classes. Pointers to functions hold no data, and are left out."""
    members = (each for each in program.entities(file, _may_have_class) if isinstance(each, Variable))
    names = {each.name for each in members if each.kind == "member" and not each.declarator.points_to_function}
    return set(filter(_MEMBER.fullmatch, names))


def _may_have_class(routine: Routine) -> bool:
    span = (routine.signature.body or (0, 0)) if isinstance(routine, Function) else routine.macro.body_span
    return not _TAGS.isdisjoint(routine.file.tokens.text[slice(*span)])
