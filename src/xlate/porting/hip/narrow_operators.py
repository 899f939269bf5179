"""The comparison operators of half and bfloat16, some of which mean something else in AMD's headers."""

from xlate.base.diagnostics import Code
from xlate.porting.draft import Draft, each_file
from xlate.rules.unit import Unit

_SHORT_NAMES = ("half", "half2")
# cuBLAS's headers bring the types too.
_BRINGING_HALF = ("fp16", "bf16", "blas")


@each_file
def bring_operators(draft: Draft, unit: Unit) -> None:
    """A file that names one of the types, its functions or its header gets CUDA's operators."""
    places = unit.tokens.find_any(_SHORT_NAMES) if draft.names.uses_any(_BRINGING_HALF) else []
    places = [index for index in places if not draft.program.names.meaning(unit.file, index).candidates]
    if not places and unit.families.isdisjoint(("fp16", "bf16")):
        return
    if not any(_is_global(draft, name) for name in (*_SHORT_NAMES, "__half")):
        unit.headers.add("hip/bf16_operators.h" if "bf16" in unit.families else "hip/half_operators.h")
    elif uses := [offset for offset, _, family, _ in unit.uses if family in ("fp16", "bf16")]:
        reason = "AMD's `<=` and `>=` hold for a NaN half, and the program's own `half` leaves no room for CUDA's"
        unit.report_at(
            min(uses), Code.API_DIFFERS, reason, "Compare with `__hle` and `__hge`, and pairs with `__hble2`."
        )


def _is_global(draft: Draft, name: str) -> bool:
    """Whether the program declares the name where HIP's header does, so that it must not be included unasked."""
    return any(draft.program.names.home(each) == () for each in draft.program.names.outer(name))
