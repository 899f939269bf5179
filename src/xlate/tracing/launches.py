"""Probes around launches. include/launches.h has the other half."""

from collections.abc import Collection, Iterator

from xlate.cpp.edits import Edit, Part
from xlate.cpp.syntax.launches import callee_start, launches
from xlate.cpp.tokens import Span, Tokens
from xlate.tracing.calls import crosses_directive, is_call, spelled

_RULE = "probe"
_CHEVRONS = "<<<XLATE_TRACE_CONFIGURATION>>>"


def _body_start(tokens: Tokens, index: int) -> int:
    """Where the body of the macro around `index` starts, or 0 outside macros."""
    directive = tokens.directive_of(index)
    if directive is None:
        return 0
    name = directive.first + 2
    has_parameters = tokens.at(name + 1) == "(" and tokens.start[name + 1] == tokens.end(name)
    return (tokens.closer(name + 1) or name) + 1 if has_parameters else name + 1


def chevron_macros(tokens: Tokens) -> dict[str, bool]:
    """Macros such as `#define ON(n) <<<1, n>>>`, and whether each takes arguments."""
    return {
        tokens.text[directive.first + 2]: launch.opening[0] > directive.first + 3
        for launch in launches(tokens)
        if (directive := tokens.directive_of(launch.opening[0]))
        and (launch.opening[0], launch.closing[1]) == (_body_start(tokens, launch.opening[0]), directive.last)
    }


def _wrap(tokens: Tokens, head: Span, label: str, configuration: tuple[Part, ...], new_head: tuple[Part, ...]) -> Edit:
    """`head` is a launch up to its arguments, which a macro may leave to its user."""
    last = tokens.partner(head[1]) if tokens.at(head[1]) == "(" else None
    begin = (f"XLATE_TRACE_BEGIN({label})(", *configuration, "), ", *new_head)
    if last is None or crosses_directive(tokens, head[1], last):
        return Edit(*tokens.extent(head), begin, _RULE)
    rest = tokens.end(head[1] - 1), tokens.end(last)
    return Edit(tokens.start[head[0]], rest[1], ("(", *begin, rest, ", XLATE_TRACE_END)"), _RULE)


def chevron_edits(tokens: Tokens, macros: Collection[tuple[str, bool]]) -> Iterator[tuple[int, Edit]]:
    """The token at which each launch of CUDA or HIP starts, with its edit."""
    for launch in launches(tokens):
        callee = max(launch.callee[0], _body_start(tokens, launch.opening[0])), launch.callee[1]
        if callee[0] < callee[1] and not crosses_directive(tokens, callee[0], callee[1] + 1):
            # A configuration that ends in a template's `>` has lent it to the closing chevrons.
            spare = ">" * (sum(map(len, tokens.text[slice(*launch.closing)])) - 3)
            configuration = (tokens.end(launch.opening[1] - 1), tokens.start[launch.closing[0]]), spare
            kernel = tokens.start[callee[0]], tokens.start[callee[1]]
            head = callee[0], launch.closing[1]
            yield head[0], _wrap(tokens, head, spelled(tokens, callee), configuration, (kernel, _CHEVRONS))
    for name, takes_arguments in macros:
        for index in tokens.find_all(name):
            first = max(callee_start(tokens, index), _body_start(tokens, index))
            if first < index and tokens.at(index - 1) not in ("define", "undef", "ifdef", "ifndef"):
                head = first, (tokens.closer(index + 1) or index) + 1 if takes_arguments else index + 1
                yield first, _wrap(tokens, head, spelled(tokens, (first, index)), ("0, 0",), (tokens.extent(head),))
    for index in tokens.find_all("hipLaunchKernelGGL"):
        arguments, last = tokens.arguments(index + 1) or ([], 0)
        if len(arguments) >= 5 and is_call(tokens, index) and not crosses_directive(tokens, index, arguments[4][1]):
            yield index, _through_macro(tokens, index, arguments, last)


def _through_macro(tokens: Tokens, index: int, arguments: list[Span], last: int) -> Edit:
    """hipLaunchKernelGGL is a statement on AMD, so it becomes chevrons."""
    first, stop = arguments[0]
    name = (first + 2, stop - 1) if tokens.text[first] == "HIP_KERNEL_NAME" else (first, stop)
    kernel = tokens.end(index + 1), tokens.start[stop]
    configuration = tokens.end(stop), tokens.start[arguments[4][1]]
    rest = tokens.end(arguments[4][1]) if len(arguments) > 5 else tokens.start[last], tokens.end(last)
    parts = (f"(XLATE_TRACE_BEGIN({spelled(tokens, name)})(", configuration, "), ", kernel, f"{_CHEVRONS}(", rest)
    return Edit(tokens.start[index], tokens.end(last), (*parts, ", XLATE_TRACE_END)"), _RULE)


def sycl_edits(tokens: Tokens) -> Iterator[tuple[int, Edit]]:
    """The same for `xlate::launch<kernel>(configuration)` and `xlate::launch(kernel, configuration)`."""
    for index in tokens.find_all("launch"):
        if tokens.text[max(index - 2, 0) : index] != ["xlate", "::"]:
            continue
        opener = (tokens.angle_partner(index + 1) or index) + 1 if tokens.at(index + 1) == "<" else index + 1
        arguments, closer = tokens.arguments(opener, templates=True) or ([], 0)
        listed = tokens.split(index + 1, opener - 1, templates=True) if opener > index + 1 else []
        listed = [span for span in listed if tokens.text[slice(*span)] != ["xlate", "::", "warps"]]
        if len(arguments) < 1 + (not listed):
            continue
        kernel, split = (listed[0], opener) if listed else (arguments[0], arguments[0][1])
        if tokens.text[kernel[0]] == "XLATE_KERNEL":
            kernel = kernel[0] + 2, kernel[1] - 1
        # A kernel's own template arguments may end in the same token as the launch's.
        label = spelled(tokens, kernel) + ">" * (bool(listed) and kernel[1] == opener - 1) * (
            len(tokens.text[opener - 1]) - 1
        )
        kept = (tokens.start[index - 2], tokens.end(split)), "XLATE_TRACE_CONFIGURATION)"
        configuration = ((tokens.end(split), tokens.start[closer]),)
        yield index - 2, _wrap(tokens, (index - 2, closer + 1), label, configuration, kept)
