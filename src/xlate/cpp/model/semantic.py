"""What needs types and overload resolution, from libclang: the calls that a file's kernels really make.

The file is parsed as C++ against the emulator's CUDA headers, with each launch turned into a plain call.
"""

import functools
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from xlate.base import lazy
from xlate.base.locations import PACKAGE
from xlate.cpp.syntax.launches import launches
from xlate.cpp.tokens import BOM, Tokens

Hazard = Literal["recursion", "pointer", "virtual"]
_KERNEL = "xlate_kernel"
_FLAGS = [
    *("-x", "c++", "-std=c++17", "-w", "-ferror-limit=0", "-Wno-c++11-narrowing", "-Wno-register"),
    "-D__malloc__(...)=",  # in GCC's omp.h
    *("-DXLATE_EMU_LOWERING", "-D__CUDACC__", "-D__NVCC__", "-D__CUDA_ARCH__=900"),
    f'-D__xlate_global__=__attribute__((annotate("{_KERNEL}")))',
    *(f"-D__xlate_{name}__=" for name in ("device", "host", "shared")),
    *("-isystem", str(PACKAGE / "emulator" / "include" / "cuda"), "-include", "cuda_runtime.h"),
]


@dataclass(frozen=True)
class Call:
    path: Path
    offset: int
    hazard: Hazard


@dataclass
class KernelCalls:
    hazards: set[Call] = field(default_factory=set)
    problem: str = ""
    """Why the file was understood only in part, or not at all."""


def kernel_calls(unit: Path, sources: Mapping[Path, Tokens], flags: Sequence[str]) -> KernelCalls:
    """`sources` are the program's own files. Only calls in those are followed."""
    try:
        cindex = lazy.load("clang.cindex")
        # libclang comes without the compiler's own headers, such as stddef.h. GCC's serve.
        builtin = [f"-idirafter{path.parent}" for path in sorted(Path("/usr/lib/gcc").glob("*/*/include/stddef.h"))]
        texts = [(str(path), _without_launches(tokens)) for path, tokens in sources.items()]
        parsed = cindex.Index.create().parse(str(unit), [*_FLAGS, *builtin[-1:], *flags], texts)
    except Exception as error:  # libclang's errors have no common base
        return KernelCalls(problem=f"libclang is not usable: {error}")
    errors = [found for found in parsed.diagnostics if found.severity >= cindex.Diagnostic.Error]
    result = KernelCalls(problem=errors[0].spelling if errors else "")
    try:
        _Walk(cindex.CursorKind, frozenset(map(str, sources)), result).run(parsed.cursor)
    except (ValueError, RecursionError):  # a construct that the bindings have no name for, or extreme nesting
        result.problem = result.problem or "libclang could not follow the code"
    return result


def _without_launches(tokens: Tokens) -> str:
    """Offsets stay as they are."""
    source = tokens.source.replace(BOM, " " * len(BOM), 1)
    text = list(re.sub(r"[^\0-\x7f]", "_", source))
    for launch in launches(tokens):
        for index in range(launch.opening[0], launch.closing[1]):
            text[tokens.start[index] : tokens.end(index)] = " " * (tokens.end(index) - tokens.start[index])
    return "".join(text)


class _Walk:
    def __init__(self, kinds: Any, own: frozenset[str], result: KernelCalls) -> None:
        self._kinds, self._own, self._result = kinds, own, result
        self._functions = (
            kinds.FUNCTION_DECL,
            kinds.CXX_METHOD,
            kinds.CONSTRUCTOR,
            kinds.DESTRUCTOR,
            kinds.CONVERSION_FUNCTION,
        )
        self._real = functools.cache(os.path.realpath)
        self._seen: set[tuple[int, bool]] = set()

    def _is_own(self, cursor: Any) -> bool:
        file = cursor.location.file
        return file is not None and self._real(file.name) in self._own

    def run(self, scope: Any) -> None:
        kinds = self._kinds
        for cursor in filter(self._is_own, scope.get_children()):
            if cursor.kind in self._functions and cursor.is_definition():
                self._function(cursor, [])
            elif cursor.kind in (kinds.NAMESPACE, kinds.STRUCT_DECL, kinds.CLASS_DECL, kinds.LINKAGE_SPEC):
                self.run(cursor)

    def _function(self, function: Any, callers: list[int]) -> None:
        """`callers` are the device functions on the way from a kernel."""
        on_device = bool(callers) or any(child.spelling == _KERNEL for child in function.get_children())
        if (function.hash, on_device) in self._seen:
            return
        self._seen.add((function.hash, on_device))
        path = [*callers, function.hash] if on_device else []
        for cursor in self._uses(function, on_device):
            target = cursor.referenced
            if target is None or target.kind not in self._functions:
                if on_device and self._calls_pointer(cursor):
                    self._report(cursor, "pointer")
            elif on_device and target.kind == self._kinds.CXX_METHOD and target.is_virtual_method():
                self._report(cursor, "virtual")
            elif (definition := target.get_definition()) is not None and self._is_own(definition):
                if definition.hash in path:
                    self._report(cursor, "recursion")
                else:
                    self._function(definition, path)

    def _uses(self, function: Any, on_device: bool) -> Iterator[Any]:
        """Host code reaches a kernel by naming it; device code reaches a function by calling it."""
        wanted = (self._kinds.CALL_EXPR,) if on_device else (self._kinds.CALL_EXPR, self._kinds.DECL_REF_EXPR)
        return (cursor for cursor in function.walk_preorder() if cursor.kind in wanted)

    @staticmethod
    def _calls_pointer(call: Any) -> bool:
        callee = next(call.get_children(), None)
        if callee is None or callee.type.get_canonical().get_pointee().kind.name != "FUNCTIONPROTO":
            return False
        named = (inner.referenced for inner in callee.walk_preorder())
        return any(found is not None and found.kind.name in ("VAR_DECL", "PARM_DECL", "FIELD_DECL") for found in named)

    def _report(self, cursor: Any, hazard: Hazard) -> None:
        if self._is_own(cursor):
            self._result.hazards.add(Call(Path(cursor.location.file.name).resolve(), cursor.location.offset, hazard))
