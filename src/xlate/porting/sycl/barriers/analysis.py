"""What the rewriting of one routine needs to know of the whole program."""

import functools

from xlate.porting.draft import Draft
from xlate.porting.sycl.barriers.code import Code, DeviceCode
from xlate.porting.sycl.barriers.harmless import Harmless
from xlate.porting.sycl.barriers.passing import Passing
from xlate.porting.sycl.barriers.sites import Sites
from xlate.porting.sycl.barriers.uniformity import Uniformity


class Analysis:
    def __init__(self, draft: Draft) -> None:
        self.rules, self.device = draft.rules, DeviceCode(draft.program)
        self.sites = Sites(self.device)
        self.harmless = Harmless(self.device)
        self.passing = Passing(draft, self.device)
        self.branching = dict.fromkeys(each for each in self.sites.waiting if self._may_skip(self.device.of(each)))
        """The routines in which a thread might miss a barrier, if the conditions there vary."""

    def _may_skip(self, code: Code) -> bool:
        sites = self.sites.of(code)
        last = max(site.end for site in sites)
        if any(jump.statement.last < last for jump in code.jumps(code.block)):
            return True
        for statement in code.block.children:
            if statement.kind == "unknown" or statement in code.body.inner_blocks:
                return True
            words = code.tokens.text[slice(*statement.span)] if self.sites.find(code, statement.span) else None
            if words and (statement.kind != "simple" or not {"&&", "||", "?", "and", "or"}.isdisjoint(words)):
                return True
            if words and not code.program.files.macros.keys().isdisjoint(words):
                return True
        return "goto" in code.body.words

    @functools.cached_property
    def uniformity(self) -> Uniformity:
        """A function with a barrier in a file that programs share is rewritten once, for any of their arguments."""
        exported = {each for each in self.sites.waiting if not self.passing.is_only_ours(each.file)}
        return Uniformity(self.device, list(self.branching), exported)
