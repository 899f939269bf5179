"""Which of a kernel's variables hold one value for the whole block, and so need no copy for each thread.

The **frame** of a kernel is its body and the blocks, loops and branches in it that hold a barrier. It runs once for
a block. A common variable starts with a common value, and changes only in the head of one of the frame's loops.
"""

from collections.abc import Iterator, Sequence

from xlate.cpp.model.reading.entities import Alias, Entity, Function, Variable
from xlate.cpp.model.types import is_number
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.syntax.statements import Statement
from xlate.cpp.tokens import Span, is_identifier
from xlate.emulator.unit import Unit

_CONSTANT = frozenset({"const", "constexpr", "__constant__"})
_STORED_ONCE = frozenset({"static", "__shared__", "constexpr"})


def is_stored_once(variable: Variable) -> bool:
    """Whether all of a block's threads see one object, whatever is done with it."""
    return not _STORED_ONCE.isdisjoint(variable.words)


def names_in(unit: Unit, span: Span) -> list[int]:
    """The words among some tokens that are not members' names."""
    words = (index for index in range(*span) if is_identifier(unit.tokens.text[index]))
    return [index for index in words if not unit.program.names.is_member_access(unit.file, index)]


class CommonValues:
    def __init__(self, unit: Unit, kernel: Function, frame: Sequence[Statement]) -> None:
        self._unit, self._text, self._body = unit, unit.tokens.text, unit.program.body(kernel)
        changed = {
            entity
            for statement in self._body.statements()
            if statement not in frame
            for tree in self._body.expressions(statement)
            for name in self._changed(tree, is_read=not self._binds_reference(statement))
            for entity in unit.meanings(name.token)
        }
        declarations = [child for each in frame for child in each.children if child.kind == "simple"]
        groups = [group for each in (*frame, *declarations) if (group := self._body.declared_by(each))]
        self.variables = {each for each in kernel.parameters if each not in changed}
        # A declaration stays whole, and its values can only name what is declared before them.
        for group in sorted(groups, key=lambda each: each[0].token):
            self.variables.update(group)
            if not all(each not in changed and self._starts_common(each) for each in group):
                self.variables.difference_update(group)

    def _starts_common(self, variable: Variable) -> bool:
        span, declarator = variable.initializer, variable.declarator
        has_common_type = self.names_only_common(variable.declaration.specifiers)
        if declarator.dimensions or declarator.is_reference or not has_common_type:
            return False
        if span is None:
            return variable.range is None and is_number(self._unit.program.types.of(variable))
        may_be_array = self._text[span[0]].startswith(("{", '"'))
        return not may_be_array and self.holds(self._body.expression(span))

    def holds(self, tree: Expression) -> bool:
        """Whether an expression reads no memory, and nothing that differs between threads."""
        return self.names_only_common(tree.span) and not any(map(self._reaches_memory, tree.walk()))

    def names_only_common(self, span: Span) -> bool:
        names = names_in(self._unit, span)
        return all(
            self._text[index] != "threadIdx" and all(map(self._is_common, self._unit.meanings(index)))
            for index in names
        )

    def _is_common(self, entity: Entity) -> bool:
        if not isinstance(entity, Variable) or entity in self.variables:
            return True
        is_constant = not _CONSTANT.isdisjoint(entity.words) and not entity.declarator.pointers
        return is_constant and (entity.kind != "local" or is_stored_once(entity)) and entity.kind != "parameter"

    def _reaches_memory(self, node: Expression) -> bool:
        if node.kind == "member":
            return self._text[node.children[0].span[1]] != "."
        return node.kind == "index" or (node.kind == "prefix" and self._text[node.token] in ("*", "&"))

    def _binds_reference(self, statement: Statement) -> bool:
        """Whether a statement may make a reference, which an alias such as `typedef int &Place` can hide."""
        declared = self._body.declared_by(statement)
        return any(each.declarator.is_reference or self.may_be_reference(each.declaration.type) for each in declared)

    def may_be_reference(self, written_type: Span | None) -> bool:
        for index in range(*written_type or (0, 0)):
            aliases = (each for each in self._unit.meanings(index) if isinstance(each, Alias))
            if self._text[index] in ("&", "&&") or any(
                each.declarator.is_reference or self.may_be_reference(each.declaration.type) for each in aliases
            ):
                return True
        return False

    def _changed(self, node: Expression, *, is_read: bool) -> Iterator[Expression]:
        """The names whose variables an expression may change or refer to. `is_read` if only its value is used."""
        if node.kind == "name" and not is_read:
            yield node
        for place, child in enumerate(node.children):
            yield from self._changed(child, is_read=self._only_reads(node, place, is_read))

    def _only_reads(self, node: Expression, place: int, is_read: bool) -> bool:
        """Whether a node uses only the value of one of its children."""
        symbol = self._text[node.token]
        if node.kind in ("assign", "postfix") or (node.kind == "prefix" and symbol in ("++", "--", "&")):
            return place > 0
        if node.kind == "member" and self._text[node.children[0].span[1]] == ".":
            # A member that is an array gives its address.
            return is_read and is_number(self._unit.program.types.of_node(self._unit.file, node))
        if node.kind == "index":
            return place > 0 or self._is_pointer(node.children[0])
        if node.kind == "cast":
            return not self.may_be_reference(node.type)
        if node.kind == "list":
            return False
        passes_object_on = node.kind in ("group", "conditional", "call") or symbol == ","
        return is_read or not passes_object_on

    def _is_pointer(self, node: Expression) -> bool:
        """Whether it is declared as a pointer. What else has elements may hold them itself, as `std::array` does."""
        meanings = self._unit.meanings(node.token) if node.kind == "name" else ()
        return node.kind in ("binary", "cast") or any(
            isinstance(each, Variable) and each.declarator.pointers for each in meanings
        )
