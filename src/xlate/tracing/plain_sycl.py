"""Probes for SYCL's own calls: unified shared memory, and what queues are given to do."""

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


def call_edits(program: Program, file: SourceFile, *, is_port: bool = False) -> Iterator[tuple[int, list[Edit]]]:
    """The token at which each call starts, with its edits. In a port, they have to be the original's probes."""
    tokens = file.tokens
    for index in tokens.find_any(_FUNCTIONS):
        name, written = tokens.text[index], name_ending_at(tokens, index)
        scope = "::".join(tokens.text[part] for part in written.parts[:-1])
        call, arguments = whole_call(tokens, written.first, index)
        # The forms with more arguments take a device and a context. Without a scope, the queue finds the function.
        if len(arguments) == 2 and (not scope or scope in _NAMESPACES) and is_librarys(program, file, index):
            probe = _FUNCTIONS[name]
            if is_port and name == "malloc_device" and tokens.at(index + 1) == "(" and tokens.at(call[0] - 2) == "*":
                # It counts bytes, and the cast before it tells of what.
                call, probe = (tokens.partner(call[0] - 1) or call[0], call[1]), Probe("device", ("size", "-"))
            yield call[0], probed_call(tokens, call, name, probe, arguments)
    for index in tokens.find_any(_OF_QUEUES):
        is_wanted = not is_port or tokens.text[index] in ("memcpy", "memset")
        if is_wanted and (found := member_call(program, file, index, "queue")):
            queue, call, arguments = found
            name, extent = tokens.text[index], tokens.extent(queue)
            noted = Edit(*extent, ("XLATE_TRACE_AS(as_queue, ", extent, ")"), RULE)
            yield call[0], [*probed_call(tokens, call, f"sycl::{name}", _OF_QUEUES[name], arguments), noted]
