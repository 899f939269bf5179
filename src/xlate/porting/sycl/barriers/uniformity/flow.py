"""A graph of facts of the form "this may differ between threads", in which each fact follows from any of its sources.

A function is analysed once for all its callers. So that one caller's arguments do not reach another, a fact that holds
only because of what the function was `GIVEN` does not come out of it. The caller accounts for its own arguments.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable

Fact = Hashable
NEVER, GIVEN, OWN = 0, 1, 2
ALWAYS: Fact = "always"
"""A source that holds by itself."""

Passage = tuple[int, int, int]
"""What arrives over an edge, for each level of its source."""
AS_IT_IS: Passage = (NEVER, GIVEN, OWN)
INTO_CALLEE: Passage = (NEVER, GIVEN, GIVEN)
OUT_OF_CALLEE: Passage = (NEVER, NEVER, OWN)
CAPTURED: Passage = (NEVER, OWN, OWN)
"""For a variable that a lambda or a macro shares with the code around it."""


class Flow:
    """Each edge is followed at most twice, so the work is linear in their number."""

    def __init__(self) -> None:
        self._levels: dict[Fact, int] = {ALWAYS: OWN}
        self._edges: dict[Fact, list[tuple[Fact, Passage]]] = defaultdict(list)
        self._waiting: dict[Fact, list[tuple[Fact, Fact]]] = defaultdict(list)

    def holds(self, fact: Fact) -> bool:
        return fact in self._levels

    def add(self, target: Fact, sources: Iterable[Fact], passage: Passage = AS_IT_IS) -> None:
        for source in sources:
            self._edges[source].append((target, passage))
            if source in self._levels:
                self._raise(target, passage[self._levels[source]])

    def add_if(self, condition: Fact, target: Fact, source: Fact) -> None:
        """An edge that is there once `condition` holds."""
        if self.holds(condition):
            self.add(target, [source])
        else:
            self._waiting[condition].append((target, source))

    def _raise(self, first: Fact, first_level: int) -> None:
        pending = [(first, first_level)]
        while pending:
            fact, level = pending.pop()
            if level > self._levels.get(fact, NEVER):
                self._levels[fact] = level
                pending += ((target, passage[level]) for target, passage in self._edges.get(fact, ()))
                for target, source in self._waiting.pop(fact, ()):
                    self._edges[source].append((target, AS_IT_IS))
                    pending.append((target, self._levels.get(source, NEVER)))
