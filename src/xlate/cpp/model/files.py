"""The files of one program, and which of them a compiler has read at each point."""

import functools
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from xlate.cpp import limits
from xlate.cpp.model.reading.entities import NamespacePath
from xlate.cpp.model.reading.outline import Outline
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.directives import Macro
from xlate.cpp.syntax.macro_roles import RoleFinder, Roles
from xlate.cpp.tokens import Tokens, read_source

Includes = Mapping[Path, Mapping[str, Path]]
"""For each file, the file that each of its includes names, where that is one of the program's."""


class Place(NamedTuple):
    """A token of a program."""

    file: SourceFile
    token: int


class Sources:
    """Reads and outlines files. Those that several programs share are kept, so that the work is done once."""

    def __init__(self, shared: Collection[Path] = (), *, keeps_all: bool = False) -> None:
        self._shared, self._keeps_all = shared, keeps_all
        self._files: dict[tuple[Path, str | None], SourceFile | limits.Refusal] = {}
        self._outlines: dict[SourceFile, list[Outline]] = defaultdict(list)
        self._earlier: dict[tuple[Path, str | None], SourceFile | limits.Refusal] = {}

    def next_program(self) -> None:
        """Start with no files kept. Those of the last program serve again if they are asked for, and the rest go."""
        self._earlier, self._files = self._files, {}
        self._outlines = defaultdict(
            list, {f: self._outlines[f] for f in self._earlier.values() if isinstance(f, SourceFile)}
        )

    def read(self, path: Path, charset: str | None = None) -> SourceFile | limits.Refusal:
        """The file, or why it cannot be translated."""
        found = self._files.get((path, charset)) or self._earlier.get((path, charset)) or _read(path, charset)
        if self._keeps_all or path in self._shared:
            self._files[path, charset] = found
        return found

    def kept(self) -> dict[Path, SourceFile]:
        """Those that could be read."""
        return {file.path: file for file in self._files.values() if isinstance(file, SourceFile)}

    def outline(self, file: SourceFile, roles: Roles, path: NamespacePath) -> Outline:
        kept = self._outlines[file] if self._keeps_all or file.path in self._shared else []
        found = next((outline for outline in kept if outline.roles == roles and outline.path == path), None)
        if found is None:
            kept.append(found := Outline(file, roles, path))
        return found


def _read(path: Path, charset: str | None) -> SourceFile | limits.Refusal:
    if os.path.getsize(path) > limits.MAX_BYTES:  # noqa: PTH202
        return limits.TOO_LARGE
    source = read_source(path)
    if refusal := limits.refuse_text(source):
        return refusal
    tokens = Tokens(source, charset)
    return limits.TOO_DEEP if limits.is_too_deep(tokens) else SourceFile(path, tokens)


class _Order(NamedTuple):
    """How a file lies to an earlier one, in the translation units that have both."""

    up_to: int
    """All of the earlier file's tokens before this one are read before the later file."""
    from_on: int
    """All of the later file's tokens from this one on are read after the earlier file."""


