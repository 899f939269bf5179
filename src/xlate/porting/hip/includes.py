"""Header names, and the place for the includes that a port adds."""

import re
from collections.abc import Collection
from typing import NamedTuple

from xlate.cpp.syntax import directives
from xlate.porting.passes.include_edits import remove_include, replace_include
from xlate.rules.unit import Unit

RUNTIME = "hip/hip_runtime.h"
# On NVIDIA, HIP's runtime header replaces `assert` with a faulty one, which only a later <assert.h> mends.
_STANDARD_HEADER = re.compile(r"(?!c?assert)([a-z_]+|(sys/)?(std\w+|string|math|time|unistd|limits|float|types)\.h)")


class IncludePoint(NamedTuple):
    offset: int
    """The start of the line before which includes can be added."""
    has_runtime: bool
    """Whether the runtime's header is included above it."""


def rewrite_includes(unit: Unit, own_headers: Collection[str]) -> IncludePoint:
    tokens = unit.tokens
    first = directives.preamble_end(tokens)
    point, plain_so_far = IncludePoint(directives.top_of_file(tokens), False), True
    for include in directives.includes(tokens):
        name = include.name
        found = None if name in own_headers else unit.rules.for_include(name)
        if found:
            rule, rest = found
            unit.use(include.token, name, rule)
            if rule.to:
                name = rule.to.replace("*", rest.removesuffix(".cuh"))
                replace_include(unit, include, rule, name)
            elif rule.to == "":
                remove_include(unit, include, rule)
        plain_so_far &= include.token == first + 2 and not point.has_runtime
        first = include.token + 2
        line_feed = tokens.source.find("\n", tokens.start[include.token + 1]) if plain_so_far else -1
        if name == RUNTIME and line_feed >= 0 and tokens.at(include.token + 1) == "\n":
            point = IncludePoint(line_feed + 1, True)
        plain_so_far &= include.angled and _STANDARD_HEADER.fullmatch(name) is not None
    return point
