"""A program's device code: its kernels, device functions, device variables and macros, across all its files."""

import functools
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from xlate.cpp.edits import line_end
from xlate.cpp.syntax import directives
from xlate.cpp.syntax.annotated import QUALIFIERS, Function, Variable, annotated
from xlate.cpp.syntax.directives import Macro
from xlate.cpp.tokens import Span, Tokens
from xlate.rules.unit import Unit


class SourceFile:
    def __init__(self, path: Path, unit: Unit, owned: bool) -> None:
        """Changes to a file that is not `owned` are thrown away, since another project rewrites it."""
        self.path, self.unit, self.tokens, self.owned = path, unit, unit.tokens, owned
        self.macros = directives.macros(unit.tokens)
        self._macros_by_start = {macro.first: macro for macro in self.macros}
        self.functions: list[Function] = []
        self.variables: list[Variable] = []

    def macro_at(self, index: int) -> Macro | None:
        directive = self.tokens.directive_of(index)
        return self._macros_by_start.get(directive.first) if directive else None

    def function_at(self, index: int) -> Function | None:
        """The outermost. Ask only once `functions` is complete."""
        place = bisect_right(self._outermost, index, key=lambda entry: entry[0])
        return self._outermost[place - 1][2] if place and index < self._outermost[place - 1][1] else None

    @functools.cached_property
    def _outermost(self) -> list[tuple[int, int, Function]]:
        found: list[tuple[int, int, Function]] = []
        for function in self.functions:
            if function.body and not (found and function.body[1] <= found[-1][1]):
                found.append((max(function.marker, found[-1][1] if found else 0), function.body[1], function))
        return found

    @functools.cached_property
    def variable_names(self) -> set[int]:
        """The tokens that name its `variables`."""
        return {found.name for each in self.variables if each.declared for found in each.declared.declarators}

    def indentation(self, index: int) -> str:
        """That of the line which a token is on."""
        source, offset = self.tokens.source, self.tokens.start[index]
        line = source[source.rfind("\n", 0, offset) + 1 : offset]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def new_line(self, index: int, deeper: str = "") -> str:
        """What starts another line, indented like a token's. In a macro it is only a blank."""
        in_macro = self.tokens.directive_of(index) is not None
        return " " if in_macro else line_end(self.tokens.source) + self.indentation(index) + deeper


def macro_body(macro: Macro) -> Span:
    return macro.body_first, macro.body_first + len(macro.body)


@dataclass(frozen=True, eq=False)
class Routine:
    """A function, with the file that it is in."""

    file: SourceFile
    function: Function

    @property
    def tokens(self) -> Tokens:
        return self.file.tokens

    @functools.cached_property
    def words(self) -> frozenset[str]:
        """All that its definition mentions. Inline PTX that acts on a warp or a block counts as CUDA's intrinsic."""
        body = self.function.body
        return _words(self.tokens.text[self.function.parameters_end : body[1]]) if body else frozenset()


_PTX_MEANINGS = {
    **dict.fromkeys(("shfl.", "vote.", "activemask", "%lane", "bar.warp"), "__syncwarp"),
    **dict.fromkeys(("%tid", "%lane", "%clock"), "threadIdx"),
    **dict.fromkeys(("bar.sync", "barrier.sync"), "__syncthreads"),
}


def ptx_meanings(text: str) -> set[str]:
    if text[:1] != '"':
        return set()
    return {name for mark, name in _PTX_MEANINGS.items() if mark in text} | (
        {"__syncwarp"} if "%lane" in text else set()
    )


def _words(texts: Iterable[str]) -> frozenset[str]:
    words = frozenset(texts)
    return words.union(*map(ptx_meanings, words)) if not words.isdisjoint(("asm", "__asm__", "__asm")) else words


def _closure(seeds: Iterable[str], onward: Mapping[str, set[str]]) -> set[str]:
    found = set(seeds)
    pending = list(found)
    while pending:
        if more := onward.get(pending.pop()):
            pending += more - found
            found |= more
    return found


