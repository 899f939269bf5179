"""C stays C. What it reads gets names without scopes, which `xlate_support/sycl_c.h` declares for both languages."""

import functools
import re
from collections.abc import Collection, Iterator

from xlate.base.catalogue import c_interface, names
from xlate.base.catalogue.c_interface import Declaration
from xlate.base.catalogue.libraries import libraries
from xlate.base.diagnostics import Code
from xlate.cpp.model.reading.source import SourceFile
from xlate.porting.draft import Draft

HEADER = "sycl_c.h"
CALLS = "sycl_c_calls.h"
"""It defines the functions that C calls."""
SHARED = ("common/device_properties.h", "common/c_vectors.h")
"""The support headers that C reads."""
_FOR_CXX = frozenset({"__cplusplus", "__CUDACC__", "__NVCC__", "__CUDA_ARCH__"})
_TYPES = {"cudaError": "cudaError_t"}


@functools.cache
def _in_cxx(name: str) -> str | None:
    row = names.row(name)
    return row.new_name("sycl") if row else None


def _flat(scoped: str) -> str:
    return re.sub(r"\W+", "_", scoped).rstrip("_")


def _in_c(name: str) -> str | None:
    scoped = _in_cxx(name)
    return scoped and _flat(scoped)


@functools.cache
def _declared() -> dict[str, Declaration]:
    """By the names that C++ has."""
    found = {_in_cxx(name): each for each in c_interface.declarations() for name in each.names}
    found |= {_in_cxx(tag): found[_in_cxx(name)] for tag, name in _TYPES.items()}
    return {name: each for name, each in found.items() if name}


class CFiles:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.used: set[str] = set()
        """The names of the interface, as C++ has them."""
        self.needs_cxx = draft.project.compiles_all_as_cuda
        """Whether the C files are compiled as C++: because the original does so, or they use something else."""

    def flatten(self) -> None:
        project = self._draft.project
        read = project.reachable(set(project.c_files) - self._draft.job.cuda_units)
        units = [unit for unit in self._draft.units if unit.file.path in read]
        if not any(unit.has_runtime for unit in units):
            return  # C includes nothing of CUDA's, so only the files with kernels use these names
        for unit in units:
            for edit in unit.edits:
                index, text = (
                    unit.tokens.index_at(edit.start),
                    "".join(part for part in edit.parts if isinstance(part, str)),
                )
                if "xlate::" in text and text not in _declared() and not self.needs_cxx and _is_c(unit.file, index):
                    self.needs_cxx = True
                    reason = f"`{unit.tokens.at(index)}` is not in the interface for C, so C files are compiled as C++"
                    unit.report(
                        index,
                        Code.UNSUPPORTED_IN_C,
                        reason,
                        "Move this to a C++ file, or check that they mean the same.",
                    )
        for unit in () if self.needs_cxx else units:
            for place, edit in enumerate(unit.edits):
                if len(edit.parts) == 1 and isinstance(name := edit.parts[0], str) and name in _declared():
                    self.used.add(name)
                    unit.edits[place] = edit._replace(parts=(_flat(name),))


def keep_c(draft: Draft) -> None:
    draft.analysis(CFiles).flatten()


def _is_c(file: SourceFile, index: int) -> bool:
    """Whether a C compiler may read a token. A macro counts where it is used."""
    openings = filter(None, (file.tokens.directive_at(opening) for opening, _ in file.branches(index)))
    is_guarded = any(not _FOR_CXX.isdisjoint(file.tokens.text[each.first : each.last]) for each in openings)
    return not (is_guarded or file.is_dead(index) or (file.path.suffix != ".c" and file.macro_at(index)))


def _needed(used: Collection[str]) -> list[Declaration]:
    """The functions that are used, and all types of their libraries and of the runtime."""
    chosen = {_declared()[name] for name in used}
    families = {"runtime", *(each.family for each in chosen)}
    is_type = (each for each in c_interface.declarations() if each.family in families)
    return [each for each in is_type if each in chosen or not each.text.endswith(");")]


def library_headers(used: Collection[str]) -> list[str]:
    families = dict.fromkeys(each.family for each in _needed(used) if each.family != "runtime")
    return [libraries()[family].include[0].sycl.header for family in families]


def header(used: Collection[str]) -> str:
    aliases = {_flat(name): name for name in sorted(used)}
    tags = (f"#define {_in_c(tag)} {_in_c(name)}" for tag, name in _TYPES.items() if _in_c(tag) != _in_c(name))
    lines = [
        *(
            "// What C files use of the runtime and the libraries. C++ has the same under names with scopes.",
            "#pragma once",
            "",
        ),
        *("#ifdef __cplusplus", *(f"#define {flat} {name}" for flat, name in aliases.items()), "#else"),
        *(f"#include <{name}.h>" for name in ("limits", "stddef", "stdint", "stdlib")),  # as CUDA's headers do
        *(*(f'#include "{name}"' for name in SHARED), *tags),
        *c_interface.for_c(_needed(used), _in_c),
        "#endif",
    ]
    return "\n".join([*lines, ""])


def calls(used: Collection[str], includes: Collection[str]) -> Iterator[str]:
    yield from (
        "// The functions that C files call.",
        "#pragma once",
        "",
        *(f'#include "{name}"' for name in includes),
        "",
    )
    yield from ("#ifndef __SYCL_DEVICE_ONLY__", *c_interface.for_cxx(_needed(used), _in_cxx, _in_c), "#endif", "")