class Files:
    def __init__(self, files: Iterable[SourceFile], included: Includes, sources: Sources) -> None:
        self._by_path = {file.path: file for file in files}
        self._included, self._sources = included, sources
        self._outlines: dict[SourceFile, Outline] = {}
        self._namespaces: dict[SourceFile, NamespacePath | None] = {}
        self._mentioning: dict[str, list[SourceFile]] = {}
        self._orders: dict[tuple[SourceFile, SourceFile], _Order | None] = {}

    def __iter__(self) -> Iterator[SourceFile]:
        return iter(self._by_path.values())

    def at(self, path: Path) -> SourceFile | None:
        return self._by_path.get(path)

    def own_includes(self, file: SourceFile) -> Mapping[str, Path]:
        """Those of a file's includes that name a file of the program."""
        return self._included.get(file.path, {})

    def mentioning(self, word: str) -> list[SourceFile]:
        if word not in self._mentioning:
            self._mentioning[word] = [file for file in self if word in file.tokens.words]
        return self._mentioning[word]

    def occurrences(self, word: str) -> list[Place]:
        """Where a word stands in live code or in the body of a live macro."""
        places = (Place(file, index) for file in self.mentioning(word) for index in file.tokens.find_all(word))
        return [place for place in places if place.file.is_code(place.token) and not place.file.is_dead(place.token)]

    @functools.cached_property
    def macros(self) -> Mapping[str, list[tuple[SourceFile, Macro]]]:
        """The live definitions of each macro."""
        found: dict[str, list[tuple[SourceFile, Macro]]] = {}
        for file in self:
            for macro in file.macros:
                if not file.is_dead(macro.first):
                    found.setdefault(macro.name, []).append((file, macro))
        return found

    @functools.cached_property
    def _roles(self) -> RoleFinder:
        return RoleFinder({name: [macro for _, macro in group] for name, group in self.macros.items()})

    def outline(self, file: SourceFile) -> Outline:
        if file not in self._outlines:
            roles, path = self._roles.among(file.tokens.words), self.namespace_of(file) or ()
            self._outlines.setdefault(file, self._sources.outline(file, roles, path))
        return self._outlines[file]

    def namespace_of(self, file: SourceFile) -> NamespacePath | None:
        """The one in which a file is included. None if it is included in several, or in a class or a function."""
        if file not in self._namespaces:
            self._namespaces[file] = ()  # for files that include each other
            found = {self._namespace_at(place) for place in self._includers.get(file, ())}
            self._namespaces[file] = None if len(found) > 1 else next(iter(found), ())
        return self._namespaces[file]

    def _namespace_at(self, place: Place) -> NamespacePath | None:
        file, index = place
        around = self.namespace_of(file)
        before = set(file.tokens.text[:index])
        may_be_inside = "{" in before or any(role.kind == "opens" for role in self._roles.among(before).values())
        if around is None or not may_be_inside:
            return around
        scope = self.outline(file).scope_at(index)
        return scope.path if scope.kind == "namespace" else None

    @functools.cached_property
    def _includers(self) -> dict[SourceFile, list[Place]]:
        found: dict[SourceFile, list[Place]] = defaultdict(list)
        for file in self:
            for token, target in self._includes(file):
                found[target].append(Place(file, token))
        return found

    def precedes(self, earlier: Place, later: Place) -> bool:
        """Whether some translation unit can have both tokens, in this order."""
        if earlier.file is later.file:
            return earlier.token <= later.token and not later.file.are_exclusive(earlier.token, later.token)
        order = self._order(earlier.file, later.file)
        return order is not None and (earlier.token < order.up_to or later.token >= order.from_on)

    def are_together(self, one: SourceFile, other: SourceFile) -> bool:
        """Whether some translation unit has both files."""
        return one is other or self._order(one, other) is not None

    def _order(self, earlier: SourceFile, later: SourceFile) -> _Order | None:
        if (earlier, later) not in self._orders:
            positions = self._positions[earlier], self._positions[later]
            shared = positions[0].keys() & positions[1].keys()
            up_to, from_on = 0, len(later.tokens) + 1
            for unit in shared:
                first, own, last = positions[0][unit][0], positions[1][unit][0], positions[1][unit][-1]
                if last[: len(first)] == first:
                    up_to = max(up_to, last[len(first)])
                elif first[: len(last)] == last:
                    from_on = min(from_on, first[len(last)])
                elif first < last:
                    from_on = 0
                if first[: len(own)] == own:  # a file that is read twice sees its own includes both times
                    from_on = min(from_on, first[len(own)])
            self._orders[earlier, later] = _Order(up_to, from_on) if shared else None
        return self._orders[earlier, later]

    @functools.cached_property
    def _positions(self) -> dict[SourceFile, dict[SourceFile, list[tuple[int, ...]]]]:
        """Where each file is read in each translation unit: the tokens of the `#include` lines that lead to it.

        A file that no other includes counts as a translation unit.
        """
        positions: dict[SourceFile, dict[SourceFile, list[tuple[int, ...]]]] = defaultdict(dict)
        edges = {file: list(self._includes(file)) for file in self}
        included = {target for targets in edges.values() for _, target in targets}
        for unit in sorted(self, key=included.__contains__):
            pending = [] if unit in positions else [(unit, tuple[int, ...]())]
            while pending:
                file, position = pending.pop()
                earlier = positions[file].setdefault(unit, [])
                if not earlier:
                    earlier.append(position)
                    pending += [(target, (*position, token)) for token, target in reversed(edges[file])]
                elif not file.is_guarded and position[: len(earlier[0])] != earlier[0]:
                    earlier.append(position)
        return positions

    def _includes(self, file: SourceFile) -> Iterator[tuple[int, SourceFile]]:
        named = self.own_includes(file)
        for include in file.includes:
            if include.name in named and (target := self.at(named[include.name])):
                yield include.token, target
