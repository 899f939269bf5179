"""Copies of 16 bytes at once, as in `out[i] = in[i]` on `float4`, or `*(float4 *)&tile[i] = *(const float4 *)&a[j]`.

Kernels use such types to get one wide load and one wide store. For NVIDIA, DPC++ would copy the struct in halves.
"""

from collections.abc import Iterator

from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.entities import Class, Routine, Variable
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.model.types import Type
from xlate.cpp.syntax.expressions import Expression
from xlate.porting.draft import Draft

_WIDE_TYPES = frozenset(
    "int4 uint4 float4 long2 ulong2 longlong2 ulonglong2 double2 long4 ulong4 longlong4 ulonglong4 double4 "
    "cuDoubleComplex cufftDoubleComplex".split()
)
_ALIGNMENTS = frozenset({"__align__", "__builtin_align__", "alignas", "aligned"})
_SIGNS = _WIDE_TYPES | _ALIGNMENTS


def keep_copies_wide(draft: Draft) -> None:
    program = draft.program
    if all(_SIGNS.isdisjoint(file.tokens.words) for file in program.files):
        return
    for routine in program.spaces.device_code.calls:
        file = routine.file
        for source in _copied(program, routine):
            if _is_in_memory(program, file, source) and any(
                map(_is_wide, program.types.of_node(file, source).candidates)
            ):
                unit, (start, end) = draft.unit(file), file.tokens.extent(source.span)
                unit.insert(start, "wide-copy", "xlate::at_once(")
                unit.insert(end, "wide-copy", ")")
                unit.headers.add("sycl/runtime.h")


def _copied(program: Program, routine: Routine) -> Iterator[Expression]:
    """The values that statements assign, and those of variables that are used as a whole."""
    body, tokens = program.body(routine), routine.file.tokens
    for statement in body.statements():
        if statement.kind != "simple" or "=" not in tokens.text[slice(*statement.span)]:
            continue
        variables = body.declared_by(statement)
        for node in () if variables else body.expressions(statement):
            if node.kind == "assign" and tokens.text[node.token] == "=":
                yield node.children[-1]
        for each in variables:
            value = None if each.declarator.is_reference else program.files.outline(each.file).initializer(each)
            later = range(statement.last, each.scope.span[1])
            if value and any(tokens.text[i] == each.name and tokens.at(i + 1) != "." for i in later):
                yield value


def _is_in_memory(program: Program, file: SourceFile, node: Expression) -> bool:
    """Whether it is `*pointer` or `array[index]`, or a member of one. A thread's own array is kept in registers."""
    if node.kind == "member" and file.tokens.text[node.token - 1] == "->":
        return True
    if node.kind in ("member", "group"):
        return len(node.children) == 1 and _is_in_memory(program, file, node.children[0])
    if node.kind != "index":
        return node.kind == "prefix" and file.tokens.text[node.token] == "*"
    array = program.names.meaning(file, node.span[0]).resolved if node.children[0].kind == "name" else None
    if not isinstance(array, Variable) or array.kind != "local":
        return True
    return "__shared__" in array.words or not array.declarator.dimensions


def _is_wide(found: Type) -> bool:
    """Whether it may be aligned to 16 bytes. The compiler knows for certain, and `at_once` asks it."""
    if not isinstance(found.entity, Class):
        return not found.pointers and found.name in _WIDE_TYPES
    tag, words = found.entity.tag, found.entity.file.tokens.text
    if found.pointers or tag.body is None:
        return False
    # An attribute may follow the closing brace.
    return not _SIGNS.isdisjoint(words[tag.keyword : tag.body[1] + 5])
