"""What libclang says about a program in CUDA mode: its functions, and what its names and calls refer to.

Templates count with all their instantiations, so one token may have several targets.
"""

import functools
import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from ctypes import POINTER, byref, c_uint
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from clang import cindex

from xlate.toolchains import find

Spot = tuple[str, int]
"""A file and an offset: where a token is spelled, which may be in a macro."""
FOREIGN: Spot = ("", 0)
"""The spot of what a library declares, and of an operator that is built in."""

_KIND = cindex.CursorKind


def _ids(names: str) -> frozenset[int]:
    """Cursors are told apart by number, since the bindings lack a name for some kinds."""
    return frozenset(getattr(_KIND, name).value for name in names.split())


_FUNCTIONS = _ids("FUNCTION_DECL CXX_METHOD CONSTRUCTOR DESTRUCTOR CONVERSION_FUNCTION FUNCTION_TEMPLATE")
_CLASSES = _ids("STRUCT_DECL CLASS_DECL UNION_DECL CLASS_TEMPLATE CLASS_TEMPLATE_PARTIAL_SPECIALIZATION")
_VALUES = _ids("DECL_REF_EXPR MEMBER_REF_EXPR")
_REFERENCES = _VALUES | _ids("TYPE_REF TEMPLATE_REF NAMESPACE_REF MEMBER_REF VARIABLE_REF MACRO_INSTANTIATION")
_BUILT_IN = _ids("BINARY_OPERATOR COMPOUND_ASSIGNMENT_OPERATOR ARRAY_SUBSCRIPT_EXPR")
_SPACES = {
    _KIND.CUDAGLOBAL_ATTR.value: "kernel",
    _KIND.CUDADEVICE_ATTR.value: "device",
    _KIND.CUDAHOST_ATTR.value: "host",
}
_LAMBDA, _CALL, _CONSTRUCTOR = _KIND.LAMBDA_EXPR.value, _KIND.CALL_EXPR.value, _KIND.CONSTRUCTOR.value
_FIRST_REFERENCE = 40
"""The kinds of declarations have lower numbers."""
_KEEP_GOING = 0x200
_OPTIONS = cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD | _KEEP_GOING
_DEFINES = "/build-defines.h"
"""A file that exists only in libclang's memory."""
_IN_MACRO = 1 << 31
"""The bit of a location that says that a macro put it there."""


class Target(NamedTuple):
    spot: Spot
    name: str
    link: str = ""
    """The linker's name of a function or a variable that the translation unit does not define."""


class Defined(NamedTuple):
    """A function or a lambda with a body."""

    spot: Spot
    expanded_at: Spot
    """The use of the macro that makes it. Otherwise the same as `spot`."""
    name: str
    scope: str
    space: str


@dataclass
class Facts:
    functions: set[Defined] = field(default_factory=set)
    names: dict[Spot, set[Target]] = field(default_factory=lambda: defaultdict(set))
    """By the name or the operator that refers to them."""
    constructions: dict[Spot, set[Target]] = field(default_factory=lambda: defaultdict(set))
    """The constructors that are called, by the first token of the expression."""
    built_in: set[Spot] = field(default_factory=set)
    """The end of the left operand of each built-in operator."""
    calls: set[tuple[Spot, Target]] = field(default_factory=set)
    """Each function with each of the program's functions that it calls, in writing or not."""
    first: dict[Spot, set[Spot]] = field(default_factory=lambda: defaultdict(set))
    """For each declaration, the first one of the same thing in each translation unit."""
    links: dict[Spot, str] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    """The first error of each translation unit that has one."""


@functools.cache
def _c_flags() -> list[str]:
    home = Path(find.toolchain("cuda-clang").compiler[0]).resolve().parents[1]
    return ["-w", "-ferror-limit=0", "-resource-dir", str(max(home.glob("lib/clang/*")))]


@functools.cache
def _cuda_flags() -> list[str]:
    return [
        *_c_flags(),
        *(flag for flag in find.toolchain("cuda-clang").compiler if flag.startswith("--cuda-path")),
        *("-x", "cuda", "--cuda-gpu-arch=sm_90", "-nocudalib", "-std=c++17", "-Wno-c++11-narrowing", "-Wno-register"),
        # libclang 18 does not know the toolkit's version, nor one built-in function of clang 19's headers.
        *("-Xclang", "-target-sdk-version=12.3", "-D__nvvm_activemask()=0"),
    ]


