"""What the rewriting of one routine needs to know of the whole program."""

import functools

from xlate.porting.draft import Draft
from xlate.porting.sycl.barriers.code import DeviceCode
from xlate.porting.sycl.barriers.harmless import Harmless
from xlate.porting.sycl.barriers.passing import Passing
from xlate.porting.sycl.barriers.sites import Sites
from xlate.porting.sycl.barriers.uniformity.facts import Uniformity


class Analysis:
    def __init__(self, draft: Draft) -> None:
        self.rules, self.device = draft.rules, DeviceCode(draft.program)
        self.sites = Sites(self.device)
        self.harmless = Harmless(self.device)
        self.passing = Passing(draft, self.device)
        self.branching = dict.fromkeys(each for each in self.sites.waiting if self.sites.may_skip(self.device.of(each)))
        """The routines in which a thread might miss a barrier, if the conditions there vary."""

    @functools.cached_property
    def uniformity(self) -> Uniformity:
        """A function with a barrier in a file that programs share is rewritten once, for any of their arguments."""
        exported = {each for each in self.sites.waiting if not self.passing.is_only_ours(each.file)}
        return Uniformity(self.device, list(self.branching), exported)
