"""Compare a port's output with that of several runs of the original."""

import difflib
import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from xlate.checking.text.output import RESULT_WORD, Kind, Line
from xlate.project.config import Settings

_MAX_ALIGNED = 4000
"""Beyond this many lines of differing shape, alignment would take too long, and lines are paired in order."""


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

    def extend(self, other: "Comparison") -> None:
        self.differences += other.differences
        self.compared += other.compared
        self.timings += other.timings
        self.varying += other.varying


def _align(first: Sequence[Line], second: Sequence[Line]) -> Iterator[tuple[int | None, int | None]]:
    """Pair the indices of lines of one shape, in order. Those left over pair with each other, then with None."""
    a, b = [line.shape for line in first], [line.shape for line in second]
    blocks: Sequence[tuple[str, int, int, int, int]] = [("", 0, len(a), 0, len(b))]
    if a != b and max(len(a), len(b)) <= _MAX_ALIGNED:
        blocks = difflib.SequenceMatcher(None, a, b, autojunk=False).get_opcodes()
    for _, i, i_stop, j, j_stop in blocks:
        for step in range(max(i_stop - i, j_stop - j)):
            yield i + step if i + step < i_stop else None, j + step if j + step < j_stop else None


def _ranked_alike(model: Sequence[Line], lines: Sequence[Line]) -> list[Line]:
    """`lines`, with each table of timings in the order of the model's, since a program may rank them by speed."""

    def tables(text: Sequence[Line]) -> list[list[int]]:
        groups = itertools.groupby(range(len(text)), lambda index: _reports_speed(text[index]))
        return [sorted(group, key=lambda index: text[index].shape) for timed, group in groups if timed]

    ranked = list(lines)
    for ours, theirs in zip(tables(model), tables(lines), strict=False):
        if [model[i].shape for i in ours] == [lines[j].shape for j in theirs]:
            for i, j in zip(ours, theirs, strict=True):
                ranked[min(theirs) + i - min(ours)] = lines[j]
    return ranked


def _agree(a: str, b: str, kinds: tuple[Kind, Kind], settings: Settings) -> bool:
    if a == b:
        return True
    if Kind.REAL not in kinds:
        return False
    try:
        x, y = float(a), float(b)
    except ValueError:
        return False
    if not (math.isfinite(x) and math.isfinite(y)):
        return x == y or (math.isnan(x) and math.isnan(y))
    return abs(x - y) <= settings.atol + settings.rtol * abs(x)


def _disagreements(a: Line, b: Line, settings: Settings) -> set[int]:
    """The places at which two lines of one shape differ, timings aside."""
    pairs = enumerate(zip(a.tokens, b.tokens, zip(a.kinds, b.kinds, strict=True), strict=True))
    return {
        place for place, (x, y, kinds) in pairs if kinds[0] is not Kind.TIMING and not _agree(x, y, kinds, settings)
    }


class Expectation:
    """What the original prints on one stream, and which parts of that vary between its own runs."""

    def __init__(self, runs: Sequence[list[Line]], settings: Settings) -> None:
        self._settings = settings
        sortings = [sorted(run, key=_stable_part) for run in runs]
        orders = {tuple(map(_stable_part, run)) for run in runs}
        self._unordered = len(orders) > 1 and len({tuple(map(_stable_part, run)) for run in sortings}) == 1
        self._lines, *others = sortings if self._unordered else runs
        self._varying_places: dict[int, set[int]] = defaultdict(set)
        self._varying_lines: set[int] = set()
        self._optional_shapes: set[tuple[str, ...]] = set()
        for other in (_ranked_alike(self._lines, run) for run in others):
            for i, j in _align(self._lines, other):
                if i is not None and j is not None and self._lines[i].shape == other[j].shape:
                    self._varying_places[i] |= _disagreements(self._lines[i], other[j], settings)
                    continue
                if i is not None:
                    self._varying_lines.add(i)
                self._optional_shapes.update(line.shape for line in _at(self._lines, i) + _at(other, j))

    def compare(self, lines: list[Line], *, extra_lines_allowed: bool = False, source: str = "") -> Comparison:
        lines = sorted(lines, key=_stable_part) if self._unordered else _ranked_alike(self._lines, lines)
        result, acts_on_its_speed = Comparison(), False
        for i, j in _align(self._lines, lines):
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
            elif own or not extra_lines_allowed:
                result.differences.append(Difference(number, own, other))
        result.differences = [replace(each, source=source) for each in result.differences]
        return result

    def _compare_values(self, index: int, own: Line, other: Line, result: Comparison) -> None:
        varying = self._varying_places.get(index, set())
        result.timings += own.kinds.count(Kind.TIMING)
        result.varying += len(varying)
        if wrong := sorted(_disagreements(own, other, self._settings) - varying):
            detail = f"{own.tokens[wrong[0]]} became {other.tokens[wrong[0]]}"
            more = f", and {len(wrong) - 1} more values differ" if len(wrong) > 1 else ""
            result.differences.append(Difference(index + 1, own, other, detail + more))
        else:
            places = (p for p, kind in enumerate(own.kinds) if kind in (Kind.EXACT, Kind.REAL) and p not in varying)
            result.compared.append((own, [own.tokens[place] for place in places]))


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


def _at(lines: Sequence[Line], index: int | None) -> list[Line]:
    return [] if index is None else [lines[index]]
