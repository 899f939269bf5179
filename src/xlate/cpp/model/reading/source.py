"""One source file, with what its directives say. It is the same in every program that includes it."""

import functools
import re
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable
from pathlib import Path
from typing import TypeVar

from xlate.base.ranges import Ranges
from xlate.cpp.edits import line_end
from xlate.cpp.syntax import directives
from xlate.cpp.syntax.conditions import Macros, dead_code
from xlate.cpp.syntax.directives import Include, Macro
from xlate.cpp.syntax.launches import Launch, launches
from xlate.cpp.tokens import Span, Tokens

HIP_COMPILER_MACROS = frozenset(
    "__HIPCC__ __HIP__ __HIP_DEVICE_COMPILE__ __HIP_PLATFORM_AMD__ __HIP_PLATFORM_HCC__ __HIP_PLATFORM_NVIDIA__ "
    "__HIP_PLATFORM_NVCC__ __AMDGCN__ __AMDGPU__ __AMDGCN_WAVEFRONT_SIZE __AMDGCN_WAVEFRONT_SIZE__".split()
)
# The compiler whose branches a port takes; support/hip/guards.h states the same versions.
_VERSIONS = {
    "CUDART_VERSION": 13000,
    "CUDA_VERSION": 13000,
    "__CUDACC_VER_MAJOR__": 13,
    "__CUDACC_VER_MINOR__": 0,
    **dict.fromkeys(HIP_COMPILER_MACROS),
}
_PASSES: list[Macros] = [{**_VERSIONS, "__CUDA_ARCH__": None}, {**_VERSIONS, "__CUDA_ARCH__": 900}]
_HIP_SWITCH = re.compile(r"\w*(USE|WITH|ENABLE|HAVE)_(HIP|ROCM)")
"""What turns on a program's own HIP version, which its CUDA build never does."""
_DECIDED = frozenset({*_PASSES[0], "0", "1"})
OTHER_PLATFORMS = frozenset("_WIN32 WIN32 _WIN64 WIN64 _MSC_VER __MINGW32__ __CYGWIN__ __APPLE__ __MACH__".split())
_PLATFORMS = OTHER_PLATFORMS | {"__linux__", "__unix__", "__GNUC__"}

T = TypeVar("T")
Branches = tuple[tuple[int, int], ...]
"""The `#if` branches that a token is in, from the outside in: the first tokens of the `#if` and of the branch."""


