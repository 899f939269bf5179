"""Probes for SYCL that does not use xlate's support headers: unified shared memory, and what queues are given to do."""

from collections.abc import Iterator

from xlate.cpp.edits import Edit
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.names import name_ending_at
from xlate.tracing.calls import RULE, Probe, is_librarys, member_call, probed_call, whole_call

_NAMESPACES = frozenset({"sycl", "cl::sycl"})
_FUNCTIONS = {
    "malloc_device": Probe("device", ("count", "queue")),
    "malloc_shared": Probe("managed", ("count", "queue")),
    "malloc_host": Probe("pinned", ("count", "queue")),
    "free": Probe("release", ("released", "-")),
}
_OF_QUEUES = {
    "memcpy": Probe("copy", ("to", "from", "bytes")),
    "copy": Probe("copy", ("from", "to", "count")),
    "memset": Probe("fill", ("to",)),
    "fill": Probe("fill", ("to",)),
    **dict.fromkeys(("submit", "parallel_for", "single_task"), Probe("algorithm", ())),
}


def call_edits(program: Program, file: SourceFile) -> Iterator[tuple[int, list[Edit]]]:
    """The token at which each call starts, with its edits."""
    tokens = file.tokens
    for index in tokens.find_any(_FUNCTIONS):
        name, written = tokens.text[index], name_ending_at(tokens, index)
        scope = "::".join(tokens.text[part] for part in written.parts[:-1])
        call, arguments = whole_call(tokens, written.first, index)
        # The forms with more arguments take a device and a context. Without a scope, the queue finds the function.
        if len(arguments) == 2 and (not scope or scope in _NAMESPACES) and is_librarys(program, file, index):
            yield call[0], probed_call(tokens, call, name, _FUNCTIONS[name], arguments)
    for index in tokens.find_any(_OF_QUEUES):
        if found := member_call(program, file, index, "queue"):
            queue, call, arguments = found
            name, extent = tokens.text[index], tokens.extent(queue)
            noted = Edit(*extent, ("XLATE_TRACE_AS(as_queue, ", extent, ")"), RULE)
            yield call[0], [*probed_call(tokens, call, f"sycl::{name}", _OF_QUEUES[name], arguments), noted]
