"""Whose a name is, where the program declares one that a rule knows too.

Scope tells most of the program's names from CUDA's, and those are left alone. Some meet CUDA's: an overload in the
global namespace, a stand-in under `#if`, or whatever one use may mean beside CUDA's. Those are *shared*. A target has
to treat all uses of a shared name alike, so that each keeps its meaning.
"""

import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct, field

from xlate.cpp.model.files import Place
from xlate.cpp.model.program import Program
from xlate.cpp.model.reading.entities import Entity, Function, MacroDefinition, Namespace, UsingDeclaration, Variable
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.names import name_ending_at
from xlate.rules.libraries import included_families, ported_api_pattern
from xlate.rules.rules import RuleSet


class LibraryNames:
    """The names that CUDA and its libraries have in the global namespace, as far as rules know them."""

    def __init__(self, rules: RuleSet) -> None:
        self._rules = rules

    def __contains__(self, name: object) -> bool:
        if not isinstance(name, str) or name not in self._rules.names:
            return False
        return any(not scope and rule.match != "member" for scope, rule in self._rules.lookup(name))


class _Claims(Struct):
    """What the program makes of one name."""

    shared: set[Entity] = field(default_factory=set)
    own_uses: set[Place] = field(default_factory=set)
    """The tokens that mean only entities which are not shared."""
    shared_uses: set[Place] = field(default_factory=set)


