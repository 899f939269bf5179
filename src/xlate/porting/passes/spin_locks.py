"""Locks that the lanes of one warp contend for."""

from xlate.base.diagnostics import Code
from xlate.porting.draft import Draft, each_file
from xlate.rules.unit import Unit

_GROUPS = {"hip": "an AMD wavefront", "sycl": "a sub-group"}


@each_file
def check_spin_locks(draft: Draft, unit: Unit) -> None:
    """`while (atomicCAS(...));` needs the lock's holder to run on while others of its warp spin."""
    tokens, group = unit.tokens, _GROUPS[draft.rules.target]
    for index in tokens.find_all("while"):
        listed = tokens.arguments(index + 1)
        if listed is None or tokens.at(index - 1) == "}" or "atomic" not in tokens.source_of((index, listed[1])):
            continue
        condition = tokens.text[index : listed[1]]
        empty = tokens.at(listed[1] + 1) == ";" or tokens.text[listed[1] + 1 : listed[1] + 3] == ["{", "}"]
        if empty and any(word.startswith(("atomicCAS", "atomicExch")) for word in condition):
            reason = f"the lanes of {group} run in lockstep, so this hangs if two of them contend for the lock"
            unit.report(index, Code.SPIN_LOCK, reason, "Move the critical section and the unlock into the loop.")
