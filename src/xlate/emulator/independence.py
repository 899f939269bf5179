"""Which kernels can take their indices as parameters, and which can run without the run-time library knowing them."""

import functools
import re
from collections.abc import Container

from xlate.cpp.model.reading.entities import Class, Function
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.syntax.statements import Statement
from xlate.emulator.constructs import INDICES
from xlate.emulator.unit import Unit, body_of, runs_unwritten

_MATHEMATICS = re.compile(
    r"size_t|make_[a-z]+\d|(__)?(min|max|abs|(fabs|fmin|fmax|r?sqrt|exp2?|log2?|pow|sin|cos|tanh?|floor|ceil|fma)f?)"
)


class Independence:
    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._function_names = {each.name for each in unit.program.spaces.device_functions}

    def can_pass_indices(self, kernel: Function) -> bool:
        """Whether parameters can stand in for the indices. A lambda or a local class could not see them."""
        unit, tokens = self._unit, self._unit.tokens
        for index in range(kernel.signature.parameters[0], body_of(kernel)[1]):
            if tokens.text[index] in INDICES and (
                tokens.at(index + 1) != "." or tokens.at(index - 1) == "::" or unit.meanings(index)
            ):
                return False
        inside = unit.inside(kernel)
        return not any(
            isinstance(each, Function) or (isinstance(each, Class) and each.keyword != "enum") for each in inside
        )

    def calls_nothing(self, kernel: Function, apart_from: Container[Statement]) -> bool:
        """Whether a kernel calls only mathematical functions, which neither wait nor read the thread's index."""
        body = self._unit.program.body(kernel)
        return not self._has_implicit_calls and all(
            statement.kind != "unknown" and all(map(self._is_arithmetic, body.expressions(statement)))
            for statement in body.statements()
            if statement not in apart_from
        )

    @functools.cached_property
    def _has_implicit_calls(self) -> bool:
        """Whether the file has device code that runs without a written call, in whichever kernel."""
        unit = self._unit
        if any(map(runs_unwritten, unit.program.spaces.device_functions)):
            return True
        return any(
            "threadIdx" in unit.words(value.span) or not self._is_arithmetic(value)
            for value in unit.member_initializers
        )

    def _is_arithmetic(self, tree: Expression) -> bool:
        texts = self._unit.tokens.text
        for node in tree.walk():
            if node.kind in ("unknown", "launch", "new"):
                return False
            if node.kind == "name" and texts[node.token] in self._function_names and self._is_own_function(node):
                return False
            if node.kind == "call" and not self._is_mathematical(node.children[0]):
                return False
        return True

    def _is_own_function(self, name: Expression) -> bool:
        return any(isinstance(each, Function) for each in self._unit.meanings(name.token))

    def _is_mathematical(self, callee: Expression) -> bool:
        """Whether it is a library's function. An argument's namespace may have one of the program's of that name."""
        name = self._unit.tokens.at(callee.token)
        is_listed = callee.kind == "name" and _MATHEMATICS.fullmatch(name) is not None
        return is_listed and name not in self._function_names and not self._unit.meanings(callee.token)
