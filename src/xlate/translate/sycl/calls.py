"""Calls that SYCL does not allow in a kernel: recursive ones, and those through a pointer or a virtual function.

Names show where one might be. Only then is libclang asked, since overloads and templates decide.
"""

from collections.abc import Collection, Iterator
from pathlib import Path

from xlate.diagnostics import Code
from xlate.syntax.semantic import Call, kernel_calls
from xlate.translate.references import ProjectFiles
from xlate.translate.sycl.expressions import name_end
from xlate.translate.sycl.model import DeviceCode, SourceFile
from xlate.translate.sycl.scopes import local_bindings

_FINDINGS = {
    "recursion": ("a SYCL kernel cannot recurse", "Rewrite it as a loop, with a stack of its own if need be."),
    "pointer": ("a SYCL kernel cannot call through a function pointer", "Use a template argument or a switch."),
    "virtual": ("a SYCL kernel cannot call a virtual function", "Use a template argument or a switch."),
}


def check_calls(code: DeviceCode, project: ProjectFiles, units: Collection[Path]) -> None:
    suspects = [*_cycles(code), *_indirections(code)]
    files = {file.path.resolve(): file for file in code.files}
    flags = [
        *(f"-I{directory}" for directory in project.search_path),
        *(word for word in project.defines if "$" not in word),
    ]
    reported: set[Call] = set()
    for unit in sorted(project.sources.intersection(units)) if suspects else ():
        seen = project.reachable([unit])
        suspect = next((found for found in suspects if found[0].path in seen), None)
        if suspect is None:
            continue
        calls = kernel_calls(unit.resolve(), {path: file.tokens for path, file in files.items()}, flags)
        for call in calls.hazards - reported:
            file = files[call.path]
            file.unit.report(file.tokens.index_at(call.offset), Code.UNSUPPORTED_CALL, *_FINDINGS[call.hazard])
        reported |= calls.hazards
        if calls.problem and not calls.hazards:
            file, index = suspect
            reason = f"a kernel may recurse or call indirectly here, and libclang cannot tell ({calls.problem})"
            file.unit.report(index, Code.NOT_ANALYSED, reason, "If it does, the port does not compile.")
            suspects = [found for found in suspects if found[0] is not file]


def _cycles(code: DeviceCode) -> Iterator[tuple[SourceFile, int]]:
    for routine in code.definitions():
        name = routine.function.name
        if name and not routine.words.isdisjoint(code.reaching([name])):
            yield routine.file, routine.function.name_index


def _indirections(code: DeviceCode) -> Iterator[tuple[SourceFile, int]]:
    yield from ((r.file, r.function.name_index) for r in code.routines if "virtual" in r.function.words)
    functions = code.named.keys() - code.kernels - {""}
    for file in code.files:
        tokens = file.tokens
        values = [
            index
            for index, text in enumerate(tokens.text)
            if text in functions
            and tokens.at(index - 1) in ("=", ",", "(", "{", "&", "?", ":", "return")
            and tokens.at(name_end(tokens, index)) in (",", ";", ")", "}", ":")
        ]
        bound = {i for f in file.functions if f.body and values for i in local_bindings(tokens, f, file.unit.dead)}
        yield from ((file, index) for index in values if index not in bound and not file.unit.is_dead(index))
