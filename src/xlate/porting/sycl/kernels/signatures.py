"""The changes to the heads of functions."""

from collections.abc import Collection
from pathlib import Path

from xlate.cpp.edits import Edit
from xlate.cpp.syntax.old_declarations import parse_variables
from xlate.porting.sycl.classes import self_copying_classes
from xlate.porting.sycl.model import DeviceCode, Routine
from xlate.project.references import ProjectFiles

_INLINE = frozenset({"inline", "__inline__", "__inline"})


def _linked_name(routine: Routine) -> str:
    function = routine.function
    return function.name or ("operator" + routine.tokens.at(function.name_index)) * ("operator" in function.words)


def mark_external(code: DeviceCode, project: ProjectFiles, units: Collection[Path]) -> bool:
    """Device code can call only SYCL_EXTERNAL functions of another translation unit. Returns whether there are any."""
    routines = [r for r in code.routines if _linked_name(r) and not (r.function.body and "static" in r.function.words)]
    external: set[str] = set()
    for path in project.sources.intersection(units):
        seen = project.reachable([path])
        declared = {_linked_name(r) for r in routines if r.file.path in seen and not r.function.body}
        external |= declared & {_linked_name(r) for r in routines if r.file.path not in seen and r.function.body}
    for routine in routines:
        if _linked_name(routine) in external and "template" not in routine.function.words:
            routine.file.unit.insert(routine.tokens.start[routine.function.marker], "external", "SYCL_EXTERNAL ")
            routine.file.unit.headers.add("sycl/runtime.h")
    return bool(external)


def drop_second_inline(code: DeviceCode) -> None:
    for file in code.files:
        tokens = file.tokens
        for index in tokens.find_all("__forceinline__"):
            near = tokens.text[max(index - 3, 0) : index + 4]
            if not _INLINE.isdisjoint(near) and {"define", "\n", ";", "}"}.isdisjoint(near) and tokens.at(index + 1):
                file.unit.settled.add(index)
                file.unit.edits.append(Edit(tokens.start[index], tokens.start[index + 1], (), "inline"))


def pass_objects_as_bits(code: DeviceCode) -> None:
    """A kernel gets the bytes of an argument: CUDA runs no copy constructor or destructor on the device.

    A by-value parameter would run both, so it becomes a reference to the work-item's own copy of those bytes.
    """
    special = self_copying_classes(code)
    for routine in code.routines:
        for span in routine.function.parameters if routine.function.is_kernel else ():
            tokens, declared = routine.tokens, parse_variables(routine.tokens, *span)
            words = tokens.text[slice(*span)]
            outer = words[: words.index("<")] if "<" in words else words[:-1] if declared else words
            if not special.isdisjoint(outer) and {"*", "&", "[", "..."}.isdisjoint(words):
                offset = tokens.start[declared.declarators[0].name] if declared else tokens.end(span[1] - 1)
                routine.file.unit.insert(offset, "kernel-argument", "&")
