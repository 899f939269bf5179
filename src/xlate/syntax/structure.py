"""Declarations and scopes, from tree-sitter-cuda. A parse error costs only the construct that it is in."""

import functools
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

import tree_sitter_cuda
from tree_sitter import Language, Node, Parser

from xlate.syntax.tokens import Span, Tokens

Space = Literal["host", "device", "both"]

_CLASSES = ("struct_specifier", "class_specifier", "union_specifier")
_DECLARATIONS = frozenset(
    "declaration field_declaration parameter_declaration optional_parameter_declaration function_definition "
    "type_definition for_range_loop".split()
)
_WRAPPERS = frozenset(
    "pointer_declarator reference_declarator array_declarator function_declarator init_declarator "
    "parenthesized_declarator attributed_declarator structured_binding_declarator".split()
)
_LOCAL_SCOPES = frozenset(
    "compound_statement function_definition lambda_expression for_statement for_range_loop if_statement "
    "while_statement switch_statement catch_clause".split()
)
_MAX_DEPTH = 200


@dataclass(frozen=True)
class Declaration:
    """One of the program's own names.

    A local name has `reach`, the offsets in which it is visible. A member of a class or namespace has `owner`.
    A global name has neither.
    """

    name: str
    offset: int
    function: bool
    owner: str | None = None
    reach: Span | None = None


@dataclass(frozen=True)
class Context:
    """What surrounds a place in a source file."""

    owners: frozenset[str]
    """The classes and namespaces whose members are visible without qualification, base classes aside."""
    space: Space | None
    """Where the enclosing function runs; None outside functions."""
    body: Span | None


@functools.cache
def _language() -> Language:
    return Language(tree_sitter_cuda.language())


def _text(node: Node | None) -> str:
    return node.text.decode("latin-1") if node and node.text else ""


def _plain_name(node: Node | None) -> str:
    """`Name` from `outer::Name<T>`."""
    while node and node.type in ("qualified_identifier", "template_type"):
        node = node.child_by_field_name("name")
    return _text(node)


def _owner_names(node: Node) -> list[str]:
    """The names of the scopes that `node` opens, if it is a class, a scoped enum or a named namespace."""
    if node.type in _CLASSES or (node.type == "enum_specifier" and _text(node.child(1)) in ("class", "struct")):
        return [_plain_name(node.child_by_field_name("name")) or "(unnamed)"]
    return (
        _text(node.child_by_field_name("name")).replace("::", " ").split()
        if node.type == "namespace_definition"
        else []
    )


def _ancestors(node: Node) -> Iterator[Node]:
    current = node.parent
    for _ in range(_MAX_DEPTH):
        if current is None:
            return
        yield current
        current = current.parent


class Structure:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens

    @functools.cached_property
    def _root(self) -> Node:
        return Parser(_language()).parse(self._tokens.source.encode("latin-1")).root_node

    def _node(self, index: int) -> Node:
        return self._root.descendant_for_byte_range(self._tokens.start[index], self._tokens.end(index)) or self._root

    def declarations(self, names: Collection[str]) -> list[Declaration]:
        """The declarations of any of `names`, outside macros."""
        tokens = self._tokens
        candidates = (index for index, text in enumerate(tokens.text) if text in names)
        found = (self._declaration(index) for index in candidates if self._may_declare(index))
        return [declaration for declaration in found if declaration]

    def _may_declare(self, index: int) -> bool:
        if self._tokens.text[index].endswith("__"):
            return False  # an attribute such as __launch_bounds__(64), which reads like a function
        before = self._tokens.at(index - 1)
        follows_type = before[-1:].isalnum() or before[-1:] in ("_", "*", "&", ">", ",", "{", "}", "[", "\n")
        return (
            follows_type
            and before not in ("return", "case", "else", "operator")
            and not self._tokens.directive_of(index)
        )

    def _declaration(self, index: int) -> Declaration | None:
        node = self._node(index)
        name, function = self._tokens.text[index], False
        while (parent := node.parent) and parent.type in _WRAPPERS:
            if parent.child_by_field_name("declarator") not in (node, None):
                return None
            function |= parent.type == "function_declarator"
            node = parent
        if parent is None or not self._declares(parent, node):
            return None
        offset = self._tokens.start[index]
        if parent.type == "for_range_loop":
            return Declaration(name, offset, False, reach=(offset, parent.end_byte))
        if "parameter" in parent.type:
            holders = (*_LOCAL_SCOPES, "declaration", "field_declaration", "type_definition", "template_declaration")
            holder = next((outer for outer in _ancestors(parent) if outer.type in holders), parent)
            return Declaration(name, offset, False, reach=(offset, holder.end_byte))
        for outer in _ancestors(parent):
            if outer.type in _LOCAL_SCOPES:
                # No one declares a function inside a function: that is a variable, or a call after a macro.
                called = function and self._tokens.at(index + 1) == "(" and self._tokens.at(index - 1) != "dim3"
                return None if called else Declaration(name, offset, False, reach=(offset, outer.end_byte))
            if owners := _owner_names(outer):
                return Declaration(name, offset, function, owner=owners[-1])
        return Declaration(name, offset, function)

    @staticmethod
    def _declares(parent: Node, node: Node) -> bool:
        if parent.type in _DECLARATIONS:
            misread = any(child.is_error for child in parent.children if child.end_byte <= node.start_byte)
            return node in parent.children_by_field_name("declarator") and not misread
        if parent.type in (*_CLASSES, "enum_specifier"):
            return parent.child_by_field_name("name") == node and parent.child_by_field_name("body") is not None
        if parent.type in ("enumerator", "alias_declaration", "namespace_definition", "namespace_alias_definition"):
            return parent.child_by_field_name("name") == node
        return parent.type == "type_parameter_declaration"

    def context(self, index: int) -> Context:
        owners: set[str] = set()
        space: Space | None = None
        body = None
        for outer in _ancestors(self._node(index)):
            owners.update(_owner_names(outer))
            if outer.type in ("function_definition", "lambda_expression"):
                owners.update(self._qualifiers(outer))
                if block := outer.child_by_field_name("body"):
                    body = body or (block.start_byte, block.end_byte)
                    space = space or self._space(outer, block)
        return Context(frozenset(owners), space, body)

    def _space(self, function: Node, block: Node) -> Space | None:
        tokens = self._tokens
        head = tokens.text[tokens.index_at(function.start_byte) : tokens.index_at(block.start_byte)]
        if "__device__" in head or "__global__" in head:
            return "both" if "__host__" in head else "device"
        return None if function.type == "lambda_expression" else "host"

    @staticmethod
    def _qualifiers(function: Node) -> Iterator[str]:
        """`A` and `B` of a function defined as `A::B::f`."""
        node = function.child_by_field_name("declarator")
        while node and node.type in _WRAPPERS:
            node = node.child_by_field_name("declarator") or node.named_children[-1]
        while node and node.type == "qualified_identifier":
            yield _plain_name(node.child_by_field_name("scope"))
            node = node.child_by_field_name("name")

    def base_classes(self) -> list[tuple[str, str]]:
        """(class, direct base) pairs."""
        pairs = []
        tokens = self._tokens
        for index in tokens.find_all(":"):
            if {"class", "struct"} & {tokens.at(index - 2), tokens.at(index - 3)}:
                clause = self._node(index).parent
                if clause and clause.type == "base_class_clause" and clause.parent:
                    derived = _plain_name(clause.parent.child_by_field_name("name"))
                    pairs += [(derived, _plain_name(base)) for base in clause.named_children]
        return pairs
