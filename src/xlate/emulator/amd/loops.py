"""The order in which a wavefront goes through a function's blocks, and the loops that they are in."""

from collections import defaultdict

from xlate.emulator.amd.ir import Block, Function


class Flow:
    def __init__(self, function: Function) -> None:
        self.order = _reverse_postorder(function)
        """Each block comes after those that lead to it, but for the jumps back to the head of a loop."""
        self.predecessors: dict[str, list[str]] = defaultdict(list)
        for block in self.order:
            for successor in block.successors:
                self.predecessors[successor].append(block.label)
        self.loops: dict[str, list[str]] = {block.label: [] for block in self.order}
        """For each block, the heads of the loops that it is in, from the outside in."""
        self._rank = {block.label: rank for rank, block in enumerate(self.order)}
        for head in self._rank:
            for label in self._body(head):
                self.loops[label].append(head)

    def _body(self, head: str) -> set[str]:
        """The blocks of the loop that starts at a block. Empty if nothing jumps back to it."""
        body, pending = set[str](), [head]
        while pending:
            for before in self.predecessors[pending.pop()]:
                # A loop with a second way in must still lie within the loops around its head.
                is_inside = self._rank[before] >= self._rank[head] and self.loops[before] == self.loops[head]
                if is_inside and before not in body:
                    body.add(before)
                    pending.append(before)
        return body if head in body else set()


def _reverse_postorder(function: Function) -> list[Block]:
    by_label, entry = {block.label: block for block in function.blocks}, function.blocks[0]
    finished, seen, path = [], {entry.label}, [(entry, entry.successors)]
    while path:
        block, successors = path[-1]
        if not successors:
            finished.append(block)
            path.pop()
        elif (label := successors.pop()) not in seen:
            seen.add(label)
            path.append((by_label[label], by_label[label].successors))
    return finished[::-1]
