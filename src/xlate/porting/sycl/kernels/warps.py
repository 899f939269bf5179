"""Which kernels depend on how threads form warps."""

from collections.abc import Iterator, Mapping

from xlate.cpp.syntax.annotated import Function
from xlate.cpp.tokens import is_identifier
from xlate.porting.sycl.model import DeviceCode, SourceFile
from xlate.rules.rules import RuleSet

_HEADER = "sycl/warp.h"
_TILES = frozenset({"tiled_partition", "coalesced_threads", "thread_block_tile", "coalesced_group"})
_PRIMITIVES = frozenset({"WarpReduce", "WarpScan"})
_SPECIFIERS = frozenset("__device__ __host__ __forceinline__ inline constexpr explicit ::".split())


class WarpUse:
    def __init__(self, code: DeviceCode, rules: RuleSet, built_names: Mapping[str, set[str]]) -> None:
        """`built_names` are the names that each macro makes with `##`."""
        operations = {name for rule in rules.written if rule.header == _HEADER for name in rule.names}
        operations |= _PRIMITIVES
        # Old reductions and scans count on a warp keeping step, and show it by `volatile` alone.
        seeds = {*operations, *_TILES, "volatile", *(name for file in code.files for name in _volatile_names(file))}
        seeds |= {macro for macro, names in built_names.items() if not seeds.isdisjoint(names)}
        self._names, self._kernels = code.reaching(seeds), code.kernels

        # No name leads to an operator, a lambda or a constructor, nor to a function that was not recognised.
        reached = (routine.function for name in self._names for routine in code.named.get(name, ()))
        unnamed = any(not function.is_kernel and (not function.name or _constructs(function)) for function in reached)
        strays = any(_has_stray(file, operations - code.named.keys()) for file in code.files)
        self._everywhere = unnamed or strays
        self._anywhere = self._everywhere or "" in self._names or not self._names.isdisjoint(code.kernels)

    def applies_to(self, kernel: str | None) -> bool:
        """None is a kernel that is not known by name."""
        return (self._everywhere or kernel in self._names) if kernel in self._kernels else self._anywhere


def _constructs(function: Function) -> bool:
    return function.words <= _SPECIFIERS | {function.name}


def _has_stray(file: SourceFile, operations: set[str]) -> bool:
    places = file.tokens.find_any(operations)
    return any(not (file.unit.is_device_code(index) or file.tokens.directive_of(index)) for index in places)


def _volatile_names(file: SourceFile) -> Iterator[str]:
    """The functions with a volatile parameter, and the volatile variables, members and types outside functions."""
    tokens = file.tokens
    places = tokens.find_all("volatile")
    heads = {
        index: f for f in reversed(file.functions) if places for index in range(f.name_index + 1, f.parameters_end)
    }
    for index in places:
        if index in heads:
            yield heads[index].name
        elif not file.function_at(index) and not tokens.directive_of(index):
            end = next((place for place in range(index, len(tokens)) if tokens.text[place] in ";,=[()"), index)
            if tokens.text[end] not in "()" and is_identifier(tokens.text[end - 1]):
                yield tokens.text[end - 1]
