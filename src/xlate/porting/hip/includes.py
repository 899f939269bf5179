"""Header names, and the place for the includes that a port adds."""

import re
from pathlib import Path

from xlate.cpp.syntax import directives
from xlate.porting.draft import Draft, each_file
from xlate.porting.passes.include_edits import remove_include, replace_include
from xlate.rules.unit import Unit

RUNTIME = "hip/hip_runtime.h"
# On NVIDIA, HIP's runtime header replaces `assert` with a faulty one, which only a later <assert.h> mends.
_STANDARD_HEADER = re.compile(r"(?!c?assert)([a-z_]+|(sys/)?(std\w+|string|math|time|unistd|limits|float|types)\.h)")
_NEEDS_CXX = re.compile(r"\bcurand\.h|\b(cudaMallocHost|__align__)\b")
_ALIGNED_VECTOR = re.compile(r"(u?(char|short|int|long|longlong)|float|double)[24]")


def _read_as_c(draft: Draft) -> set[Path]:
    return draft.project.reachable(draft.project.c_files)


@each_file
def add_c_types(draft: Draft, unit: Unit) -> None:
    """What CUDA declares for C, and HIP only for C++."""
    if unit.file.path not in draft.analysis(_read_as_c):
        return
    vectors = (word for word in unit.tokens.words if _ALIGNED_VECTOR.fullmatch(word))
    if _NEEDS_CXX.search(unit.tokens.source) or not all(map(draft.program.declared, vectors)):
        unit.headers.add("hip/c_types.h")


@each_file
def rewrite_includes(draft: Draft, unit: Unit) -> None:
    """Added includes go after that of the runtime, if only standard headers come before it."""
    tokens, own_headers = unit.tokens, draft.program.files.own_includes(unit.file)
    first, plain_so_far = directives.preamble_end(tokens), True
    for include in directives.includes(tokens):
        name = include.name
        found = None if name in own_headers else unit.rules.for_include(name)
        if found:
            rule, rest = found
            unit.use(include.token, name, rule)
            if rule.to:
                name = rule.to.replace("*", rest if rule.to.endswith("*") else rest.removesuffix(".cuh"))
                replace_include(unit, include, rule, name)
            elif rule.to == "":
                remove_include(unit, include, rule)
        plain_so_far &= include.token == first + 2 and not unit.has_runtime
        first = include.token + 2
        line_feed = tokens.source.find("\n", tokens.start[include.token + 1]) if plain_so_far else -1
        if name == RUNTIME and line_feed >= 0 and tokens.at(include.token + 1) == "\n":
            unit.includes_at, unit.has_runtime = line_feed + 1, True
        plain_so_far &= include.angled and _STANDARD_HEADER.fullmatch(name) is not None
