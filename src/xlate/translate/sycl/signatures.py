"""The two changes to the heads of functions: external linkage for device code, and objects that are only bits."""

from collections.abc import Collection, Iterator
from pathlib import Path

from xlate.rewrite.edits import Edit
from xlate.syntax.declarations import parse_variables
from xlate.syntax.tokens import is_identifier
from xlate.translate.references import ProjectFiles
from xlate.translate.sycl.model import DeviceCode

_OWNING = frozenset({"vector", "string", "shared_ptr", "unique_ptr", "function"})
_INLINE = ("inline", "__inline__", "__inline")


def mark_external(code: DeviceCode, project: ProjectFiles, units: Collection[Path]) -> bool:
    """Device code can call into another translation unit only what is declared SYCL_EXTERNAL. Returns whether it does."""
    external: set[tuple[str, str]] = set()

    def key(words: frozenset[str], name: str, written: str) -> tuple[str, str]:
        return name, "" if name else written * ("operator" in words)

    keys = {r: key(r.function.words, r.function.name, r.tokens.at(r.function.name_index)) for r in code.routines}
    defined = [r for r in code.routines if r.function.body and "static" not in r.function.words]
    for path in project.sources.intersection(units):
        seen = project.reachable([path])
        declared = {keys[r] for r in code.routines if r.file.path in seen and not r.function.body}
        external |= declared & {keys[r] for r in defined if r.file.path not in seen}
    for routine in code.routines:
        function, unit = routine.function, routine.file.unit
        private = "static" in function.words and function.body is not None
        if keys[routine] in external - {("", "")} and not private and "template" not in function.words:
            unit.insert(routine.tokens.start[function.marker], "external", "SYCL_EXTERNAL ")
            unit.headers.add("sycl/runtime.h")
    return bool(external - {("", "")})


def drop_second_inline(code: DeviceCode) -> None:
    for file in code.files:
        tokens = file.tokens
        for index in tokens.find_all("__forceinline__"):
            near = tokens.text[max(index - 3, 0) : index + 4]
            if any(word in near for word in _INLINE) and "define" not in near and "\n" not in near:
                file.unit.settled.add(index)
                file.unit.edits.append(Edit(tokens.start[index], tokens.start[index + 1], (), "inline"))


def classes(code: DeviceCode) -> Iterator[tuple[str, list[str]]]:
    """The program's classes and type aliases, each with the words of its definition."""
    for file in code.files:
        tokens = file.tokens
        for index, text in enumerate(tokens.text):
            if text not in ("struct", "class", "typedef", "using") or tokens.at(index - 1) in ("<", ",", "enum"):
                continue
            stop = index
            while tokens.at(stop) not in ("", ";", ")"):
                stop = (tokens.partner(stop) or stop) + 1 if tokens.text[stop] in ("{", "(") else stop + 1
            words = tokens.text[index + 1 : stop]
            if text == "typedef" and words:
                yield words[-1], words[:-1]
            elif "{" in words or words[1:2] == ["="]:
                head = words[: min(words.index(mark) for mark in ("{", ":", "=", "<") if mark in words)]
                yield (
                    next((word for word in reversed(head) if is_identifier(word) and word != "final"), ""),
                    words[len(head) :],
                )


def with_parts(definitions: list[tuple[str, list[str]]], names: set[str]) -> set[str]:
    """`names`, and the classes that mention them."""
    while more := {name for name, words in definitions if name not in names and not names.isdisjoint(words)}:
        names = names | more
    return names - {""}


def pass_objects_as_bits(code: DeviceCode) -> None:
    """A kernel gets the bytes of an argument: CUDA runs no copy constructor or destructor on the device.

    A by-value parameter would run both, so it becomes a reference to the work-item's own copy of those bytes.
    """
    definitions = list(classes(code))

    def copies_itself(name: str, words: list[str]) -> bool:
        plain = [word for word in words if word != "const"]
        return any(plain[i : i + 3] == [name, "(", name] or plain[i : i + 2] == ["~", name] for i in range(len(plain)))

    special = with_parts(
        definitions, {name for name, words in definitions if copies_itself(name, words) or _OWNING & {*words}}
    )
    for routine in code.routines:
        for span in routine.function.parameters if routine.function.is_kernel else ():
            tokens, declared = routine.tokens, parse_variables(routine.tokens, *span)
            words = tokens.text[slice(*span)]
            outer = words[: words.index("<")] if "<" in words else words[:-1] if declared else words
            if not special.isdisjoint(outer) and not {"*", "&", "[", "..."} & {*words}:
                offset = tokens.start[declared.declarators[0].name] if declared else tokens.end(span[1] - 1)
                routine.file.unit.insert(offset, "kernel-argument", "&")