class SourceFile:
    def __init__(self, path: Path, tokens: Tokens) -> None:
        self.path, self.tokens = path, tokens

    def __repr__(self) -> str:
        return self.path.name

    @functools.cached_property
    def dead(self) -> list[Span]:
        """The offsets that no current CUDA compiler reads, whatever the build defines."""
        tokens = self.tokens
        conditions = (tokens.text[each.first : each.last] for each in tokens.directives if "if" in each.name)
        words = set[str]().union(*conditions)
        switches = dict.fromkeys(filter(_HIP_SWITCH.fullmatch, words))
        is_decided = switches or not _DECIDED.isdisjoint(words)
        return dead_code(tokens, [{**each, **switches} for each in _PASSES]) if is_decided else []

    @functools.cached_property
    def _dead(self) -> Ranges:
        return Ranges(self.dead)

    @functools.cached_property
    def _remembered(self) -> dict[Hashable, object]:
        return {}

    def remembered(self, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` returns, worked out once for all programs. `key` has to hold all else that this depends on."""
        if key not in self._remembered:
            self._remembered[key] = make()
        return self._remembered[key]  # type: ignore[return-value]

    def is_dead(self, index: int) -> bool:
        return bool(self.dead) and index < len(self.tokens) and self._dead.holds(self.tokens.start[index])

    @functools.cached_property
    def includes(self) -> list[Include]:
        """Those in live code."""
        return [include for include in directives.includes(self.tokens) if not self.is_dead(include.token)]

    @functools.cached_property
    def macros(self) -> list[Macro]:
        """Those in dead code too."""
        return directives.macros(self.tokens)

    @functools.cached_property
    def _macros_by_token(self) -> dict[int, Macro]:
        return {index: macro for macro in self.macros for index in range(macro.first, macro.body_span[1] + 1)}

    @functools.cached_property
    def launches(self) -> list[Launch]:
        """Those in dead code too."""
        return launches(self.tokens)

    def macro_at(self, index: int) -> Macro | None:
        """The macro whose definition a token is in."""
        return self._macros_by_token.get(index)

    def is_code(self, index: int) -> bool:
        """Whether a token is C++: in no directive, or in the body of a macro."""
        if self.tokens.directive_of(index) is None:
            return True
        macro = self.macro_at(index)
        return macro is not None and index >= macro.body_first

    @functools.cached_property
    def undefinitions(self) -> dict[str, list[int]]:
        """For each name, the tokens of the `undef` lines for it."""
        found: dict[str, list[int]] = {}
        for directive in self.tokens.directives:
            if directive.name == "undef":
                found.setdefault(self.tokens.at(directive.first + 2), []).append(directive.first + 1)
        return found

    @functools.cached_property
    def is_guarded(self) -> bool:
        """Whether a second `#include` of it adds nothing."""
        return directives.preamble_end(self.tokens) > 0

    def branches(self, index: int) -> Branches:
        """An include guard does not count."""
        starts, branches = self._branches
        return branches[bisect_right(starts, index) - 1]

    @functools.cached_property
    def _branches(self) -> tuple[list[int], list[Branches]]:
        tokens, guarded = self.tokens, directives.preamble_end(self.tokens)
        starts, branches = [-1], list[Branches]([()])
        for directive in tokens.directives:
            opening = tokens.conditional_of(directive)[0]
            if opening.name.startswith("if") and opening.first >= guarded:
                around = branches[-1] if directive is opening else branches[-1][:-1]
                starts.append(directive.first)
                branches.append(around if directive.name == "endif" else (*around, (opening.first, directive.first)))
        return starts, branches

    def is_for_platform(self, index: int) -> bool:
        """Whether a token is under an `#if` that asks about the operating system or the host compiler."""
        openings = filter(None, (self.tokens.directive_at(opening) for opening, _ in self.branches(index)))
        lines = (line for opening in openings for line in self.tokens.conditional_of(opening))
        return any(not _PLATFORMS.isdisjoint(self.tokens.text[line.first : line.last]) for line in lines)

    def are_exclusive(self, one: int, other: int) -> bool:
        """Whether two tokens are in different branches of one `#if`, so that no compiler reads both."""
        for left, right in zip(self.branches(one), self.branches(other), strict=False):
            if left != right:
                return left[0] == right[0]
        return False

    def always_has_one(self, indices: Iterable[int], where: Branches = ()) -> bool:
        """Whether a compiler that reads the branches `where` reads one of these tokens too, whatever it defines."""
        listed = [self.branches(index) for index in indices]
        return () in listed or any(self._covers(listed, where[:depth]) for depth in range(len(where) + 1))

    def _covers(self, listed: list[Branches], around: Branches) -> bool:
        inside = [each for each in listed if each[: len(around)] == around]
        if around in inside:
            return True
        for opening in {each[len(around)][0] for each in inside}:
            directive = self.tokens.directive_of(opening)
            group = self.tokens.conditional_of(directive) if directive else []
            live = [each for each in group[:-1] if not self.is_dead(each.last)]
            has_else = any(each.name == "else" for each in group)
            if has_else and all(self._covers(inside, (*around, (opening, each.first))) for each in live):
                return True
        return False

    def indentation(self, index: int) -> str:
        """That of the line which a token is on."""
        source, offset = self.tokens.source, self.tokens.start[index]
        line = source[source.rfind("\n", 0, offset) + 1 : offset]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def new_line(self, index: int, deeper: str = "") -> str:
        """What starts another line, indented like a token's. In a macro it is only a blank."""
        in_macro = self.tokens.directive_of(index) is not None
        return " " if in_macro else line_end(self.tokens.source) + self.indentation(index) + deeper
