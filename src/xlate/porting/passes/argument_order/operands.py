"""The order in which g++ and clang evaluate the operands of one node. docs/porting.md has what was measured."""

from collections.abc import Sequence
from typing import NamedTuple

from xlate.cpp.model.calling.calls import Call
from xlate.cpp.model.calling.lifetimes import initializer_arguments
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.entities import MacroDefinition
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.expressions import Expression

_SEQUENCED = frozenset("&& || and or".split())
_COMMUTATIVE = frozenset("+ * & | ^".split())


class Operands(NamedTuple):
    in_order: Sequence[Expression] = ()
    """Those that come first, in this order under both compilers."""
    contested: Sequence[Expression] = ()
    """Those that follow, in g++'s order. clang has the reverse."""
    apart: Sequence[Expression] = ()
    """Those that may be evaluated any number of times, or have no value. Nothing can be moved out of them."""
    is_certain: bool = True
    """Whether g++'s order is certain. If not, it depends on types or on how g++ folds the expression."""


def operands_of(program: Program, file: SourceFile, node: Expression) -> Operands:
    symbol, children = file.tokens.at(node.token), node.children
    if node.kind in ("call", "launch") and (call := program.calls.at(file, node)):
        name = file.tokens.at(call.token)
        is_foreign_macro = not call.callees.candidates and (name == "assert" or name.isupper()) and not call.receiver
        if call.kind == "macro" or (is_foreign_macro and call.kind == "function"):
            return _of_macro(program, call)
        return Operands(children) if symbol == "{" else Operands(children[:1], children[:0:-1])
    if node.kind == "new" and file.tokens.at(node.span[1] - 1) == ")":
        return Operands(contested=children[::-1])
    if node.kind == "group" and is_direct_initializer(program, file, node):
        return Operands(contested=initializer_arguments(file, node)[::-1])
    if node.kind == "conditional" or (node.kind == "binary" and symbol in _SEQUENCED):
        return Operands(children[:1], apart=children[1:])
    if node.kind in ("unknown", "lambda") or symbol in (",", "..."):
        return Operands(apart=children)
    if node.kind == "binary" and symbol not in ("<<", ">>"):
        return _of_operator(program, file, node)
    return Operands(children[::-1] if node.kind == "assign" else children)


def is_direct_initializer(program: Program, file: SourceFile, node: Expression) -> bool:
    """Whether a node is the `(a, b)` of the declaration `Type name(a, b)`."""
    before = node.span[0] - 1
    is_declared = node.kind == "group" and file.tokens.at(before).isidentifier()
    return is_declared and program.files.outline(file).declared_at(before) is not None


def _of_operator(program: Program, file: SourceFile, node: Expression) -> Operands:
    """An overloaded operator is a call. g++ also swaps the operands of a few built-in ones."""
    (left, right), symbol = node.children, file.tokens.text[node.token]
    types = [program.types.of_node(file, each) for each in node.children]
    if any(each.status != "unknown" and all(kind.is_class for kind in each.candidates) for each in types):
        return Operands(contested=(right, left))
    is_mixed = any(kind.is_class for each in types for kind in each.candidates)
    is_negated = symbol == "+" and left.kind == "prefix" and file.tokens.text[left.token] == "-"
    is_variable = symbol in _COMMUTATIVE and left.kind == "name" and program.calls.at(file, left) is None
    if is_mixed or is_negated or is_variable:
        return Operands(contested=(right, left), is_certain=False)
    return Operands(node.children)


def _of_macro(program: Program, call: Call) -> Operands:
    macros = [each for each in call.callees.candidates if isinstance(each, MacroDefinition)]
    if macros and all(map(_passes_all_on, macros)) and not any(_calls_macro(program, each) for each in macros):
        return Operands(contested=call.arguments[::-1])
    if any(_has_them_as_arguments(program, each) for each in macros):
        return Operands(contested=call.arguments[::-1], apart=call.arguments, is_certain=False)
    return Operands(apart=call.arguments)


def _passes_all_on(definition: MacroDefinition) -> bool:
    """Whether a macro is another name for a function: `#define F f`, or `#define F(a, b) f((a), (b))`."""
    macro = definition.macro
    words = [word for word in macro.body if word not in ("(", ")", ",")]
    if macro.parameters is None:
        return len(macro.body) == 1
    return words[1:] == list(macro.parameters) and words[0].isidentifier() and words[0] not in macro.parameters


def _calls_macro(program: Program, definition: MacroDefinition) -> bool:
    return not program.files.macros.keys().isdisjoint(definition.macro.body)


def _has_them_as_arguments(program: Program, definition: MacroDefinition) -> bool:
    """Whether a macro makes a call with its parameters in two of the arguments."""
    body, parameters, texts = (
        program.body(definition),
        set(definition.macro.parameters or ()),
        definition.file.tokens.text,
    )
    trees = (tree for statement in body.statements() for tree in body.expressions(statement))
    for node in (node for tree in trees for node in tree.walk() if node.kind == "call"):
        used = [parameters.intersection(texts[slice(*each.span)]) for each in node.children[1:]]
        if sum(map(bool, used)) > 1 or any("__VA_ARGS__" in each for each in used):
            return True
    return False