class Ownership:
    def __init__(self, program: Program, rules: RuleSet) -> None:
        self.program, self.rules = program, rules
        self.used = set[str]().union(*(_known_words(file, rules) for file in program.files))
        """The names in the program that rules know, that the target reserves, or that look like CUDA's."""
        self.families = {"runtime", "device"}
        """The API families whose headers are included."""
        for file in program.files:
            own = program.files.own_includes(file)
            for include in file.includes:
                if include.name not in own and (found := rules.for_include(include.name)):
                    self.families |= included_families(found[0].family)
        self._declared: dict[str, list[Entity]] = {}
        self._claims: dict[str, _Claims] = {}

    def uses_any(self, words: Iterable[str]) -> bool:
        """Whether any of `words` is a name that the program uses, or a family whose header it includes."""
        return any(word in self.used or word in self.families for word in words)

    def declared(self, name: str) -> list[Entity]:
        """The program's live entities and macros of a name."""
        if name not in self._declared:
            self._declared[name] = [*self.program.declared(name), *self.program.macros.definitions(name)]
        return self._declared[name]

    def is_claimed(self, name: str) -> bool:
        """Whether the name may be the program's own anywhere. If not, no use of it needs a closer look."""
        return name in self._macro_parameters or bool(self.declared(name))

    @functools.cached_property
    def _macro_parameters(self) -> set[str]:
        return {name for file in self.program.files for macro in file.macros for name in macro.parameters or ()}

    def is_own(self, file: SourceFile, index: int) -> bool:
        """Whether a token means something of the program's that CUDA's name never meets."""
        name = file.tokens.text[index]
        if name in self._macro_parameters and self.program.macros.parameter_at(file, index):
            return True
        return (file, index) in self._of(name).own_uses

    def is_shared(self, file: SourceFile, index: int) -> bool:
        """Whether a token may mean one of the program's shared entities."""
        return (file, index) in self._of(file.tokens.text[index]).shared_uses

    def shared(self, name: str) -> set[Entity]:
        """The program's entities and macros of a name that meet CUDA's."""
        return self._of(name).shared

    def replaces(self, name: str) -> bool:
        """Whether the program has a macro of the name, or a shared entity of its own that is no local variable."""
        return any(not (_is_local(each) or isinstance(each, UsingDeclaration)) for each in self.shared(name))

    def hides(self, name: str) -> bool:
        """Whether the program has a macro or a global entity of the name, beside which no other can be declared."""
        homes = (
            () if isinstance(each, MacroDefinition) else self.program.names.home(each) for each in self.shared(name)
        )
        return () in homes

    def has_function(self, name: str) -> bool:
        """Whether the program overloads the name."""
        return any(isinstance(entity, Function) for entity in self.shared(name))

    def _of(self, name: str) -> _Claims:
        if name not in self._claims:
            self._claims[name] = self._sort_out(name) if self.declared(name) else _Claims()
        return self._claims[name]

    def _sort_out(self, name: str) -> _Claims:
        """Whatever one token may mean together with something shared is shared too."""
        uses: dict[Place, list[Entity]] = {}
        users: dict[Entity, list[Place]] = defaultdict(list)
        pending = [entity for entity in self.declared(name) if self._meets_cuda(entity)]
        for file in self.program.files.mentioning(name):
            for place in (Place(file, index) for index in file.tokens.find_all(name)):
                if not self.program.macros.parameter_at(*place):
                    uses[place], may_be_cudas = self._meanings(place)
                    for entity in uses[place]:
                        users[entity].append(place)
                    if may_be_cudas and not file.is_dead(place.token):
                        pending += uses[place]
        claims = _Claims()
        while pending:
            entity = pending.pop()
            if entity not in claims.shared:
                claims.shared.add(entity)
                claims.shared_uses.update(users[entity])
                pending += (other for place in users[entity] for other in uses[place])
        claims.own_uses = {place for place, entities in uses.items() if entities} - claims.shared_uses
        return claims

    def _meets_cuda(self, entity: Entity) -> bool:
        if isinstance(entity, MacroDefinition) or self.program.names.home(entity) == ():
            return True
        if not isinstance(entity, Variable | Function) or entity.scope.routine is None or not entity.declaration:
            return False
        # `UNKNOWN_MACRO cudaFree(p);` reads as a declaration, and is a call.
        written = entity.declaration.type
        if not (
            written and entity.file.tokens.at(entity.token + 1) == "(" and ported_api_pattern().fullmatch(entity.name)
        ):
            return False
        return not self.program.names.meaning(entity.file, written[0]).candidates

    def _meanings(self, place: Place) -> tuple[list[Entity], bool]:
        """The program's entities that a token may mean, and whether it may mean CUDA's instead."""
        program, (file, index) = self.program, place
        meaning = program.names.meaning(file, index)
        found = list(meaning.candidates)
        if program.names.is_member_access(file, index):
            return found, False
        written = name_ending_at(file.tokens, index)
        may_be_cudas = meaning.is_open and len(written.parts) == 1
        if isinstance(declared := program.files.outline(file).declared_at(index), Entity):
            found += self._redeclarations(declared)
        if len(written.parts) > 1:
            found += self._brought_in(place, written.parts[-2])
        elif self._has_namespace_function(file.tokens.text[index]) and (call := program.calls.named_at(file, index)):
            # The types of the arguments add namespaces to look in.
            found += (each for each in call.callees.candidates if each.name == file.tokens.text[index])
            may_be_cudas |= call.callees.is_open and not any(map(_is_local, found))
        return found, may_be_cudas

    def _redeclarations(self, entity: Entity) -> Iterator[Entity]:
        """An entity, and the others of its name in its class or namespace, which are renamed with it or not at all."""
        yield entity
        home = self.program.names.home(entity)
        if home is not None and not isinstance(entity, Namespace):
            yield from (each for each in self.declared(entity.name) if self.program.names.home(each) == home)

    def _brought_in(self, place: Place, scope: int) -> Iterator[Entity]:
        """The `using ::name` that lets `scope::name` mean CUDA's."""
        paths = self.program.types.as_scope(place.file, scope).candidates
        for entity in self.program.names.outer(place.file.tokens.text[place.token]):
            if isinstance(entity, UsingDeclaration) and entity.scope.kind == "namespace" and entity.scope.path in paths:
                yield entity

    def _has_namespace_function(self, name: str) -> bool:
        homes = (self.program.names.home(each) for each in self.declared(name) if isinstance(each, Function))
        return any(isinstance(home, tuple) and home for home in homes)


def _is_local(entity: Entity) -> bool:
    return isinstance(entity, Variable) and entity.kind in ("local", "parameter")


def _known_words(file: SourceFile, rules: RuleSet) -> frozenset[str]:
    words, pattern = file.tokens.words, ported_api_pattern()
    looking = (word for word in words if word[:2] == "cu" and pattern.fullmatch(word))
    return rules.names.intersection(words).union(rules.reserved.intersection(words), looking)
