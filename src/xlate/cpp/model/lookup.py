"""What a name means where it is written, by C++'s rules of scope."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from xlate.cpp.model.answers import Answer, Memo, any_of
from xlate.cpp.model.files import Place
from xlate.cpp.model.reading.entities import (
    Alias,
    Class,
    Entity,
    Enumerator,
    Function,
    MacroDefinition,
    MacroParameter,
    Namespace,
    NamespaceAlias,
    NamespacePath,
    Scope,
    TemplateParameter,
    Typed,
    UsingDeclaration,
    Variable,
)
from xlate.cpp.model.reading.source import Branches, SourceFile
from xlate.cpp.syntax.names import TAGS, is_pasted, last_part, name_end, name_ending_at, operator_name
from xlate.cpp.syntax.standard import INTEGER_ALIASES, STANDARD_FUNCTIONS

if TYPE_CHECKING:
    from xlate.cpp.model.program import Program

Home = Class | NamespacePath | None
"""What an entity is a member of. None for a local one."""
Kinds = tuple[type[Entity], ...]
_SCOPES = (Class, Alias, TemplateParameter, Namespace, NamespaceAlias, UsingDeclaration)


class Names:
    """An answer is open if the look-up gets as far as the libraries, and they have the name or the program has not."""

    def __init__(self, program: Program) -> None:
        self._program, self._files, self._macros = program, program.files, program.macros
        self._meanings = Memo[Place, Entity]()
        self._homes: dict[Entity, Home] = {}
        self._outer: dict[str, list[Entity]] = {}
        self._in_namespaces: dict[str, dict[NamespacePath, list[tuple[Entity, Place]]]] = {}
        self._opened: dict[Place, list[NamespacePath]] = {}
        self._at_sites: dict[tuple[MacroDefinition, str, Kinds], Answer[Entity]] = {}
        self._distinct_sites: dict[MacroDefinition, list[Place]] = {}
        self._of_classes: dict[str, tuple[Entity, ...]] = {}

    def meaning(self, file: SourceFile, index: int) -> Answer[Entity]:
        """What the name at a token refers to, or declares. That of `object.name` is a member of the object's type."""
        return self._meanings.get(Place(file, index), self._meaning)

    def _meaning(self, place: Place) -> Answer[Entity]:
        file, index = place
        if parameter := self._macros.parameter_at(file, index):
            return Answer((parameter,))
        if is_pasted(file.tokens, index):
            return Answer(is_open=True)
        if not file.is_code(index):
            return Answer(tuple(self._macros.definitions(file.tokens.text[index])), is_open=True)
        macros = self._macros.expanding(file, index)
        if macros and self._is_certain(macros, place):
            gives_way = self._program.is_outer_macro(macros[0].name) and any(map(_has_default, macros))
            return Answer(tuple(macros), gives_way)
        found = self.unexpanded(file, index)
        if not macros:
            return found
        name = file.tokens.text[index]
        is_open = self._program.is_outer_macro(name) or self._is_shared(name, macros, place)
        return Answer((*macros, *found.candidates), is_open or (found.is_open and bool(found.candidates)))

    def unexpanded(self, file: SourceFile, index: int) -> Answer[Entity]:
        """What a name would mean if it were no macro."""
        tokens, place = file.tokens, Place(file, index)
        declared = self._files.outline(file).declared_at(index)
        if declared and not isinstance(declared, UsingDeclaration) and declared.token == index:
            return Answer((declared,))
        name, written = spelling(file, index), name_ending_at(tokens, index)
        if len(written.parts) > 1:
            scopes = self._program.types.as_scope(file, written.parts[-2])
            found = any_of(self.member(scope, name, place) for scope in scopes.candidates)
            if scopes.is_open and self.may_be_own_class(file, written.parts[:-1]):
                found = any_of([found, Answer(self.of_any_class(name))])
            return Answer(found.candidates, found.is_open or scopes.is_open)
        if written.is_global:
            return self.member((), name, place)
        if self.is_member_access(file, index):
            return self._program.types.member_at(file, index)
        if (cls := self._initialized_at(place)) and (member := self.member(cls, name, place)).candidates:
            return member
        names_scope = tokens.at(name_end(tokens, index)) == "::" or tokens.at(index - 1) in (*TAGS, "namespace")
        return self.look_up(name, place, _SCOPES if names_scope else (Entity,))

    def _initialized_at(self, place: Place) -> Class | None:
        """The class whose constructor has an initializer that starts here. Its parameters do not hide that name."""
        file, index = place
        owner = self._files.outline(file).scope_at(index).owner
        if isinstance(owner, Function) and any(first == index for first, _ in owner.signature.initializers):
            home = self.home(owner)
            return home if isinstance(home, Class) else None
        return None

    def may_be_own_class(self, file: SourceFile, scopes: Sequence[int]) -> bool:
        """Whether some scopes that the model cannot follow may lead to a class of the program, as `T::` may."""
        meanings = (each for part in scopes for each in self.meaning(file, part).candidates)
        return any(not isinstance(each, Namespace | NamespaceAlias) for each in meanings)

    def of_any_class(self, name: str) -> tuple[Entity, ...]:
        """The live members of this name, of all classes."""
        if name not in self._of_classes:
            own = (each for each in self.outer(name) if not (each.is_dead or each.is_qualified))
            self._of_classes[name] = tuple(each for each in own if isinstance(self.home(each), Class))
        return self._of_classes[name]

    def is_member_access(self, file: SourceFile, index: int) -> bool:
        """Whether a name follows `.` or `->`, and is no trailing return type."""
        tokens = file.tokens
        arrow = index - 2 if tokens.at(index - 1) in ("template", "~") else index - 1
        if tokens.at(arrow) != "->":
            return tokens.at(arrow) == "."
        before = tokens.at(arrow - 1)
        if before not in (")", "]", "const", "noexcept", "mutable", "__device__", "&") and not before.isupper():
            return True
        owner = self._files.outline(file).scope_at(index).owner
        result = owner.signature.result if isinstance(owner, Function) else None
        return result is None or result[0] != arrow + 1

    def look_up(self, name: str, place: Place, kinds: Kinds = (Entity,)) -> Answer[Entity]:
        """What a name without scopes would mean at a place. In a macro, that depends on where the macro is used."""
        found: list[Entity] = []
        is_open = False
        for entities, is_global in self._levels(name, place):
            if not (entities or is_global):
                continue
            level = self._through_using([each for each in entities if isinstance(each, kinds)], place)
            found += level.candidates
            is_open |= level.is_open or (is_global and (not found or self._is_shared(name, entities, place)))
            if is_global:  # other scopes may lie between, if the file is included in one
                is_open |= None in map(self._files.namespace_of, {place.file, *(each.file for each in entities)})
            if is_global or ((level.candidates or level.is_open) and self._is_certain(entities, place)):
                return Answer(tuple(dict.fromkeys(found)), is_open)
        macro = self._macros.around(*place)
        assert macro, "only the scopes of a macro end before the global namespace"
        if (macro, name, kinds) not in self._at_sites:
            self._at_sites[macro, name, kinds] = any_of(self.look_up(name, site, kinds) for site in self._sites(macro))
        return any_of([Answer(tuple(found), is_open), self._at_sites[macro, name, kinds]])

    def _is_shared(self, name: str, entities: Sequence[Entity], place: Place) -> bool:
        """Whether a library may have a global name too.

        What a program declares only for some platform, a library has on the others. A variable or an alias shows that
        the standard function of its name is not in sight.
        """
        if not self._program.is_library_name(name):
            stands_in = name in INTEGER_ALIASES or any(each.file.is_for_platform(each.token) for each in entities)
            return stands_in and not self._is_certain(entities, place)
        excludes = name in STANDARD_FUNCTIONS and all(isinstance(each, Typed | Enumerator) for each in entities)
        return not (excludes and self._is_certain(entities, place))

    def _sites(self, macro: MacroDefinition) -> list[Place]:
        """Of a macro's uses in one scope and `#if` branch, the first and the last see all that any of them sees."""
        if macro not in self._distinct_sites:
            groups: dict[tuple[Scope, Branches], list[int]] = defaultdict(list)
            files: dict[Scope, SourceFile] = {}
            for file, index in self._macros.sites(macro):
                scope = self._files.outline(file).scope_at(index)
                groups[scope, file.branches(index)].append(index)
                files[scope] = file
            ends = [
                Place(files[scope], end) for (scope, _), group in groups.items() for end in {min(group), max(group)}
            ]
            self._distinct_sites[macro] = ends or [Place(macro.file, len(macro.file.tokens))]
        return self._distinct_sites[macro]

    def _levels(self, name: str, place: Place) -> Iterator[tuple[list[Entity], bool]]:
        """The entities of a name in each scope around a place, from the inside out, and whether that is global."""
        file, index = place
        path: NamespacePath = ()
        opened: list[NamespacePath] = []
        is_made = bool(self._macros.made(name))
        for scope in self._files.outline(file).scope_at(index).outward():
            if scope.kind == "namespace":
                path = path or scope.path
                break
            if scope.kind == "class" and isinstance(scope.owner, Class):
                yield self._in_class(scope.owner, name, place), False
            elif name in scope.names or is_made:
                yield self._local(scope, name, place), False
            if scope.opened:
                opened += [p for last in scope.opened if last < index for p in self._namespaces(Place(file, last))]
            # A member that is defined outside its class sees that class next, unless its own template has the name.
            if scope.kind in ("function", "class") and scope.owner and scope.owner.is_qualified:
                template = scope.parent if scope.parent and scope.parent.kind == "template" else None
                home = None if template and name in template.names else self.home(scope.owner)
                while isinstance(home, Class):
                    yield self._in_class(home, name, place), False
                    home = self.home(home)
                path = home or path
            if scope.kind == "macro":
                return
        yield from self._namespace_levels(name, place, path, opened)

    def _in_class(self, cls: Class, name: str, place: Place) -> list[Entity]:
        """Inside a specialization, its bare name means the specialization and not the template."""
        if name == cls.name and cls.is_specialization and place.file.tokens.at(place.token + 1) != "<":
            return [cls]
        return list(self._of_class(cls, name, place, dependent_bases=False).candidates)

    def _local(self, scope: Scope, name: str, place: Place) -> list[Entity]:
        own = [each for each in scope.names.get(name, ()) if not isinstance(each, MacroParameter)]
        found = [each for each in own if self._is_visible(each, Place(each.file, each.token), place)]
        made = self._macros.made_in(scope, name)
        return found + [each.entity for each in made if self._files.precedes(each.place, place)]

    def _is_visible(self, entity: Entity, declared: Place, place: Place) -> bool:
        if declared.file.is_dead(declared.token) and not place.file.is_dead(place.token):
            return False
        if isinstance(entity, Variable) and entity.range and place.file is entity.file:
            return place.token >= entity.range[1]
        return self._files.precedes(declared, place)

    def _namespace_levels(
        self, name: str, place: Place, path: NamespacePath, opened: list[NamespacePath]
    ) -> Iterator[tuple[list[Entity], bool]]:
        """What `using namespace` brings counts as part of the innermost namespace that holds both."""
        members = self._namespace_members(name)
        if not members:
            yield [], True
            return
        if not opened and not self._directives:
            for depth in range(len(path), -1, -1):
                named = members.get(path[:depth], ())
                yield [each for each, at in named if self._is_visible(each, at, place)], depth == 0
            return
        used = [(path, target) for target in self._with_opened(opened, place)]
        for depth in range(len(path), -1, -1):
            around = path[:depth]
            used += [(around, target) for target in self._with_opened([around], place)]
            here = dict.fromkeys(target for source, target in used if _common(source, target) == around)
            declared = (member for target in here for member in members.get(target, ()))
            yield [each for each, at in declared if self._is_visible(each, at, place)], depth == 0

    def member(self, scope: Class | NamespacePath, name: str, place: Place) -> Answer[Entity]:
        """What `scope::name` means at a place."""
        if isinstance(scope, Class):
            found = self._of_class(scope, name, place, dependent_bases=True)
            through = self._through_using(found.candidates, place)
            return Answer(through.candidates, found.is_open or through.is_open or not through.candidates)
        members = self._namespace_members(name)
        entities: list[Entity] = []
        in_macro = place.file.macro_at(place.token) is not None
        for path in self._with_opened([scope], place) if members else ():
            entities += [each for each, at in members.get(path, ()) if in_macro or self._is_visible(each, at, place)]
            if entities and path == scope:
                break
        through = self._through_using(entities, place)
        is_shared = (not scope and self._program.is_library_name(name)) or scope[:1] in self._program.library_namespaces
        return Answer(through.candidates, through.is_open or is_shared or not through.candidates)

    def _of_class(self, cls: Class, name: str, place: Place, *, dependent_bases: bool) -> Answer[Entity]:
        """The members of a name, of the class or else of its bases. Open if a base that might have one is unknown."""
        found: list[Entity] = []
        pending, seen, is_open = [cls], {cls}, False
        while pending:
            current = pending.pop()
            own = [each for each in self.declared_in(current, name) if _can_both_be_read(each, place)]
            found += own
            if not own:
                bases = self._program.types.bases(current, dependent=dependent_bases)
                is_open |= bases.is_open
                pending += [base for base in bases.candidates if base not in seen]
                seen.update(bases.candidates)
        return Answer(tuple(found), is_open)

    def declared_in(self, cls: Class, name: str, *, constructors: bool = False) -> list[Entity]:
        """The members of a name in the body of a class. Friends are none, and constructors only if asked for."""
        if cls.members is None:
            return []
        own = [*cls.members.names.get(name, ()), *(each.entity for each in self._macros.made_in(cls.members, name))]
        return [
            each
            for each in own
            if not isinstance(each, Function) or ("friend" not in each.words and each.is_constructor == constructors)
        ]

    def _through_using(self, entities: Sequence[Entity], place: Place) -> Answer[Entity]:
        """With each `using a::name` replaced by what it names. A namespace counts once, and so does a template."""
        if len(entities) == 1 and not isinstance(entities[0], UsingDeclaration):
            return Answer((entities[0],))
        found: list[Entity] = []
        is_open = False
        for entity in entities:
            if not isinstance(entity, UsingDeclaration):
                found.append(entity)
            elif (entity.file, entity.token) != place:
                named = self.meaning(entity.file, entity.token)
                found += named.candidates
                is_open |= named.is_open
        if any(isinstance(each, Class) and not each.is_specialization for each in found):
            found = [each for each in found if not (isinstance(each, Class) and each.is_specialization)]
        distinct = {each.path if isinstance(each, Namespace) else each: each for each in found}
        return Answer(tuple(distinct.values()), is_open)

    def _is_certain(self, entities: Sequence[Entity], place: Place) -> bool:
        """Whether one of `entities` is there, whichever `#if` branches lead to a place."""
        if entities and not entities[0].file.branches(entities[0].token):
            return True
        by_file: dict[SourceFile, list[int]] = defaultdict(list)
        for entity in entities:
            by_file[entity.file].append(entity.token)
            if isinstance(entity, MacroDefinition) and _has_default(entity):
                by_file[entity.file].append(entity.macro.first - 5)  # the token before the `#ifndef`
        return any(
            file.always_has_one(indices, file.branches(place.token) if file is place.file else ())
            for file, indices in by_file.items()
        )

    def outer(self, name: str) -> list[Entity]:
        """All of this name that is declared in a namespace or a class, in any file and any branch."""
        if name not in self._outer:
            word = "operator" if name.startswith("operator") and not name.isidentifier() else name.lstrip("~")
            outlines = map(self._files.outline, self._files.mentioning(word))
            found = (each for outline in outlines for each in outline.outer(name))
            self._outer[name] = [each for each in found if each.scope.routine is None]
        return self._outer[name]

    def _namespace_members(self, name: str) -> dict[NamespacePath, list[tuple[Entity, Place]]]:
        if name not in self._in_namespaces:
            members: dict[NamespacePath, list[tuple[Entity, Place]]] = {}
            for entity in self.outer(name):
                is_friend = isinstance(entity, Function) and "friend" in entity.words
                is_new = isinstance(entity, UsingDeclaration) or not entity.is_qualified
                if is_new and (entity.scope.kind == "namespace" or is_friend):
                    members.setdefault(entity.scope.path, []).append((entity, Place(entity.file, entity.token)))
            for made in self._macros.made(name):
                if made.scope.kind == "namespace":
                    members.setdefault(made.scope.path, []).append((made.entity, made.place))
            self._in_namespaces[name] = members
        return self._in_namespaces[name]

    def _with_opened(self, paths: Iterable[NamespacePath], place: Place) -> list[NamespacePath]:
        """`paths`, and the namespaces that `using namespace` in them has opened before a place."""
        found = list(paths)
        for path in found:
            for directive in self._directives.get(path, ()):
                if directive != place and self._files.precedes(directive, place):
                    found += [each for each in self._namespaces(directive) if each not in found]
        return found

    @functools.cached_property
    def _directives(self) -> dict[NamespacePath, list[Place]]:
        """The `using namespace` lines of each namespace, each as the last token of the name."""
        found: dict[NamespacePath, list[Place]] = defaultdict(list)
        for file, index in self._files.occurrences("using"):
            if file.tokens.at(index + 1) == "namespace":
                scope = self._files.outline(file).scope_at(index)
                if scope.kind == "namespace":
                    found[scope.path] += [Place(file, last) for last in scope.opened if last > index][:1]
        return found

    @functools.cached_property
    def opened(self) -> set[str]:
        """The namespaces that any `using namespace` names, as it spells them. Libraries' are among them."""
        found = set()
        for file, index in self._files.occurrences("using"):
            tokens = file.tokens
            if tokens.at(index + 1) == "namespace":
                parts = name_ending_at(tokens, last_part(tokens, index + 2)).parts
                found.add("::".join(tokens.text[part] for part in parts))
        return found

    def _namespaces(self, place: Place) -> list[NamespacePath]:
        if place not in self._opened:
            self._opened[place] = []
            scopes = self._program.types.as_scope(*place).candidates
            self._opened[place] = [each for each in scopes if not isinstance(each, Class)]
        return self._opened[place]

    def home(self, entity: Entity) -> Home:
        """The class or the namespace that an entity is a member of, wherever it is declared."""
        if entity not in self._homes:
            scope = entity.scope
            is_friend = isinstance(entity, Typed | Function) and "friend" in entity.words
            if isinstance(scope.owner, Class) and not is_friend:
                self._homes[entity] = scope.owner
            else:
                self._homes[entity] = scope.path if scope.kind == "namespace" or is_friend else None
            parts = name_ending_at(entity.file.tokens, entity.token).parts
            if len(parts) > 1 and not isinstance(entity, UsingDeclaration | Namespace):
                scopes = self._program.types.as_scope(entity.file, parts[-2]).candidates
                # Of a template and its specializations, the one that declares the member.
                declaring = [each for each in scopes if not isinstance(each, Class) or self._declares(each, entity)]
                written = tuple(entity.file.tokens.text[part] for part in parts[:-1])
                self._homes[entity] = next(iter(declaring or scopes), (*scope.path, *written))
        return self._homes[entity]

    @staticmethod
    def _declares(cls: Class, entity: Entity) -> bool:
        return cls.members is not None and entity.name in cls.members.names

    def qualified_name(self, entity: Entity) -> str:
        """Such as `app::Tile::load`."""
        home = self.home(entity)
        around = [self.qualified_name(home)] if isinstance(home, Class) else home or ()
        return "::".join([*around, entity.name])


def spelling(file: SourceFile, index: int) -> str:
    """The name at a token as entities have it, such as `operator+` or `~Tile`."""
    text, following = file.tokens.text[index], file.tokens.at(index + 1)
    if text == "operator" and not following.isidentifier():
        return operator_name(following)
    return "~" + text if file.tokens.at(index - 1) == "~" and file.tokens.at(index - 2) in (".", "->", "::") else text


def _common(one: NamespacePath, other: NamespacePath) -> NamespacePath:
    length = next((place for place, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]), None)
    return min(one, other, key=len) if length is None else one[:length]


def _can_both_be_read(entity: Entity, place: Place) -> bool:
    if entity.file is not place.file:
        return not entity.is_dead
    if entity.is_dead and not place.file.is_dead(place.token):
        return False
    return not entity.file.are_exclusive(entity.token, place.token)


def _has_default(macro: MacroDefinition) -> bool:
    """Whether it is defined under `#ifndef` of its own name, and so is a macro either way."""
    first = macro.macro.first
    return first >= 4 and macro.file.tokens.text[first - 3 : first - 1] == ["ifndef", macro.name]
