"""What evaluating an expression reads and writes, with all that it calls.

Two pointers are taken to lead to different objects, unless one is a local variable that starts as the other.
"""

from __future__ import annotations

import functools
import operator
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import msgspec

from xlate.base.ranges import Ranges
from xlate.cpp.model.calling.calls import Call
from xlate.cpp.model.reading.entities import Function, MacroDefinition, MacroParameter, Routine, Variable
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax import standard
from xlate.cpp.syntax.expressions import Expression

if TYPE_CHECKING:
    from xlate.cpp.model.program import Program

Location = tuple[Variable | MacroParameter | str, ...]
"""An object: where it starts, and the steps from there.

It starts at a variable, at `this`, or at the name of a library's hidden state. A step is a member's name, or `*` for
what a pointer or a container holds.
"""
_THIS = "this"
_MAX_STEPS = 5


class Effect(msgspec.Struct, frozen=True):
    reads: frozenset[Location] = frozenset()
    writes: frozenset[Location] = frozenset()

    def __or__(self, other: Effect) -> Effect:
        if not (other.reads or other.writes):
            return self
        return Effect(self.reads | other.reads, self.writes | other.writes)

    def changes(self, locations: Iterable[Location]) -> bool:
        return any(_overlap(one, written) for one in locations for written in self.writes)

    def clashes(self, other: Effect) -> bool:
        """Whether it matters which of the two comes first."""
        return self.changes(other.reads | other.writes) or other.changes(self.reads)


NO_EFFECT = Effect()


def together(effects: Iterable[Effect]) -> Effect:
    return functools.reduce(operator.or_, effects, NO_EFFECT)


def _overlap(one: Location, other: Location) -> bool:
    shared = min(len(one), len(other))
    return one[:shared] == other[:shared] and "*" not in one[shared:] + other[shared:]


def _step(locations: Iterable[Location], *steps: Variable | MacroParameter | str) -> list[Location]:
    return [(*each, *steps)[:_MAX_STEPS] for each in locations]


def _writing(locations: Iterable[Location]) -> Effect:
    return Effect(writes=frozenset(locations))


