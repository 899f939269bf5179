"""Where a program waits for its whole block."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from xlate.cpp.model.calling.calls import Call
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.entities import Function, MacroDefinition, Routine, Variable
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.syntax.statements import Statement
from xlate.cpp.tokens import Span
from xlate.porting.sycl.barriers.code import Code, DeviceCode, called_value

VOTES = frozenset({"__syncthreads_or", "__syncthreads_and", "__syncthreads_count"})
INTRINSICS = VOTES | {"__syncthreads"}
ASM = frozenset({"asm", "__asm__", "__asm"})
_PTX = ("bar.sync", "barrier.sync")
_GROUP_CALLS = frozenset({"sync", "synchronize", "wait", "wait_prior"})
_WARP_SIZED = frozenset(
    "tiled_partition thread_block_tile coalesced_group coalesced_threads "
    "labeled_partition binary_partition this_thread".split()
)
_COLLECTIVES = frozenset(
    "BlockReduce BlockScan BlockExchange BlockRadixSort BlockMergeSort BlockHistogram BlockDiscontinuity "
    "BlockAdjacentDifference BlockShuffle".split()
)
"""CUB's classes whose members have barriers."""
_LIBCU_WAITS = frozenset({"arrive_and_wait", "wait", "wait_parity", "producer_acquire", "consumer_wait"})
_LIBCU_WAITERS = frozenset({"barrier", "pipeline", "make_pipeline"})
_FENCES = frozenset({"__threadfence", "__threadfence_block", "__threadfence_system"})
_CONDITIONAL = frozenset({"&&", "||", "?", "and", "or"})
_SIGNS = INTRINSICS | _COLLECTIVES | {"cooperative_groups", "thread_scope_block"}


@dataclass(frozen=True, eq=False)
class Site:
    """A barrier, a barrier that counts votes, a library's collective, or a call or macro that leads to any of these."""

    kind: Literal["barrier", "vote", "library", "call"]
    token: int
    node: Expression | None
    """None for what a variable, a member or a base calls."""
    call: Call | None = None

    @property
    def end(self) -> int:
        """The token at which the threads wait. A variable's destructor runs at the end of its scope."""
        if self.call and self.call.kind == "destroy" and self.call.variable:
            return self.call.variable.scope.span[1] - 1
        return self.token


def may_have_barriers(program: Program) -> bool:
    """A quick look at the program's words."""
    for file in program.files:
        words = file.tokens.words
        if any(word in words for word in _SIGNS):
            return True
        if any(word in words for word in ASM) and any(mark in file.tokens.source for mark in _PTX):
            return True
    return False


