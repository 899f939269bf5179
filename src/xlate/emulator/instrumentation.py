"""What a build for `xlate check` adds to a file. include/check has what the result calls."""

import re
import zlib
from collections.abc import Iterator

from xlate.cpp.edits import Edit, insertion
from xlate.cpp.model.reading.entities import Function, Variable
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.syntax.statements import Statement
from xlate.emulator.meetings import Meetings, Reach
from xlate.emulator.unit import Unit, is_constexpr

FLAGS = [
    *"-fsanitize=thread --param=tsan-distinguish-volatile=1 --param=tsan-instrument-func-entry-exit=0".split(),
    *"-fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset -U_FORTIFY_SOURCE -fno-lto".split(),
    "-fsanitize=float-cast-overflow",
    # Each access and each call keeps its line.
    *"-O1 -g1 -finline-small-functions -findirect-inlining -foptimize-strlen -fno-omit-frame-pointer".split(),
    # No read is made that the source would not make, and a struct is copied whole, with its unwritten members.
    *"-fno-tree-loop-im -fno-tree-sink --param=logical-op-non-short-circuit=0".split(),
    "--param=sra-max-scalarization-size-Ospeed=0",
]
"""For GCC 11 or later."""
_REPLACED = "memcpy memmove memset fread malloc free _Znwm _Znam _ZdlPv _ZdlPvm _ZdaPv _ZdaPvm".split()
RENAME = ["objcopy", *(f"--redefine-sym={name}=xlate_check_{name}" for name in _REPLACED)]
"""Makes an object call the checker in the place of the C library's functions that touch or allocate memory."""
_SYMBOL_SPACING = 32768
"""As in include/check/regions.h."""
_LINE_END = re.compile(r'\bR"([^\s()\\]{0,16})\(.*?\)\1"|^# (\d+) ("(?:[^"\\\n]|\\.)*")[ \d]*\n|\n', re.M | re.S)
_WAITS = re.compile(r"__syncthreads\w*|__syncwarp|__\w+_sync|sync|synchronize|shfl\w*|ballot|reduce|\w+clusive_scan")
_CHECK = "xlate::emu::check::"
_RULE = "check"


def with_every_line_marked(text: str) -> str:
    """Preprocessed text with a line marker before each line of code, so that no edit can move a line's number."""
    line = 1
    name = ""

    def marked(found: re.Match[str]) -> str:
        nonlocal line, name
        if found[2]:
            line, name = int(found[2]), found[3]
            return found[0]
        line += found[0].count("\n")
        starts_code = found[0] == "\n" and name and not text.startswith(("\n", "#"), found.end())
        return f"\n# {line} {name}\n" if starts_code else found[0]

    return _LINE_END.sub(marked, text)


def visible_stores(unit: Unit) -> Iterator[Edit]:
    """Make `a[i] = f()` a call and then a store. These edits go before others that wrap the same value."""
    tokens = unit.tokens
    for function in filter(lambda each: each.is_defined, unit.program.spaces.device_functions):
        body = unit.program.body(function)
        trees = (tree for statement in body.statements() for tree in body.expressions(statement))
        for node in (node for tree in trees for node in tree.walk() if node.kind == "assign"):
            if tokens.text[node.token] == "=" and _may_be_call(unit, value := node.children[1]):
                yield insertion(tokens.start[value.span[0]], "xlate::emu::through_temporary(", _RULE)
                yield insertion(tokens.end(value.span[1] - 1), ")", _RULE)


def _may_be_call(unit: Unit, value: Expression) -> bool:
    """Whether a function or an operator may return the value. No bit-field does, which a reference could not bind."""
    if any(node.kind == "unknown" for node in value.walk()):
        return False
    if value.kind in ("group", "conditional"):
        return any(_may_be_call(unit, child) for child in value.children[-2:])
    return value.kind == "call" or (value.kind == "binary" and unit.tokens.text[value.token] != ",")


def edits(unit: Unit, meetings: Meetings) -> Iterator[Edit]:
    yield from _shared_variables(unit)
    yield from _symbols(unit)
    waits = meetings.reaching(list(filter(_WAITS.fullmatch, unit.tokens.words)))
    file_number = zlib.crc32(unit.tokens.source.encode("latin-1"))
    for function in sorted(waits.functions, key=lambda each: each.token):
        if function.is_defined and not is_constexpr(function):
            for statement, is_last in _rejoining(unit, function, waits):
                call = f" {_CHECK}rejoin({file_number << 32 | statement.first}u, {str(is_last).lower()});"
                yield insertion(unit.tokens.end(statement.last), call, _RULE)


def _shared_variables(unit: Unit) -> Iterator[Edit]:
    tokens = unit.tokens
    for variable in unit.variables("__shared__"):
        if "extern" not in variable.words and not variable.declarator.initialized and variable.kind != "member":
            yield Edit(*tokens.extent((variable.token, variable.token + 1)), (f"(&{variable.name})",), _RULE)
            memory = f' = xlate::emu::CheckedShared{{"{variable.name}"}}'
            yield insertion(tokens.start[variable.declarator.stop], memory, _RULE)


def _symbols(unit: Unit) -> Iterator[Edit]:
    """Tell the checker of each variable of the device that is defined outside functions, classes and templates."""
    tokens = unit.tokens
    qualified = (each for word in ("__device__", "__constant__", "__managed__") for each in unit.variables(word))
    for variable in filter(_is_plain_definition, dict.fromkeys(qualified)):
        declaration, name = variable.declaration, variable.name
        if tokens.at(declaration.stop) == ";":
            aligned = f" __attribute__((aligned({_SYMBOL_SPACING})))"
            yield insertion(tokens.end(variable.declarator.span[1] - 1), aligned, _RULE)
            is_managed = str("__managed__" in variable.words).lower()
            call = f'{_CHECK}add_symbol(__builtin_addressof({name}), sizeof {name}, "{name}", {is_managed})'
            yield insertion(
                tokens.end(declaration.stop), f" static const bool xlate_symbol{variable.token} = {call};", _RULE
            )


def _is_plain_definition(variable: Variable) -> bool:
    declarator = variable.declarator
    return (
        variable.kind == "global"
        and variable.words.isdisjoint(("extern", "__shared__", "constexpr"))
        and not (variable.declaration.templates or declarator.is_reference or declarator.scopes != declarator.name)
    )


def _rejoining(unit: Unit, function: Function, waits: Reach) -> Iterator[tuple[Statement, bool]]:
    """The statements within which some threads may go around a barrier, each with whether it ends a kernel."""
    body = unit.program.body(function)
    for block in (each for each in body.block.walk() if each.kind == "block"):
        for statement, following in zip(block.children, [*block.children[1:], None], strict=False):
            is_bare = statement.kind == "simple" and unit.tokens.text[statement.first].startswith("__sync")
            if statement.kind in ("macro", "unknown", "label") or is_bare or not waits.any_in(statement.span):
                continue
            if following and unit.words(following.span) != ["return", ";"]:
                yield statement, False
            elif block is body.block and unit.program.spaces.is_kernel(function):
                yield statement, True
