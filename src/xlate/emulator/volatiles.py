"""Accesses of volatile memory. Old code counts on a warp keeping step around them, and waits on them in loops."""

from collections.abc import Iterator

from xlate.cpp.model.reading.entities import Alias, Entity, Function, Typed
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.syntax.names import is_name
from xlate.cpp.tokens import Span
from xlate.emulator.unit import Unit

_ASM = ("asm", "__asm", "__asm__")


class Volatiles:
    """With `lockstep`, a warp keeps step around every array and pointer, volatile or not."""

    def __init__(self, unit: Unit, lockstep: bool) -> None:
        self._unit, self._tokens, self._lockstep = unit, unit.tokens, lockstep
        self._known: dict[Entity, bool] = {}
        self._occur = any(unit.tokens.at(index - 1) not in _ASM for index in unit.tokens.find_all("volatile"))

    @property
    def words(self) -> set[str]:
        """A function that has none of these words accesses no volatile memory."""
        words = {"volatile"} if self._occur else set()
        declared = (each for each in self._unit.entities() if isinstance(each, Typed | Function)) if words else ()
        for entity in sorted(declared, key=lambda each: each.token):
            written = (entity.declaration.first, entity.declaration.stop) if entity.declaration else (0, 0)
            if not words.isdisjoint(self._unit.words(written)) and self._is_declared_volatile(entity):
                words.add(entity.name)
        return words

    def accesses(self, tree: Expression) -> Iterator[Expression]:
        """The names and casts in an expression that have `volatile` in their type."""
        return filter(self._is_volatile, tree.walk()) if self._occur else iter(())

    def stepped_write(self, tree: Expression) -> Expression | None:
        """The assignment with which a statement starts, if the warp has to keep step around it."""
        while tree.kind == "binary" and self._tokens.text[tree.token] == ",":
            tree = tree.children[0]
        if tree.kind != "assign" or not (self._occur or self._lockstep):
            return None
        path = list(self._path(tree.children[0]))
        if self._lockstep and any(map(self._is_dereference, path)):
            return tree
        return tree if any(map(self._is_volatile, path)) and not self._is_own_variable(tree.children[0]) else None

    def is_stepped_read(self, tree: Expression) -> bool:
        """Whether all lanes have to read an expression's value before any of them writes."""
        return any(self.accesses(tree)) or (self._lockstep and any(map(self._is_dereference, tree.walk())))

    def _path(self, target: Expression) -> Iterator[Expression]:
        """The nodes that lead to the memory which an expression stands for. Subscripts and arguments are none."""
        yield target
        for child in target.children if target.kind in ("binary", "conditional") else target.children[:1]:
            yield from self._path(child)

    def _is_dereference(self, node: Expression) -> bool:
        if node.kind == "member":
            return self._tokens.at(node.children[0].span[1]) == "->"
        return node.kind == "index" or (node.kind == "prefix" and self._tokens.text[node.token] == "*")

    def _is_own_variable(self, target: Expression) -> bool:
        """Whether it is a plain variable, such as a pointer that is moved, and no reference."""
        meanings = self._unit.meanings(target.token) if target.kind == "name" else ()
        return any(isinstance(each, Typed) and not each.declarator.is_reference for each in meanings)

    def _is_volatile(self, node: Expression) -> bool:
        if node.kind == "cast" and node.type:
            return self._spells_volatile(node.type)
        return node.kind in ("name", "member") and any(map(self._is_declared_volatile, self._unit.meanings(node.token)))

    def _is_declared_volatile(self, entity: Entity) -> bool:
        if entity not in self._known:
            self._known[entity] = False
            self._known[entity] = self._has_volatile_type(entity)
        return self._known[entity]

    def _has_volatile_type(self, entity: Entity) -> bool:
        """That of a function is the type of its result."""
        if not isinstance(entity, Typed | Function) or entity.declaration is None or entity.declarator is None:
            return False
        declaration, declarator = entity.declaration, entity.declarator
        if "volatile" in declaration.words or "volatile" in self._unit.words((declarator.span[0], entity.token)):
            return True
        if isinstance(entity, Function) and entity.signature.result:
            return self._spells_volatile(entity.signature.result)
        if isinstance(entity, Typed) and "auto" in declaration.words:
            value = self._unit.outline.initializer(entity)
            return value is not None and self._keeps_volatile(value, declarator.is_reference)
        return declaration.type is not None and declaration.tag is None and self._spells_volatile(declaration.type)

    def _keeps_volatile(self, value: Expression, is_reference: bool) -> bool:
        """Whether `auto` deduces a volatile type. A copy of an element has none."""
        return (is_reference or not self._is_dereference(value)) and any(map(self._is_volatile, self._path(value)))

    def _spells_volatile(self, type_: Span) -> bool:
        names = (index for index in range(*type_) if is_name(self._tokens.text[index]))
        aliases = (each for index in names for each in self._unit.meanings(index) if isinstance(each, Alias))
        return "volatile" in self._unit.words(type_) or any(map(self._is_declared_volatile, aliases))
