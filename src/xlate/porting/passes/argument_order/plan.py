"""Which operands of an expression must be evaluated ahead, so that every compiler has g++'s order."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from xlate.cpp.model.calling.calls import Call
from xlate.cpp.model.calling.effects import NO_EFFECT, Effect, together
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.entities import Class, Function, MacroDefinition, Variable
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.model.types import Type
from xlate.cpp.syntax.expressions import Expression
from xlate.porting.passes.argument_order.operands import Operands, operands_of

Passing = Literal["value", "reference", "unknown"]
_BY_REFERENCE = frozenset("swap min max minmax clamp make_pair make_tuple tie move forward".split())


class CannotReorderError(Exception):
    """The message says why."""


class Early(NamedTuple):
    """An operand that gets a variable of its own."""

    node: Expression
    is_reference: bool
    is_moved: bool


class Plan:
    """For one whole expression."""

    def __init__(self, program: Program, file: SourceFile, tree: Expression) -> None:
        self._program, self._file = program, file
        self._operands: dict[Expression, Operands] = {}
        self._parents: dict[Expression, Expression] = {}
        self._clashing: set[Expression] = set()
        """The nodes whose own operands the compilers take in different orders, to different ends."""
        self._affected: set[Expression] = set()
        """Those, and the nodes that always evaluate one of them."""
        self.regions = [tree]
        """The tree, and its parts out of which nothing can be moved."""
        nodes = [tree]
        for node in nodes:
            operands = self._operands[node] = operands_of(program, file, node)
            inner = list(dict.fromkeys([*operands.in_order, *operands.contested, *operands.apart]))
            self._parents |= dict.fromkeys(inner, node)
            self.regions += operands.apart
            nodes += inner
        for node in reversed(nodes):
            if self._clash(self._operands[node].contested):
                self._clashing.add(node)
            if node in self._clashing or not self._affected.isdisjoint(self._always(node)):
                self._affected.add(node)

    def _effect(self, node: Expression) -> Effect:
        """An operand that is passed by reference is not read until the call."""
        effects, file = self._program.effects, self._file
        if effects.locations(file, node) and self._passing(node) == "reference":
            return effects.of_finding(file, node)
        return effects.of(file, node)

    def _clash(self, operands: Sequence[Expression]) -> bool:
        seen = NO_EFFECT
        operands = [each for each in operands if each.kind != "literal"]
        for effect in map(self._effect, operands if len(operands) > 1 else ()):
            if effect.clashes(seen):
                return True
            seen |= effect
        return False

    def _always(self, node: Expression) -> list[Expression]:
        operands = self._operands[node]
        return [each for each in (*operands.in_order, *operands.contested) if each not in operands.apart]

    def outermost(self, region: Expression) -> Iterator[Expression]:
        """The nodes of a region whose operands clash, without those inside another such."""
        pending = [region]
        while pending:
            node = pending.pop()
            if node in self._clashing:
                yield node
            elif node in self._affected:
                pending += reversed(self._always(node))

    def early(self, node: Expression, later: Effect = NO_EFFECT) -> list[Early]:
        """What to evaluate ahead of a node, in order. `later` is what g++ does after it, and clang may do before."""
        if later == NO_EFFECT or not self._effect(node).clashes(later):
            return self._within(node, NO_EFFECT) if node in self._affected else []
        if self._is_value(node):
            return [*self._within(node, NO_EFFECT), self._held(node, later)]
        effects = self._program.effects
        if effects.own(self._file, node).clashes(later) or self._operands[node].apart:
            raise CannotReorderError("no variable can hold one of them")
        return self._within(node, later)

    def _within(self, node: Expression, later: Effect) -> list[Early]:
        operands, found = self._operands[node], []
        if node in self._clashing and not operands.is_certain:
            raise CannotReorderError("that order depends on types, or on a macro")
        always = self._always(node)
        for place, child in enumerate(always):
            # An operand that the compilers agree on must still stay ahead of what is moved out of the next ones.
            rivals = [each for each in always[place + 1 :] if child in operands.contested or each in self._affected]
            if node in self._clashing or later != NO_EFFECT:
                rivals = always[place + 1 :]
            found += self.early(child, later | together(map(self._effect, rivals)))
        return found

    def _is_value(self, node: Expression) -> bool:
        """Whether a variable can stand for a node. One for `f().c_str()` would outlive what it points into."""
        parent = self._parents.get(node)
        is_callee = parent is not None and parent.kind == "call" and node is parent.children[0]
        if node.kind in ("list", "unknown") or (is_callee and node.kind in ("member", "name")):
            return False
        inner = node
        while inner.kind in ("member", "index") or (inner.kind == "call" and inner.children[0].kind == "member"):
            inner = inner.children[0]
        return inner is node or inner.kind != "call" or not self._program.effects.of(self._file, inner).writes

    def _held(self, node: Expression, later: Effect) -> Early:
        program, file = self._program, self._file
        locations, passing = program.effects.locations(file, node), self._passing(node)
        if later.changes(locations) and passing != "reference":
            # g++ copies a number that is in memory at once, but reads a register or a structure only for the call.
            types = program.types.of_node(file, node)
            is_number = not types.is_open and all(each.is_scalar for each in types.candidates)
            if passing == "unknown" or not is_number or self._is_stepped(node):
                raise CannotReorderError("g++ may read one of them only after another has changed it")
        call = program.calls.at(file, node)
        macros = [each.macro for each in call.callees.candidates if isinstance(each, MacroDefinition)] if call else []
        if macros and self._passing_parent(node) is None and not all(_is_bracketed(each.body) for each in macros):
            raise CannotReorderError("one of them is a macro without parentheses")
        is_reference = passing != "value" and (bool(locations) or self._may_return_reference(node))
        return Early(node, is_reference, not is_reference and self._must_move(node))

    def _is_stepped(self, node: Expression) -> bool:
        """Whether a node is a local variable that the expression changes by an operator, so it may be a register."""
        effects, file = self._program.effects, self._file
        own = [each for each in effects.locations(file, node) if isinstance(each[0], Variable) and len(each) == 1]
        steps = (each for each in self._operands if each.kind in ("prefix", "postfix", "assign") and each is not node)
        return any(effects.own(file, each).changes(own) for each in steps)

    def _passing_parent(self, node: Expression) -> Expression | None:
        """The call, the list or the initializer that has a node as a whole argument."""
        parent = self._parents.get(node)
        return parent if parent and parent.kind in ("call", "launch", "new", "list", "group") else None

    def _parameters(self, node: Expression) -> list[Variable] | None:
        """The parameters of the program's functions that a node may be the argument for. None if it is no argument."""
        parent = self._parents.get(node)
        call = self._program.calls.at(self._file, parent) if parent else None
        if call is None or node not in call.arguments:
            return None
        found: list[Variable] = []
        for each in call.callees.candidates:
            if isinstance(each, Function):
                place = call.arguments.index(node) - (call.kind == "operator" and self._program.calls.is_member(each))
                found += each.parameters[place:][:1] if place >= 0 else ()
        return found

    def _passing(self, node: Expression) -> Passing:
        parent, tokens = self._parents.get(node), self._file.tokens
        if parent and parent.kind == "launch":
            return "value"
        if parent and node is parent.children[0]:
            is_object = parent.kind == "member" and tokens.at(node.span[1]) == "."
            if is_object or parent.kind in ("call", "assign") or tokens.at(parent.token) in ("++", "--"):
                return "reference"
        if parameters := self._parameters(node):
            references = {each.declarator.is_reference for each in parameters}
            return "unknown" if len(references) > 1 else "reference" if True in references else "value"
        if parent and parent.kind == "call":
            callee = parent.children[0]
            if tokens.at(callee.token) in _BY_REFERENCE:
                return "reference" if tokens.at(callee.token - 1) == "::" else "unknown"
            is_c_function = callee.kind == "name" and self._program.is_library_name(tokens.text[callee.token])
            return "value" if is_c_function or tokens.at(callee.token).endswith("printf") else "unknown"
        return "unknown"

    def _may_return_reference(self, node: Expression) -> bool:
        if node.kind == "binary" and self._file.tokens.text[node.token] in ("<<", ">>"):
            return True
        call = self._program.calls.at(self._file, node)
        if call is None or call.kind == "construct":
            return False
        is_libraries = call.callees.is_open and node.kind == "call" and node.children[0].kind == "member"
        return is_libraries or returns_variable(call)

    def _must_move(self, node: Expression) -> bool:
        """Whether the argument is a temporary that may be impossible to copy, or that a `&&` takes."""
        if self._program.effects.locations(self._file, node):
            return False
        if any("&&" in each.file.tokens.text[slice(*each.declarator.span)] for each in self._parameters(node) or ()):
            return True
        if "make_unique" in self._file.tokens.text[slice(*node.span)]:
            return True
        return any(map(_may_only_move, self._program.types.of_node(self._file, node).candidates))


def returns_variable(call: Call) -> bool:
    """Whether the program's function returns a reference that can be written through, so that no copy will do."""
    own = (each for each in call.callees.candidates if isinstance(each, Function))
    return any(each.returns_reference and "const" not in each.words for each in own)


def _may_only_move(kind: Type) -> bool:
    if kind.pointers or not (isinstance(kind.entity, Class) and kind.entity.members):
        return kind.has_arguments and not kind.pointers
    return not {"unique_ptr", "delete"}.isdisjoint(kind.entity.file.tokens.text[slice(*kind.entity.members.span)])


def _is_bracketed(body: Sequence[str]) -> bool:
    """Whether a macro's body is one operand whatever stands around it."""
    depth = 0
    for word in body:
        depth += (word in ("(", "[")) - (word in (")", "]"))
        if not (depth or word in (")", "]", ".", "->", "::") or word.isidentifier()):
            return False
    return True
