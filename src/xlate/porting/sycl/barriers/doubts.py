"""The ways to miss a barrier that the rewriting cannot mend."""

from collections.abc import Iterator
from typing import NamedTuple

from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.syntax.statements import Statement
from xlate.porting.sycl.barriers.analysis import Analysis
from xlate.porting.sycl.barriers.calls import conditional_operands
from xlate.porting.sycl.barriers.code import Code


class Doubt(NamedTuple):
    barrier: int
    why: str


def doubts(analysis: Analysis, code: Code) -> Iterator[Doubt]:
    if code.routine not in analysis.branching:
        return
    sites, uniformity = analysis.sites, analysis.uniformity
    for statement in code.body.statements():
        own = sites.find(code, statement.span)
        if uniformity.is_divergent(statement) and code.word(statement) == "goto":
            yield Doubt(sites.of(code)[-1].token, "its function has a `goto`")
        if statement.kind == "unknown" and (barrier := _governed(analysis, code, statement)):
            yield Doubt(barrier, "the statements of its function could not be followed")
        for block in code.body.inner_blocks.get(statement, ()):
            if own and (any(map(uniformity.splits, block.walk())) or uniformity.splits(statement)):
                yield Doubt(own[0].token, "it is in the argument of a macro")
        for tree in code.body.expressions(statement) if own else ():
            for node in tree.walk():
                yield from _of_node(analysis, code, node)
        waiting = [child for child in statement.children if sites.find(code, child.span)]
        if statement.kind == "if" and len(waiting) == 2 and uniformity.splits(statement):
            yield Doubt(
                own[0].token, "the two branches here now run one after the other instead of meeting at their barriers"
            )


def _governed(analysis: Analysis, code: Code, statement: Statement) -> int | None:
    """A barrier that a statement which was not understood may keep some threads from."""
    uniformity, stop = analysis.uniformity, code.block.last + 1
    if code.open_head or not (uniformity.is_divergent(statement) or uniformity.splits(statement)):
        return None
    directive = None if code.is_macro else code.tokens.directive_of(statement.first)
    if directive:  # a head governs the first statement in each branch of an `#if`
        stop = max(code.tokens.conditional_of(directive)[-1].last, statement.last) + 1
        if any(statement.last < jump.statement.first < stop for jump in code.jumps(code.block)):
            stop = code.block.last + 1
    return next((site.token for site in analysis.sites.find(code, (statement.first, stop))), None)


def _of_node(analysis: Analysis, code: Code, node: Expression) -> Iterator[Doubt]:
    sites, uniformity = analysis.sites, analysis.uniformity
    for operand in conditional_operands(code, node):
        if (inside := sites.find(code, operand.span)) and uniformity.varies(code, node.children[0]):
            yield Doubt(inside[-1].token, "it is in a conditional expression")
    for call in code.calls_of(node):
        inside = [site for argument in call.arguments for site in sites.find(code, argument.span)]
        if call.kind == "macro" and inside and uniformity.varies(code, node):
            words = (word for macro in call.callees.candidates for word in code.device.of(macro).body.words)
            if not {"if", "for", "while", "?", "&&", "||"}.isdisjoint(words):
                yield Doubt(inside[0].token, "it is in the argument of a macro")
