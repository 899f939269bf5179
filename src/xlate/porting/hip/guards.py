"""Keep a program's tests for a HIP compiler false, so that the port takes the branches that CUDA took.

Those other branches were never compiled in the original, and code written for 64 lanes would not agree with the
32-lane warps of the port.
"""

from xlate.cpp.model.reading.source import HIP_COMPILER_MACROS
from xlate.porting.draft import Draft, each_file
from xlate.project import projects
from xlate.rules.unit import Unit

_CUDA_COMPILER = frozenset({"__CUDACC__", "__NVCC__"})


def _is_host_only(draft: Draft, unit: Unit) -> bool:
    """Whether a file is C++ that nvcc hands to the host compiler, and hipcc does not. Only a Makefile tells."""
    has_makefile = bool(draft.project.make_files) and not draft.project.configure_scripts
    return has_makefile and not unit.compiled_as_cuda and unit.file.path.suffix.lower() in projects.HOST_UNITS


@each_file
def keep_cuda_branches(draft: Draft, unit: Unit) -> None:
    tokens, host_only = unit.tokens, _is_host_only(draft, unit)
    if host_only:
        unit.settled.update(index for name in _CUDA_COMPILER for index in tokens.find_all(name))
    for directive in tokens.directives:
        if directive.name not in ("if", "ifdef", "ifndef", "elif"):
            continue
        words = set(tokens.text[directive.first : directive.last])
        # "Either GPU compiler" means the same in the port as it stands.
        either = not host_only and words & _CUDA_COMPILER and words.isdisjoint({"&&", "!"})
        for index in range(directive.first, directive.last):
            if tokens.text[index] in HIP_COMPILER_MACROS and not (either and tokens.text[index] == "__HIPCC__"):
                unit.replace((index, index + 1), "hip-guard", f"XLATE_NEVER{tokens.text[index]}")
