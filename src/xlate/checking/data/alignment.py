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


def _pair_buffers(ours: list[Buffer], theirs: list[Buffer]) -> dict[int, int]:
    pairs: dict[int, int] = {}
    for likeness in _LIKENESSES:
        taken = set(pairs.values())
        free: dict[Hashable, deque[int]] = defaultdict(deque)
        for number, buffer in enumerate(theirs):
            if number not in taken:
                free[likeness(buffer)].append(number)
        for number, buffer in enumerate(ours):
            if number not in pairs and (like := free[likeness(buffer)]):
                pairs[number] = like.popleft()
    return pairs


def last_outputs(trace: Trace) -> dict[int, Snapshot]:
    """Each buffer's last copy to the host, or its end if it was never copied."""
    finals = {each.buffer: each for each in trace.snapshots if each.kind == "final"}
    return finals | {each.buffer: each for each in trace.snapshots if each.kind == "copy"}


class Alignment:
    """The correspondence between two traces. `ours` is the original's; `theirs` is the port's or another run's."""

    def __init__(self, ours: Trace, theirs: Trace) -> None:
        self.ours, self.theirs = ours, theirs
        self.buffers = _pair_buffers(ours.buffers, theirs.buffers)
        self._outputs = {(each.buffer, each.ordinal): each for each in theirs.snapshots if each.kind != "launch"}
        self._our_last, self._their_last = last_outputs(ours), last_outputs(theirs)
        our_kernels, their_kernels = ({each.kernel for each in trace.launches.values()} for trace in (ours, theirs))
        self._common_kernels = our_kernels & their_kernels

    def launch(self, number: int) -> Launch | None:
        """The other trace's launch `number`, if the same kernels, perhaps renamed, came in the same order so far."""
        ours, theirs = self.ours.launches.get(number), self.theirs.launches.get(number)
        if ours is None or theirs is None or ours.history != theirs.history:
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
