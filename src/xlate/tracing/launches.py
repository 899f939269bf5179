"""Probes around launches. include/launches.h has the other half."""

import bisect
from collections.abc import Collection, Iterator

from xlate.cpp.edits import Edit, Part
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.launches import callee_start, configuration_of, launches
from xlate.cpp.syntax.names import spelled
from xlate.cpp.tokens import Span, Tokens
from xlate.tracing.calls import RULE, crosses_directive, is_librarys

_END = ", XLATE_TRACE_END)"
_CHEVRONS = "<<<XLATE_TRACE_CONFIGURATION>>>"


def _within_macro(file: SourceFile, first: int, inside: int) -> int:
    """`first`, but not before the body of the macro that the token `inside` is in."""
    macro = file.macro_at(inside)
    return max(first, macro.body_first) if macro else first


def chevron_macros(file: SourceFile) -> Iterator[tuple[str, bool]]:
    """Macros such as `#define ON(n) <<<1, n>>>`, and whether each takes arguments."""
    for launch in launches(file.tokens):
        macro = file.macro_at(launch.opening[0])
        if macro and macro.body_span == (launch.opening[0], launch.closing[1]):
            yield macro.name, macro.parameters is not None


def _wrap(tokens: Tokens, head: Span, label: str, configuration: tuple[Part, ...], new_head: tuple[Part, ...]) -> Edit:
    """`head` is a launch up to its arguments, which a macro may leave to its user."""
    last = tokens.partner(head[1]) if tokens.at(head[1]) == "(" else None
    begin = (f"XLATE_TRACE_BEGIN({label})(", *configuration, "), ", *new_head)
    if last is None or crosses_directive(tokens, head[1], last):
        return Edit(*tokens.extent(head), begin, RULE)
    rest = tokens.end(head[1] - 1), tokens.end(last)
    return Edit(tokens.start[head[0]], rest[1], ("(", *begin, rest, _END), RULE)


def chevron_edits(
    program: Program, file: SourceFile, macros: Collection[tuple[str, bool]]
) -> Iterator[tuple[int, Edit]]:
    """The token at which each launch of CUDA or HIP starts, with its edit."""
    tokens = file.tokens
    for launch in launches(tokens):
        first, stop = _within_macro(file, launch.callee[0], launch.opening[0]), launch.callee[1]
        if first < stop and not crosses_directive(tokens, first, stop + 1):
            label, new_head = spelled(tokens, (first, stop)), ((tokens.start[first], tokens.start[stop]), _CHEVRONS)
            yield first, _wrap(tokens, (first, launch.closing[1]), label, configuration_of(tokens, launch), new_head)
    for name, takes_arguments in macros:
        for index in filter(file.is_code, tokens.find_all(name)):
            first = _within_macro(file, callee_start(tokens, index), index)
            if first < index:
                head = first, (tokens.closer(index + 1) or index) + 1 if takes_arguments else index + 1
                yield first, _wrap(tokens, head, spelled(tokens, (first, index)), ("0, 0",), (tokens.extent(head),))
    for index in tokens.find_all("hipLaunchKernelGGL"):
        arguments, last = tokens.arguments(index + 1) or ([], 0)
        is_whole = len(arguments) >= 5 and not crosses_directive(tokens, index, arguments[4][1])
        if is_whole and is_librarys(program, file, index):
            yield index, _through_macro(tokens, index, arguments, last)


def _through_macro(tokens: Tokens, index: int, arguments: list[Span], last: int) -> Edit:
    """hipLaunchKernelGGL is a statement on AMD, so it becomes chevrons."""
    first, stop = arguments[0]
    name = (first + 2, stop - 1) if tokens.text[first] == "HIP_KERNEL_NAME" else (first, stop)
    kernel = tokens.end(index + 1), tokens.start[stop]
    configuration = tokens.end(stop), tokens.start[arguments[4][1]]
    rest = tokens.end(arguments[4][1]) if len(arguments) > 5 else tokens.start[last], tokens.end(last)
    parts = (f"(XLATE_TRACE_BEGIN({spelled(tokens, name)})(", configuration, "), ", kernel, f"{_CHEVRONS}(", rest)
    return Edit(tokens.start[index], tokens.end(last), (*parts, _END), RULE)


def argument_edits(program: Program, file: SourceFile, launch: Edit) -> Iterator[Edit]:
    """Note the pointers that a launch is given. Their types tell what memory holds that was allocated as bytes."""
    tokens = file.tokens
    last = bisect.bisect_left(tokens.start, launch.end) - 1
    opener = tokens.partner(last) if launch.parts[-1] == _END else None
    is_chevrons = opener and tokens.at(opener - 1) != "hipLaunchKernelGGL"
    arguments, _ = (tokens.arguments(opener, templates=True) if opener else None) or ([], 0)
    for span in arguments if is_chevrons else arguments[5:]:
        types = program.types.of_span(file, span)
        is_pointer = {each.pointers > 0 for each in types.candidates} == {True} and not types.is_open
        if is_pointer and {"...", "__VA_ARGS__"}.isdisjoint(tokens.text[slice(*span)]):
            yield Edit(*tokens.extent(span), ("XLATE_TRACE_AS(as_argument, ", tokens.extent(span), ")"), RULE, True)


def sycl_edits(tokens: Tokens) -> Iterator[tuple[int, Edit]]:
    """The same for `xlate::launch<kernel>(configuration)` and `xlate::launch(kernel, configuration)`."""
    for index in tokens.find_all("launch"):
        if tokens.text[max(index - 2, 0) : index] != ["xlate", "::"]:
            continue
        opener = (tokens.angle_partner(index + 1) or index) + 1 if tokens.at(index + 1) == "<" else index + 1
        arguments, closer = tokens.arguments(opener, templates=True) or ([], 0)
        listed = tokens.split(index + 1, opener - 1, templates=True) if opener > index + 1 else []
        listed = [span for span in listed if tokens.text[slice(*span)] != ["xlate", "::", "warps"]]
        if len(arguments) < (1 if listed else 2):
            continue
        kernel, split = (listed[0], opener) if listed else (arguments[0], arguments[0][1])
        if tokens.text[kernel[0]] == "XLATE_KERNEL":
            kernel = kernel[0] + 2, kernel[1] - 1
        label = spelled(tokens, kernel)
        if listed and kernel[1] == opener - 1:
            # A kernel's own template arguments may end in the same token as the launch's.
            label += tokens.text[opener - 1][1:]
        kept = (tokens.start[index - 2], tokens.end(split)), "XLATE_TRACE_CONFIGURATION)"
        configuration = ((tokens.end(split), tokens.start[closer]),)
        yield index - 2, _wrap(tokens, (index - 2, closer + 1), label, configuration, kept)
