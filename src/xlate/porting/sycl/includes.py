"""Includes. CUDA's headers give way to one of the two that a port generates for itself."""

import re
from collections.abc import Collection, Iterable

from xlate.cpp.syntax import directives
from xlate.porting.draft import Draft, each_file
from xlate.porting.passes.include_edits import remove_include, replace_include
from xlate.porting.sycl import c_files
from xlate.rules.libraries import is_sycl_library
from xlate.rules.rules import as_source
from xlate.rules.unit import Unit

RUNTIME = "sycl_runtime.h"
KERNELS = "sycl_kernels.h"
PLACEHOLDER = "\x01"
"""Stands for the path of RUNTIME until the place of the file is known."""
_RULE = "include"
_STRING = re.compile(r'"([^"]*\.cuh?)"')


@each_file
def rewrite_includes(draft: Draft, unit: Unit) -> None:
    """A CUDA unit's includes of the runtime go, since it gets KERNELS at its top."""
    tokens, own_headers = unit.tokens, draft.program.files.own_includes(unit.file)
    covered = unit.file.path in draft.job.cuda_units
    guarded = directives.preamble_end(tokens) > 4
    for include in directives.includes(tokens):
        found = None if include.name in own_headers else unit.rules.for_include(include.name)
        if found is None:
            continue
        rule, rest = found
        unit.use(include.token, include.name, rule)
        if rule.to:
            replace_include(unit, include, rule, rule.to.replace("*", rest))
        elif rule.to == "" and not covered:
            unit.replace((include.token, include.token + 1), rule.id, f'"{PLACEHOLDER}"')
            unit.has_runtime = True
            covered = include.depth <= guarded
        elif rule.to == "":
            remove_include(unit, include, rule)


@each_file
def follow_renamed_files(draft: Draft, unit: Unit) -> None:
    """Includes whose file the build finds by a path of its own, and macros that hold a file's name."""
    tokens, moved = unit.tokens, {edit.start for edit in unit.edits}
    for directive in tokens.directives:
        index = directive.last - 1
        found = _STRING.fullmatch(tokens.text[index]) if directive.name in ("include", "define") else None
        new = draft.job.suffixes.get(found[1].rpartition("/")[2]) if found else None
        if found and new and tokens.start[index] + 1 not in moved:
            unit.replace((index, index + 1), _RULE, f'"{found[1].rpartition(".")[0]}{new}"')


def _hiding(macros: Iterable[str], lines: list[str]) -> list[str]:
    hide = [f'#ifdef {m}\n#pragma push_macro("{m}")\n#undef {m}\n#define XLATE_HIDDEN_{m}\n#endif' for m in macros]
    show = [f'#ifdef XLATE_HIDDEN_{m}\n#pragma pop_macro("{m}")\n#undef XLATE_HIDDEN_{m}\n#endif' for m in macros]
    return (
        ["// The program's own macros must not reach SYCL's headers.", *hide, "", *lines, "", *show] if hide else lines
    )


def runtime_header(headers: Iterable[str], macros: Collection[str], options: Iterable[str], has_c: bool) -> str:
    lines = _hiding(
        macros,
        [f'#include "{header}"' for header in sorted({"sycl/runtime.h", *headers}) if not is_sycl_library(header)],
    )
    lines[:0] = [f"#define {option}" for option in options]
    lines = [*_for_cxx(lines), f'#include "{c_files.HEADER}"'] if has_c else lines
    return "\n".join(["// SYCL, and the support headers that this program uses.", "#pragma once", "", *lines, ""])


def library_name(header: str) -> str:
    return "sycl_" + header.rpartition("/")[2]


def library_header(header: str, macros: Collection[str], has_c: bool) -> str:
    lines = _hiding(macros, [f'#include "{header}"'])
    return "\n".join(["#pragma once", "", f'#include "{RUNTIME}"', *(_for_cxx(lines) if has_c else lines), ""])


def _for_cxx(lines: list[str]) -> list[str]:
    return ["#ifdef __cplusplus", *lines, "#endif"]


def kernels_header(stand_ins: Collection[str], macros: Collection[str], own_headers: Iterable[str], has_c: bool) -> str:
    """The stand-ins may pass calls on to what `own_headers`, those of the user's rules, declare."""
    lines = [f'#include "{RUNTIME}"', *_hiding(macros, ['#include "sycl/kernels.h"'])]
    lines += [f'#include "{c_files.CALLS}"'] if has_c else []
    if stand_ins:
        lines += [
            *(f'#include "{as_source(header)}"' for header in sorted(own_headers)),
            "",
            "// The program has overloads or macros of these names. What those do not take is passed on.",
            *stand_ins,
        ]
    return "\n".join(["// For the files that have kernels or launch them.", "#pragma once", "", *lines, ""])
