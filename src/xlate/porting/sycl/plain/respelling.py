"""What the passes in this folder share: taking a rename back, and declaring a variable for the new spelling."""

from bisect import bisect_left, bisect_right

from xlate.cpp.edits import Edit
from xlate.cpp.model.reading.entities import Function
from xlate.cpp.syntax.names import enclosing_calls
from xlate.cpp.syntax.statements import Statement
from xlate.cpp.tokens import Span, Tokens
from xlate.porting.draft import Draft
from xlate.rules.unit import Unit

RULE = "plain-sycl"


class Respelling:
    """The changes to one file. Call `finish` after the last."""

    def __init__(self, unit: Unit) -> None:
        self._unit, self._tokens = unit, unit.tokens
        self._by_start = {edit.start: edit for edit in unit.edits if edit.end > edit.start}
        self._bounds = sorted((offset, place) for place, edit in enumerate(unit.edits) for offset in edit[:2])
        self._taken_back: set[int] = set()
        self._declarations: list[Edit] = []

    def is_renamed(self, index: int, to: str) -> bool:
        """Whether the rules have taken the name at a token for CUDA's, and its new text starts with `to`."""
        edit = self._by_start.get(self._tokens.start[index])
        return edit is not None and len(edit.parts) > 0 and str(edit.parts[0]).startswith(to)

    def _inside(self, span: Span) -> list[Edit]:
        """The edits that start or end among some tokens, but for insertions before and after them."""
        start, end = self._tokens.extent(span)
        bounds = self._bounds[
            bisect_left(self._bounds, (start, 0)) : bisect_right(self._bounds, (end, len(self._bounds)))
        ]
        edits = (self._unit.edits[place] for _, place in bounds)
        return [edit for edit in edits if edit.start < end and edit.end > start and not _surrounds(edit, start, end)]

    def is_untouched(self, span: Span) -> bool:
        return not self._inside(span)

    def has_only_renames(self, span: Span) -> bool:
        """Whether no pass has done more to some tokens than to give names new texts."""
        is_rename = (e.end > e.start and len(e.parts) == 1 and isinstance(e.parts[0], str) for e in self._inside(span))
        return all(is_rename) and not self._tokens.directives_in(span)

    def replace(self, span: Span, text: str, *, up_to_next: bool = False) -> None:
        """The comments among the tokens follow the new text. With `up_to_next` the blanks after them go too."""
        tokens = self._tokens
        self._taken_back.update(map(id, self._inside(span)))
        gaps = (tokens.source[tokens.end(index - 1) : tokens.start[index]] for index in range(span[0] + 1, span[1]))
        start, end = tokens.extent(span)
        if up_to_next and not tokens.source[end : tokens.start[span[1]]].strip(" \t"):
            end = tokens.start[span[1]]
        self._unit.edits.append(Edit(start, end, (text, *filter(str.strip, gaps)), RULE))

    def declare(self, function: Function, text: str, used_at: int | None = None) -> None:
        """Put a declaration before a function's first statement, or before the one that has the token `used_at`."""
        file, body = self._unit.file, self._unit.program.body(function)
        block = body.block
        user = next((each for each in block.children if used_at is None or used_at <= each.last), block)
        is_always_read = "goto" not in body.words and file.branches(block.first) == file.branches(user.first)
        if user.kind == "directive" or not is_always_read or not stands_alone(self._tokens, user):
            first = next((each.first for each in block.children if each.kind != "directive"), block.first)
            offset, text = self._tokens.end(block.first), file.new_line(first) + text
        else:
            offset = self._tokens.start[user.first]
            starts_line = "\n" in self._tokens.source[self._tokens.end(user.first - 1) : offset]
            text += file.new_line(user.first) if starts_line else " "
        self._declarations.append(Edit(offset, offset, (text,), RULE))

    def finish(self) -> None:
        """The declarations come first, and so stay outside what other passes wrap around a statement."""
        self._unit.edits[:] = [*self._declarations, *(e for e in self._unit.edits if id(e) not in self._taken_back)]


def _surrounds(edit: Edit, start: int, end: int) -> bool:
    return edit.start <= start and end <= edit.end and (edit.encloses or edit.end - edit.start > end - start)


def stands_alone(tokens: Tokens, statement: Statement) -> bool:
    """Whether no pragma and no macro before a statement governs it."""
    return tokens.at(statement.first - 1) in (";", "{", "}")


def function_around(unit: Unit, index: int) -> Function | None:
    """The function in whose body a token stands. None in a lambda, and in a macro or the arguments of one."""
    program, file = unit.program, unit.file
    function = None if file.is_dead(index) or file.tokens.directive_of(index) else program.routine_at(file, index)
    if not isinstance(function, Function) or not function.declaration or not function.signature.body:
        return None
    brace = function.signature.body[0]
    in_macro = any(file.tokens.text[callee] in program.files.macros for callee in enclosing_calls(file.tokens, index))
    if in_macro or function.other_head or "constexpr" in function.words or file.tokens.text[brace] != "{":
        return None
    around_brace = file.branches(brace)
    return function if brace < index and file.branches(index)[: len(around_brace)] == around_brace else None


def free_name(draft: Draft, function: Function, *choices: str) -> str | None:
    """The first that would hide nothing from a function, nor from the macros that it may use."""
    program = draft.program
    taken = program.body(function).words | {each.name for each in function.parameters}
    in_macros = draft.analysis(_words_of_macros)
    return next((name for name in choices if name not in taken and name not in in_macros), None)


def _words_of_macros(draft: Draft) -> set[str]:
    macros = [macro for file in draft.program.files for macro in file.macros]
    free = (word for macro in macros for word in (macro.name, *macro.body) if word not in (macro.parameters or ()))
    return {*free, *draft.project.defined_macros}


def is_whole_program(draft: Draft) -> bool:
    """Whether the project has a `main`. A library's users may have streams and launches of their own."""
    return any(isinstance(each, Function) and each.is_defined for each in draft.program.names.outer("main"))
