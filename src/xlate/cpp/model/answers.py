"""What the model says when it is asked: one thing, one of several, or that it does not know."""

from collections.abc import Callable, Hashable, Iterable
from typing import Generic, Literal, TypeVar

import msgspec

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")
_MAX_DEPTH = 40


class Answer(msgspec.Struct, Generic[T], frozen=True):
    """An analysis must hold for every candidate, and for anything else too if the answer is open."""

    candidates: tuple[T, ...] = ()
    is_open: bool = False
    """Whether it may be none of the candidates: something from a library's header, or beyond the model."""

    @property
    def resolved(self) -> T | None:
        """The one thing that it certainly is."""
        return self.candidates[0] if len(self.candidates) == 1 and not self.is_open else None

    @property
    def status(self) -> Literal["resolved", "ambiguous", "unknown"]:
        if self.is_open or not self.candidates:
            return "unknown"
        return "resolved" if len(self.candidates) == 1 else "ambiguous"


def any_of(answers: Iterable[Answer[T]]) -> Answer[T]:
    """The answer if any one of `answers` may apply. It is open if there is none."""
    listed = list(answers)
    if len(listed) == 1:
        return listed[0]
    candidates: list[T] = []
    is_open = not listed
    for answer in listed:
        candidates += answer.candidates
        is_open |= answer.is_open
    return Answer(tuple(dict.fromkeys(candidates)), is_open)


class Memo(Generic[K, T]):
    """Keeps answers. A question that depends on itself, or on too long a chain of others, is left open."""

    def __init__(self) -> None:
        self._known: dict[K, Answer[T]] = {}
        self._depth = 0

    def __contains__(self, key: K) -> bool:
        return key in self._known

    def get(self, key: K, work_out: Callable[[K], Answer[T]]) -> Answer[T]:
        if (known := self._known.get(key)) is not None:
            return known
        if self._depth > _MAX_DEPTH:
            return Answer(is_open=True)
        self._known[key] = Answer(is_open=True)
        self._depth += 1
        try:
            answer = self._known[key] = work_out(key)
        finally:
            self._depth -= 1
        return answer
