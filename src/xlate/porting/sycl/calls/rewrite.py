"""The pass that mends the calls which SYCL forbids, and reports those that are left."""

from xlate.base.diagnostics import Code
from xlate.cpp.model.files import Place
from xlate.cpp.model.reading.entities import Variable
from xlate.porting.draft import Draft
from xlate.porting.sycl.calls.addresses import Addresses
from xlate.porting.sycl.calls.constants import DirectCalls
from xlate.porting.sycl.calls.forbidden import Search
from xlate.porting.sycl.calls.heads import TemplateHeads
from xlate.porting.sycl.calls.recursion import Recursion
from xlate.porting.sycl.calls.virtuals import VirtualCalls
from xlate.porting.sycl.makefile import THROUGH_POINTERS

_FINDINGS = {
    "recursion": (
        "a SYCL kernel cannot recurse, and this cannot become a template with a bounded depth",
        "Rewrite it as a loop, with a stack of its own if need be.",
    ),
    "pointer": (
        "a SYCL kernel cannot call through a function pointer, and the possible callees cannot be listed",
        "Use a template argument or a switch.",
    ),
    "virtual": (
        "a SYCL kernel cannot call a virtual function, and the possible callees cannot be listed",
        "Use a template argument or a switch.",
    ),
}
_LEFT_TO_INLINING = (
    "this vendored code calls a function that it is given, which DPC++ has to inline",
    "Where it cannot, the port runs only on devices that have function pointers.",
)


def _is_given_to_library(draft: Draft, place: Place) -> bool:
    """Whether a call is through a parameter in vendored code, as libraries of small vectors have them."""
    callee = draft.program.names.meaning(*place).resolved
    return place.file.path in draft.program.vendored and isinstance(callee, Variable) and callee.kind == "parameter"


def rewrite_calls(draft: Draft) -> None:
    search, direct, virtual = Search(draft), draft.analysis(DirectCalls), VirtualCalls(draft)
    direct.rewrite()
    search.mended |= direct.made
    mended = draft.analysis(Addresses).rewrite(search.possible("pointer"))
    virtual.choose(search.possible("virtual"))
    search.mended.update(call.node for call in (*mended, *virtual.mended) if call.node)
    recursion = Recursion(draft, virtual.mended)
    for place, hazard in search.confirmed():
        unit = draft.unit(place.file)
        if hazard == "pointer" and _is_given_to_library(draft, place):
            unit.report(place.token, Code.API_DIFFERS, *_LEFT_TO_INLINING)
            draft.options += [] if THROUGH_POINTERS in draft.options else [THROUGH_POINTERS]
        elif hazard != "recursion" or not recursion.bound(place):
            unit.report(place.token, Code.UNSUPPORTED_CALL, *_FINDINGS[hazard])
    virtual.write(recursion.depths)
    draft.analysis(TemplateHeads).write()
    recursion.keep_apart()
