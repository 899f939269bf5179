"""The changes to the heads of functions."""

from collections import defaultdict

from xlate.cpp.edits import Edit
from xlate.cpp.model.lookup import Home
from xlate.cpp.model.reading.entities import Function, TemplateParameter, Variable
from xlate.cpp.syntax.declarations import UNNAMED
from xlate.cpp.syntax.names import last_part
from xlate.porting.draft import Draft, each_file
from xlate.porting.sycl.classes import copies_itself
from xlate.porting.sycl.kernels.declarations import Kernels
from xlate.porting.sycl.memory.redeclaration import MemoryDeclarations
from xlate.porting.sycl.qualifiers import first_qualifier
from xlate.rules.unit import Unit

_INLINE = frozenset({"inline", "__inline__", "__inline"})


def mark_external(draft: Draft) -> None:
    """Device code can call only SYCL_EXTERNAL functions of another translation unit. Overloads are marked alike."""
    program, overloads = draft.program, defaultdict[tuple[Home, str], list[Function]](list)
    declared = {each.name for each in program.spaces.device_functions if not each.is_defined}
    for function in program.spaces.device_functions:
        if function.name in declared and function.name and not function.other_head and not _is_static(function):
            overloads[program.names.home(function), function.name].append(function)
    groups = [group for group in overloads.values() if len({each.is_defined for each in group}) == 2]
    units = [draft.project.reachable([path]) for path in draft.job.cuda_units] if groups else []
    external = [
        each
        for group in groups
        if any({(False, True), (True, False)} <= {(e.is_defined, e.file.path in seen) for e in group} for seen in units)
        for each in group
        if "template" not in each.words
    ]
    for function in external:
        if (marker := first_qualifier(program, function)) is not None:
            unit = draft.unit(function.file)
            unit.insert(unit.tokens.start[marker], "external", "SYCL_EXTERNAL ")
            unit.headers.add("sycl/runtime.h")
    if external and any({"extern", "__shared__"} <= each.words for each in draft.analysis(MemoryDeclarations).all):
        draft.options.append("XLATE_SCRATCH_ACROSS_FILES")


def _is_static(function: Function) -> bool:
    """Whether it is private to its file. A member's declaration is not, though it says `static`."""
    return "static" in function.words and (function.is_defined or function.scope.kind != "class")


@each_file
def drop_second_inline(draft: Draft, unit: Unit) -> None:
    tokens = unit.tokens
    for index in tokens.find_all("__forceinline__"):
        near = tokens.text[max(index - 3, 0) : index + 4]
        if not _INLINE.isdisjoint(near) and {"define", "\n", ";", "}"}.isdisjoint(near) and tokens.at(index + 1):
            unit.settled.add(index)
            unit.edits.append(Edit(tokens.start[index], tokens.start[index + 1], (), "inline"))


def pass_objects_as_bits(draft: Draft) -> None:
    """A kernel gets the bytes of an argument: CUDA runs no copy constructor or destructor on the device.

    A by-value parameter would run both, so it becomes a reference to the work-item's own copy of those bytes.
    """
    for kernel in draft.analysis(Kernels).all:
        for parameter in kernel.parameters:
            if _is_class_by_value(draft, parameter) and copies_itself(draft.program, draft.program.types.of(parameter)):
                tokens, named = kernel.file.tokens, parameter.declarator.name != UNNAMED
                offset = tokens.start[parameter.token] if named else tokens.end(parameter.declaration.specifiers[1] - 1)
                draft.unit(kernel.file).insert(offset, "kernel-argument", "&")


def _is_class_by_value(draft: Draft, parameter: Variable) -> bool:
    """A template's parameter does not count: the other declarations of the kernel spell out its arguments."""
    declarator, written, file = parameter.declarator, parameter.declaration.type, parameter.file
    if written is None or declarator.is_reference or declarator.pointers or declarator.dimensions:
        return False
    meaning = draft.program.names.meaning(file, last_part(file.tokens, written[0]))
    return not any(isinstance(each, TemplateParameter) for each in meaning.candidates)
