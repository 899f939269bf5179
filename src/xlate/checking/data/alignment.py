"""Pair the buffers, launches and copies of one trace with those of another."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable

from xlate.checking.data.trace import Buffer, Launch, Snapshot, Trace

# A port that was written by hand may rename buffers, or allocate them in another order or size.
_LIKENESSES: tuple[Callable[[Buffer], Hashable], ...] = (
    lambda buffer: (buffer.site.label, buffer.bytes),
    lambda buffer: buffer.site.label,
    lambda buffer: (buffer.kind, buffer.bytes),
    lambda buffer: buffer.bytes,
)


def last_outputs(trace: Trace) -> dict[int, Snapshot]:
    """Each buffer's last copy to the host, or its end if it was never copied or its last copies are summed up."""
    finals = {each.buffer: each for each in trace.snapshots if each.kind == "final"}
    copies = {each.buffer: each for each in trace.snapshots if each.kind == "copy"}
    return finals | {buffer: each for buffer, each in copies.items() if not (each.is_summed_up and buffer in finals)}


def _by_content(trace: Trace) -> list[int]:
    """The buffers' numbers in an order that depends on what they hold in the end, and not on who allocated first."""
    last = last_outputs(trace)

    def fingerprint(number: int) -> tuple[float, int, str]:
        if number not in last:
            return 0, 0, ""
        content = last[number].content
        return float(content.summaries["weighted"].sum()), int(content.summaries["placed"].sum()), content.hash

    return sorted(range(len(trace.buffers)), key=fingerprint)


def _pair_buffers(ours: Trace, theirs: Trace, by_content: bool) -> dict[int, int]:
    our_order, their_order = (_by_content(each) if by_content else range(len(each.buffers)) for each in (ours, theirs))
    pairs: dict[int, int] = {}
    for likeness in _LIKENESSES:
        taken = set(pairs.values())
        free: dict[Hashable, deque[int]] = defaultdict(deque)
        for number in their_order:
            if number not in taken:
                buffer = theirs.buffers[number]
                free[buffer.kind == "group", likeness(buffer)].append(number)
        for number in our_order:
            buffer = ours.buffers[number]
            if number not in pairs and (like := free[buffer.kind == "group", likeness(buffer)]):
                pairs[number] = like.popleft()
    return pairs


class Alignment:
    """The correspondence between two traces. `ours` is the original's; `theirs` is the port's or another run's."""

    def __init__(self, ours: Trace, theirs: Trace) -> None:
        self.ours, self.theirs = ours, theirs
        self.has_order = not (ours.has_threads or theirs.has_threads)
        """False where the host's threads may allocate and launch in any order."""
        self.buffers = _pair_buffers(ours, theirs, by_content=not self.has_order)
        self._outputs = {(each.buffer, each.ordinal): each for each in theirs.snapshots if each.kind != "launch"}
        self._our_last, self._their_last = last_outputs(ours), last_outputs(theirs)
        our_kernels, their_kernels = ({each.kernel for each in trace.launches.values()} for trace in (ours, theirs))
        self._common_kernels = our_kernels & their_kernels

    def launch(self, number: int) -> Launch | None:
        """The other trace's launch `number`, if the same kernels, perhaps renamed, came in the same order so far."""
        ours, theirs = self.ours.launches.get(number), self.theirs.launches.get(number)
        if ours is None or theirs is None or ours.history != theirs.history or not self.has_order:
            return None
        renamed = self._common_kernels.isdisjoint((ours.kernel, theirs.kernel))
        return theirs if ours.kernel == theirs.kernel or renamed else None

    def is_last(self, snapshot: Snapshot) -> bool:
        return self._our_last.get(snapshot.buffer) is snapshot

    def counterpart(self, snapshot: Snapshot) -> Snapshot | None:
        """The other trace's snapshot of the same buffer at the same moment, if it has one."""
        buffer = self.buffers.get(snapshot.buffer)
        if buffer is None:
            return None
        if snapshot.kind == "launch":
            launch = self.launch(snapshot.launches)
            return launch.snapshots.get(buffer) if launch else None
        same, last = self._outputs.get((buffer, snapshot.ordinal)), self._their_last.get(buffer)
        # However many rounds led there, the results are what comes last. The host reads managed memory in place.
        if self.is_last(snapshot) and last and snapshot.copies == last.copies == 1:
            in_place = snapshot.kind == "final" or self.theirs.buffers[buffer].kind in ("managed", "pinned")
            if last.kind == snapshot.kind or (in_place and not same and last.content.bytes == snapshot.content.bytes):
                return last
        return same if same and same.copies == snapshot.copies else None
