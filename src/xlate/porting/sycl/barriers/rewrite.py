"""Make every work-item reach every barrier, as SYCL demands and CUDA does not.

This finds the barriers that some threads may miss. `predication` rewrites their functions.
"""

from collections.abc import Iterator

from xlate.base.diagnostics import Code
from xlate.cpp.syntax.old_statements import LOOPS, Statement
from xlate.porting.sycl.barriers.guards import RULE, NotUniformError
from xlate.porting.sycl.barriers.predication import ACTIVE, Predication
from xlate.porting.sycl.barriers.sites import INTRINSICS, BarrierSites
from xlate.porting.sycl.barriers.uniformity import Body, Uniformity
from xlate.porting.sycl.model import DeviceCode, Routine

_ADVICE = "If some do not, results are wrong on CPUs and Intel GPUs: let every thread reach it."


def rewrite_barriers(code: DeviceCode) -> None:
    texts = (file.tokens.words for file in code.files)
    if not any(words & INTRINSICS or "cooperative_groups" in words or "asm" in words for words in texts):
        return
    uniformity = Uniformity(code)
    sites = BarrierSites(uniformity)
    bodies = [body for body in uniformity.bodies.values() if sites.find(body, body.block.span)]
    flagged: set[str] = set()
    """The functions that work-items enter with their flag cleared. They get it as a last parameter."""
    while True:
        rewrites = [_rewrite(code, sites, body, body.routine.function.name in flagged) for body in bodies]
        if not (more := {name for found, _ in rewrites for name in found.calls.flagged} - flagged):
            break
        flagged |= more
    for body, (found, doubts) in zip(bodies, rewrites, strict=True):
        unit = body.routine.file.unit
        unit.edits += found.guards.edits
        for index, why in doubts[:1]:
            unit.report(index, Code.DIVERGENT_BARRIER, f"not all threads may reach this barrier, and {why}", _ADVICE)
    for name in sorted(flagged):
        _add_flag(code.named[name])
    _report_strays(code)


def _rewrite(
    code: DeviceCode, sites: BarrierSites, body: Body, flagged: bool
) -> tuple[Predication, list[tuple[int, str]]]:
    rewrite = Predication(code, sites, body)
    doubts = list(_doubts(code, sites, body))
    if body.unreadable is None:
        try:
            rewrite.run(flagged, _early_returns(sites, body))
        except NotUniformError as error:
            return Predication(code, sites, body), [(error.barrier or sites.find(body, body.block.span)[0], error.why)]
    return rewrite, doubts


def _early_returns(sites: BarrierSites, body: Body) -> list[Statement]:
    """The returns that only some threads take, with a barrier still to come."""
    barriers, statements = sites.find(body, body.block.span), list(body.block.walk())
    loops = [loop for loop in statements if loop.kind in LOOPS and sites.find(body, loop.span)]
    return [
        found
        for found in statements
        if body.tokens.text[found.first] == "return" and found in body.divergent
        if found.last < barriers[-1] or any(loop.first < found.first <= loop.last for loop in loops)
    ]


def _doubts(code: DeviceCode, sites: BarrierSites, body: Body) -> Iterator[tuple[int, str]]:
    """What the rewriting cannot see into."""
    tokens, function, barriers = body.tokens, body.routine.function, sites.find(body, body.block.span)
    if body.unreadable is not None:
        yield barriers[0], "the statements of its function could not be followed"
    if not (function.name or function.is_kernel):
        yield barriers[0], "the callers of its function are not known"
    for statement in body.block.walk():
        own, first = sites.find(body, statement.span), tokens.text[statement.first]
        later = next((index for index in barriers if index > statement.last), None)
        unsure = statement in body.divergent or body.varies(statement.span)
        if statement.kind == "simple" and later and unsure and (first in code.returning_macros or first == "goto"):
            yield later, "a `goto` or a macro leaves early"
        if statement.kind == "simple" and own and body.varies(statement.span):
            before = set(tokens.text[statement.first : own[-1]])
            if sites.is_lambda(body, statement):
                if not before.isdisjoint(("if", "for", "while")):
                    yield own[0], "it is in a lambda"
            elif not before.isdisjoint(("&&", "||", "?")):
                yield own[-1], "it is in a conditional expression"
            elif any(tokens.text[index] in sites.macros and sites.is_conditional(tokens.text[index]) for index in own):
                yield own[0], "it is in a branch or loop of a macro"
        both = statement.kind == "if" and len([c for c in statement.children if sites.find(body, c.span)]) == 2
        if both and body.splits(statement):
            yield own[0], "the two branches here now run one after the other instead of meeting at their barriers"


def _add_flag(routines: list[Routine]) -> None:
    """The first declaration gives the default."""
    for routine in routines:
        function, tokens, unit = routine.function, routine.tokens, routine.file.unit
        declared_before = function.body is not None and any(other.function.body is None for other in routines)
        specialized = function.template is not None and function.template[0] == function.template[1]
        default = "" if declared_before or specialized or "template" in function.words else " = true"
        if not function.parameters and tokens.at(function.parameters_end - 1) == "void":
            unit.replace((function.parameters_end - 1, function.parameters_end), RULE)
        unit.insert(
            tokens.start[function.parameters_end],
            RULE,
            f"{', ' * bool(function.parameters)}bool {ACTIVE}{default}",
        )


def _report_strays(code: DeviceCode) -> None:
    for file in code.files:
        tokens = file.tokens
        for index in tokens.find_all("__syncthreads"):
            is_call = tokens.at(index + 1) == "(" and tokens.at(index - 1) != "void"
            if is_call and not (file.function_at(index) or tokens.directive_of(index)):
                reason = "not all threads may reach this barrier, and its function was not recognised as device code"
                file.unit.report(index, Code.DIVERGENT_BARRIER, reason, _ADVICE)