class DeviceCode:
    def __init__(self, files: Iterable[SourceFile]) -> None:
        self.files = list(files)
        self.macros: dict[str, list[Macro]] = defaultdict(list)
        for file in self.files:
            for macro in file.macros:
                if not file.unit.is_dead(macro.first):
                    self.macros[macro.name].append(macro)
        self.aliases = _qualifier_aliases(self.macros)
        self.routines: list[Routine] = []
        self.named: dict[str, list[Routine]] = defaultdict(list)
        for file in self.files:
            file.functions, file.variables = annotated(file.tokens, self.aliases)
            self.routines += [Routine(file, f) for f in file.functions if not file.unit.is_dead(f.marker)]
        for routine in self.routines:
            self.named[routine.function.name].append(routine)
        self.kernels = {r.function.name for r in self.routines if r.function.is_kernel} - {""}

        self._mentions: dict[str, set[str]] = defaultdict(set)
        for name, group in self.macros.items():
            self._mentions[name].update(*(_words(macro.body) - set(macro.parameters or ()) for macro in group))
        self._macro_mentions = {name: set(words) for name, words in self._mentions.items()}
        for routine in self.routines:
            self._mentions[routine.function.name] |= routine.words
        for routine in self.routines:
            for name in self._names_from_macro(routine) if routine.function.is_kernel else ():
                self.kernels.add(name)
                self.named[name].append(routine)
                self._mentions[name] |= routine.words

    def _names_from_macro(self, routine: Routine) -> Iterator[str]:
        """What each use of the macro that defines a function calls it."""
        first = last = routine.function.name_index
        macro = routine.file.macro_at(last)
        if routine.function.name or not (macro and macro.parameters):
            return
        while routine.tokens.at(first - 1) == "##":
            first -= 2
        for tokens in (file.tokens for file in self.files):
            for use in tokens.find_all(macro.name):
                arguments = (tokens.arguments(use + 1) or ([], 0))[0] if not tokens.directive_of(use) else []
                given = dict(zip(macro.parameters, map(tokens.source_of, arguments), strict=False))
                name = "".join(given.get(word, word) for word in routine.tokens.text[first : last + 1 : 2])
                yield from [name] * (bool(given) and name.isidentifier())

    def definitions(self) -> Iterator[Routine]:
        return (routine for routine in self.routines if routine.function.body)

    def reaching(self, seeds: Iterable[str], *, macros_only: bool = False) -> set[str]:
        """`seeds`, and the functions and macros that mention them, however indirectly. "" stands for unnamed functions.

        Going by names alone, this errs on the side of too many.
        """
        return _closure(seeds, self._mentioners[macros_only])

    def reached(self, seeds: Iterable[str], *, macros_only: bool = False) -> set[str]:
        """`seeds`, and all that the functions and macros among them mention, however indirectly."""
        return _closure(seeds, self._macro_mentions if macros_only else self._mentions)

    @functools.cached_property
    def _mentioners(self) -> list[dict[str, set[str]]]:
        """For each word all that mention it, and then the macros alone."""
        inverses: list[dict[str, set[str]]] = [defaultdict(set), defaultdict(set)]
        for mentions, inverse in zip((self._mentions, self._macro_mentions), inverses, strict=True):
            for name, words in mentions.items():
                for word in words:
                    inverse[word].add(name)
        return inverses

    @functools.cached_property
    def returning_macros(self) -> set[str]:
        return self.reaching(["return"], macros_only=True) - {"return"}


def _qualifier_aliases(macros: Mapping[str, list[Macro]]) -> dict[str, tuple[str, ...]]:
    aliases: dict[str, tuple[str, ...]] = {}
    plain = [macro for group in macros.values() for macro in group if macro.parameters is None]
    plain = [macro for macro in plain if not {"{", ";", "[", "="} & set(macro.body) and macro.name not in QUALIFIERS]
    while more := {
        macro.name: tuple(word for written in macro.body for word in aliases.get(written, (written,)))
        for macro in plain
        if macro.name not in aliases and any(word in QUALIFIERS or word in aliases for word in macro.body)
    }:
        aliases |= more
    return aliases