class Sites:
    def __init__(self, device: DeviceCode) -> None:
        self._device, self._program = device, device.program
        files = self._program.files
        self._has_groups = bool(files.mentioning("cooperative_groups"))
        self._has_collectives = any(map(files.mentioning, _COLLECTIVES))
        self._has_libcu = bool(files.mentioning("thread_scope_block"))
        own = {routine: list(self._own(routine)) for routine in device.graph.calls}
        self.waiting: dict[Routine, None] = {}
        """The routines that may reach a barrier."""
        self._always: set[Routine] = set()
        """Those that do so whatever they are given. The others only call a lambda, which need not have one."""
        self._sites: dict[Routine, list[Site]] = {}
        suspects = device.reaching([routine for routine, sites in own.items() if sites])
        changes = [True]
        while any(changes):  # callees come before their callers, so a few rounds do
            changes = [self._update(device.of(routine), own[routine]) for routine in suspects]
        self._bare: dict[Routine, bool] = {}

    def of(self, code: Code) -> list[Site]:
        return self._sites.get(code.routine, [])

    def find(self, code: Code, span: Span) -> list[Site]:
        sites = self.of(code)
        first, stop = (bisect_left(sites, index, key=lambda site: site.token) for index in span)
        return sites[first:stop]

    def only_passes_on(self, code: Code, value: Expression) -> bool:
        """Whether a value is a parameter of a routine that has no flags but those which come with that parameter."""
        variables = self._device.closures.variables(code.file, value)
        is_given = bool(variables) and all(
            each.kind == "parameter" and each.scope.routine is code.routine for each in variables
        )
        return is_given and self.depends_on_lambdas(code.routine)

    def depends_on_lambdas(self, routine: Routine) -> bool:
        """Whether a routine has a barrier only if a lambda that it is given has one."""
        return routine in self.waiting and routine not in self._always

    def may_skip(self, code: Code) -> bool:
        """Whether a thread might miss one of a routine's sites, if the conditions there vary."""
        last = max(site.end for site in self.of(code))
        if "goto" in code.body.words or any(jump.statement.last < last for jump in code.jumps(code.block)):
            return True
        for statement in code.block.children:
            if statement.kind == "unknown" or statement in code.body.inner_blocks:
                return True
            words = code.tokens.text[slice(*statement.span)] if self.find(code, statement.span) else None
            if words and (statement.kind != "simple" or not _CONDITIONAL.isdisjoint(words)):
                return True
            if words and not self._program.files.macros.keys().isdisjoint(words):
                return True
        return False

    def _update(self, code: Code, own: list[Site]) -> bool:
        """Find a routine's sites in the light of what is known so far. Returns whether that has told more."""
        routine, sites, is_always = code.routine, list(own), bool(own)
        for call in code.calls:
            callees = [each for each in self._device.callees(call) if each in self.waiting]
            if callees and call in code.calls_of(call.node or call.variable):
                verdicts = list(self._waits_through(call, callees))
                node = self._with_parentheses(code, call.node) if call.kind == "macro" and call.node else call.node
                sites += [Site("call", call.token, node, call)] if verdicts else []
                is_always |= any(verdicts)
        if not sites:
            return False
        before = routine in self.waiting, routine in self._always
        self._sites[routine] = sorted(sites, key=lambda site: site.token)
        self.waiting[routine] = None
        # A branch of its own may be made one that the whole group takes, and then all its calls have to be sites.
        if is_always or not isinstance(routine, Function) or self.may_skip(code):
            self._always.add(routine)
        return before != (True, routine in self._always)

    def _waits_through(self, call: Call, callees: list[Routine]) -> Iterator[bool]:
        """For each way in which a call leads to a barrier, whether it does so whatever its caller was given."""
        closures, called = self._device.closures, called_value(call)
        for callee in callees:
            if not isinstance(callee, Function):
                yield True
            elif called and callee.is_lambda:
                yield self._waits_always(call, called, callee)
            elif callee in self._always:
                yield True
        for argument in call.arguments:
            for each in closures.given(call.file, argument):
                if each in self.waiting:
                    yield self._waits_always(call, argument, each)

    def _waits_always(self, call: Call, value: Expression, function: Function) -> bool:
        closures = self._device.closures
        variables = closures.variables(call.file, value)
        is_given = bool(variables) and all(each.kind == "parameter" for each in variables)
        return closures.escapes(function) or (function in self._always and not is_given)

    def _with_parentheses(self, code: Code, name: Expression) -> Expression:
        """The call of which a node is the callee, or else the node."""
        if name.kind == "call" or code.tokens.at(name.span[1]) != "(":
            return name
        around = self._program.files.outline(code.file).nodes_at(name.span[1])
        return around[0] if around and around[0].children[:1] == (name,) else name

    def _own(self, routine: Routine) -> Iterator[Site]:
        """The sites that are CUDA's or a library's."""
        body = self._program.body(routine)
        signs = INTRINSICS | ASM | (_GROUP_CALLS if self._has_groups else frozenset())
        signs |= _LIBCU_WAITS if self._has_libcu else frozenset()
        if body.words.isdisjoint(signs) and not (self._has_collectives and "." in body.words):
            return
        code = self._device.of(routine)
        trees = [*body.member_initializers(), *(tree for each in body.statements() for tree in body.expressions(each))]
        for node in (node for tree in trees for node in tree.walk()):
            text = code.tokens.at(node.token)
            if (
                node.kind == "name"
                and text in INTRINSICS
                and not self._program.macros.parameter_at(code.file, node.token)
            ):
                yield Site("vote" if text in VOTES else "barrier", node.token, self._with_parentheses(code, node))
            elif node.kind == "literal" and not body.words.isdisjoint(ASM):
                if any(mark in word for word in code.tokens.text[slice(*node.span)] for mark in _PTX):
                    yield Site("barrier", node.token, node)
            elif node.kind == "call" and (call := self._program.calls.at(code.file, node)) and call.callees.is_open:
                yield from self._of_library(code, call, node)

    def _of_library(self, code: Code, call: Call, node: Expression) -> Iterator[Site]:
        subject = call.receiver or next(iter(call.arguments), None)
        if subject is None or call.kind != "function":
            return
        if self._has_libcu and call.receiver and self._is_libcu_wait(code, call.token, call.receiver):
            yield Site("library", call.token, node)
        elif self._has_groups and code.tokens.at(call.token) in _GROUP_CALLS:
            if _WARP_SIZED.isdisjoint(self._describing(code.file, subject.span)):
                yield Site("barrier", call.token, node)
        elif self._has_collectives and call.receiver and node.children[0].kind == "member":
            made = subject.children[0] if subject.kind == "call" else subject
            types = self._program.types.of_node(code.file, made).candidates
            names = [code.tokens.at(made.token), *(each.name.rpartition("::")[2] for each in types if not each.entity)]
            if not _COLLECTIVES.isdisjoint(names) and not any(each.entity for each in types):
                yield Site("library", call.token, node)

    def _is_libcu_wait(self, code: Code, member: int, receiver: Expression) -> bool:
        if code.tokens.at(member) not in _LIBCU_WAITS:
            return False
        words = self._describing(code.file, receiver.span)
        is_waiter = code.tokens.at(member) != "wait" or not _LIBCU_WAITERS.isdisjoint(words)
        return is_waiter and "thread_scope_thread" not in words

    def _describing(self, file: SourceFile, span: Span) -> set[str]:
        """The words of an expression for a group, of its type, and of the declaration of the variable that it is."""
        words = set(file.tokens.text[slice(*span)])
        types = self._program.types.of_span(file, span)
        if types.resolved:
            words.update(types.resolved.name.split("::"))
        for each in self._program.names.meaning(file, span[0]).candidates:
            if isinstance(each, Variable):
                is_deduced = "auto" in each.words and each.initializer
                words.update(each.file.tokens.text[each.declaration.first : each.declarator.span[1]])
                words.update(each.file.tokens.text[slice(*each.initializer or (0, 0))] if is_deduced else ())
        return words

    def is_bare(self, site: Site) -> bool:
        """Whether it does nothing but wait, so that a work-item with a cleared flag may run it as it is."""
        if site.call is None or site.call.kind != "macro":
            return site.kind == "barrier"
        return all(
            isinstance(each, MacroDefinition) and self._only_waits(each) for each in site.call.callees.candidates
        )

    def _only_waits(self, macro: MacroDefinition) -> bool:
        if macro not in self._bare:
            self._bare[macro] = False
            code = self._device.of(macro)
            self._bare[macro] = self._is_bare_statement(code, code.block)
        return self._bare[macro]

    def _is_bare_statement(self, code: Code, statement: Statement) -> bool:
        if statement.kind == "block" or code.runs_once(statement):
            return all(self._is_bare_statement(code, child) for child in statement.children)
        if statement.kind != "simple" or code.body.declared_by(statement) or any(code.jumps(statement)):
            return False
        bare = [site.node for site in self.find(code, statement.span) if self.is_bare(site)]
        if code.word(statement) in ASM:
            return bool(bare) and not has_outputs(code, statement)
        nodes = (node for tree in code.body.expressions(statement) for node in code.listed(tree))
        return all(node in bare or code.tokens.at(node.span[0]) in _FENCES for node in nodes)


def has_outputs(code: Code, statement: Statement) -> bool:
    """For an `asm` statement."""
    return any(word[:2] in ('"=', '"+') for word in code.tokens.text[slice(*statement.span)])
