"""A program's macros: which definitions apply, where each is used, and what those uses declare."""

import functools
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from xlate.cpp.model.files import Files, Place
from xlate.cpp.model.reading.entities import Entity, Function, MacroDefinition, MacroParameter, Scope
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.directives import Macro
from xlate.cpp.syntax.names import is_name, is_pasted
from xlate.cpp.syntax.shapes import may_declare
from xlate.cpp.tokens import END, Span, is_identifier

_MAX_DEPTH = 8
_BEFORE_STATEMENT = ("", ";", "{", "}", ")", ":", "else", "do", ">", END)


class Use(NamedTuple):
    """A place where a macro is expanded. It may be in the body of another."""

    file: SourceFile
    token: int
    arguments: Sequence[Span]
    stop: int

    @property
    def place(self) -> Place:
        return Place(self.file, self.token)


class Made(NamedTuple):
    """An entity that is written in a macro, as one use of that macro declares it."""

    entity: Entity
    place: Place
    scope: Scope


class Macros:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._definitions: dict[str, list[MacroDefinition]] = {}
        self._uses: dict[str, dict[MacroDefinition, list[Use]]] = {}
        self._sites: dict[MacroDefinition, list[Place]] = {}
        self._renamed: dict[str, list[Made]] = {}
        self._by_scope: dict[str, dict[Scope, list[Made]]] = {}

    def definitions(self, name: str) -> list[MacroDefinition]:
        """All live ones."""
        if name not in self._definitions:
            written = self._files.macros.get(name, ())
            self._definitions[name] = [self._files.outline(file).definition(macro) for file, macro in written]
        return self._definitions[name]

    def around(self, file: SourceFile, index: int) -> MacroDefinition | None:
        """The macro whose definition a token is in."""
        macro = file.macro_at(index)
        return self._files.outline(file).definition(macro) if macro else None

    def parameter_at(self, file: SourceFile, index: int) -> MacroParameter | None:
        """The parameter that a token of a macro's definition names."""
        macro = self.around(file, index)
        named = macro.scope.names.get(file.tokens.text[index]) if macro and index > macro.token else None
        return named[0] if named and isinstance(named[0], MacroParameter) else None

    def expanding(self, file: SourceFile, index: int) -> list[MacroDefinition]:
        """The definitions that may replace the token at `index`."""
        tokens, name = file.tokens, file.tokens.text[index]
        if name not in self._files.macros or self.parameter_at(file, index) or is_pasted(tokens, index):
            return []
        around = file.macro_at(index)
        if around and around.name == name:
            return []
        # A name at the end of a macro, or among the arguments of one, may get its parentheses later.
        may_be_called = tokens.at(index + 1) == "(" or (around is not None and tokens.at(index + 1) == END)
        found = [each for each in self.definitions(name) if each.macro.parameters is None or may_be_called]
        if around:
            return [each for each in found if self._files.are_together(each.file, file)]
        return [each for each in found if self._is_in_force(each, Place(file, index))]

    def _is_in_force(self, macro: MacroDefinition, place: Place) -> bool:
        if not self._files.precedes(Place(macro.file, macro.token), place):
            return False
        stop = place.token if place.file is macro.file else len(macro.file.tokens)
        undone = macro.file.undefinitions.get(macro.name, [])
        undone = undone[bisect_left(undone, macro.token) : bisect_left(undone, stop)]
        if not undone or (place.file is not macro.file and self._files.precedes(place, Place(macro.file, undone[0]))):
            return True
        return not macro.file.always_has_one(undone, macro.file.branches(macro.token))

    def uses(self, macro: MacroDefinition) -> list[Use]:
        """The live ones."""
        if macro.name not in self._uses:
            found = self._uses[macro.name] = {}
            for file, index in self._files.occurrences(macro.name):
                for each in self.expanding(file, index):
                    listed = file.tokens.arguments(index + 1) if each.macro.parameters is not None else None
                    arguments, last = listed or ([], index)
                    found.setdefault(each, []).append(Use(file, index, arguments, last + 1))
        return self._uses[macro.name].get(macro, [])

    def sites(self, macro: MacroDefinition) -> list[Place]:
        """The uses outside macros from which it is expanded, however indirectly."""
        if macro not in self._sites:
            found, seen, pending = list[Place](), {macro}, [macro]
            while pending:
                for use in self.uses(pending.pop()):
                    outer = self.around(use.file, use.token)
                    if outer is None:
                        found.append(use.place)
                    elif outer not in seen:
                        seen.add(outer)
                        pending.append(outer)
            self._sites[macro] = found
        return self._sites[macro]

    def arguments(self, parameter: MacroParameter) -> list[tuple[SourceFile, Span] | None]:
        """What each use gives a parameter. None where that is not written at the use, or is several things."""
        macro = parameter.scope.owner
        assert isinstance(macro, MacroDefinition)
        count, found = len(macro.macro.parameters or ()), list[tuple[SourceFile, Span] | None]()
        for use in self.uses(macro):
            takes_rest = macro.macro.variadic and parameter.position == count - 1 and len(use.arguments) > count
            is_written = parameter.position < len(use.arguments) and not takes_rest
            found.append((use.file, use.arguments[parameter.position]) if is_written else None)
        return found

    def mentioning(self, words: Iterable[str]) -> set[str]:
        """The names of the macros whose expansion may have one of `words`."""
        found, pending = set[str](), list(words)
        while pending:
            more = self._mentioners.get(pending.pop(), set()) - found
            found |= more
            pending += more
        return found

    @functools.cached_property
    def _mentioners(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = defaultdict(set)
        for name, group in self._files.macros.items():
            for word in {word for _, macro in group for word in macro.body if word not in (macro.parameters or ())}:
                found[word].add(name)
        return found

    def names_given(self, entities: Iterable[Entity]) -> set[str]:
        """The names under which the uses of macros declare some entities."""
        wanted = set(entities)
        written = (macro for each in wanted for _, macro in self._files.macros.get(each.name, ()))
        names = {*self._declared, *(macro.body[0] for macro in written if _is_rename(macro))} if wanted else ()
        return {name for name in names if any(each.entity in wanted for each in self.made(name))}

    def made(self, name: str) -> Sequence[Made]:
        """What the uses of macros declare under this name."""
        if name not in self._renames:
            return self._declared.get(name, ())
        if name not in self._renamed:
            found = (made for file, macro in self._renames[name] for made in self._renamed_by(file, macro))
            self._renamed[name] = [*self._declared.get(name, ()), *found]
        return self._renamed[name]

    def made_in(self, scope: Scope, name: str) -> Sequence[Made]:
        """Those of `made` that are in one scope."""
        if name not in self._by_scope:
            if not (everywhere := self.made(name)):
                return ()
            self._by_scope[name] = defaultdict(list)
            for made in everywhere:
                self._by_scope[name][made.scope].append(made)
        return self._by_scope[name].get(scope, ())

    @functools.cached_property
    def _renames(self) -> dict[str, list[tuple[SourceFile, Macro]]]:
        """The macros like `#define ENTRY run`, by the name that they stand for."""
        found = defaultdict(list)
        for group in self._files.macros.values():
            for file, macro in group:
                if _is_rename(macro):
                    found[macro.body[0]].append((file, macro))
        return found

    def _renamed_by(self, file: SourceFile, written: Macro) -> Iterator[Made]:
        """The functions like `void ENTRY() {}`."""
        for use in self.uses(self._files.outline(file).definition(written)):
            if use.file.tokens.at(use.stop) == "(" and may_declare(use.file.tokens, use.token):
                entity = self._files.outline(use.file).declared_at(use.token)
                if entity and entity.name == written.name:
                    yield Made(entity, use.place, entity.scope)

    @functools.cached_property
    def _declared(self) -> dict[str, list[Made]]:
        """What is declared in the bodies of macros, by the name that each use gives it."""
        found: dict[str, list[Made]] = defaultdict(list)
        for group in self._files.macros.values():
            for file, macro in group:
                for name, made in self._declared_by(file, macro) if _may_declare(macro) else ():
                    found[name].append(made)
        return found

    def _declared_by(self, file: SourceFile, written: Macro) -> Iterator[tuple[str, Made]]:
        macro = self._files.outline(file).definition(written)
        self._files.outline(file).body(macro)
        for entity in macro.scope.entities():
            if not isinstance(entity, MacroParameter):
                yield from self._declare(entity, _pieces(entity), macro, 0)

    def _declare(
        self, entity: Entity, pieces: list[str], macro: MacroDefinition, depth: int
    ) -> Iterator[tuple[str, Made]]:
        """An entity at each use of the macro that has it. Its name is `pieces`, pasted together."""
        for use in self.uses(macro) if depth < _MAX_DEPTH else ():
            tokens, outer = use.file.tokens, self.around(use.file, use.token)
            before = tokens.at(use.token - 1)
            if not (before in _BEFORE_STATEMENT or before.isidentifier()) or before == "return":
                continue
            given = dict(zip(macro.macro.parameters or (), use.arguments, strict=False))
            words = [w for p in pieces for w in (tokens.text[slice(*given[p])] if p in given else [p]) if w != "##"]
            scope = self._files.outline(use.file).scope_at(use.token)
            if isinstance(entity, Function) and not entity.is_defined and tokens.at(use.stop) == "{":
                # The macro is the head of a function, whose body follows it.
                defined = self._files.outline(use.file).scope_at(use.stop).routine
                if isinstance(defined, Function):
                    yield "".join(words), Made(defined, use.place, defined.scope)
                    yield from ((each.name, Made(each, use.place, defined.inner)) for each in entity.parameters)
                    continue
            if isinstance(scope.owner, Function) and use.token < scope.owner.signature.parameters[0]:
                scope = scope.owner.scope
            yield "".join(words), Made(entity, use.place, scope)
            if outer and scope is outer.scope:
                yield from self._declare(entity, words, outer, depth + 1)


def _is_rename(macro: Macro) -> bool:
    return macro.parameters is None and len(macro.body) == 1 and is_name(macro.body[0])


def _may_declare(macro: Macro) -> bool:
    """Whether a macro's body may have a declaration. Most are plain expressions, and need no parse to tell."""
    body = macro.body
    if ";" in body or "{" in body:
        return True
    first = next((word for word in body if not is_identifier(word) and word not in ("::", "##")), "")
    starts_with_type = len(body) > 1 and is_identifier(body[0]) and first in ("*", "&", "<")
    return starts_with_type or any(is_identifier(one) and is_identifier(other) for one, other in pairwise(body))


def _pieces(entity: Entity) -> list[str]:
    """The words that `##` joins into an entity's name."""
    tokens, first = entity.file.tokens, entity.token
    if entity.name and not is_name(entity.name):
        return [entity.name]
    while tokens.at(first - 1) == "##":
        first -= 2
    return tokens.text[first : entity.token + 1 : 2]
