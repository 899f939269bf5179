"""A virtual function cannot be a template. So a recursive one hands its work to an overload that is."""

import itertools

from xlate.cpp.edits import Part
from xlate.cpp.model.reading.entities import Class, Function
from xlate.porting.draft import Draft

_RULE = "recursion"
_LEFT_OUT = ("virtual", "__device__", "__host__")


def can_have_twin(draft: Draft, function: Function) -> bool:
    """Whether each of its heads can be written again, and its definition can pass on all parameters by name."""
    return all(
        each.declaration
        and each.declarator
        and each.file.path in draft.job.owned
        and not (each.file.macro_at(each.token) or each.signature.result or each.is_variadic)
        and each.signature.words <= {"const", "override", "final"}
        and each.file.tokens.at(each.declaration.stop - 2) != "="
        and "&&" not in each.file.tokens.text[slice(*each.signature.parameters)]
        and all((parameter.name or not each.is_defined) and not parameter.initializer for parameter in each.parameters)
        for each in draft.program.overloads.declarations(function)
    )


def write_twin(draft: Draft, function: Function) -> str:
    """Put the twin's head after each head of the function, so that it gets the body. Returns its template parameter."""
    depth, home = "XlateDepth", draft.program.names.home(function)
    assert isinstance(home, Class)
    for each in draft.program.overloads.declarations(function):
        assert each.declaration and each.declarator
        tokens, (first, stop), body = each.file.tokens, each.signature.parameters, each.signature.body
        head = each.declaration.specifiers[0], body[0] if body else each.declaration.stop
        given = ", ".join([*(parameter.name for parameter in each.parameters), "xlate::deeper()"])
        ending = f" {{ return {home.name}::{each.name}({given}); }}" if body else ";"
        parts: list[Part] = [tokens.extent(head), ending, each.file.new_line(head[0]), f"template <class... {depth}> "]
        parts += ["XLATE_RECURSIVE "] if body else []
        for is_left_out, group in itertools.groupby(range(head[0], first), lambda i: tokens.text[i] in _LEFT_OUT):  # noqa: B023
            run = list(group)
            parts += [] if is_left_out else [tokens.extent((run[0], run[-1] + 1)), " " * (run[-1] + 1 < first)]
        parts += [tokens.extent((first, stop)), ", "] if each.parameters else []
        parts += [f"{depth}...{' xlate_depth' if body else ''})", " const" * ("const" in each.signature.words)]
        draft.unit(each.file).replace(head, _RULE, *parts)
    return depth
