"""Where a program waits for its whole block."""

import functools

from xlate.syntax.statements import Statement, StructureError, parse_block
from xlate.syntax.tokens import Span, Tokens
from xlate.translate.sycl.kernels import name_end
from xlate.translate.sycl.model import ptx_meanings
from xlate.translate.sycl.scopes import declared_in
from xlate.translate.sycl.uniformity import VOTES, Body, Uniformity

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
        self.macros = (
            code.reaching(INTRINSICS | (_GROUP_CALLS if self._groups else set()), macros_only=True) & code.macros.keys()
        )
        self.functions: set[str] = set()
        """The named functions that reach a barrier."""
        while True:
            found = {
                body.routine.function.name for body in uniformity.bodies.values() if self.find(body, body.block.span)
            }
            if not (more := found - self.functions - code.kernels - {""}):
                break
            self.functions |= more
            self.macros |= code.reaching(more, macros_only=True) & code.macros.keys()

    def find(self, body: Body, span: Span) -> list[int]:
        """The tokens in `span` that name a barrier, or a call or macro that leads to one."""
        tokens = body.tokens
        return [
            index
            for index in range(*span)
            if not tokens.directive_of(index) or tokens.directive_of(span[0])
            if self._is_barrier(body, index) and not body.routine.file.unit.is_dead(index)
        ]

    def _is_barrier(self, body: Body, index: int) -> bool:
        tokens, text = body.tokens, body.tokens.text[index]
        if text in INTRINSICS or text in self.macros or "__syncthreads" in ptx_meanings(text):
            return True
        if text not in self.functions and not (self._groups and text in _GROUP_CALLS):
            return False
        opener = name_end(tokens, index)
        if text in self.functions or tokens.at(opener) != "(":
            return tokens.at(opener) == "("
        group = index - 2 if tokens.at(index - 1) in (".", "->") else opener + 1
        start = end = body.bound.get(group, group)
        while tokens.at(start - 1) not in ("", ";", "{", "}", "(", ",") or (
            tokens.at(start - 1) == "," and tokens.at(start + 1) == ">"
        ):
            start -= 1
        while tokens.at(end) not in ("", ";", ",", ")"):
            end += 1
        return _WARP_SIZED.isdisjoint(
            tokens.text[start - 4 * (tokens.at(start - 1) == "(" and group not in body.bound) : end]
        )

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

    @functools.cache  # noqa: B019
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
