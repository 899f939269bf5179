"""Which kernels a port launches, and how often, beside the original."""

from collections.abc import Iterator, Sequence

from xlate.base.words import counted
from xlate.checking.data.trace import Kernel, Trace
from xlate.rules.libraries import library_call_pattern

_LIBRARY = library_call_pattern()


def _own_kernels(trace: Trace) -> dict[str, Kernel]:
    """A library's calls are left out, since each target has its own library."""
    kernels = ((name, kernel) for name, kernel in trace.kernels.items() if not _LIBRARY.fullmatch(name))
    return {name: kernel for name, kernel in kernels if not kernel.first_site.label.startswith(("thrust::", "cub::"))}


def lacking_launches(original: Trace, port: Trace, others: Sequence[Trace], adapts_to_device: bool) -> Iterator[str]:
    """A line for each kernel that the port launches less often than the original does in all its runs.

    A count that varies, or that may depend on the device, only has to be over zero. Kernels whose names only one side
    has are paired in order, as they may have been renamed.
    """
    if not (port.has_ended and port.names_kernels):
        return
    ours, theirs = _own_kernels(original), _own_kernels(port)
    renamed = (kernel for name, kernel in theirs.items() if name not in ours)
    for name, kernel in ours.items():
        counts = {kernel.launches, *(each.kernels[name].launches if name in each.kernels else 0 for each in others)}
        needed = kernel.launches if len(counts) == 1 and not adapts_to_device else min(*counts, 1)
        counterpart = theirs.get(name) or next(renamed, None)
        made = counterpart.launches if counterpart else 0
        if made < needed:
            expected = counted(kernel.launches, "time")
            yield f"the original launches `{name}` ({kernel.first_site}) {expected}, and the port {made or 'never'}"
