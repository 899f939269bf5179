"""Tables as CSV, Markdown and plain text, with users' text escaped for each."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from xlate.base.words import printable


def to_csv(titles: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table as CSV. A text that a spreadsheet would take for a formula gets an apostrophe."""

    def cell(value: object) -> object:
        if isinstance(value, bool):
            return str(value).lower()
        if not isinstance(value, str):
            return value
        is_formula = value.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{printable(value)}" if is_formula else printable(value)

    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n").writerows([titles, *(list(map(cell, row)) for row in rows)])
    return stream.getvalue()


def markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$@#!]|(?<=\w):(?=[/\w])", r"\\\g<0>", " ".join(printable(text).split()))


def markdown_table(titles: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [titles, ["---"] * len(titles), *([markdown(str(cell)) for cell in row] for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def columns(titles: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table in plain text. Numbers stand to the right."""
    listed = list(rows)
    cells = [list(titles), *([printable(str(cell)).replace("\n", " ") for cell in row] for row in listed)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    numeric = [all(isinstance(row[n], int | float) for row in listed) for n in range(len(titles))]
    lines = (
        "  ".join(c.rjust(w) if right else c.ljust(w) for c, w, right in zip(row, widths, numeric, strict=True))
        for row in cells
    )
    return "".join(f"{line.rstrip()}\n" for line in lines)