class Effects:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._of_nodes: dict[Expression, Effect] = {}
        self._of_routines: dict[Routine, Effect] = {}
        self._aliases: dict[tuple[Variable, bool], list[Location]] = {}

    def of(self, file: SourceFile, tree: Expression) -> Effect:
        """That of working out the value of an expression."""
        if tree not in self._of_nodes:
            for node in reversed(list(tree.walk())):
                if node not in self._of_nodes:
                    read = Effect(frozenset(self.locations(file, node)))
                    self._of_nodes[node] = self.of_finding(file, node) | read
        return self._of_nodes[tree]

    def of_finding(self, file: SourceFile, node: Expression) -> Effect:
        """That of finding the object which an expression stands for, without reading it."""
        symbol = file.tokens.at(node.token)
        is_dot = node.kind == "member" and file.tokens.at(node.children[0].span[1]) == "."
        if is_dot or node.kind == "group" or (node.kind == "prefix" and symbol == "&"):
            return self.of_finding(file, node.children[0])
        return together(self.of(file, child) for child in node.children) | self.own(file, node)

    def own(self, file: SourceFile, node: Expression) -> Effect:
        """That of a node's own operation, without that of its operands."""
        symbol, found = file.tokens.at(node.token), NO_EFFECT
        if node.kind == "assign" or (node.kind in ("prefix", "postfix") and symbol in ("++", "--")):
            found = _writing(self.locations(file, node.children[0]))
        elif node.kind == "binary" and symbol in ("<<", ">>") and (streams := self._streams(file, node)):
            found = _writing([*streams, *(self.locations(file, node.children[1]) if symbol == ">>" else ())])
        call = self._running(file, node)
        if call is None:
            return found
        callees = self._callees(call)
        found |= together(self._at_call(call, callee) for callee in callees)
        if node.kind != "call":
            return found
        is_seen = any(not isinstance(each, Function) or each.is_defined for each in callees)
        name = file.tokens.at(call.token)
        if (
            not (is_seen or name in standard.HIDDEN_STATE)
            and call.kind == "function"
            and standard.GENERATOR.search(name)
        ):
            found |= _writing([("a generator",)])
        return found | self._of_library(call) if call.callees.is_open or not is_seen else found

    def _running(self, file: SourceFile, node: Expression) -> Call | None:
        call = self._program.calls.at(file, node)
        return call if call and call.kind not in ("reference", "launch") else None

    def _callees(self, call: Call) -> Sequence[Routine]:
        """The members of the program's classes are left out for an object of a library's, unless that is a pointer."""
        subject = call.arguments[0] if call.kind == "operator" else call.receiver
        if subject is None or not call.callees.is_open or call.file.tokens.at(subject.span[1]) == "->":
            return call.callees.candidates
        types = self._program.types.of_node(call.file, subject)
        if types.is_open or any(each.entity for each in types.candidates):
            return call.callees.candidates
        is_member = self._program.calls.is_member
        return [each for each in call.callees.candidates if not (isinstance(each, Function) and is_member(each))]

    def locations(self, file: SourceFile, node: Expression) -> list[Location]:
        """The objects that an expression may stand for. None for a mere value."""
        symbol = file.tokens.at(node.token)
        if node.kind == "name":
            return [each for entity in self._meaning(file, node) for each in self._named(entity)]
        if node.kind == "member":
            is_arrow = file.tokens.at(node.children[0].span[1]) == "->"
            return _step((self._pointed if is_arrow else self.locations)(file, node.children[0]), symbol)
        if node.kind == "index" or (node.kind == "prefix" and symbol == "*"):
            return self._pointed(file, node.children[0])
        if node.kind in ("group", "assign") or (node.kind == "prefix" and symbol in ("++", "--")):
            return self.locations(file, node.children[0])
        if node.kind == "conditional":
            return [each for child in node.children[1:] for each in self.locations(file, child)]
        return []

    def _meaning(self, file: SourceFile, name: Expression) -> list[Variable | MacroParameter]:
        candidates = self._program.names.meaning(file, name.token).candidates
        return [each for each in candidates if isinstance(each, Variable | MacroParameter)]

    def _named(self, entity: Variable | MacroParameter) -> list[Location]:
        if isinstance(entity, MacroParameter):
            return [(entity,)]
        if entity.kind == "member" and "static" not in entity.words:
            return [(_THIS, "*", entity.name)]
        if entity.kind == "local" and entity.declarator.is_reference:
            return self._aliased(entity, is_pointer=False) or [(entity,)]
        if entity.kind == "global" and "static" not in entity.words:  # `extern` declarations name the same object
            return [(f"::{self._program.names.qualified_name(entity)}",)]
        return [(entity,)]

    def _aliased(self, variable: Variable, *, is_pointer: bool) -> list[Location]:
        """What a local reference or pointer leads to at first."""
        key, file = (variable, is_pointer), variable.file
        if key not in self._aliases:
            self._aliases[key] = []
            outline = self._program.files.outline(file)
            if variable.range:
                self._aliases[key] = self._pointed(file, outline.expression(variable.range))
            elif value := outline.initializer(variable):
                self._aliases[key] = (self._pointed if is_pointer else self.locations)(file, value)
        return self._aliases[key]

    def _pointed(self, file: SourceFile, node: Expression) -> list[Location]:
        """The objects that a pointer may lead to."""
        while node.children and (node.kind in ("group", "cast", "postfix") or node.kind == "binary"):
            node = node.children[0]
        if node.kind == "prefix" and file.tokens.text[node.token] == "&":
            return self.locations(file, node.children[0])
        if node.kind == "name" and file.tokens.text[node.token] == _THIS:
            return [(_THIS, "*")]
        found = _step(self.locations(file, node), "*")
        for each in self._meaning(file, node) if node.kind == "name" else ():
            if isinstance(each, Variable) and each.kind == "local" and each.declarator.pointers:
                found += self._aliased(each, is_pointer=True)
        return found

    def _streams(self, file: SourceFile, node: Expression) -> list[Location]:
        """The stream at the start of `stream << a << b`, if that is one."""
        while node.kind == "binary":
            node = node.children[0]
        if node.kind == "name" and (state := standard.HIDDEN_STATE.get(file.tokens.text[node.token])):
            return [(state,)]
        is_stream = any("stream" in each.name for each in self._program.types.of_node(file, node).candidates)
        return self.locations(file, node) if is_stream else []

    def _of_library(self, call: Call) -> Effect:
        file, name = call.file, call.file.tokens.at(call.token)
        written: list[Location] = []
        if call.receiver is None:
            written += [(standard.HIDDEN_STATE[name],)] if name in standard.HIDDEN_STATE else []
            for each in call.arguments:
                if name in standard.CHANGING_FUNCTIONS:
                    written += [*self._pointed(file, each), *self._objects(file, each)]
                elif each.kind == "prefix" and file.tokens.text[each.token] == "&":
                    written += self._pointed(file, each)
        elif call.node and call.receiver is call.node.children[0]:
            # A generator takes nothing, and a distribution takes a generator. A matrix takes numbers.
            generators = [place for each in call.arguments for place in self._objects(file, each)]
            if generators or not call.arguments or call.kind == "pointer":
                written += [*self._receivers(call), *generators]
        elif name in standard.STREAM_MEMBERS:
            written += self._streams(file, call.receiver)
        elif name in standard.CHANGING_MEMBERS:
            written += [*self._receivers(call), *_step(self._receivers(call), "*")]
        return _writing(each for each in written if not _is_constant(each))

    def _objects(self, file: SourceFile, node: Expression) -> list[Location]:
        """The locations of an expression, unless it is known to be a number or a pointer."""
        types = self._program.types.of_node(file, node)
        is_scalar = not types.is_open and all(each.is_scalar for each in types.candidates)
        return [] if is_scalar else self.locations(file, node)

    def _receivers(self, call: Call) -> list[Location]:
        """The objects whose member a call runs."""
        if call.receiver is None:
            return [] if call.kind == "construct" else [(_THIS, "*")]
        is_arrow = call.file.tokens.at(call.receiver.span[1]) == "->"
        return (self._pointed if is_arrow else self.locations)(call.file, call.receiver)

    def _at_call(self, call: Call, callee: Routine) -> Effect:
        """A routine's effect, in terms of the arguments of one call."""
        inner, arguments = self.of_routine(callee), call.arguments
        if not (inner.reads or inner.writes):
            return inner
        receivers = self._receivers(call)
        if isinstance(callee, Function) and callee.is_lambda:
            receivers = [(_THIS, "*")]
        elif call.kind == "operator" and isinstance(callee, Function) and self._program.calls.is_member(callee):
            receivers, arguments = self.locations(call.file, arguments[0]), arguments[1:]

        def outside(location: Location) -> list[Location]:
            start, steps = location[0], location[1:]
            if start == _THIS and isinstance(callee, Function):
                return _step(receivers, *steps[1:])
            given = _given(start, callee, arguments)
            if given is None:
                return [location]
            if steps[:1] == ("*",):
                return [found for each in given for found in _step(self._pointed(call.file, each), *steps[1:])]
            return [found for each in given for found in _step(self.locations(call.file, each), *steps)]

        reads, writes = ((found for each in part for found in outside(each)) for part in (inner.reads, inner.writes))
        return Effect(frozenset(reads), frozenset(writes))

    def of_routine(self, routine: Routine) -> Effect:
        """What its caller can see of it. The routines that it calls come first, however deep the calls go."""
        pending = [(routine, False)]
        while pending:
            each, is_ready = pending.pop()
            if is_ready:
                inside = together(self.of(each.file, tree) for tree in self._trees(each))
                reads, writes = (
                    frozenset(found for found in part if _outlives(found, each))
                    for part in (inside.reads, inside.writes)
                )
                self._of_routines[each] = Effect(reads, writes)
            elif each not in self._of_routines:
                self._of_routines[each] = NO_EFFECT  # a recursive call adds nothing
                pending.append((each, True))
                nodes = (node for tree in self._trees(each) for node in tree.walk())
                calls = filter(None, (self._running(each.file, node) for node in nodes))
                pending += [(callee, False) for call in calls for callee in self._callees(call)]
        return self._of_routines[routine]

    def _trees(self, routine: Routine) -> Iterator[Expression]:
        body = self._program.body(routine)
        for initializer in body.member_initializers():
            yield from initializer.children[1:]
        fatal = self._fatal_statements(routine)
        for statement in body.statements():
            yield from body.expressions(statement) if not fatal.holds(statement.first) else ()

    def _fatal_statements(self, routine: Routine) -> Ranges:
        """The tokens of the blocks that end by giving up, such as `{ puts("no memory"); exit(1); }`."""
        tokens = routine.file.tokens
        span = routine.signature.body or (0, 0) if isinstance(routine, Function) else routine.macro.body_span
        if standard.GIVING_UP.isdisjoint(tokens.text[slice(*span)]):
            return Ranges(())
        blocks = (each for each in self._program.body(routine).statements() if each.kind == "block" and each.children)
        return Ranges(each.span for each in blocks if tokens.text[each.children[-1].first] in standard.GIVING_UP)


def _given(start: object, callee: Routine, arguments: Sequence[Expression]) -> Sequence[Expression] | None:
    """The arguments for one of a routine's parameters. None if `start` is no such parameter."""
    if isinstance(callee, Function) and isinstance(start, Variable) and start in callee.parameters:
        return arguments[callee.parameters.index(start) :][:1]
    if isinstance(start, MacroParameter) and start.scope is callee.scope:
        return arguments[start.position :][:1]
    return None


def _is_constant(location: Location) -> bool:
    return isinstance(location[0], Variable) and "const" in location[0].words and not location[0].declarator.pointers


def _outlives(location: Location, routine: Routine) -> bool:
    """Whether an object is there before and after a call of a routine."""
    start = location[0]
    if not isinstance(start, Variable) or start.scope.routine is not routine or "static" in start.words:
        return True
    is_passed = start.kind == "parameter" and not isinstance(routine, MacroDefinition)
    return is_passed and (start.declarator.is_reference or "*" in location[1:])
