"""The sentences that describe an event."""

from collections.abc import Callable
from pathlib import Path

from xlate.base.words import counted
from xlate.checking.defects.findings import MEANINGS, Place
from xlate.checking.defects.log import Event, Memory, Party

Locate = Callable[[int], Place]
"""Gives the line of a site."""

_VERBS = {"read": "read", "write": "written", "atomic": "updated atomically", "free": "freed"}
_NOUNS = {"read": "read", "write": "write", "atomic": "atomic operation", "free": "free"}
_THREADS = {"warp": "Lanes of a warp", "block": "Warps of a block", "volatile": "Warps of a block", "grid": "Blocks"}
_SPACES = {"heap": "the kernel's heap", "pageable": "host memory", "pinned": "pinned host memory"}
_FAR = 1 << 27
"""An access so far from the nearest allocation has nothing to do with it."""
_FREES = {
    "unknown": "The pointer is none that an allocation returned",
    "inside": "The pointer is not the start of {memory}",
    "twice": "Second free of {memory}",
    "other-call": "This is the wrong call to free {memory}",
}
_DIVERGENCES = {
    ("divergent-barrier", "elsewhere"): "Threads of one block wait at different barriers",
    ("divergent-barrier", "skipped"): "Some threads of the block go around this barrier, and on to the code after it",
    ("divergent-barrier", "skipped-at-end"): "Some threads of the block go around this barrier, and then exit",
    ("warp-mask", "without-self"): "A lane calls this with the mask {mask:#x}, which does not name it",
    ("warp-mask", "elsewhere"): "The mask {mask:#x} names lanes that wait at a barrier, or with another mask",
    ("warp-mask", "skipped"): "The mask {mask:#x} names lanes that go around this operation",
    ("warp-mask", "skipped-at-end"): "The mask {mask:#x} names lanes that go around this operation, and then exit",
    ("warp-mask", "exited-source"): "This shuffle reads a lane that has exited, which gives no defined value",
}


def _short(place: Place) -> str:
    return str(Place(Path(place.file).name, place.line))


def describe_party(party: Party, submitted: Place | None) -> str:
    """Such as `read by thread (1,0,0) of block (0,0,0) in kernel scale, launched at main.cu:20`."""
    action = _VERBS.get(party.action, "reached")
    if submitted is None:
        return f"{action} by the host"
    work = _short(submitted)
    if not party.kernel:
        return (
            f"{action} by the runtime" if party.work == party.site else f"{action} by a callback, submitted at {work}"
        )
    thread = (
        "thread ({},{},{}) of block ({},{},{}) in ".format(*party.thread, *party.block or ()) if party.thread else ""
    )
    return f"{action} by {thread}kernel {party.kernel}, launched at {work}"


def _memory(memory: Memory, locate: Locate) -> str:
    size = counted(memory.bytes, "byte")
    if memory.space == "shared":
        return f"shared variable `{memory.name}` ({size})" if memory.name else f"dynamic shared memory ({size})"
    if memory.name:
        return f"symbol `{memory.name}` ({size})"
    space = _SPACES.get(memory.space, f"{memory.space} memory")
    origin = f", allocated at {_short(locate(memory.allocated))}" if memory.allocated else ""
    freed = f" and freed at {_short(locate(memory.freed))}" if memory.freed else ""
    return f"{space} ({size}{origin}{freed})"


def describe_event(event: Event, locate: Locate) -> str:
    kind, party, other = event.kind, event.party, event.other
    if kind == "float-cast":
        return MEANINGS[kind]
    if kind in ("divergent-barrier", "warp-mask"):
        return _DIVERGENCES[kind, event.detail].format(mask=event.mask)
    memory = _memory(event.memory, locate) if event.memory else ""
    if kind == "bad-free":
        return _FREES[event.detail].format(memory=memory)
    noun, offset = _NOUNS[party.action], event.memory.offset if event.memory else 0
    if other:
        pair = f"this {noun} and the {_NOUNS[other.action]} at {_short(locate(other.site))}"
        sides = _THREADS.get(event.detail) or ("Two streams" if party.work is not None else "The host and a stream")
        if kind == "same-value":
            return f"{sides} write the same value to {memory}, with nothing to order {pair}"
        return f"{sides} access {memory}, and nothing orders {pair}"
    access = f"{noun.capitalize()} of {counted(event.bytes, 'byte')}"
    if kind == "host-memory-in-kernel":
        return f"{access} of host memory that is neither pinned nor managed"
    if not event.memory or not -_FAR < offset < event.memory.bytes + _FAR:
        return f"{access} outside all allocations"
    access = f"{access} at offset {offset} of {memory}"
    if kind == "uninitialized-read":
        is_copy = event.memory is not None and event.memory.space in ("pageable", "pinned")
        return f"{access}, which {'is a copy of device memory that ' if is_copy else ''}was never written"
    if kind == "device-memory-on-host":
        return f"{access}, in host code"
    return f"{access}. The call fails, and does nothing" if event.detail == "refused" else access
