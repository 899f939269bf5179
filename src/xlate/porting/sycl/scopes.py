"""Which local variable each name in a function refers to."""

from collections import ChainMap
from collections.abc import Sequence

from xlate.cpp.syntax.annotated import Function
from xlate.cpp.syntax.old_declarations import Variables, parse_variables
from xlate.cpp.syntax.old_statements import Statement, StructureError, header_parts, parse_block
from xlate.cpp.tokens import Span, Tokens

_Scope = ChainMap[str, int]


def declared_in(tokens: Tokens, span: Span) -> Variables | None:
    """The variables that a statement or the start of a loop's header declares."""
    first, stop = span
    return parse_variables(tokens, first, stop - (tokens.at(stop - 1) == ";"))


def parameter_names(tokens: Tokens, function: Function) -> list[int | None]:
    declared = (parse_variables(tokens, *span) for span in function.parameters)
    return [found.declarators[0].name if found else None for found in declared]


def local_bindings(tokens: Tokens, function: Function, dead: Sequence[Span]) -> dict[int, int]:
    """As `bindings`, with the parameters alone if the body cannot be followed."""
    first, stop = function.body or (0, 0)
    try:
        return bindings(tokens, function, parse_block(tokens, first, dead))
    except StructureError:
        return bindings(tokens, function, Statement("label", first, stop - 1, first))


def bindings(tokens: Tokens, function: Function, body: Statement) -> dict[int, int]:
    """For each token that names a parameter or a local variable, the token that declares it."""
    found: dict[int, int] = {}

    def resolve(span: Span, scope: _Scope, declares: bool = False) -> None:
        declared = declared_in(tokens, span) if declares else None
        names = {declarator.name for declarator in declared.declarators} if declared else set()
        for index in range(*span):
            text = tokens.text[index]
            if index in names:
                scope[text] = index
            if text in scope and tokens.at(index - 1) not in (".", "->", "::"):
                found[index] = scope[text]

    def visit(statement: Statement, scope: _Scope) -> None:
        if not statement.children and statement.kind != "block":
            resolve(statement.span, scope, declares=statement.kind == "simple")
            return
        scope = scope.new_child()
        for place, part in enumerate(header_parts(tokens, statement)):
            starts = place == 0 and (statement.kind == "for" or "=" in tokens.text[slice(*part)])
            resolve(part, scope, declares=starts and statement.kind != "macro")
        for child in statement.children:
            visit(child, scope if statement.kind == "block" else scope.new_child())

    parameters = {tokens.text[name]: name for name in parameter_names(tokens, function) if name is not None}
    resolve((function.parameters_end, body.first), ChainMap(parameters))
    visit(body, ChainMap(parameters))
    return found
