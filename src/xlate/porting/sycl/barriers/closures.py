"""Which variables a lambda is passed on to. In a template, types alone leave every lambda as a callee of `f(x)`."""

import functools

from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.entities import Function, Variable
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.expressions import Expression

_FORWARDERS = ("forward", "move")


class Closures:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._holders: dict[Function, set[Variable] | None] = {}
        self._onward: dict[Variable, list[Variable] | None] = {}

    def escapes(self, function: Function) -> bool:
        """Whether a lambda may get anywhere, because it is returned, stored or given to unknown code."""
        return not function.is_lambda or self._holders_of(function) is None

    def may_be(self, file: SourceFile, node: Expression, function: Function) -> bool:
        """Whether an expression may have a lambda as its value."""
        holders = self._holders_of(function) if function.is_lambda else None
        node = self._unwrapped(file, node)
        if holders is None or node.kind == "lambda":
            return holders is None or (file is function.file and node.token == function.token)
        return not holders.isdisjoint(self.variables(file, node))

    def given(self, file: SourceFile, node: Expression) -> list[Function]:
        """The lambdas that an expression may be, of those on the device that do not escape."""
        node = self._unwrapped(file, node)
        if node.kind == "lambda":
            own = self._program.files.outline(file).declared_at(node.token)
            return [own] if isinstance(own, Function) and not self.escapes(own) else []
        variables = self.variables(file, node) if self._held else ()
        return [function for variable in variables for function in self.held_by(variable)]

    def is_followed(self, file: SourceFile, node: Expression) -> bool:
        """Whether an expression can be nothing but a lambda that `given` has."""
        return bool(self.given(file, node)) and all(
            each.kind == "local" and self._starts_as_lambda(each) for each in self.variables(file, node)
        )

    @staticmethod
    def _starts_as_lambda(variable: Variable) -> bool:
        return variable.initializer is not None and variable.file.tokens.text[variable.initializer[0]] == "["

    def held_by(self, variable: Variable) -> list[Function]:
        return self._held.get(variable, [])

    @functools.cached_property
    def _held(self) -> dict[Variable, list[Function]]:
        found: dict[Variable, list[Function]] = {}
        for each in self._program.spaces.device_code.calls:
            if isinstance(each, Function) and each.is_lambda:
                for variable in self._holders_of(each) or ():
                    found.setdefault(variable, []).append(each)
        return found

    def variables(self, file: SourceFile, node: Expression) -> list[Variable]:
        """Those that an expression does no more than name."""
        node = self._unwrapped(file, node)
        named = self._program.names.meaning(file, node.token).candidates if node.kind == "name" else ()
        return [each for each in named if isinstance(each, Variable)]

    def _unwrapped(self, file: SourceFile, node: Expression) -> Expression:
        while _is_wrapper(file, node):
            node = node.children[-1]
        return node

    def _holders_of(self, function: Function) -> set[Variable] | None:
        if function not in self._holders:
            found: set[Variable] = set()
            pending = self._given_to(function.file, function.token)
            while pending:
                variable = pending.pop()
                if variable not in found:
                    found.add(variable)
                    onward = self._onward_from(variable)
                    pending = None if onward is None else pending + onward
            self._holders[function] = None if pending is None else found
        return self._holders[function]

    def _onward_from(self, variable: Variable) -> list[Variable] | None:
        if variable not in self._onward:
            uses = (
                [self._given_to(*place) for place in self._program.templates.mentions(variable)]
                if variable.name
                else []
            )
            self._onward[variable] = None if None in uses else [each for use in uses for each in use or ()]
        return self._onward[variable]

    def _given_to(self, file: SourceFile, index: int) -> list[Variable] | None:
        """The variables that get the value at a token. None if anything else does."""
        program = self._program
        nodes = program.files.outline(file).nodes_at(index)
        if not nodes or nodes[0].token != index:  # in a type, in `sizeof`, or among a lambda's captures
            return None if file.tokens.text[index] == "[" else []
        value, *around = nodes
        is_spread = False
        while around and _is_wrapper(file, around[0]) and around[0].children[-1] is value:
            value = around.pop(0)
            is_spread |= value.kind == "postfix"
        if not around:
            declared = program.files.outline(file).declared_at(value.span[0] - 2)
            is_local = isinstance(declared, Variable) and declared.kind == "local" and not declared.declarator.bindings
            return [declared] if isinstance(declared, Variable) and is_local else None
        call = program.calls.at(file, around[0]) if around[0].kind in ("call", "launch") else None
        if call and around[0].children[0] is value:
            return []
        if call is None or call.kind not in ("function", "launch") or not call.callees.candidates:
            return None
        position, found = around[0].children.index(value) - 1, list[Variable]()
        is_spread |= any(each.kind == "postfix" for each in call.arguments[:position])
        for callee in call.callees.candidates:
            if not isinstance(callee, Function) or not callee.is_defined:
                return None
            rest = callee.parameters[max(min(position, len(callee.parameters) - 1) - is_spread, 0) :]
            found += rest if is_spread else rest[:1]
        return found


def _is_wrapper(file: SourceFile, node: Expression) -> bool:
    """Whether a node is `(f)`, `f...`, `std::forward<F>(f)` or `std::move(f)`."""
    if node.kind == "call":
        return len(node.children) == 2 and file.tokens.at(node.children[0].token) in _FORWARDERS
    return node.kind == "group" or (node.kind == "postfix" and file.tokens.text[node.token] == "...")
