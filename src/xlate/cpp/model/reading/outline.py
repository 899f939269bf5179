"""The scopes and entities of one file. Each part is read when it is first asked for."""

import functools
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter

from xlate.cpp.model.reading.bodies import Body
from xlate.cpp.model.reading.declaring import Declarer
from xlate.cpp.model.reading.entities import (
    Entity,
    Function,
    MacroDefinition,
    MacroParameter,
    NamespacePath,
    Routine,
    Scope,
    Typed,
)
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.declarations import UNNAMED
from xlate.cpp.syntax.directives import Macro
from xlate.cpp.syntax.expressions import Expression, parse_expression
from xlate.cpp.syntax.macro_roles import Roles
from xlate.cpp.syntax.names import QUALIFIERS
from xlate.cpp.tokens import END, Span

_SPAN = attrgetter("span")


class Outline:
    """Programs share it, as long as the macros that the file uses have the same roles in them."""

    def __init__(self, file: SourceFile, roles: Roles, path: NamespacePath = ()) -> None:
        """`path` is the namespace in which the file is included."""
        self.file, self.roles, self.path = file, roles, path
        self._declarer = Declarer(file, roles)
        self._macros: dict[int, MacroDefinition] = {}
        self._bodies: dict[Routine, Body] = {}
        self._trees: dict[Span, Expression] = {}
        self._members: dict[int, Expression] = {}
        self.declared_with = functools.cache(self._declared_with)
        self._recent: tuple[Scope, int, int] | None = None
        """Questions come about one token after another, so the last answer of `_descend` mostly serves again."""

    @functools.cached_property
    def root(self) -> Scope:
        root = Scope("namespace", None, (0, len(self.file.tokens)), self.path)
        self._declarer.outer(root.span, root)
        return root

    @functools.cached_property
    def qualifier_macros(self) -> Roles:
        """The macros in the file that stand for specifiers with one of CUDA's qualifiers among them."""
        return {name: role for name, role in self.roles.items() if not QUALIFIERS.isdisjoint(role.words)}

    def definition(self, macro: Macro) -> MacroDefinition:
        """The entity of one of the file's macros."""
        if macro.first not in self._macros:
            scope = Scope("macro", None, (macro.first + 3, macro.body_span[1] + 1))
            scope.owner = self._macros[macro.first] = MacroDefinition(
                macro.name, self.file, macro.first + 2, scope, macro
            )
            places = (self.file.tokens.arguments(macro.first + 3) or ([], 0))[0] if macro.parameters else []
            for position, (name, place) in enumerate(zip(macro.parameters or (), places, strict=False)):
                self._declarer.add(MacroParameter(name, self.file, place[0], scope, position))
        return self._macros[macro.first]

    def body(self, routine: Routine) -> Body:
        if routine not in self._bodies:
            if isinstance(routine, Function):
                routine.declare_parameters()
            self._bodies[routine] = Body(routine, self._declarer)
        return self._bodies[routine]

    def scope_at(self, index: int) -> Scope:
        """The innermost scope that a token is in."""
        if macro := self.file.macro_at(index):
            return self._descend(self.definition(macro).scope, index)[0]
        if self._recent is None or not self._recent[1] <= index < self._recent[2]:
            self._recent = self._descend(self.root, index)
        return self._recent[0]

    def _descend(self, scope: Scope, index: int) -> tuple[Scope, int, int]:
        """The innermost scope at a token, and a range of tokens around it that have the same."""
        first, stop = scope.span
        while True:
            owner, children = scope.owner, scope.children
            if isinstance(owner, Function) and index < owner.signature.parameters[0] and not owner.is_lambda:
                stop = min(stop, owner.signature.parameters[0])
            elif isinstance(owner, Function) and index < owner.signature.parameters[1]:
                owner.declare_parameters()
                stop = min(stop, owner.signature.parameters[1])
            elif isinstance(owner, Routine):
                self.body(owner)
            after = bisect_right(children, (index, len(self.file.tokens) + 1), key=_SPAN)
            if after < len(children):
                stop = min(stop, children[after].span[0])
            if after == 0 or index >= children[after - 1].span[1]:
                return scope, max(first, children[after - 1].span[1]) if after else first, stop
            scope = children[after - 1]
            first, stop = max(first, scope.span[0]), min(stop, scope.span[1])

    def declared_at(self, index: int) -> Entity | None:
        """The entity whose declaration has its name at this token."""
        self.scope_at(index)
        return self._declarer.by_token.get(index)

    def _declared_with(self, index: int) -> Sequence[Typed | Function]:
        tokens, place = self.file.tokens, index
        while tokens.at(place) not in ("", ";", END):
            entity = self.declared_at(place)
            if isinstance(entity, Typed | Function) and (declaration := entity.declaration):
                if declaration.first > index:
                    break
                named = (name for each in declaration.declarators for name in each.bindings or [each.name])
                declared = (self.declared_at(name) for name in named if name != UNNAMED)
                return [each for each in declared if isinstance(each, Typed | Function)]
            if directive := tokens.directive_at(place):
                place = directive.last
            elif tokens.text[place] == "{":
                place = tokens.closer(place) or place
            place += 1
        return []

    def outer(self, name: str) -> Sequence[Entity]:
        """All that have this name, of those in namespaces and classes. Local ones may be among them."""
        return self._declarer.by_name.get(name, ()) if self.root else ()

    def items(self, first: int) -> Sequence[Span] | None:
        """The declarations, each with its `;`, of the file, namespace or class whose contents start at a token."""
        return self._declarer.items.get(first) if self.root else None

    def has_function(self, name: str) -> bool:
        """Whether a function has this name, in the parts that have been read."""
        return name in self._declarer.function_names

    def within(self, scope: Scope, reads: Callable[[Routine], bool]) -> Iterator[Entity]:
        """All that is declared in a scope and in those inside it, but for the routines that `reads` turns down."""
        pending = [scope]
        while pending:
            scope = pending.pop()
            if isinstance(scope.owner, Function | MacroDefinition):
                if not reads(scope.owner):
                    continue
                self.body(scope.owner)
            yield from (entity for entity in scope.entities() if entity.scope is scope)
            pending += reversed(scope.children)

    def initializer(self, entity: Typed) -> Expression | None:
        """The value that a variable starts with, or a parameter's default."""
        return self.expression(entity.initializer) if entity.initializer else None

    def expression(self, span: Span) -> Expression:
        """The tree of some tokens. It is the same object each time, and the same as its body has."""
        if routine := self.scope_at(span[0]).routine:
            return self.body(routine).expression(span)
        if span not in self._trees:
            self._trees[span] = parse_expression(self.file.tokens, span, self.roles)
        return self._trees[span]

    def nodes_at(self, index: int) -> list[Expression]:
        """The nodes of the expression that a token is in, from the innermost out. Empty if it is in none."""
        nodes: list[Expression] = []
        node = _holding(self._trees_near(index), index)
        while node:
            nodes.append(node)
            node = _holding(node.children, index) or _holding(node.configuration, index)
        return nodes[::-1]

    def member_node(self, index: int) -> Expression | None:
        """The node of `object.name`, given the token of the name."""
        if index not in self._members and (tree := _holding(self._trees_near(index), index)):
            self._members |= {node.token: node for node in tree.walk() if node.kind == "member"}
        return self._members.get(index)

    def _trees_near(self, index: int) -> Sequence[Expression]:
        scope = self.scope_at(index)
        if scope.kind in ("block", "function", "macro") and (routine := scope.routine):
            body = self.body(routine)
            if index < body.block.first:
                return body.member_initializers()
            if body.block.children:
                return body.expressions(body.statement_at(index))
        # Outside functions, an expression is the initializer of the last name that was declared before it.
        place = index
        while place >= scope.span[0] and self.file.tokens.text[place] != ";":
            entity = self._declarer.by_token.get(place)
            if isinstance(entity, Typed) and (tree := self.initializer(entity)):
                return [tree]
            place -= 1
        return []


def _holding(nodes: Sequence[Expression], index: int) -> Expression | None:
    """Of some nodes in order, the one that a token is in."""
    after = bisect_right(nodes, index, key=lambda node: node.span[0])
    return nodes[after - 1] if after and index < nodes[after - 1].span[1] else None
