"""Probes for Thrust and CUB. include/templates.h has the other half.

Each target has its own library, with other kernels and other temporary memory. So probes stand where the program meets
the library: around its algorithms, at its allocators, and beside its vectors.
"""

import functools
import re
from collections.abc import Iterator

from xlate.base.locations import RULES
from xlate.base.tables import table_rows
from xlate.cpp.edits import Edit, insertion
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.entities import Class, Function, Routine, Variable
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.names import name_ending_at
from xlate.cpp.tokens import Span, Tokens
from xlate.tracing.calls import NULL, RULE, Probe, as_role, is_librarys, member_call, probed_call, whole_call

_THRUST = frozenset({"thrust", "xlate::dpl"})
_CUB = frozenset({"cub", "hipcub", "xlate::primitives"})
_DEVICE_WIDE = re.compile(r"Device[A-Z]\w+")
_ON_THE_HOST = ("host", "seq")
_CACHING_ALLOCATOR = {
    "DeviceAllocate": Probe("device", ("slot", "size")),
    "DeviceFree": Probe("release", ("released",)),
}
_VECTORS = ("device_vector", "universal_vector")


@functools.cache
def _thrust_probes() -> dict[str, Probe]:
    rows = (row for row in table_rows(RULES / "trace.tsv") if row[0].startswith("thrust:: "))
    return {name: Probe(row[1], tuple(row[2].split())) for row in rows for name in row[0].split()[1:]}


def _is_in(program: Program, scopes: list[str], namespaces: frozenset[str]) -> bool:
    return "::".join(scopes) in namespaces if scopes else not namespaces.isdisjoint(program.names.opened)


def call_edits(program: Program, file: SourceFile) -> Iterator[tuple[int, list[Edit]]]:
    """The token at which each call starts, with its edits. Functions that kernels may call get none."""
    for first, edits in (*_thrust_calls(program, file), *_cub_calls(program, file), *_allocator_calls(program, file)):
        if program.spaces.at(file, first) == "host":
            yield first, edits


def _thrust_calls(program: Program, file: SourceFile) -> Iterator[tuple[int, list[Edit]]]:
    tokens = file.tokens
    for index in tokens.find_any(_thrust_probes()):
        name, written = tokens.text[index], name_ending_at(tokens, index)
        if not _is_in(program, [tokens.text[part] for part in written.parts[:-1]], _THRUST):
            continue
        call, arguments = whole_call(tokens, written.first, index)
        if not arguments or tokens.text[arguments[0][1] - 1] in _ON_THE_HOST or not is_librarys(program, file, index):
            continue
        yield call[0], probed_call(tokens, call, f"thrust::{name}", _thrust_probes()[name], arguments)


def _cub_calls(program: Program, file: SourceFile) -> Iterator[tuple[int, list[Edit]]]:
    tokens = file.tokens
    for index in tokens.find_any(list(filter(_DEVICE_WIDE.fullmatch, tokens.words))):
        written = name_ending_at(tokens, index)
        is_cubs = _is_in(program, [tokens.text[part] for part in written.parts[:-1]], _CUB)
        if not is_cubs or tokens.at(index + 1) != "::" or not is_librarys(program, file, index):
            continue
        call, arguments = whole_call(tokens, written.first, index + 2)
        if arguments:
            name = f"cub::{tokens.text[index]}::{tokens.text[index + 2]}"
            noted = _workspaces(tokens, name, arguments)
            yield call[0], [*probed_call(tokens, call, name, Probe("algorithm", ()), arguments), *noted]


def _workspaces(tokens: Tokens, name: str, arguments: list[Span]) -> Iterator[Edit]:
    """The first argument is temporary storage. A sort may also be given double buffers, and leaves either half over."""
    roles = ["workspace", None, "halves", "halves"] if "Sort" in name else ["workspace"]
    for role, span in zip(roles, arguments, strict=False):
        if role and tokens.text[slice(*span)] not in NULL and not name.startswith(("cub::DeviceFor", "cub::DeviceTr")):
            yield as_role(tokens, role, span)


def _allocator_calls(program: Program, file: SourceFile) -> Iterator[tuple[int, list[Edit]]]:
    """The overloads that take a device first get no probes."""
    tokens = file.tokens
    for index in tokens.find_any(_CACHING_ALLOCATOR):
        name, found = tokens.text[index], member_call(program, file, index, "CachingDeviceAllocator")
        if found:
            _, call, arguments = found
            if len(arguments) == 1 if name == "DeviceFree" else "&" in tokens.text[slice(*arguments[0])]:
                yield call[0], probed_call(tokens, call, name, _CACHING_ALLOCATOR[name], arguments)


def vector_edits(program: Program, file: SourceFile) -> Iterator[Edit]:
    """Declare a watcher after each vector on the device, which so ends just before the vector does."""
    if not any(program.files.mentioning(name) for name in _VECTORS):
        return
    tokens = file.tokens
    for variable in program.entities(file, _is_function):
        if not (isinstance(variable, Variable) and _is_vector(program, variable)):
            continue
        watcher, end = f"XLATE_TRACE_VECTOR({variable.name})", tokens.end(variable.declaration.stop)
        owner = variable.scope.owner
        if variable.kind == "member":
            if isinstance(owner, Class) and owner.tag.body and "static" not in variable.words:
                yield insertion(tokens.start[owner.tag.body[1] - 1], f" public: {watcher} ", RULE)
        elif variable.kind == "global" or "static" in variable.words:
            yield insertion(end, f" static {watcher}", RULE)
        elif _stands_in_a_block(program, variable):
            yield insertion(end, f" {watcher}", RULE)


def _is_function(routine: Routine) -> bool:
    return isinstance(routine, Function)


def _is_vector(program: Program, variable: Variable) -> bool:
    """Whether it is the definition of one."""
    declaration, tokens = variable.declaration, variable.file.tokens
    if variable.kind == "parameter" or variable.declarator.is_reference or variable.is_qualified or not variable.name:
        return False
    if "extern" in variable.words or declaration.templates or tokens.at(declaration.stop) != ";":
        return False
    types = program.types.of(variable)
    names = {each.name.rpartition("::")[2] for each in types.candidates if not each.pointers and not each.entity}
    return not types.is_open and len(types.candidates) == len(names) > 0 and names <= set(_VECTORS)


def _stands_in_a_block(program: Program, variable: Variable) -> bool:
    """Whether another statement can follow its declaration, as none can in the head of a loop."""
    routine, first = variable.scope.routine, variable.declaration.first
    blocks = (each for each in program.body(routine).statements() if each.kind == "block") if routine else ()
    return any(child.kind == "simple" and child.first == first for block in blocks for child in block.children)
