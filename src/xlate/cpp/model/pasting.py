"""The names that a program's macros build with `##`, found by expanding each use of those macros."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from xlate.cpp.model.files import Files
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.directives import Macro

_BUDGET = 200_000
"""Tokens that the expansions of one use may produce."""
_MOST_CHOICES = 64
"""The combinations of definitions that are tried for one use."""


class Pastes:
    def __init__(self) -> None:
        self.built: dict[str, set[str]] = defaultdict(set)
        """For each macro, the names that it builds."""
        self.operands: dict[str, set[str]] = defaultdict(set)
        """For each macro, the words that its users hand it for pasting."""
        self.sites: dict[SourceFile, set[int]] = defaultdict(set)
        """The tokens of those words."""


class _Word(NamedTuple):
    text: str
    token: int | None = None
    """Its token in the file, for a word that is written at the place of use."""


def find_pastes(files: Files) -> Pastes:
    definitions = {name: [macro for _, macro in group] for name, group in files.macros.items()}
    pasting = {name for name, group in definitions.items() if any(map(_builds_names, group))}
    while more := pasting and {
        name for name, group in definitions.items() if name not in pasting and any(pasting & {*m.body} for m in group)
    }:
        pasting |= more
    pastes = Pastes()
    for file in files if pasting else ():
        tokens = file.tokens
        for index in () if pasting.isdisjoint(tokens.words) else tokens.find_any(definitions):
            if not tokens.directive_of(index):
                stop = (tokens.closer(index + 1) or index) + 1 if tokens.at(index + 1) == "(" else index + 1
                if not pasting.isdisjoint(tokens.text[index:stop]):
                    words = [_Word(tokens.text[place], place) for place in range(index, stop)]
                    _Expander(definitions, pastes, file).expand_each_way(words)
    return pastes


def _builds_names(macro: Macro) -> bool:
    pairs = zip(macro.body, macro.body[1:], strict=False)
    return "##" in macro.body and any(word == "##" and before != "," for before, word in pairs)


def _arguments(words: Sequence[_Word], opener: int) -> tuple[list[list[_Word]], int]:
    arguments: list[list[_Word]] = [[]]
    depth = 0
    for place in range(opener + 1, len(words)):
        text = words[place].text
        depth += (text == "(") - (text == ")")
        if depth < 0:
            return arguments, place + 1
        if text == "," and depth == 0:
            arguments.append([])
        else:
            arguments[-1].append(words[place])
    return arguments, len(words)


class _Expander:
    """Expands as the preprocessor does."""

    def __init__(self, definitions: dict[str, list[Macro]], pastes: Pastes, file: SourceFile) -> None:
        self._definitions, self._pastes, self._file = definitions, pastes, file
        self._budget = _BUDGET
        self._chosen: dict[str, int] = {}
        """Which definition of each macro the present expansion takes."""
        self._untried: list[dict[str, int]] = []

    def expand_each_way(self, words: Sequence[_Word]) -> None:
        """Once for each combination of definitions, where macros have several. Those that differ least go first."""
        self._untried = [{}]
        for _ in range(_MOST_CHOICES):
            if self._untried:
                self._chosen = self._untried.pop(0)
                self._expand(words, frozenset())

    def _definition(self, name: str) -> Macro:
        group = self._definitions[name]
        if name not in self._chosen:
            self._untried += [{**self._chosen, name: other} for other in range(1, len(group))]
            self._chosen[name] = 0
        return group[self._chosen[name]]

    def _expand(self, words: Sequence[_Word], active: frozenset[str]) -> list[_Word]:
        result, place = [], 0
        while place < len(words):
            word, expansion, stop = words[place], [words[place]], place + 1
            if word.text in self._definitions and word.text not in active and self._budget > 0 and len(active) < 50:
                macro = self._definition(word.text)
                if macro.parameters is None or (stop < len(words) and words[stop].text == "("):
                    arguments, stop = ([], stop) if macro.parameters is None else _arguments(words, stop)
                    expansion = self._expand(self._substitute(macro, arguments, active), active | {macro.name})
            result += expansion
            self._budget -= len(expansion)
            place = stop
        return result

    def _substitute(self, macro: Macro, arguments: list[list[_Word]], active: frozenset[str]) -> list[_Word]:
        parameters = macro.parameters or ()
        given = dict(zip(parameters, [*arguments, *[[]] * len(parameters)], strict=False))
        if macro.variadic:
            given[parameters[-1]] = [w for rest in arguments[len(parameters) - 1 :] for w in (_Word(","), *rest)][1:]
        result: list[_Word] = []
        body = ("", *macro.body, "")
        for before, text, after in zip(body, body[1:], body[2:], strict=False):
            if text in ("##", "#"):
                continue
            words = given.get(text, [_Word(text)])
            if before == "#":
                words = [_Word('""')]
            elif "##" in (before, after):
                words = words or [_Word("")]
            elif text in given:
                words = self._expand(words, active)
            if before == "##" and result and result[-1].text != ",":
                words = [self._paste(macro, result.pop(), words[0], final=after != "##" or len(words) > 1), *words[1:]]
            result += words
        return [word for word in result if word.text]

    def _paste(self, macro: Macro, left: _Word, right: _Word, final: bool) -> _Word:
        for word in (left, right):
            if word.token is not None:
                self._pastes.sites[self._file].add(word.token)
                self._pastes.operands[macro.name].add(word.text)
        if final:
            self._pastes.built[macro.name].add(left.text + right.text)
        return _Word(left.text + right.text)
