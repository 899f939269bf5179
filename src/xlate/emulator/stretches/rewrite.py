"""Write a kernel's body anew, as code that runs once for a whole block."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

from xlate.cpp.edits import Part
from xlate.cpp.model.reading.entities import Function, Variable
from xlate.cpp.syntax.statements import LOOPS, Statement
from xlate.cpp.tokens import Span
from xlate.emulator.constructs import EMU
from xlate.emulator.stretches.common import CommonValues, is_stored_once, names_in
from xlate.emulator.unit import Unit

_BARRIER = ["__syncthreads", "(", ")", ";"]
# In the new body they would mean something else, or lack the emulator's other changes.
_NOT_MOVED = frozenset("goto volatile decltype __typeof__ __func__ __FUNCTION__ __PRETTY_FUNCTION__".split())
_NOT_IN_TYPEDEF = frozenset({"auto", "register", "alignas", "__attribute__", "{"})

Kept = Mapping[str, Variable]
"""The variables in sight that have a copy for each thread, by name."""


class _NeedsFibersError(Exception):
    """The kernel is not of the plain kind that can be rewritten."""


def barriers_of(unit: Unit, kernel: Function) -> list[Statement]:
    statements = unit.program.body(kernel).statements() if _BARRIER[0] in unit.tokens.words else ()
    return [each for each in statements if unit.words(each.span) == _BARRIER and not unit.meanings(each.first)]


def body_for_block(unit: Unit, kernel: Function, barriers: Sequence[Statement]) -> list[Part] | None:
    """The new body of a kernel that calls nothing but `barriers` and mathematics. None if it needs fibers."""
    try:
        return list(_Writer(unit, kernel, barriers).whole())
    except _NeedsFibersError:
        return None


def _require(condition: object) -> None:
    if not condition:
        raise _NeedsFibersError


class _Writer:
    """Writes on one line, so that the file's later lines keep their numbers."""

    def __init__(self, unit: Unit, kernel: Function, barriers: Sequence[Statement]) -> None:
        self._unit, self._kernel, self._barriers, self._body = unit, kernel, barriers, unit.program.body(kernel)
        around = (each for each in self._body.statements() if each.children)
        self._frame = [each for each in around if any(each.first < one.first <= each.last for one in barriers)]
        self._common = CommonValues(unit, kernel, self._frame)

    def _text(self, span: Span) -> str:
        """Some tokens, with a blank for each gap. A `return` can only be in a stretch, whose lambda has a result."""
        tokens, pieces = self._unit.tokens, []
        for index in range(*span):
            pieces.append("return false" if tokens.text[index] == "return" else tokens.text[index])
            pieces.append(" " if index + 1 == span[1] or tokens.end(index) < tokens.start[index + 1] else "")
        return "".join(pieces)

    def _names(self, span: Span) -> set[str]:
        return {self._unit.tokens.text[index] for index in names_in(self._unit, span)}

    def whole(self) -> Iterator[Part]:
        _require(_NOT_MOVED.isdisjoint(self._body.words) and not self._body.inner_blocks)
        _require("#xlate_system" not in self._unit.tokens.source_of(self._body.block.span))
        _require(not self._kernel.is_variadic)
        changed = [each for each in self._kernel.parameters if each not in self._common.variables]
        yield f"{{ {EMU}Threads<{str('return' in self._body.words).lower()}> xlate_threads(blockDim); "
        for each in changed:
            yield f"{EMU}Kept<decltype({each.name})> {_store(each)}(blockDim, {each.name}); "
        yield from self._sequence(self._body.block.children, {each.name: each for each in changed})
        yield "}"

    def _sequence(self, statements: Sequence[Statement], outer: Kept) -> Iterator[Part]:
        """Some statements of the frame's, which are one scope."""
        kept = dict(outer)
        for runs_once, group in itertools.groupby(statements, self._runs_once):
            run = list(group)
            if not runs_once:
                is_last = run[-1] is statements[-1]
                lasting = [] if is_last else [each for one in run for each in self._declared(one)]
                yield from map(self._storage, lasting)
                yield self._stretch(run, kept, lasting)
                kept |= {each.name: each for each in lasting}
                continue
            for statement in run:
                if statement in self._frame:
                    yield from self._control(statement, kept)
                elif statement not in self._barriers:
                    yield self._declaration(statement, kept)

    def _declared(self, statement: Statement) -> list[Variable]:
        return self._body.declared_by(statement) if statement.kind == "simple" else []

    def _runs_once(self, statement: Statement) -> bool:
        if statement in self._frame or statement in self._barriers:
            return True
        if statement.kind != "simple":
            return False
        declared = self._declared(statement)
        if not declared:
            is_type = self._body.declaration_at(statement.first) is not None
            return is_type or self._unit.tokens.text[statement.first] in ("using", "namespace")
        return all(is_stored_once(each) or each in self._common.variables for each in declared)

    def _declaration(self, statement: Statement, kept: Kept) -> Part:
        """One of a type, or of variables that the block has once. The emulator's other changes apply to it."""
        _require(kept.keys().isdisjoint(self._names(statement.span)))
        _require("alignas" not in self._unit.words(statement.span))
        return self._unit.tokens.extent(statement.span)

    def _control(self, statement: Statement, kept: Kept) -> Iterator[Part]:
        """A block, a loop or a branch that holds a barrier."""
        if statement.kind == "block":
            yield from ("{ ", *self._sequence(statement.children, kept), "} ")
            return
        _require(statement.kind in (*LOOPS, "if") and kept.keys().isdisjoint(self._names(statement.head)))
        _require(self._common.variables.issuperset(self._body.declared_by(statement)))
        _require(all(map(self._common.holds, self._body.expressions(statement))))
        done = statement.first
        for child in statement.children:
            yield from (self._text((done, child.first)), "{ ", *self._sequence([child], kept), "} ")
            done = child.last + 1
        yield self._text((done, statement.last + 1))

    def _storage(self, variable: Variable) -> str:
        """Room for each thread's copy of a variable that outlasts its stretch."""
        specifiers, declarator = variable.declaration.specifiers, variable.declarator
        before, after = (declarator.span[0], variable.token), (variable.token + 1, declarator.span[1])
        _require(variable.name and not declarator.is_reference and not self._common.may_be_reference(specifiers))
        _require(all(_NOT_IN_TYPEDEF.isdisjoint(self._unit.words(each)) for each in (specifiers, before, after)))
        _require(self._unit.words(after)[:2] != ["[", "]"] and self._common.names_only_common(after))
        _require(self._common.names_only_common(specifiers))
        _require(variable.name not in self._names((declarator.span[1], declarator.stop)))
        # A copy cannot stand where the language wants a constant.
        if "const" in variable.words and variable.initializer and not (declarator.dimensions or declarator.pointers):
            _require(not self._common.holds(self._body.expression(variable.initializer)))
        typedef = f"typedef {self._text(specifiers)}{self._text(before)}{_type(variable)} {self._text(after)};"
        return f"{typedef} {EMU}Kept<{_type(variable)}> {_store(variable)}(blockDim); "

    def _stretch(self, statements: Sequence[Statement], kept: Kept, lasting: Sequence[Variable]) -> str:
        """A loop over the threads. Its lambda says whether the thread goes on."""
        names = self._names((statements[0].first, statements[-1].last + 1))
        copies = "".join(f"auto &{name} = {_store(each)}[xlate_rank]; " for name, each in kept.items() if name in names)
        code = "".join(self._in_stretch(each, lasting) for each in statements)
        head = "[&](const decltype(::threadIdx) threadIdx, const size_t xlate_rank) -> bool"
        return f"if (!xlate_threads.each({head} {{ {copies}{{ {code}}} return true; }})) return; "

    def _in_stretch(self, statement: Statement, lasting: Sequence[Variable]) -> str:
        _require(self._stays_inside(statement))
        inner = (each for one in statement.walk() for each in self._body.declared_by(one))
        _require(all("constexpr" in each.words for each in inner if is_stored_once(each)))
        if (declared := self._declared(statement)) and declared[0] in lasting:
            return "".join(map(self._first_value, declared))
        words = self._unit.words(statement.span)
        _require(all(after == ";" for word, after in itertools.pairwise(words) if word == "return"))
        return self._text(statement.span)

    def _first_value(self, variable: Variable) -> str:
        value, initializer = f"xlate_first{variable.token}", (variable.declarator.span[1], variable.declarator.stop)
        declaration = f"{_type(variable)} {value} {self._text(initializer)};"
        return f"{declaration} auto &{variable.name} = {_store(variable)}.set(xlate_rank, {value}); "

    def _stays_inside(self, statement: Statement, jumps: tuple[str, ...] = ("break", "continue")) -> bool:
        """Whether none of `jumps` leaves a statement."""
        if statement.kind in LOOPS:
            return True
        if statement.kind == "switch":
            jumps = ("continue",)
        is_jump = self._unit.tokens.text[statement.first] in jumps
        return not is_jump and all(self._stays_inside(each, jumps) for each in statement.children)


def _type(variable: Variable) -> str:
    return f"xlate_type{variable.token}"


def _store(variable: Variable) -> str:
    return f"xlate_kept{variable.token}"
