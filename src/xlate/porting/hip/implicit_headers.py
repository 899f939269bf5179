"""Add the standard headers that a program got from nvcc or from CUDA's headers, and does not get from HIP."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

from xlate.base.locations import RULES
from xlate.base.tables import table_rows
from xlate.cpp.edits import line_end
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax import directives
from xlate.porting.draft import Draft, each_file
from xlate.project import projects
from xlate.rules.unit import Unit


class _Header(NamedTuple):
    """A row of rules/hip/implicit.tsv."""

    name: str
    alike: frozenset[str]
    names: frozenset[str]
    only_called: frozenset[str]


@functools.cache
def _headers() -> list[_Header]:
    return [
        _Header(
            name,
            frozenset([name, *alike.split()]),
            frozenset(names.replace("(", "").split()),
            frozenset(each[:-1] for each in names.split() if each.endswith("(")),
        )
        for name, alike, names in table_rows(RULES / "hip" / "implicit.tsv")
    ]


@each_file
def add_implicit_headers(draft: Draft, unit: Unit) -> None:
    """A file that is compiled includes such a header, if it or one of its own headers uses it before asking for it."""
    file, tokens = unit.file, unit.tokens
    is_cuda = file.path in draft.job.cuda_units
    if not is_cuda and file.path.suffix.lower() not in projects.HOST_UNITS:
        return
    for header in _headers():
        has_cuda = is_cuda
        for included in _includes_and_uses(draft, file, header, set()):
            if included in header.alike:
                break
            if included is None and has_cuda:
                place = directives.top_of_file(tokens) if unit.includes_at is None else unit.includes_at
                unit.insert(place, "implicit-header", f"#include <{header.name}>{line_end(tokens.source)}")
                break
            has_cuda = has_cuda or bool(included and unit.rules.for_include(included))


def _includes_and_uses(
    draft: Draft, file: SourceFile, header: _Header, seen: set[SourceFile], *, certain: bool = True
) -> Iterator[str | None]:
    """In the order of compilation: the name of each library header that is included, and None for a use of `header`.

    An include of `header` itself counts only where no condition can leave it out.
    """
    seen.add(file)
    own, guard_depth = draft.program.files.own_includes(file), directives.preamble_end(file.tokens) > 4
    first_use = next((index for index in file.tokens.find_any(header.names) if _is_use(file, index, header)), None)
    for include in file.includes:
        if first_use is not None and first_use < include.token:
            yield None
        always = certain and include.depth <= guard_depth
        if include.name not in own:
            if always or include.name not in header.alike:
                yield include.name
        elif (inner := draft.program.files.at(own[include.name])) and inner not in seen:
            yield from _includes_and_uses(draft, inner, header, seen, certain=always)
    if first_use is not None:
        yield None


def _is_use(file: SourceFile, index: int, header: _Header) -> bool:
    tokens = file.tokens
    if tokens.at(index - 1) in (".", "->") or file.is_dead(index):
        return False
    return tokens.text[index] not in header.only_called or tokens.at(index + 1) == "("
