"""Declarations and scopes, from tree-sitter-cuda. A parse error costs only the construct that it is in."""

import functools
from bisect import bisect_right
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

import tree_sitter_cuda
from tree_sitter import Language, Node, Parser

from xlate.cpp.encodings import hide_trail_bytes
from xlate.cpp.syntax import shapes
from xlate.cpp.tokens import Span, Tokens, is_identifier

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


class Declaration(NamedTuple):
    """One of the program's own names.

    A local name has `reach`, the offsets in which it is visible. A member of a class or namespace has `owner`.
    A global name has neither.
    """

    name: str
    offset: int
    function: bool
    owner: str | None = None
    reach: Span | None = None


class Context(NamedTuple):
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
        self.tokens = tokens

    @functools.cached_property
    def _root(self) -> Node:
        source = hide_trail_bytes(self.tokens.source, self.tokens.charset)
        return Parser(_language()).parse(source.encode("latin-1")).root_node

    def _node(self, index: int) -> Node:
        return self._root.descendant_for_byte_range(self.tokens.start[index], self.tokens.end(index)) or self._root

    def declarations(self, names: Collection[str], known: Collection[int] = ()) -> list[Declaration]:
        """The declarations of any of `names`, outside macros and apart from the tokens `known`."""
        # An attribute such as __launch_bounds__(64) reads like a function.
        places = self.tokens.find_any([name for name in names if not name.endswith("__")])
        candidates = (
            index
            for index in places
            if index not in known and (shapes.may_declare(self.tokens, index) and not self.tokens.directive_of(index))
        )
        return list(filter(None, map(self._declaration, candidates)))

    @functools.cached_property
    def _device_bodies(self) -> list[Span]:
        return shapes.device_bodies(self.tokens)

    def space(self, index: int) -> Space | None:
        """That of the context, but None for host code too. The file is parsed only if the place may be device code."""
        place = bisect_right(self._device_bodies, (index, len(self.tokens)))
        if place == 0 or self._device_bodies[place - 1][1] < index:
            return None
        space = self.context(index).space
        return None if space == "host" else space

    def _declaration(self, index: int) -> Declaration | None:
        node = self._node(index)
        name, function = self.tokens.text[index], False
        while (parent := node.parent) and parent.type in _WRAPPERS:
            if parent.child_by_field_name("declarator") not in (node, None):
                return None
            function |= parent.type == "function_declarator"
            node = parent
        if parent is None or not self._declares(parent, node):
            return None
        offset = self.tokens.start[index]
        if parent.type == "for_range_loop":
            return Declaration(name, offset, False, reach=(offset, parent.end_byte))
        if "parameter" in parent.type:
            holders = (*_LOCAL_SCOPES, "declaration", "field_declaration", "type_definition", "template_declaration")
            holder = next((outer for outer in _ancestors(parent) if outer.type in holders), parent)
            return Declaration(name, offset, False, reach=(offset, holder.end_byte))
        for outer in _ancestors(parent):
            if outer.type in _LOCAL_SCOPES:
                # No one declares a function inside a function: that is a variable, or a call after a macro.
                called = function and self.tokens.at(index + 1) == "(" and self.tokens.at(index - 1) != "dim3"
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
        tokens = self.tokens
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
        tokens, pairs = self.tokens, []
        for keyword in tokens.find_any(("class", "struct")):
            colon = keyword + 2 + (tokens.at(keyword + 2) == "final")
            if tokens.at(colon) != ":" or tokens.at(keyword - 1) == "enum" or tokens.directive_of(keyword):
                continue
            place, base = colon + 1, ""
            while (text := tokens.at(place)) not in ("", ";", ")"):
                if text in (",", "{"):
                    pairs.append((tokens.text[keyword + 1], base))
                if text == "{":
                    break
                base = text if is_identifier(text) else base
                place = (text == "<" and tokens.angle_partner(place)) or place
                place += 1
        return pairs
