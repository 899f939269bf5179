"""Edits are ranges of the source. Nested edits compose; overlapping ones are an error."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from xlate.base.errors import XlateError
from xlate.cpp.tokens import Span


class Inside(NamedTuple):
    """The source that an edit with `encloses` replaces, with the edits inside it applied. It may go anywhere."""

    start: int
    end: int


Part = str | Span | Inside
"""New text, or a range of the source to keep, with the edits inside it applied."""


class Edit(NamedTuple):
    start: int
    end: int
    parts: tuple[Part, ...]
    rule: str
    encloses: bool = False
    """Whether another edit of the same range counts as inside this one. Insertions at its ends stay outside."""


def insertion(offset: int, text: str, rule: str) -> Edit:
    return Edit(offset, offset, (text,), rule)


class EditConflictError(XlateError):
    def __init__(self, first: Edit, second: Edit) -> None:
        super().__init__(f"the rules `{first.rule}` and `{second.rule}` both rewrite this code")
        self.offset = second.start


def apply_edits(source: str, edits: Iterable[Edit]) -> str:
    """`source` with `edits` applied. Insertions at one offset keep their order, and precede a replacement there."""
    ordered = sorted(edits, key=lambda edit: (edit.start, edit.start != edit.end, -edit.end, not edit.encloses))
    starts = [edit.start for edit in ordered]
    enclosing = {(edit.start, edit.end): place for place, edit in enumerate(ordered) if edit.encloses}
    out: list[str] = []

    def render(start: int, end: int, after: int, *, is_inside: bool = False) -> None:
        outer = None
        for place in range(max(bisect_left(starts, start), after), len(ordered)):
            edit = ordered[place]
            if edit.start > end or (edit.start == end and (edit.end > end or is_inside)):
                break
            if outer and edit.start < outer.end:
                if edit.end > outer.end or (edit[:2] == outer[:2] and not outer.encloses):
                    raise EditConflictError(outer, edit)
                continue
            out.append(source[start : edit.start])
            for part in edit.parts:
                if isinstance(part, str):
                    out.append(part)
                elif isinstance(part, Inside):
                    render(*part, enclosing[part] + 1, is_inside=True)
                else:
                    render(*part, place + 1)
            start, outer = edit.end, edit
        out.append(source[start:end])

    render(0, len(source), 0)
    return "".join(out)


def line_end(source: str) -> str:
    """The line end that `source` uses first."""
    return "\r\n" if source.endswith("\r", 0, max(source.find("\n"), 0)) else "\n"
