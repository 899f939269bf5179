"""Keep a program's tests for a HIP compiler false, so that the port takes the branches that CUDA took.

Those other branches were never compiled in the original, and code written for 64 lanes would not agree with the
32-lane warps of the port.
"""

from xlate.porting.facts import HIP_COMPILER_MACROS
from xlate.rules.unit import Unit

_CUDA_COMPILER = frozenset({"__CUDACC__", "__NVCC__"})


def keep_cuda_branches(unit: Unit, host_only: bool) -> None:
    """A `host_only` file is C++ that nvcc hands to the host compiler, and hipcc does not."""
    tokens = unit.tokens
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
