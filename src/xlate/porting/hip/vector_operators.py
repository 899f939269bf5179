"""The program's operators on vector types, beside the element-wise ones that HIP brings."""

import re
from collections import Counter
from typing import NamedTuple

from xlate.base.diagnostics import Code
from xlate.cpp.edits import line_end
from xlate.cpp.tokens import Span, Tokens
from xlate.porting.hip.vector_types import HEADER, VECTOR, Aliases, meanings, vector_shapes
from xlate.rules.unit import Unit

_BINARY = "+ - * / % & | ^ << >>".split()
_OPERATORS = frozenset([*_BINARY, *(f"{symbol}=" for symbol in _BINARY), "==", "!=", "++", "--", "~"])
_SCALAR_WORDS = frozenset("unsigned signed char short int long float double uint size_t bool".split())
_QUALIFIERS = frozenset({"const", "volatile", "&", "&&", "struct"})


class _Parameter(NamedTuple):
    type_words: tuple[str, ...]
    name: str
    shapes: frozenset[tuple[str, int]]
    scalar: bool


class _Operator(NamedTuple):
    keyword: int
    symbol: str
    parameters: tuple[_Parameter, ...]
    body: Span | None


def prefer_own_operators(unit: Unit, aliases: Aliases) -> None:
    """Make the program's operators win over HIP's, which would be ambiguous with them or silently be chosen."""
    tokens = unit.tokens
    operators = [found for index in tokens.find_all("operator") if (found := _operator(unit, index, aliases))]
    mixed = [op for op in operators if op.body and any(parameter.scalar for parameter in op.parameters)]
    overloads = Counter(map(_signature, mixed))
    for operator in operators:
        unit.insert(tokens.start[operator.keyword], "vector-operator", "XLATE_PREFERRED ")
        unit.headers.add(HEADER)
    for operator in mixed:
        if _is_element_wise(tokens, operator):
            continue
        assert operator.body
        if overloads[_signature(operator)] > 1 or _is_friend_or_macro(tokens, operator.keyword):
            reason = f"HIP's element-wise `operator{operator.symbol}` is chosen when the scalar needs a conversion"
            unit.report(operator.keyword, Code.VECTOR_OPERATOR, reason, "Pass scalars of exactly the declared type.")
            continue
        first, second = (" ".join(parameter.type_words) for parameter in operator.parameters)
        form = "LEFT" if operator.parameters[0].scalar else "RIGHT" if operator.symbol in _BINARY else "ASSIGN"
        text = f"{line_end(tokens.source)}XLATE_ANY_SCALAR_{form}({first}, {operator.symbol}, {second})"
        unit.insert(tokens.end(operator.body[1]), "vector-operator", text)


def report_generic_operators(unit: Unit) -> None:
    """`template <class T> T operator+(T, T)` loses to HIP's operator, which is more specialised."""
    tokens = unit.tokens
    for index in tokens.find_all("template") if "operator" in tokens.source and _uses_vectors(unit) else ():
        closer = tokens.angle_partner(index + 1) if tokens.at(index + 1) == "<" else None
        head = tokens.text[closer : closer + 12] if closer else []
        if closer is None or "operator" not in head or {"(", ";", "{"} & set(head[: head.index("operator")]):
            continue
        keyword, declared = closer + head.index("operator"), set(tokens.text[index:closer])
        spans = (tokens.arguments(keyword + 2, templates=True) or ([], 0))[0]
        types = [_parameter(unit, span, {}).type_words for span in spans]
        if tokens.at(keyword + 1) in _OPERATORS and len(types) == 2 and all(map(declared.issuperset, types)):
            reason = f"for vector types HIP's element-wise `operator{tokens.at(keyword + 1)}` is chosen over this one"
            unit.report(keyword, Code.VECTOR_OPERATOR, reason, "If they differ, overload it for each vector type.")


def _uses_vectors(unit: Unit) -> bool:
    return unit.compiled_as_cuda and any(VECTOR.fullmatch(name) for name in unit.names.used)


def _is_friend_or_macro(tokens: Tokens, keyword: int) -> bool:
    return tokens.directive_of(keyword) is not None or "friend" in tokens.text[max(keyword - 8, 0) : keyword]


def _signature(operator: _Operator) -> tuple[object, ...]:
    return operator.symbol, *(parameter.shapes for parameter in operator.parameters)


def _operator(unit: Unit, keyword: int, aliases: Aliases) -> _Operator | None:
    tokens = unit.tokens
    symbol, listed = tokens.at(keyword + 1), tokens.arguments(keyword + 2, templates=True)
    if symbol not in _OPERATORS or listed is None or tokens.at(keyword - 1) in ("::", ".", "->", "XLATE_PREFERRED"):
        return None
    parameters = tuple(_parameter(unit, span, aliases) for span in listed[0])
    directive = tokens.directive_of(keyword)
    # In a macro the type is likely to be one of the macro's parameters.
    head = set(tokens.text[directive.first : keyword]) if directive else set()
    generic = _uses_vectors(unit)
    vectors = [bool(p.shapes) or (generic and not p.scalar and head.issuperset(p.type_words)) for p in parameters]
    if not any(vectors) or not all(vector or p.scalar for vector, p in zip(vectors, parameters, strict=True)):
        return None
    if len(parameters) == 1 and symbol not in ("-", "~", "++", "--"):
        return None  # a member of one of the program's classes
    opener = listed[1] + 1 + (tokens.at(listed[1] + 1) == "noexcept")
    closer = tokens.partner(opener) if tokens.at(opener) == "{" and symbol not in ("++", "--", "==", "!=") else None
    return _Operator(keyword, symbol, parameters, (opener, closer) if closer else None)


def _parameter(unit: Unit, span: Span, aliases: Aliases) -> _Parameter:
    words = [word for word in unit.tokens.text[slice(*span)] if word not in _QUALIFIERS]
    name = words.pop() if len(words) > 1 and words[-1] not in _SCALAR_WORDS else ""
    shapes = vector_shapes(unit, words[0], aliases) if len(words) == 1 else set()
    scalar = all(meanings(word, aliases) & _SCALAR_WORDS for word in words)
    return _Parameter(tuple(words), name, frozenset(shapes), scalar and not shapes)


def _is_element_wise(tokens: Tokens, operator: _Operator) -> bool:
    """Whether a vector-and-scalar operator plainly does what HIP's does, so that either may be chosen."""
    assert operator.body
    scalar, vector = sorted(operator.parameters, key=lambda parameter: not parameter.scalar)
    body = "".join(tokens.text[slice(*operator.body)])
    if len(vector.shapes) != 1:
        return False
    ((element, length),) = vector.shapes
    if scalar.type_words != (element,):
        return False
    for axis in "xyzw"[:length]:
        pair = [f"{vector.name}.{axis}", scalar.name][:: -1 if operator.parameters[0].scalar else 1]
        orders = (pair, pair[::-1]) if operator.symbol in ("+", "*") else (pair,)
        if not any(
            re.search(rf"[(,;{{=]{re.escape(operator.symbol.join(order))}[),;}}]", body + "}") for order in orders
        ):
            return False
    return True
