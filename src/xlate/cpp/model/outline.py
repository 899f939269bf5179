"""The scopes and entities of one file. Each part is read when it is first asked for."""

import functools
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence

from xlate.cpp.model.bodies import Body
from xlate.cpp.model.declaring import Declarer
from xlate.cpp.model.entities import Entity, Function, MacroDefinition, MacroParameter, Routine, Scope, Typed
from xlate.cpp.model.source import SourceFile
from xlate.cpp.syntax.directives import Macro
from xlate.cpp.syntax.expressions import Expression, parse_expression
from xlate.cpp.syntax.macro_roles import Roles
from xlate.cpp.tokens import Span


class Outline:
    """Programs share it, as long as the macros that the file uses have the same roles in them."""

    def __init__(self, file: SourceFile, roles: Roles) -> None:
        self.file, self.roles = file, roles
        self._declarer = Declarer(file, roles)
        self._macros: dict[int, MacroDefinition] = {}
        self._bodies: dict[Routine, Body] = {}
        self._trees: dict[Span, Expression] = {}

    @functools.cached_property
    def root(self) -> Scope:
        root = Scope("namespace", None, (0, len(self.file.tokens)))
        self._declarer.outer(root.span, root)
        return root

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
            self._bodies[routine] = Body(routine, self._declarer)
        return self._bodies[routine]

    def scope_at(self, index: int) -> Scope:
        """The innermost scope that a token is in."""
        macro = self.file.macro_at(index)
        scope = self.definition(macro).scope if macro else self.root
        while True:
            owner = scope.owner
            if isinstance(owner, MacroDefinition) or (
                isinstance(owner, Function) and index >= owner.signature.parameters[1]
            ):
                self.body(owner)
            place = bisect_right(scope.children, index, key=lambda child: child.span[0]) - 1
            if place < 0 or index >= scope.children[place].span[1]:
                return scope
            scope = scope.children[place]

    def declared_at(self, index: int) -> Entity | None:
        """The entity whose declaration has its name at this token."""
        self.scope_at(index)
        return self._declarer.by_token.get(index)

    def outer(self, name: str) -> Sequence[Entity]:
        """All that have this name, of those in namespaces and classes. Local ones may be among them."""
        return self._declarer.by_name.get(name, ()) if self.root else ()

    def items(self, first: int) -> Sequence[Span] | None:
        """The declarations, each with its `;`, of the file, namespace or class whose contents start at a token."""
        return self._declarer.items.get(first) if self.root else None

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
        inner = self._trees_near(index)
        while node := next((each for each in inner if each.span[0] <= index < each.span[1]), None):
            nodes.append(node)
            inner = node.children
        return nodes[::-1]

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
