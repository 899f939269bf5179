"""Compare a port's output with that of several runs of the original."""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from xlate.checking.text.alignment import align
from xlate.checking.text.output import RESULT_WORD, Kind, Line
from xlate.checking.text.values import Behaviour, is_far, is_whole, real, reals_agree
from xlate.checking.variation import Cause, Runs, Tolerance, Variation

Text = list[Line]
_ERROR = re.compile(
    r"(?!\W*(\w+\W+)?(warn|note|info)).*\b(errors?|fail(ed|s|ure)?|fatal|invalid|illegal|abort\w*|exception|assert\w*"
    r"|out of memory|cannot|could not|unable)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Difference:
    """A line that differs. If only one side has it, the other side's is None."""

    number: int
    original: Line | None
    port: Line | None
    detail: str = ""
    source: str = ""
    """The file, if the line was not printed."""


@dataclass
class Comparison:
    """The outcome of comparing text: what differed, what agreed, and how many values were masked."""

    differences: list[Difference] = field(default_factory=list)
    compared: list[tuple[Line, list[str]]] = field(default_factory=list)
    """Each line that agreed, with the values in it that were compared."""
    timings: int = 0
    varying: int = 0
    presumed: int = 0
    """Of `timings`, those that differ in the port, and that only their words show to be timings."""
    extra: list[Line] = field(default_factory=list)
    """Lines that only the port has, and that are allowed."""

    def extend(self, other: "Comparison") -> None:
        self.differences += other.differences
        self.compared += other.compared
        self.timings += other.timings
        self.varying += other.varying
        self.presumed += other.presumed
        self.extra += other.extra


def _aligned(first: Text, second: Text) -> Iterator[tuple[int | None, int | None]]:
    return align([line.shape for line in first], [line.shape for line in second])


def _ranked_alike(model: Text, lines: Text) -> Text:
    """`lines`, with each table of timings in the order of the model's, since a program may rank them by speed."""

    def tables(text: Text) -> list[list[int]]:
        groups = itertools.groupby(range(len(text)), lambda index: _reports_speed(text[index]))
        return [sorted(group, key=lambda index: text[index].shape) for timed, group in groups if timed]

    ranked = list(lines)
    for ours, theirs in zip(tables(model), tables(lines), strict=False):
        if [model[i].shape for i in ours] == [lines[j].shape for j in theirs]:
            shift = min(theirs) - min(ours)
            for i, j in zip(ours, theirs, strict=True):
                ranked[shift + i] = lines[j]
    return ranked


def _changes(a: Line, b: Line) -> Iterator[int]:
    """The places at which two lines of one shape differ."""
    return (place for place, (x, y) in enumerate(zip(a.tokens, b.tokens, strict=True)) if x != y)


class Expectation:
    """What the original prints on one stream, and how each value in that behaves.

    The text is `vouched` for if the device data agrees, so that a difference in it is more likely one of rounding.
    """

    def __init__(self, texts: Runs[Text], tolerance: Tolerance, *, vouched: bool = False) -> None:
        self._tolerance, self._vouched = tolerance, vouched
        self._guesses, self._knows_clocks = tolerance.is_final and not texts.rounded, texts.with_fast_clocks is not None
        orders = {tuple(map(_stable_part, run)) for run in texts.plain}
        self._unordered = len(orders) > 1 and len({tuple(sorted(order)) for order in orders}) == 1
        self._lines = sorted(texts.plain[0], key=_stable_part) if self._unordered else texts.plain[0]
        self._values: dict[tuple[int, int], Behaviour] = defaultdict(Behaviour)
        self._varying_lines: set[int] = set()
        self._optional_shapes: set[tuple[str, ...]] = set()
        for run in texts.plain[1:]:
            self._add(Variation(Cause.SCHEDULE, dict(enumerate(self._lines)), (self._own_run(run),)))
        for variation in texts.rounded:
            self._add(variation.map(self._counterparts))
        if texts.with_fast_clocks is not None:
            for place in self._far_values(self._own_run(texts.with_fast_clocks, only_timings=True)):
                self._values[place].follows_clock = True
            for place in self._far_values(self._counterparts(texts.without_kernels or [])):
                self._values[place].follows_kernels = True

    def _in_order(self, lines: Text) -> Text:
        return sorted(lines, key=_stable_part) if self._unordered else _ranked_alike(self._lines, lines)

    def _counterparts(self, run: Text) -> dict[int, Line]:
        """The lines of a run that have the shape of the model's, by the index of those."""
        run = self._in_order(run)
        pairs = ((i, run[j]) for i, j in _aligned(self._lines, run) if i is not None and j is not None)
        return {i: line for i, line in pairs if line.shape == self._lines[i].shape}

    def _own_run(self, run: Text, *, only_timings: bool = False) -> dict[int, Line]:
        """As `_counterparts`. The lines that only one of the two has are then optional."""
        found = self._counterparts(run)
        paired = set(map(id, found.values()))
        left = {i: line for i, line in enumerate(self._lines) if i not in found}
        lone = [line for line in (*left.values(), *run) if id(line) not in paired]
        self._varying_lines.update(i for i, line in left.items() if _reports_speed(line) or not only_timings)
        self._optional_shapes.update(line.shape for line in lone if _reports_speed(line) or not only_timings)
        return found

    def _add(self, variation: Variation[dict[int, Line]]) -> None:
        for index in set(variation.base).intersection(*variation.moved):
            base, moved = variation.base[index], [run[index] for run in variation.moved]
            for place in {place for line in moved for place in _changes(base, line)}:
                tokens = Variation(variation.cause, base.tokens[place], tuple(line.tokens[place] for line in moved))
                is_real = any(line.kinds[place] is not Kind.EXACT for line in (base, *moved))
                self._values[index, place].add(tokens, Kind.REAL if is_real else Kind.EXACT)

    def _far_values(self, run: dict[int, Line]) -> Iterator[tuple[int, int]]:
        for index, line in run.items():
            own = self._lines[index]
            yield from (
                (index, place) for place in _changes(own, line) if is_far(own.tokens[place], line.tokens[place])
            )

    def compare(self, lines: Text, *, extra_lines_allowed: bool = False, source: str = "") -> Comparison:
        lines = self._in_order(lines)
        result, acts_on_its_speed = Comparison(), False
        for i, j in _aligned(self._lines, lines):
            own = None if i is None else self._lines[i]
            other = None if j is None else lines[j]
            number = (j or 0 if i is None else i) + 1
            if other and other.fails and not (own and own.fails):
                result.differences.append(Difference(number, own, other, "the port reports a failure"))
            elif i in self._varying_lines or (own is None and other and other.shape in self._optional_shapes):
                result.varying += 1
            elif i is not None and own and other and own.shape == other.shape:
                self._compare_values(i, own, other, result)
            elif own and other and _give_one_share(own, other):
                result.timings, acts_on_its_speed = result.timings + own.kinds.count(Kind.TIMING), True
            elif acts_on_its_speed and all(map(_reports_speed, filter(None, (own, other)))):
                result.varying += 1
            elif own or not other or not extra_lines_allowed:
                result.differences.append(Difference(number, own, other))
            elif _ERROR.match(other.text):
                result.differences.append(Difference(number, None, other, "only the port reports an error"))
            else:
                result.extra.append(other)
        result.differences = [replace(each, source=source) for each in result.differences]
        return result

    def _is_timing(self, token: str, kind: Kind, behaviour: Behaviour) -> bool:
        """Words decide unless the value stays when the clocks change, and changes with what the kernels compute."""
        if behaviour.follows_clock:
            return kind is Kind.TIMING or not behaviour.is_arbitrary
        is_result = behaviour.follows_kernels and not behaviour.is_arbitrary and 0 < abs(real(token) or 0) < math.inf
        return kind is Kind.TIMING and not is_result

    def _is_varying(self, token: str, behaviour: Behaviour) -> bool:
        if behaviour.is_arbitrary:
            return True
        # Without the clocks, a timing that no word names may be hiding among the values that vary only a little.
        unsure = not behaviour.is_repeatable and not self._knows_clocks and self._tolerance.is_final
        return self._vouched and (unsure or (behaviour.follows_rounding and not behaviour.stray))

    def _compare_values(self, index: int, own: Line, other: Line, result: Comparison) -> None:
        compared, wrong, steady = [], [], Behaviour()
        for place, (a, b, kind) in enumerate(zip(own.tokens, other.tokens, own.kinds, strict=True)):
            if kind is Kind.WORD:
                continue
            behaviour = self._values.get((index, place), steady)
            is_real = (kind, other.kinds[place]) != (Kind.EXACT, Kind.EXACT) and not (is_whole(a) and is_whole(b))
            if self._is_timing(a, kind, behaviour):
                result.timings += 1
                result.presumed += a != b and not (behaviour.follows_clock or behaviour.is_arbitrary)
            elif self._is_varying(a, behaviour):
                result.varying += 1
            elif a != b and not (
                is_real and reals_agree(a, b, behaviour, self._tolerance, guessed=self._guesses, vouched=self._vouched)
            ):
                wrong.append(f"{a} became {b}")
            elif behaviour.says_nothing(a):
                result.varying += 1
            else:
                compared.append(a)
        if wrong:
            more = f", and {len(wrong) - 1} more values differ" if len(wrong) > 1 else ""
            result.differences.append(Difference(index + 1, own, other, wrong[0] + more))
        else:
            result.compared.append((own, compared))


def _reports_speed(line: Line) -> bool:
    return Kind.TIMING in line.kinds and not (line.passes or line.fails or RESULT_WORD.search(line.text))


def _give_one_share(a: Line, b: Line) -> bool:
    """Whether two lines give a share of time, such as `overlap 30 %`, and differ only in the words after it."""
    values = [place for place, kind in enumerate(a.kinds) if kind is Kind.TIMING]
    stop = values[-1] + 2 if values else 0
    alike = _stable_part(a)[:stop] == _stable_part(b)[:stop] and a.tokens[stop - 1 : stop] == ("%",)
    return alike and _reports_speed(a) and _reports_speed(b) and Kind.REAL not in a.kinds + b.kinds


def _stable_part(line: Line) -> tuple[str, ...]:
    return tuple("#" if kind is Kind.TIMING else token for token, kind in zip(line.tokens, line.kinds, strict=True))
