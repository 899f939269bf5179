"""Vector types. CUDA's are plain structs; HIP's have constructors and element-wise operators of their own."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from xlate.diagnostics import Code
from xlate.rewrite.edits import Edit, line_end
from xlate.rewrite.unit import Unit
from xlate.syntax.declarators import variables
from xlate.syntax.tokens import Span, Tokens

_HEADER = "hip/vector_operators.h"
_VECTOR = re.compile(r"(u?(?:char|short|int|long|longlong)|float|double)([1-4])")
_COMPLEX = dict.fromkeys(("cuComplex", "cuFloatComplex", "cufftComplex"), "float2") | dict.fromkeys(
    ("cuDoubleComplex", "cufftDoubleComplex"), "double2"
)
_BINARY = "+ - * / % & | ^ << >>".split()
_OPERATORS = frozenset([*_BINARY, *(f"{symbol}=" for symbol in _BINARY), "==", "!=", "++", "--", "~"])
_SCALAR_WORDS = frozenset("unsigned signed char short int long float double uint size_t bool".split())
_QUALIFIERS = frozenset({"const", "volatile", "&", "&&", "struct"})

Aliases = Mapping[str, set[str]]


def _meanings(word: str, aliases: Aliases) -> set[str]:
    seen, pending = set(), [word]
    while pending:
        word = pending.pop()
        if word not in seen:
            seen.add(word)
            pending += aliases.get(word, ())
    return seen


def _shapes(unit: Unit, word: str, aliases: Aliases) -> set[tuple[str, int]]:
    """The (element type, length) of each built-in vector that `word` can stand for."""
    own = unit.names.globals
    found = (_VECTOR.fullmatch(_COMPLEX.get(name, name)) for name in _meanings(word, aliases) if name not in own)
    return {(shape[1], int(shape[2])) for shape in found if shape}


def complete_initializers(unit: Unit, aliases: Aliases) -> None:
    """`float4 v = {1}` zeroes the other elements in CUDA. HIP rejects it, or copies the 1 to all of them."""
    tokens = unit.tokens
    words = {word for word in (*unit.names.used, *aliases) if word in tokens.source}
    lengths = {word: {length for _, length in _shapes(unit, word, aliases)} for word in words}
    types = {word: min(found) for word, found in lengths.items() if len(found) == 1}
    for index, text in enumerate(tokens.text) if types else ():
        if text in types and tokens.at(index - 1) not in ("::", "->", ".", "define"):
            for name in (index, *variables(tokens, index)):
                opener = name + 1 + (tokens.at(name + 1) == "=" and name != index)
                if tokens.at(opener) == "{":
                    _complete(unit, text, types[text], opener)
            _complete_array(unit, text, types[text], index + 2)


def _complete_array(unit: Unit, type_: str, length: int, bracket: int) -> None:
    tokens = unit.tokens
    closer = tokens.partner(bracket) if tokens.at(bracket) == "[" else None
    opener = closer + 1 + (tokens.at(closer + 1) == "=") if closer else bracket
    if closer and tokens.at(opener) == "{" and (end := tokens.partner(opener)):
        if closer > bracket + 1 and end == opener + 2 and re.fullmatch(r"0\.?0*f?", tokens.text[opener + 1]):
            unit.replace((opener + 1, end), "vector-initializer", "")
        for first, _ in tokens.split(opener, end):
            if tokens.at(first) == "{":
                _complete(unit, type_, length, first)


def _complete(unit: Unit, type_: str, length: int, opener: int) -> None:
    tokens, closer = unit.tokens, unit.tokens.partner(opener)
    if closer is None or {";", "{", "#"} & {tokens.at(opener + 1), tokens.at(closer - 1)}:
        return
    items = [item for item in tokens.split(opener, closer, templates=True) if item[0] < item[1]]
    if tokens.at(opener + 1) == ".":
        if [tokens.text[first : first + 3] for first, _ in items] != [
            [".", axis, "="] for axis in "xyzw"[: len(items)]
        ]:
            return
        # HIP's vectors are not aggregates, so members cannot be named. These are in order.
        unit.edits += [
            Edit(tokens.start[first], tokens.start[first + 3], (), "vector-initializer") for first, _ in items
        ]
        items = [(first + 3, stop) for first, stop in items]
    # A macro or a pack may stand for several elements.
    if not 0 < len(items) < length or any(_may_be_list(unit, item) for item in items):
        return
    start, end = tokens.extent(items[-1])
    if len(items) > 1 or tokens.source[start:end].lstrip("-+. ")[:1].isdigit():
        unit.insert(end, "vector-initializer", ", 0" * (length - len(items)))
    else:
        # One expression: a scalar, or a vector to copy. Its type decides.
        unit.insert(start, "vector-initializer", f"xlate_vector_from<{type_}>(")
        unit.insert(end, "vector-initializer", ")")
        unit.headers.add(_HEADER)


def _may_be_list(unit: Unit, item: Span) -> bool:
    first, last = unit.tokens.text[item[0]], unit.tokens.text[item[1] - 1]
    return last in ("...", "__VA_ARGS__") or first in unit.names.list_macros


@dataclass(frozen=True)
class _Parameter:
    type_words: tuple[str, ...]
    name: str
    shapes: frozenset[tuple[str, int]]
    scalar: bool


@dataclass(frozen=True)
class _Operator:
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
        unit.headers.add(_HEADER)
    for operator in mixed:
        if _is_element_wise(tokens, operator):
            continue
        assert operator.body
        in_place = unit.structure.context(operator.keyword).owners or tokens.directive_of(operator.keyword)
        if overloads[_signature(operator)] > 1 or (in_place and _is_friend_or_macro(tokens, operator.keyword)):
            reason = f"HIP's element-wise `operator{operator.symbol}` is chosen when the scalar needs a conversion"
            unit.report(operator.keyword, Code.VECTOR_OPERATOR, reason, "Pass scalars of exactly the declared type.")
            continue
        first, second = (" ".join(parameter.type_words) for parameter in operator.parameters)
        form = "LEFT" if operator.parameters[0].scalar else "RIGHT" if operator.symbol in _BINARY else "ASSIGN"
        text = f"{line_end(tokens.source)}XLATE_ANY_SCALAR_{form}({first}, {operator.symbol}, {second})"
        unit.insert(tokens.end(operator.body[1]), "vector-operator", text)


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
    generic = unit.compiled_as_cuda and any(_VECTOR.fullmatch(name) for name in unit.names.used)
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
    shapes = _shapes(unit, words[0], aliases) if len(words) == 1 else set()
    scalar = all(_meanings(word, aliases) & _SCALAR_WORDS for word in words)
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