def ask_clang(
    units: Sequence[Path], sources: Collection[Path], search: Sequence[Path], defines: Sequence[str]
) -> Facts:
    """Both of the compiler's passes are parsed if the sources can tell them apart. `defines` are `-D` flags."""
    facts, text = Facts(), b"".join(path.read_bytes() for path in sources)
    sides = ["--cuda-device-only", "--cuda-host-only"] if b"__CUDA_ARCH__" in text else ["--cuda-device-only"]
    # clang includes more of CUDA's headers than nvcc does. The build's macros come after them, and cannot harm them.
    definitions = "".join(
        f"#define {flag[2:].replace('=', ' ', 1) if '=' in flag else flag[2:] + ' 1'}\n" for flag in defines
    )
    shared = [*(f"-I{directory}" for directory in search), "-include", _DEFINES]
    for unit in units:
        passes = [[*_c_flags(), "-x", "c"]] if unit.suffix == ".c" else [[*_cuda_flags(), side] for side in sides]
        for flags in passes:
            parsed = cindex.Index.create().parse(str(unit), [*flags, *shared], [(_DEFINES, definitions)], _OPTIONS)
            for error in (each for each in parsed.diagnostics if each.severity >= cindex.Diagnostic.Error):
                facts.errors.setdefault(str(unit), str(error))
            _Walk(parsed, sources, facts, notes_built_in=b"operator" in text).run()
    return facts


