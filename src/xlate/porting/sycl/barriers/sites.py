"""Where a program waits for its whole block."""

from xlate.cpp.syntax.launches import callee_start
from xlate.cpp.syntax.old_statements import Statement, StructureError, parse_block
from xlate.cpp.tokens import Span, Tokens
from xlate.porting.sycl.barriers.uniformity import VOTES, Body, Uniformity
from xlate.porting.sycl.expressions import name_end
from xlate.porting.sycl.model import ptx_meanings
from xlate.porting.sycl.scopes import declared_in

INTRINSICS = VOTES | {"__syncthreads"}
_GROUP_CALLS = frozenset({"sync", "synchronize", "wait", "wait_prior"})
_WARP_SIZED = frozenset(
    "tiled_partition thread_block_tile coalesced_group coalesced_threads "
    "labeled_partition binary_partition this_thread this_grid grid_group".split()
)
_BARE = frozenset("do while 0 ( ) { } ; . :: __threadfence __threadfence_block cg cooperative_groups".split())


class BarrierSites:
    def __init__(self, uniformity: Uniformity) -> None:
        code = self._code = uniformity.code
        self._groups = any("groups" in file.unit.names.families for file in code.files)
        seeds = INTRINSICS | _GROUP_CALLS if self._groups else INTRINSICS
        self.macros = code.reaching(seeds, macros_only=True) & code.macros.keys()
        self.functions: set[str] = set()
        """The named functions that reach a barrier."""
        self._places: dict[Body, list[int]] = {}
        while True:
            self._places = {body: self._search(body) for body in uniformity.bodies.values()}
            found = {body.routine.function.name for body, places in self._places.items() if places}
            if not (more := found - self.functions - code.kernels - {""}):
                break
            self.functions |= more
            self.macros |= code.reaching(more, macros_only=True) & code.macros.keys()

    def find(self, body: Body, span: Span) -> list[int]:
        """The tokens in `span` that name a barrier, or a call or macro that leads to one."""
        return [index for index in self._places[body] if span[0] <= index < span[1]]

    def _search(self, body: Body) -> list[int]:
        tokens, unit = body.tokens, body.routine.file.unit
        places = (index for index in range(*body.block.span) if self._is_barrier(body, index))
        around = tokens.directive_of(body.block.first)
        found = [index for index in places if tokens.directive_of(index) == around and not unit.is_dead(index)]
        waiting = (
            s
            for s in body.block.walk()
            if any(s.first <= index <= s.last for index in found) and self.is_lambda(body, s)
        )
        lambdas = {
            variable
            for s in waiting
            for variable in body.bound.values()
            if tokens.at(variable + 2) == "[" and s.first <= variable <= s.last
        }
        return sorted(
            [*found, *(use for use, variable in body.bound.items() if variable in lambdas and use != variable)]
        )

    def _is_barrier(self, body: Body, index: int) -> bool:
        tokens, text = body.tokens, body.tokens.text[index]
        if text in INTRINSICS or text in self.macros or "__syncthreads" in ptx_meanings(text):
            return True
        if not (text in self.functions or (self._groups and text in _GROUP_CALLS)):
            return False
        opener = name_end(tokens, index)
        return tokens.at(opener) == "(" and (text in self.functions or not self._is_tile(body, index, opener))

    @staticmethod
    def _is_tile(body: Body, call: int, opener: int) -> bool:
        """Whether the group in `group.sync()` or `sync(group)` is written or declared as one that is no block."""
        tokens = body.tokens
        is_method = tokens.at(call - 1) in (".", "->")
        first, stop = (
            (callee_start(tokens, call - 1), call) if is_method else (opener + 1, tokens.partner(opener) or opener)
        )
        words = set(tokens.text[first:stop])
        if (declaration := body.bound.get(first)) is not None:
            parameters = (span for span in body.routine.function.parameters if span[0] <= declaration < span[1])
            statements = (s.span for s in body.block.walk() if s.kind == "simple" and s.first <= declaration <= s.last)
            words.update(word for span in (*parameters, *statements) for word in tokens.text[slice(*span)])
        return not _WARP_SIZED.isdisjoint(words)

    def is_bare(self, macro: str) -> bool:
        """Whether a macro is a barrier and nothing else."""
        return all(
            word in _BARE
            or word == "__syncthreads"
            or word in _GROUP_CALLS
            or word in (found.parameters or ())
            or (word in self.macros and word != macro and self.is_bare(word))
            for found in self._code.macros[macro]
            for word in found.body
        )

    def is_conditional(self, macro: str) -> bool:
        """Whether a macro has a barrier inside a branch or loop of its own."""
        for found in self._code.macros[macro]:
            tokens = Tokens("{ " + " ".join(found.body) + "; }")
            try:
                statements = list(parse_block(tokens, 0).walk())
            except StructureError:
                return True
            controls = (s for s in statements if s.kind in ("if", "for", "while", "switch"))
            if any(
                word in INTRINSICS or word in self.functions for s in controls for word in tokens.text[slice(*s.span)]
            ):
                return True
        return False

    @staticmethod
    def is_lambda(body: Body, statement: Statement) -> bool:
        declared = declared_in(body.tokens, statement.span) if statement.kind == "simple" else None
        return declared is not None and body.tokens.at(declared.declarators[0].span[1] + 1) == "["
