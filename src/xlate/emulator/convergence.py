"""Let the emulator tell which lanes of a warp are at the same place in the program.

An operation without a mask involves the lanes that reach it together. To know which those are, each function and
loop on the way to one keeps its statement and iteration in an `xlate::emu::Scope`. The same marks keep a warp in
step around writes to volatile memory, which old reductions and scans rely on.
"""

from xlate.cpp.edits import Edit, insertion
from xlate.cpp.model.reading.bodies import Body
from xlate.cpp.syntax.statements import LOOPS, Statement
from xlate.emulator.meetings import Meetings
from xlate.emulator.unit import Unit, is_constexpr

_EMU = "xlate::emu::"


def mark_places(unit: Unit, meetings: Meetings) -> list[Edit]:
    edits: list[Edit] = []
    for function in sorted(meetings.of_lanes.functions, key=lambda each: each.token):
        if function.is_defined and not is_constexpr(function):
            body = unit.program.body(function)
            _Marker(body, meetings, edits).open_scope(body.block)
    return edits


class _Marker:
    """Marks the statements of one function."""

    def __init__(self, body: Body, meetings: Meetings, edits: list[Edit]) -> None:
        self._body, self._tokens, self._meetings, self._edits = body, body.tokens, meetings, edits

    def _before(self, index: int, text: str) -> None:
        self._edits.append(insertion(self._tokens.start[index], text, "convergence"))

    def _after(self, index: int, text: str) -> None:
        self._edits.append(insertion(self._tokens.end(index), text, "convergence"))

    def open_scope(self, block: Statement, *, has_value: bool = False) -> None:
        """`has_value` for GNU's `({ ... })`, whose last statement must keep its value."""
        scope = f"xlate_scope{block.first}"
        self._after(block.first, f" {_EMU}Scope {scope};")
        self._block(block, scope, has_value=has_value)

    def _block(self, block: Statement, scope: str, *, has_value: bool = False) -> None:
        for child in block.children:
            self._statement(child, scope, is_value=has_value and child is block.children[-1])
            if child.kind == "simple" and not self._meetings.of_lanes.destroyed.isdisjoint(
                self._body.declared_by(child)
            ):
                # However the lanes leave the block, they are at its end when the destructor runs.
                self._after(child.last, f" {_EMU}Leaving xlate_leaving{child.first}{{{scope}, {block.last}}};")

    def _statement(self, statement: Statement, scope: str, *, alone: bool = False, is_value: bool = False) -> None:
        """Mark one statement. One that is `alone`, as a branch, needs braces to take a mark."""
        if not self._meetings.of_lanes.any_in(statement.span):
            return
        if statement.kind == "block":
            self._block(statement, scope)
        elif statement.kind in ("macro", "unknown"):  # `try`, `catch`, or a branch with a label
            for child in statement.children:
                self._statement(child, scope, alone=True)
        elif alone:
            self._before(statement.start, "{ ")
            self._marked(statement, scope, is_value)
            self._after(statement.last, " }")
        else:
            self._marked(statement, scope, is_value)

    def _marked(self, statement: Statement, scope: str, is_value: bool) -> None:
        self._before(statement.start, f"{scope}.statement = {statement.first}; ")
        if statement.kind in LOOPS:
            self._loop(statement)
        elif statement.children:
            for branch in statement.children:
                self._statement(branch, scope, alone=True)
        elif not is_value:
            self._keep_step(statement)
        for block in self._body.inner_blocks.get(statement, ()):
            if self._meetings.of_lanes.any_in(block.span):
                self.open_scope(block, has_value=True)

    def _loop(self, loop: Statement) -> None:
        scope, body = f"xlate_scope{loop.first}", loop.children[0]
        # A loop that reads volatile memory may be waiting for another thread.
        poll = f"{_EMU}poll(); " if self._meetings.with_volatile.any_in(loop.span) else ""
        self._before(loop.start, f"{{ {_EMU}Scope {scope}; ")
        self._before(body.start, f"{{ {_EMU}Iteration xlate_iteration{loop.first}{{{scope}}}; {poll}")
        self._statement(body, scope)
        self._after(body.last, " }")
        self._after(loop.last, " }")

    def _keep_step(self, statement: Statement) -> None:
        """Let all lanes read before any writes, and all write before any goes on."""
        volatiles = self._meetings.volatiles
        trees = [tree for tree in self._body.expressions(statement) if tree.span == (statement.first, statement.last)]
        write = volatiles.stepped_write(trees[0]) if trees else None
        if write is None:
            return
        value = write.children[1]
        if write is trees[0] and value.kind != "list" and volatiles.is_stepped_read(value):
            self._before(value.span[0], f"{_EMU}in_step(")
            self._before(statement.last, f"), {_EMU}step()")
        else:
            self._before(statement.first, f"{_EMU}step(), ")
            self._before(statement.last, f", {_EMU}step()")
