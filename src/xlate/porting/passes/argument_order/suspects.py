"""The places where the order of evaluation may matter, going by tokens and names. Only those are worth their types."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from xlate.base.ranges import Ranges
from xlate.cpp.model.program import Program
from xlate.cpp.syntax.directives import Macro
from xlate.cpp.syntax.expressions import ASSIGNMENTS
from xlate.cpp.syntax.names import FUNDAMENTAL, closes_angles, ends_operand, is_name
from xlate.cpp.syntax.shapes import device_bodies
from xlate.cpp.tokens import END, Span, Tokens, is_identifier
from xlate.porting.passes.argument_order.footprints import STEPS, Footprints

_ARITHMETIC = frozenset("+ - * / % & | ^ == !=".split())
_SEQUENCING = frozenset("&& || ? : << >> , ; return else".split()) | ASSIGNMENTS
_PUNCTUATION = _ARITHMETIC | _SEQUENCING | {"(", "[", "{"}
_BEFORE_STATEMENT = frozenset({*FUNDAMENTAL, "define", "else", ";", "{", "}"})
_HEADS = frozenset("if while for switch".split())


class Suspects:
    def __init__(self, program: Program) -> None:
        self._program, self._footprints = program, Footprints(program)

    def of(self, tokens: Tokens) -> Iterator[int]:
        """The tokens that may write something, and that have an operand beside them which may care."""
        texts, macros, is_harmless = tokens.text, self._program.files.macros, self._footprints.is_harmless
        # Only what is inside an expression counts. The commonest statement is one call.
        calls = (index - 1 for index in tokens.find_all("(") if texts[index - 2] not in _BEFORE_STATEMENT)
        found = {index for index in calls if not is_harmless(texts[index]) and not _follows_type(tokens, index)}
        bare = (name for name in macros.keys() & tokens.words if any(_has_call(each) for _, each in macros[name]))
        found.update(tokens.find_any(bare))
        found.update(index for index in tokens.find_any(STEPS) if texts[index - 2] != ";" != texts[index - 1])
        found.update(index for index in tokens.find_any(ASSIGNMENTS) if _is_in_argument(tokens, index))
        if not found:
            return
        on_device = _only_on_device(tokens)
        writers, semicolons, stop = sorted(each for each in found if not on_device.holds(each)), tokens.find_all(";"), 0
        for index in (each for each in writers if each >= stop):
            first, stop = _statement_around(tokens, semicolons, index)
            inside = _between(writers, (first, stop))
            before = texts[first : max(inside, default=first)]
            if "(" in before or not _ARITHMETIC.isdisjoint(before):
                for operands in _unordered(tokens, (first, stop), inside):
                    if self._may_be_contested(tokens, operands):
                        yield from self._rivals(tokens, operands, inside)

    def _rivals(self, tokens: Tokens, operands: list[Span], writers: list[int]) -> Iterator[int]:
        """A writer in one of the operands, if another uses a name that it writes."""
        inside, is_list = [_between(writers, span) for span in operands], tokens.text[operands[0][1]] == ","
        # Names count in a list of arguments, and in `variable + call()`. Elsewhere only another writer is a rival.
        is_named = is_list or operands[0][1] == operands[0][0] + 1
        named = [is_named and any(map(self._may_change, tokens.text[slice(*span)])) for span in operands]
        if not any(inside) or sum(bool(each) or has_name for each, has_name in zip(inside, named, strict=True)) < 2:
            return
        spelled = Counter(text for each in inside for text in {_call_text(tokens, index) for index in each})
        footprints = {
            index: self._footprints.of(tokens, index, is_repeated=spelled[_call_text(tokens, index)] > 1)
            for each in inside
            for index in each
        }
        for place, found in enumerate(inside):
            for index in (each for each in found if footprints[each].writes):
                others = [other for other in range(len(operands)) if other != place]
                used = [footprints[each].uses for other in others for each in inside[other]]
                if is_list or (place and operands[0][1] == operands[0][0] + 1):
                    used += [frozenset(tokens.text[slice(*operands[other])]) for other in others]
                if not all(map(footprints[index].writes.isdisjoint, used)):
                    yield index
                    return

    def _may_change(self, word: str) -> bool:
        """Whether a word is a name, and not that of a macro for a number."""
        macros = self._program.files.macros.get(word)
        return any(is_name(each) for _, macro in macros for each in macro.body) if macros else is_name(word)

    def _may_be_contested(self, tokens: Tokens, operands: list[Span]) -> bool:
        """Whether compilers may differ on some operands. They agree on most arithmetic with built-in operators."""
        first, stop = operands[0]
        if tokens.text[stop] == ",":
            macros = self._program.files.macros.get(tokens.text[first - 2], ())
            return not macros or any({";", "if"}.isdisjoint(macro.body) for _, macro in macros)
        if tokens.text[first] == "-" or (stop == first + 1 and len(operands) == 2):
            return True
        return self._program.calls.has_operators or "string" in tokens.words or "complex" in tokens.words


def _only_on_device(tokens: Tokens) -> Ranges:
    """The functions that say `__global__`, or `__device__` with nothing near it that might be `__host__`."""
    heads = ((span, tokens.text[max(span[0] - 3, 0) : span[0] + 4]) for span in device_bodies(tokens))
    return Ranges(span for span, head in heads if not any("host" in word.lower() for word in head))


def _has_call(macro: Macro) -> bool:
    """Whether a macro without parameters makes a call or a step."""
    pairs = pairwise(macro.body) if macro.parameters is None else ()
    return any((after == "(" and is_name(before)) or before in STEPS or after in STEPS for before, after in pairs)


def _follows_type(tokens: Tokens, index: int) -> bool:
    """Whether a name is like that in `const node *find(` at the start of a statement, which is no call."""
    place = index - 1
    if tokens.at(place) not in ("*", "&"):
        return False
    while tokens.at(place) in ("*", "&", "::") or (is_identifier(tokens.at(place)) and tokens.text[place] != "return"):
        place -= 1
    return tokens.at(place) in ("", ";", "}", END)


def _is_in_argument(tokens: Tokens, assignment: int) -> bool:
    """Whether an assignment is like that in `f(x = 1, y)` or `f(y, x = 1)`."""
    before = tokens.text[assignment - 2]
    return (before == "(" and tokens.text[assignment - 3] != "for") or (
        before == "," and tokens.at(assignment + 2) == ")"
    )


def _statement_around(tokens: Tokens, semicolons: list[int], index: int) -> Span:
    """From the last `;` or `) {` to the next, or a directive."""
    if directive := tokens.directive_of(index):
        has_parameters = tokens.source.startswith("(", tokens.end(directive.first + 2))
        closer = tokens.closer(directive.first + 3) if has_parameters and directive.name == "define" else None
        return (closer or directive.first + 2) + 1, directive.last
    place = bisect_right(semicolons, index)
    first, stop = (
        semicolons[place - 1] + 1 if place else 0,
        semicolons[place] if place < len(semicolons) else len(tokens),
    )
    if "{" in tokens.text[first:stop]:
        bodies = [each for each in range(first + 1, stop) if tokens.text[each] == "{" and tokens.text[each - 1] == ")"]
        first = max([first, *(each for each in bodies if each < index)])
        stop = min([stop, *(each for each in bodies if each > index)])
    return first, stop


def _call_text(tokens: Tokens, index: int) -> tuple[str, ...]:
    """The tokens of a call, from its object on."""
    first = index
    while tokens.at(first - 1) in (".", "->"):
        first -= 2
    return tuple(tokens.text[first : (tokens.closer(index + 1) or index) + 1])


def _between(indices: list[int], span: Span) -> list[int]:
    return indices[bisect_left(indices, span[0]) : bisect_left(indices, span[1])]


def _unordered(tokens: Tokens, statement: Span, writers: list[int]) -> Iterator[list[Span]]:
    """The lists of arguments around some writers, and the runs of operands with only arithmetic between them."""
    texts, pending = tokens.text, [statement]
    while pending:
        first, stop = pending.pop()
        arguments, operands, place = list[Span](), list[Span](), first
        argument = operand = first
        while place <= stop:
            text = texts[place] if place < stop else ","
            if text not in _PUNCTUATION:
                place += 1
                continue
            closer = tokens.closer(place) if text in ("(", "[", "{") else None
            if closer is not None and closer < stop:
                pending += [(place + 1, closer)] if _between(writers, (place + 1, closer)) else []
                text, place = ";" if texts[place - 1] in _HEADS else "", closer
            if text in _SEQUENCING or (text in _ARITHMETIC and ends_operand(texts[place - 1])):
                operands.append((operand, place))
                operand = place + 1
            if text in _SEQUENCING:
                yield from [operands] if len(operands) > 1 else []
                operands = []
            if text == ",":
                arguments.append((argument, place))
                argument = place + 1
            place += 1
        if (
            len(arguments) > 1
            and first - 2 >= statement[0]
            and tokens.at(first - 1) == "("
            and (ends_operand(texts[first - 2]) or closes_angles(texts[first - 2]))
        ):
            yield arguments
