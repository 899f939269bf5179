"""The program's operators on vector types, beside the element-wise ones that HIP brings."""

import re
from collections import Counter
from typing import NamedTuple

from xlate.base.diagnostics import Code
from xlate.cpp.edits import line_end
from xlate.cpp.model.reading.entities import Class, Entity, Function, MacroParameter, TemplateParameter, Variable
from xlate.cpp.tokens import Tokens
from xlate.porting.draft import Draft, each_file
from xlate.porting.hip.vector_types import HEADER, Shape, generic_parameter, uses_vectors, vector_shapes
from xlate.rules.unit import Unit

_BINARY = "+ - * / % & | ^ << >>".split()
_OPERATORS = frozenset([*_BINARY, *(f"{symbol}=" for symbol in _BINARY), "==", "!=", "++", "--", "~"])
_SCALAR_ALIASES = ("ushort", "uint", "ulong", "size_t")


class _Parameter(NamedTuple):
    type: str
    name: str
    shapes: frozenset[Shape]
    scalar: bool
    generic: Entity | None
    """The parameter of a template or a macro that is its type."""


class _Operator(NamedTuple):
    function: Function
    symbol: str
    parameters: tuple[_Parameter, ...]

    @property
    def signature(self) -> tuple[object, ...]:
        return self.symbol, *(parameter.shapes for parameter in self.parameters)

    @property
    def is_on_vectors(self) -> bool:
        """In a macro the vector is likely to be one of the macro's parameters."""
        vectors = [bool(each.shapes) or isinstance(each.generic, MacroParameter) for each in self.parameters]
        return any(vectors) and all(
            vector or each.scalar for vector, each in zip(vectors, self.parameters, strict=True)
        )

    @property
    def defines_mixed(self) -> bool:
        """Whether it is the definition of arithmetic between a vector and a scalar."""
        is_arithmetic = self.symbol not in ("++", "--", "==", "!=")
        return self.function.is_defined and is_arithmetic and any(each.scalar for each in self.parameters)


@each_file
def prefer_own_operators(draft: Draft, unit: Unit) -> None:
    """Make the program's operators win over HIP's, which would be ambiguous with them or silently be chosen."""
    tokens = unit.tokens
    places = tokens.find_all("operator") if "operator" in tokens.words and uses_vectors(draft) else []
    operators = [found for index in places if (found := _operator(draft, unit, index))]
    for operator in operators:
        if operator.is_on_vectors:
            unit.insert(tokens.start[operator.function.token], "vector-operator", "XLATE_PREFERRED ")
            unit.headers.add(HEADER)
        elif unit.compiled_as_cuda:
            _report_if_generic(unit, operator)
    mixed = [each for each in operators if each.is_on_vectors and each.defines_mixed]
    overloads = Counter(each.signature for each in mixed)
    for operator in mixed:
        if not _is_element_wise(tokens, operator):
            _take_any_scalar(unit, operator, is_overloaded=overloads[operator.signature] > 1)


def _take_any_scalar(unit: Unit, operator: _Operator, *, is_overloaded: bool) -> None:
    function, (first, second) = operator.function, operator.parameters
    if is_overloaded or "friend" in function.words or unit.file.macro_at(function.token):
        reason = f"HIP's element-wise `operator{operator.symbol}` is chosen when the scalar needs a conversion"
        unit.report(function.token, Code.VECTOR_OPERATOR, reason, "Pass scalars of exactly the declared type.")
        return
    form = "LEFT" if first.scalar else "RIGHT" if operator.symbol in _BINARY else "ASSIGN"
    text = f"{line_end(unit.tokens.source)}XLATE_ANY_SCALAR_{form}({first.type}, {operator.symbol}, {second.type})"
    unit.insert(unit.tokens.end(function.inner.span[1] - 1), "vector-operator", text)


def _report_if_generic(unit: Unit, operator: _Operator) -> None:
    """`template <class T> T operator+(T, T)` loses to HIP's operator, which is more specialised."""
    own = [each.generic for each in operator.parameters if isinstance(each.generic, TemplateParameter)]
    if len(own) == 2 and set(own) <= set(operator.function.template):
        reason = f"for vector types HIP's element-wise `operator{operator.symbol}` is chosen over this one"
        advice = "If they differ, overload it for each vector type."
        unit.report(operator.function.token, Code.VECTOR_OPERATOR, reason, advice)


def _operator(draft: Draft, unit: Unit, keyword: int) -> _Operator | None:
    """The operator that is declared at a token, if HIP has one like it and it is no member of a class."""
    symbol = unit.tokens.at(keyword + 1)
    if symbol not in _OPERATORS or unit.tokens.at(keyword - 1) in ("::", "XLATE_PREFERRED"):
        return None
    function = draft.program.files.outline(unit.file).declared_at(keyword)
    if not isinstance(function, Function) or isinstance(draft.program.names.home(function), Class):
        return None
    if len(function.parameters) == 1 and symbol not in ("-", "~", "++", "--"):
        return None  # a member that a macro defines
    return _Operator(function, symbol, tuple(_parameter(draft, each) for each in function.parameters))


def _parameter(draft: Draft, parameter: Variable) -> _Parameter:
    file, (first, stop) = parameter.file, parameter.declaration.type or (0, 0)
    written = " ".join(file.tokens.text[first:stop])
    if stop == first + 1 and (generic := generic_parameter(draft, file, first)) and not parameter.declarator.pointers:
        return _Parameter(written, parameter.name, frozenset(), False, generic)
    types = draft.program.types.of(parameter)
    shapes = frozenset(vector_shapes(types))
    scalar = any(each.is_number or each.name in _SCALAR_ALIASES for each in types.candidates)
    return _Parameter(written, parameter.name, shapes, scalar and not shapes, None)


def _is_element_wise(tokens: Tokens, operator: _Operator) -> bool:
    """Whether a vector-and-scalar operator plainly does what HIP's does, so that either may be chosen."""
    scalar, vector = sorted(operator.parameters, key=lambda parameter: not parameter.scalar)
    body = "".join(tokens.text[slice(*operator.function.signature.body or (0, 0))])
    if len(vector.shapes) != 1:
        return False
    ((element, length),) = vector.shapes
    if scalar.type != element:
        return False
    for axis in "xyzw"[:length]:
        pair = [f"{vector.name}.{axis}", scalar.name][:: -1 if operator.parameters[0].scalar else 1]
        orders = (pair, pair[::-1]) if operator.symbol in ("+", "*") else (pair,)
        if not any(re.search(rf"[(,;{{=]{re.escape(operator.symbol.join(order))}[),;}}]", body) for order in orders):
            return False
    return True
