"""Give a fixed seed to a program that takes its seed from the clock or from the system.

A recording holds data that came from these seeds. So which expressions are replaced is part of its format, and is
decided by their spelling alone: to replace one too many does no harm, as original and port both get the same.
"""

import re
from collections.abc import Iterator

from xlate.cpp.edits import Edit, insertion
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.names import name_start
from xlate.cpp.tokens import END, Span, Tokens, is_identifier

_SEED = "20240229"
_SEEDING = re.compile(
    r"s(d)?rand\w*|mt19937\w*|minstd_rand0?|ranlux\w+|knuth_b|\w*random_engine|(cu|hip)rand_init|(?i:\w*seed\w*)"
)
_ENGINE = re.compile(r"mt19937\w*|minstd_rand0?|ranlux\w+|knuth_b|\w*random_engine")
_CLOCKS = frozenset("time clock getpid __rdtsc omp_get_wtime MPI_Wtime".split())
_FILLS = frozenset("time gettimeofday clock_gettime".split())
_DRAWS = frozenset("rand random drand48 lrand48".split())
_BOUNDS = (";", "{", "}", END, "")
_SCOPED = (".", "->", "::")


def seed_edits(program: Program, file: SourceFile) -> Iterator[Edit]:
    """Only a statement that seeds is changed, so that timers keep working."""
    tokens = file.tokens
    for index in tokens.find_all("random_device"):
        yield Edit(*tokens.extent((index, index + 1)), ("mt19937",), "seed")
    yield from _serial_draws(program, file)
    seeding = [index for index, text in enumerate(tokens.text) if _SEEDING.fullmatch(text)]
    if not seeding:
        return
    readings = _variables_that_read_a_clock(tokens)
    spans = {span for index in seeding for span in _clock_readings(tokens, _operand(tokens, index), readings)}
    reached = 0
    for first, stop in sorted(spans):
        if first >= reached and "\n" not in tokens.source_of((first, stop)):
            # `time(&now)` also has to set its argument.
            kept = "&" in tokens.text[first:stop]
            parts = ("((void)", tokens.extent((first, stop)), f", {_SEED})") if kept else (f" {_SEED} ",)
            yield Edit(*tokens.extent((first, stop)), parts, "seed")
            reached = stop


def _serial_draws(program: Program, file: SourceFile) -> Iterator[Edit]:
    """Threads that call `rand` get its numbers in another order each time, so such a loop runs on one."""
    tokens = file.tokens
    for directive in tokens.directives if tokens.find_any(_DRAWS) else ():
        words = tokens.text[directive.first : directive.last]
        if words[1:4] != ["pragma", "omp", "parallel"] or "if" in words:
            continue
        routine = program.routine_at(file, directive.first)
        statements = program.body(routine).statements() if routine else ()
        parallel = next((each for each in statements if each.first > directive.last and each.kind != "directive"), None)
        if parallel and not _DRAWS.isdisjoint(tokens.text[slice(*parallel.span)]):
            yield insertion(tokens.end(directive.last - 1), " if(0)", "seed")


def _operand(tokens: Tokens, index: int) -> Span:
    """What `srand(...)`, `seed = ...` or `mt19937 engine(...)` is given."""
    declares_engine = _ENGINE.fullmatch(tokens.text[index]) and is_identifier(tokens.at(index + 1))
    place = index + 2 if declares_engine else index + 1
    if tokens.at(place) in ("(", "{"):
        return place + 1, tokens.partner(place) or place
    return (place + 1, _expression_end(tokens, place + 1)) if tokens.at(place) == "=" else (place, place)


def _expression_end(tokens: Tokens, place: int) -> int:
    while tokens.at(place) not in (*_BOUNDS, ",", ")"):
        place = (tokens.partner(place) or place if tokens.text[place] in "([" else place) + 1
    return place


def _reading_at(tokens: Tokens, index: int) -> Span | None:
    """`time(NULL)`, or `clock::now().time_since_epoch().count()`, if `index` is the function's name."""
    text = tokens.text[index]
    if tokens.at(index + 1) != "(" or not (text in _CLOCKS or text == "now") or tokens.at(index - 1) in (".", "->"):
        return None
    return name_start(tokens, index), _with_members(tokens, (tokens.closer(index + 1) or index) + 1)


def _with_members(tokens: Tokens, stop: int) -> int:
    while tokens.at(stop) == ".":
        stop += 2
        stop = (tokens.partner(stop) or stop) + 1 if tokens.at(stop) == "(" else stop
    return stop


def _variables_that_read_a_clock(tokens: Tokens) -> set[str]:
    names: set[str] = set()
    for index, text in enumerate(tokens.text):
        if text in _FILLS and tokens.at(index + 1) == "(":
            inside = range(index, tokens.closer(index + 1) or index)
            names.update(tokens.at(place + 1) for place in inside if tokens.text[place] == "&")
        if span := _reading_at(tokens, index):
            first = span[0]
            first = tokens.partner(first - 1) or first if tokens.at(first - 1) == ")" else first  # a cast
            if tokens.at(first - 1) == "=":
                names.add(tokens.at(first - 2))
    return names


def _is_number(tokens: Tokens, span: Span) -> bool:
    words = tokens.text[slice(*span)]
    return "count" in words or not {"now", "time_since_epoch"} & set(words)


def _clock_readings(tokens: Tokens, operand: Span, variables: set[str]) -> Iterator[Span]:
    for index in range(*operand):
        span = _reading_at(tokens, index)
        if tokens.text[index] in variables and tokens.at(index - 1) not in (*_SCOPED, "&"):
            span = span or (index, _with_members(tokens, index + 1))
        if span and _is_number(tokens, span):
            yield span
        elif span and tokens.at(span[1]) == ")" and tokens.text[span[1] + 1 : span[1] + 3] == [".", "count"]:
            # duration_cast<...>(now().time_since_epoch()).count()
            first = tokens.angle_partner(span[0] - 2) if tokens.at(span[0] - 2) == ">" else None
            if first and tokens.at(first - 1) == "duration_cast":
                yield name_start(tokens, first - 1), _with_members(tokens, span[1] + 1)
