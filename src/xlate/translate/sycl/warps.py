"""Which kernels depend on how threads form warps."""

from xlate.syntax.tokens import Tokens
from xlate.translate.sycl.model import DeviceCode

_HEADER = "sycl/warp.h"
_TILES = frozenset({"tiled_partition", "coalesced_threads", "thread_block_tile", "coalesced_group"})


class WarpUse:
    def __init__(self, code: DeviceCode, built_names: dict[str, set[str]]) -> None:
        """`built_names` are the names that each macro makes with `##`."""
        operations = {
            name
            for file in code.files[:1]
            for rule in file.unit.rules.written
            if rule.header == _HEADER
            for name in rule.names
        }
        # Old reductions and scans count on a warp keeping step, and show it by `volatile` alone.
        seeds = {*operations, *_TILES, "volatile"}
        seeds |= {macro for macro, names in built_names.items() if not seeds.isdisjoint(names)}
        seeds |= {r.function.name for r in code.routines if _has_volatile(r.tokens, r.function.parameters)}
        for file in code.files:
            for variable in file.variables:
                if "volatile" in variable.words and variable.declared and not file.function_at(variable.marker):
                    seeds.update(file.tokens.text[found.name] for found in variable.declared.declarators)
        self._names = code.reaching(seeds)
        # No name leads to an operator, a constructor or a lambda, nor to a function that was not recognised.
        hidden = "" in self._names or any(
            not (r.function.is_kernel or r.function.words - {r.function.name, "::", "explicit"} - _SPECIFIERS)
            for name in self._names
            for r in code.named.get(name, ())
        )
        self._everywhere = hidden or any(
            text in operations
            and not file.unit.is_device_code(index)
            and not file.tokens.directive_of(index)
            and text not in code.named
            for file in code.files
            for index, text in enumerate(file.tokens.text)
        )
        self._kernels = code.kernels
        self.anywhere = self._everywhere or not self._names.isdisjoint(code.kernels)

    def applies_to(self, kernel: str | None) -> bool:
        """None is a kernel that is not known by name."""
        return self._everywhere or kernel in self._names if kernel in self._kernels else self.anywhere


_SPECIFIERS = frozenset("__device__ __host__ __forceinline__ inline constexpr".split())


def _has_volatile(tokens: Tokens, parameters: tuple[tuple[int, int], ...]) -> bool:
    return any("volatile" in tokens.text[first:stop] for first, stop in parameters)