class _Walk:
    def __init__(self, unit: Any, sources: Collection[Path], facts: Facts, *, notes_built_in: bool) -> None:
        self._unit, self._facts, self._notes_built_in = unit, facts, notes_built_in
        self._own = {os.path.realpath(path): str(path) for path in sources}
        self._real = functools.cache(os.path.realpath)
        self._spots: dict[int, Spot] = {}
        self._seen: set[int] = set()
        self._pending: list[Any] = []
        """The definitions that calls lead to. Those that the first walk has not seen are instances of templates."""
        self._is_instance = False

    def run(self) -> None:
        own: list[Any] = []
        locate, is_system = cindex.conf.lib.clang_getCursorLocation, cindex.conf.lib.clang_Location_isInSystemHeader

        def keep(cursor: Any, *_: object) -> int:
            """Tens of thousands come from headers, which `get_children` is too slow for."""
            if not is_system(locate(cursor)):
                cursor._tu = self._unit
                own.append(cursor)
            return 1

        cindex.conf.lib.clang_visitChildren(self._unit.cursor, cindex.callbacks["cursor_visit"](keep), None)
        for cursor in own:
            if self._expanded(cursor.location) != FOREIGN:
                self._walk(cursor)
        self._is_instance = True
        while self._pending:
            if (cursor := self._pending.pop()).hash not in self._seen:
                self._walk(cursor)

    def _expanded(self, location: Any) -> Spot:
        path = self._own.get(self._real(location.file.name)) if location.file else None
        return (path, location.offset) if path else FOREIGN

    def _spelled(self, location: Any) -> Spot:
        """libclang 18 tells where a token of a macro is spelled only when it is asked for that token."""
        key = location.int_data
        if key not in self._spots:
            if key & _IN_MACRO:
                tokens, count = POINTER(cindex.Token)(), c_uint()
                extent = cindex.SourceRange.from_locations(location, location)
                cindex.conf.lib.clang_tokenize(self._unit, extent, byref(tokens), byref(count))
                location = cindex.conf.lib.clang_getTokenLocation(self._unit, tokens[0]) if count.value else location
                cindex.conf.lib.clang_disposeTokens(self._unit, tokens, count)
            self._spots[key] = self._expanded(location)
        return self._spots[key]

    def _walk(self, root: Any) -> None:
        pending: list[tuple[Any, Spot, str]] = [(root, FOREIGN, "")]
        constructions: dict[int, tuple[Spot, Target]] = {}
        while pending:
            cursor, caller, space = pending.pop()
            kind, children = cursor._kind_id, list(cursor.get_children())
            if kind in _FUNCTIONS or kind == _LAMBDA:
                self._seen.add(cursor.hash)
                caller, space = self._function(cursor, space)
            if kind < _FIRST_REFERENCE or kind == _KIND.TYPE_ALIAS_TEMPLATE_DECL.value:
                self._target(cursor)
            elif kind in _REFERENCES or kind == _CALL:
                target = self._reference(cursor, caller)
                if target and kind != _CALL:
                    self._facts.names[self._spelled(cursor.location)].add(target)
                elif target and cursor.referenced._kind_id == _CONSTRUCTOR:
                    # Of those that start at one token, the innermost is the written one.
                    constructions[cursor.location.int_data] = self._spelled(cursor.location), target
            elif kind in _BUILT_IN and self._notes_built_in and children:
                self._note_built_in(cursor, children[0])
            pending += ((child, caller, space) for child in reversed(children))
        for spot, target in constructions.values():
            self._facts.constructions[spot].add(target)

    def _note_built_in(self, operation: Any, left: Any) -> None:
        is_written = not (operation.location.int_data | operation.extent.end.int_data) & _IN_MACRO
        if is_written and operation.type.spelling != "<dependent type>":
            self._facts.built_in.add(self._expanded(left.extent.end))

    def _reference(self, cursor: Any, caller: Spot) -> Target | None:
        declared = cursor.referenced
        if declared is None or declared._kind_id == _KIND.OVERLOADED_DECL_REF.value:
            return None
        target = self._target(declared)
        if declared._kind_id in _FUNCTIONS and self._expanded(declared.location) != FOREIGN:
            definition = declared.get_definition()
            if definition is not None:
                self._pending.append(definition)
            is_written = target.spot != FOREIGN and not declared.is_default_method()
            if cursor._kind_id == _CALL and is_written and caller != FOREIGN:
                self._facts.calls.add((caller, target))
        return target

    def _target(self, declared: Any) -> Target:
        spot = self._spelled(declared.location)
        if spot == FOREIGN:  # the name may be pasted together
            spot = self._expanded(declared.location)
        if spot == FOREIGN or declared._kind_id == _KIND.MACRO_DEFINITION.value:
            return Target(spot, declared.spelling)
        first = declared.canonical
        self._facts.first[spot].add(self._spelled(first.location) if first != declared else spot)
        if declared.linkage != cindex.LinkageKind.EXTERNAL:
            return Target(spot, declared.spelling)
        self._facts.links.setdefault(spot, declared.get_usr())
        return Target(spot, declared.spelling, declared.get_usr() if declared.get_definition() is None else "")

    def _function(self, cursor: Any, space_around: str) -> tuple[Spot, str]:
        """Note a function if it has a body. One inside another runs where that does, unless it says otherwise."""
        is_lambda = cursor._kind_id == _LAMBDA
        function = _call_operator(cursor) if is_lambda else cursor
        children = list(function.get_children()) if function is not None else []
        marks = {_SPACES.get(child._kind_id) for child in children}
        space = next((each for each in ("kernel", "device", "host") if each in marks), space_around or "host")
        space = "both" if {"host", "device"} <= marks else space
        spot, expanded = self._spelled(cursor.location), self._expanded(cursor.location)
        has_body = any(child._kind_id == _KIND.COMPOUND_STMT.value for child in children)
        is_written = has_body and not cursor.is_default_method() and "(lambda at" not in _parent_name(cursor)
        if (is_lambda or is_written) and not self._is_instance:
            scope = "" if is_lambda else "::".join(reversed(list(_scopes(cursor))))
            self._facts.functions.add(Defined(spot, expanded, "" if is_lambda else cursor.spelling, scope, space))
        return spot, "device" if space == "kernel" else space


def _call_operator(lambda_: Any) -> Any:
    members = lambda_.type.get_declaration().get_children()
    return next((each for each in members if each.spelling == "operator()"), None)


def _parent_name(cursor: Any) -> str:
    return str(cursor.semantic_parent.spelling) if cursor.semantic_parent is not None else ""


def _scopes(function: Any) -> Iterator[str]:
    """The named classes and namespaces around a function, from the inside out, up to a function."""
    parent = function.semantic_parent
    while parent is not None and parent._kind_id not in _FUNCTIONS:
        is_inline = parent._kind_id == _KIND.NAMESPACE.value and _is_inline(parent)
        is_scope = parent._kind_id in _CLASSES or parent._kind_id == _KIND.NAMESPACE.value
        if is_scope and parent.spelling.isidentifier() and not is_inline:
            yield parent.spelling
        parent = parent.semantic_parent


def _is_inline(namespace: Any) -> bool:
    ask = cindex.conf.lib.clang_Cursor_isInlineNamespace
    ask.argtypes = [cindex.Cursor]
    return bool(ask(namespace))
