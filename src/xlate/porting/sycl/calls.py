"""Calls that SYCL does not allow in a kernel: recursive ones, and those through a pointer or a virtual function.

Names show where one might be. Only then is libclang asked, since overloads and templates decide.
"""

import functools
from collections.abc import Collection, Iterator
from pathlib import Path

from xlate.base.diagnostics import Code
from xlate.cpp.syntax.semantic import Call, kernel_calls
from xlate.porting.sycl.expressions import calls, name_end
from xlate.porting.sycl.model import DeviceCode, Routine, SourceFile
from xlate.porting.sycl.scopes import local_bindings
from xlate.project.references import ProjectFiles

_BRANCHES = frozenset("if ? while for switch && ||".split())
_FINDINGS = {
    "recursion": ("a SYCL kernel cannot recurse", "Rewrite it as a loop, with a stack of its own if need be."),
    "pointer": ("a SYCL kernel cannot call through a function pointer", "Use a template argument or a switch."),
    "virtual": ("a SYCL kernel cannot call a virtual function", "Use a template argument or a switch."),
}


def check_calls(code: DeviceCode, project: ProjectFiles, units: Collection[Path]) -> None:
    suspects = [*_cycles(code), *_indirections(code)]
    if not suspects:
        return
    files = {file.path.resolve(): file for file in code.files}
    flags = [
        *(f"-I{directory}" for directory in project.search_path),
        *(word for word in project.defines if "$" not in word),
    ]
    reported: set[Call] = set()
    for unit in sorted(project.sources.intersection(units)):
        seen = project.reachable([unit])
        suspect = next((found for found in suspects if found[0].path in seen), None)
        if suspect is None:
            continue
        made = kernel_calls(unit.resolve(), {path: file.tokens for path, file in files.items()}, flags)
        for call in made.hazards - reported:
            file = files[call.path]
            file.unit.report(file.tokens.index_at(call.offset), Code.UNSUPPORTED_CALL, *_FINDINGS[call.hazard])
        reported |= made.hazards
        if made.problem and not made.hazards:
            file, index = suspect
            reason = f"a kernel may recurse or call indirectly here, and libclang cannot tell ({made.problem})"
            file.unit.report(index, Code.NOT_ANALYSED, reason, "If it does, the port does not compile.")
            suspects = [found for found in suspects if found[0] is not file]


def _takes(routine: Routine, count: int | None) -> bool:
    parameters = [routine.tokens.text[slice(*span)] for span in routine.function.parameters]
    needed = sum("=" not in words and words != ["void"] for words in parameters)
    return count is None or any("..." in words for words in parameters) or needed <= count <= len(parameters)


def _callees(code: DeviceCode, routine: Routine) -> Iterator[Routine]:
    """The definitions that it may call, going by names and by the number of arguments."""
    tokens, function = routine.tokens, routine.function
    wanted: set[tuple[str, int | None]] = set()
    for name, arguments, closer in calls(tokens, (function.parameters_end, function.body[1] if function.body else 0)):
        words = tokens.text[name + 1 : closer]
        unsure = "..." in words or "<" in words or not code.macros.keys().isdisjoint(words)
        wanted.add((tokens.text[name], None if unsure else len(arguments)))
    wanted |= {(word, None) for word in code.reached(code.macros.keys() & routine.words, macros_only=True)}
    for callee, count in wanted:
        group = [each for each in code.named.get(callee, ()) if callee and not each.function.is_kernel]
        yield from (
            each for each in group if each.function.body and any(_takes(head, count) for head in _heads(each, group))
        )


def _heads(routine: Routine, group: list[Routine]) -> Iterator[Routine]:
    """A definition, and the declarations that may give it default arguments."""
    return (each for each in group if each is routine or each.function.body is None)


def _cycles(code: DeviceCode) -> Iterator[tuple[SourceFile, int]]:
    """A recursion that ends has a branch in it. Without one, a function that calls its name calls an overload."""
    callees = functools.cache(lambda routine: set(_callees(code, routine)))

    def onward(routine: Routine) -> set[Routine]:
        found, pending = set[Routine](), [routine]
        while pending:
            more = callees(pending.pop()) - found
            found |= more
            pending += more
        return found

    for routine in code.definitions():
        name = routine.function.name
        mentions_itself = name and not routine.function.is_kernel and name in code.reached(routine.words)
        if mentions_itself and not _BRANCHES.isdisjoint(code.reached(routine.words, macros_only=True)):
            yield from [(routine.file, routine.function.name_index)] * (routine in onward(routine))


def _indirections(code: DeviceCode) -> Iterator[tuple[SourceFile, int]]:
    yield from ((r.file, r.function.name_index) for r in code.routines if "virtual" in r.function.words)
    classes = {name for file in code.files for name in file.tokens.class_names}
    functions = code.named.keys() - code.kernels - classes - {""}
    for file in code.files:
        tokens = file.tokens
        values = [
            index
            for index in tokens.find_any(functions)
            if tokens.at(index - 1) in ("=", ",", "(", "{", "&", "?", ":", "return")
            and tokens.at(name_end(tokens, index)) in (",", ";", ")", "}", ":")
            and (tokens.directive_of(index) is None or file.macro_at(index))
        ]
        users = filter(None, set(map(file.function_at, values)))
        bound = {index for function in users for index in local_bindings(tokens, function, file.unit.dead)}
        yield from ((file, index) for index in values if index not in bound and not file.unit.is_dead(index))
