"""Which routines call which."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from xlate.cpp.model.answers import Answer
from xlate.cpp.model.calling.calls import Call
from xlate.cpp.model.reading.entities import Function, Routine
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.syntax.names import is_name
from xlate.cpp.syntax.statements import Statement
from xlate.cpp.tokens import Span, is_identifier

if TYPE_CHECKING:
    from xlate.cpp.model.program import Program

_ENDS_CALLEE = (")", "]", "}", ">", ">>", ">>>")
_TABLE = 100
"""From so many tokens on, an expression without a name is taken for plain data."""


class CallGraph:
    """The routines that some roots may run, however indirectly. A launch is not followed."""

    def __init__(self, program: Program, roots: Iterable[Routine], follows: Callable[[Routine], bool] = bool) -> None:
        """Only the callees that `follows` accepts are part of it."""
        self.calls: dict[Routine, list[Call]] = {}
        """For each routine that is reached, the calls that it makes."""
        self.callers: dict[Routine, list[tuple[Routine, Call]]] = defaultdict(list)
        pending = list(roots)[::-1]
        while pending:
            routine = pending.pop()
            if routine not in self.calls:
                self.calls[routine] = calls_of(program, routine)
                for call in self.calls[routine]:
                    for callee in filter(follows, call.callees.candidates) if call.kind != "launch" else ():
                        self.callers[callee].append((routine, call))
                        pending.append(callee)

    def reaching(self, seeds: Iterable[Routine]) -> set[Routine]:
        """`seeds`, and the routines that may run one of them."""
        found = set(seeds)
        pending = list(found)
        while pending:
            more = {caller for caller, _ in self.callers.get(pending.pop(), ())} - found
            found |= more
            pending += more
        return found

    def reached(self, seeds: Iterable[Routine]) -> set[Routine]:
        """`seeds`, and the routines that they may run."""
        found = set(seeds)
        pending = list(found)
        while pending:
            calls = (call for call in self.calls.get(pending.pop(), ()) if call.kind != "launch")
            more = {callee for call in calls for callee in call.callees.candidates} - found
            found |= more
            pending += more
        return found


def calls_of(program: Program, routine: Routine) -> list[Call]:
    """All calls in the live code of a routine. Those in its lambdas are the lambdas' own."""
    file, body = routine.file, program.body(routine)
    found: list[Call] = []
    if isinstance(routine, Function):
        found += program.lifetimes.of_special_member(routine)
        for node in body.member_initializers():
            found += program.lifetimes.of_member_initializer(file, node)
            found += (call for child in node.children[1:] for call in calls_in(program, file, child))
        for default in filter(None, map(program.files.outline(file).initializer, routine.parameters)):
            found += calls_in(program, file, default)
    for statement in body.statements():
        found += calls_at(program, routine, statement)
    return found


def calls_at(program: Program, routine: Routine, statement: Statement) -> list[Call]:
    """The calls of a statement itself or of its head, without those of the statements inside it."""
    file, body = routine.file, program.body(routine)
    returns, variables = file.tokens.at(statement.first) == "return", body.declared_by(statement)
    found: list[Call] = []
    # Macros for specifiers or for whole statements stand outside all expressions.
    for index in range(statement.start, min(statement.first + 1, statement.last + 1)) if variables else ():
        if macros := program.macros.expanding(file, index):
            found.append(Call("macro", file, index, Answer(tuple(macros))))
    for node in (body.expression(span) for span in body.operands(statement) if _may_call(program, file, span)):
        found += calls_in(program, file, node, is_kept=returns or bool(variables))
        if returns and isinstance(routine, Function):
            found += program.lifetimes.of_result(routine, node)
    if program.has_classes:
        found += (call for variable in variables for call in program.lifetimes.of_variable(variable))
    return found


def _may_call(program: Program, file: SourceFile, span: Span) -> bool:
    """Whether an expression is worth parsing for its calls. Plain arithmetic and tables of numbers are not."""
    words = file.tokens.text[slice(*span)]
    distinct = set(words)
    if program.has_classes or program.calls.has_operators:
        return len(words) < _TABLE or any(map(is_identifier, distinct))
    if any(program.calls.may_name_routine(file, word) for word in distinct if is_name(word)):
        return True
    pairs = pairwise(words) if "(" in distinct or "{" in distinct else ()
    return any(after in ("(", "{") and (is_identifier(before) or before in _ENDS_CALLEE) for before, after in pairs)


def calls_in(program: Program, file: SourceFile, tree: Expression, *, is_kept: bool = False) -> Iterator[Call]:
    """The calls in an expression. `is_kept` if its value lives on, as a variable or a result."""
    callees: set[Expression] = set()
    objects: set[Expression] = set()
    for node in tree.walk():
        call = program.calls.at(file, node)
        if node.kind in ("call", "launch"):
            callees.add(node.children[0])
        if node.kind in ("call", "member") or (call and call.kind == "operator" and not call.callees.is_open):
            objects.add(node.children[0])
        if call and not (node in callees and call.kind == "reference"):
            yield call
        if node.kind == "member" and (arrow := program.calls.arrow(file, node)):
            yield arrow
        if program.has_classes:
            yield from program.lifetimes.of_node(file, node, is_object=node in objects)
        if node.kind == "call" and not (is_kept and node is tree):
            yield from program.lifetimes.of_temporary(file, node)
