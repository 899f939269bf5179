"""Pair the brackets of a file in which `#if` branches and macros may open or close more than their share."""

from collections.abc import Iterable, Sequence

from msgspec import Struct, field

CLOSER = {"(": ")", "[": "]", "{": "}"}
OPENER = {closer: opener for opener, closer in CLOSER.items()}


class _Conditional(Struct):
    """An `#if` whose `#endif` has not come yet. Each of its branches starts from the same open brackets."""

    before: list[int]
    skips_first: bool
    """Whether it is `#if 0`, whose text need not be code at all."""
    outcomes: list[list[int]] = field(default_factory=list)
    """The brackets that are open at the end of each branch."""


def pair(texts: Sequence[str], places: Iterable[int], opener: str, directive_ends: dict[int, int]) -> dict[int, int]:
    """The partner of each bracket of one kind.

    `places` has, in order, those brackets and the `#` of each directive. `directive_ends` maps that `#` to the
    directive's last token. Where several branches each open the same block, all their brackets have its closer.
    """
    partners: dict[int, int] = {}
    twins: dict[int, list[int]] = {}
    pending: list[int] = []
    in_directive: list[int] = []
    conditionals: list[_Conditional] = []
    directive_end = -1
    for place in places:
        text = texts[place]
        stack = in_directive if place < directive_end else pending
        if text == opener:
            stack.append(place)
        elif text == "#":
            directive_end, in_directive = directive_ends[place], []
            pending = _after_directive(texts[place + 1 : min(place + 4, directive_end)], pending, conditionals, twins)
        elif stack:
            partners[place] = first = stack.pop()
            partners[first] = place
            for twin in twins.get(first, ()):
                partners[twin] = place
    return partners


def _after_directive(
    words: Sequence[str], pending: list[int], conditionals: list[_Conditional], twins: dict[int, list[int]]
) -> list[int]:
    """The brackets that are open after a directive that starts with `words`."""
    name = words[0] if words else ""
    if name in ("if", "ifdef", "ifndef"):
        conditionals.append(_Conditional(pending[:], list(words) == ["if", "0"]))
    elif conditionals and name.startswith("el"):
        conditionals[-1].outcomes.append(pending)
        return conditionals[-1].before[:]
    elif conditionals and name == "endif":
        ended = conditionals.pop()
        outcomes = [*ended.outcomes, pending]
        if ended.skips_first:
            del outcomes[0]
        chosen = next((outcome for outcome in outcomes if outcome != ended.before), ended.before)
        for outcome in (*ended.outcomes, pending):
            for own, other in zip(chosen, outcome, strict=False):
                if own != other and other not in ended.before:
                    twins.setdefault(own, []).append(other)
        return chosen
    return pending
