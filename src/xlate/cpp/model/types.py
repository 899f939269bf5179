"""The types of entities and expressions, as far as calls depend on them.

A template is not instantiated. Its parameter stands for all the arguments that the program gives it.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

import msgspec

from xlate.cpp.model.answers import Answer, Memo, any_of
from xlate.cpp.model.files import Place
from xlate.cpp.model.lookup import spelling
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
    TemplateParameter,
    Typed,
    Variable,
)
from xlate.cpp.model.reading.source import SourceFile
from xlate.cpp.syntax.declarations import UNNAMED, Declaration, Declarator, parse_declaration
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.syntax.names import FUNDAMENTAL, TYPE_OF, is_pasted, last_part, name_ending_at
from xlate.cpp.syntax.standard import BUILT_IN_VARIABLES, INTEGER_ALIASES, NUMBER_FUNCTIONS, VECTOR_ELEMENTS
from xlate.cpp.tokens import Span

if TYPE_CHECKING:
    from xlate.cpp.model.calling.calls import Call
    from xlate.cpp.model.program import Program


class Type(msgspec.Struct, frozen=True):
    """`const` and references are left out, and an array counts as a pointer."""

    name: str
    """Such as `unsigned int`, `float4` or `std::vector`."""
    entity: Class | Function | None = None
    """The program's class or lambda. None for a type of the language or of a library."""
    pointers: int = 0
    has_arguments: bool = False
    """Whether it is a library's template, which may hold the program's types."""

    @property
    def is_number(self) -> bool:
        return not self.pointers and self.name.rpartition(" ")[2] in _NUMBERS

    @property
    def is_vector(self) -> bool:
        """Whether it is one of CUDA's, such as `float4`."""
        return not self.pointers and self.entity is None and self.name in VECTOR_ELEMENTS

    @property
    def is_scalar(self) -> bool:
        """Whether it is known to be a number or a pointer."""
        return bool(self.pointers) or self.is_number or (self.name.endswith("_t") and self.entity is None)

    @property
    def is_class(self) -> bool:
        """Whether it is known to be a class, of the program's or of a library's."""
        if isinstance(self.entity, Class):
            return not self.pointers and self.entity.keyword != "enum"
        return not self.is_scalar and (
            self.is_vector or self.has_arguments or "::" in self.name or self.name == "string"
        )


PLAIN = Type("")
"""Some number, pointer or library type that has nothing of the program's in it."""
NUMBER = Type("some number")
"""A built-in arithmetic type, of which no more is known."""
FUNCTION = Type("()")
"""A function, or a pointer to one."""
UNKNOWN = Answer[Type](is_open=True)
_NUMBERS = FUNDAMENTAL - {"void"} | {"number"}
_MEMBER_TYPES = ("iterator", "value_type", "reference", "pointer")
"""A class may inherit them from a library's container of the program's types."""
_PROMOTED = ("int", "unsigned int", "long", "unsigned long", "long long", "unsigned long long", "float", "double")
_BOOLEAN = frozenset("== != < > <= >= && || ! and or not".split())


def _one(found: Type) -> Answer[Type]:
    return Answer((found,))


def with_pointers(types: Answer[Type], more: int) -> Answer[Type]:
    """The types with `more` levels of pointers, or fewer."""
    if not more:
        return types
    found = [
        each if each in (PLAIN, FUNCTION) else Type(each.name, each.entity, each.pointers + more, each.has_arguments)
        for each in types.candidates
    ]
    kept = tuple(each for each in found if each.pointers >= 0)
    return Answer(kept, types.is_open or len(kept) < len(found))


def classes_of(types: Answer[Type]) -> list[Class]:
    """The program's classes among `types`, pointers to them left out."""
    return [each.entity for each in types.candidates if isinstance(each.entity, Class) and not each.pointers]


def is_plain(types: Answer[Type]) -> bool:
    """Whether none of the program's classes can be involved."""
    return not types.is_open and all(each.entity is None and not each.has_arguments for each in types.candidates)


def is_number(types: Answer[Type]) -> bool:
    """Whether it is certainly a built-in arithmetic type."""
    return not types.is_open and all(each.is_number for each in types.candidates)


class Types:
    def __init__(self, program: Program) -> None:
        self._program, self._files, self._names = program, program.files, program.names
        self._entities = Memo[Entity, Type]()
        self._nodes = Memo[tuple[SourceFile, Expression], Type]()
        self._values = Memo[MacroDefinition | MacroParameter, Type]()
        self._results = Memo[Function, Type]()
        self._bases = Memo[tuple[Class, bool], Class]()
        self._scopes = Memo[Place, Class | NamespacePath]()

    def of(self, entity: Entity) -> Answer[Type]:
        """The type of a variable, or the type that a class, an alias or a template's parameter is."""
        return self._entities.get(entity, self._of)

    def _of(self, entity: Entity) -> Answer[Type]:
        if isinstance(entity, Class):
            return Answer(tuple(Type(each.name, each) for each in self._definitions(entity)))
        if isinstance(entity, Enumerator):
            return self.of(entity.enumeration)
        if isinstance(entity, Function):
            return _one(Type("", entity) if entity.is_lambda else FUNCTION)
        if isinstance(entity, TemplateParameter) and entity.is_type:
            return self._program.templates.types_of(entity)
        if isinstance(entity, MacroDefinition):
            return self.written(entity.file, entity.macro.body_span)
        if isinstance(entity, MacroParameter):
            return any_of(self.written(*each) if each else UNKNOWN for each in self._program.macros.arguments(entity))
        if not isinstance(entity, Typed):
            return UNKNOWN
        if "auto" in entity.words and not entity.declarator.points_to_function:
            return self._deduced(entity)
        return self._declared(entity.file, entity.declaration, entity.declarator)

    def _definitions(self, cls: Class) -> list[Class]:
        """A class itself, or for one that is only declared, its definitions. A template has its specializations too."""
        if cls.members and (cls.is_specialization or not cls.template):
            return [cls]
        home = self._names.home(cls)
        named = (each for each in self._names.outer(cls.name) if isinstance(each, Class) and not each.is_dead)
        same = [each for each in named if each.members and self._names.home(each) == home]
        if cls.members:
            special = (each for each in same if each.is_specialization)
            return [cls, *(each for each in special if self._files.are_together(each.file, cls.file))]
        return same or [cls]

    def _deduced(self, entity: Typed) -> Answer[Type]:
        if isinstance(entity, Variable) and entity.range:
            return with_pointers(self.of_span(entity.file, entity.range), -1)
        value = self._files.outline(entity.file).initializer(entity)
        if value is None or (isinstance(entity, Variable) and entity.kind == "parameter"):
            return self._program.templates.types_given(entity) if isinstance(entity, Variable) else UNKNOWN
        if value.kind == "list" and len(value.children) == 1:
            value = value.children[0]
        found = self.of_node(entity.file, value)
        if entity.declarator.bindings:
            return _one(PLAIN) if is_plain(found) else UNKNOWN
        return found

    def _declared(self, file: SourceFile, declaration: Declaration, declarator: Declarator) -> Answer[Type]:
        if declarator.points_to_function:
            return _one(FUNCTION)
        return with_pointers(self._specified(file, declaration), declarator.pointers + declarator.dimensions)

    def _specified(self, file: SourceFile, declaration: Declaration) -> Answer[Type]:
        tokens, tag = file.tokens, declaration.tag
        if declaration.type is None or "auto" in declaration.words:
            return UNKNOWN
        first = declaration.type[0]
        if tag:
            token = tag.keyword if tag.name == UNNAMED else tag.name
            own = self._files.outline(file).declared_at(token)
            return self.of(own) if own else self.named(file, token)
        if tokens.text[first] in FUNDAMENTAL:
            return _one(Type(_fundamental(tokens.text[slice(*declaration.specifiers)])))
        if tokens.text[first] in TYPE_OF:
            closer = tokens.closer(first + 1)
            return self.of_span(file, (first + 2, closer)) if closer == declaration.type[1] - 1 else UNKNOWN
        return self.named(file, last_part(tokens, first))

    def named(self, file: SourceFile, index: int) -> Answer[Type]:
        """The type whose name ends at a token."""
        tokens, meaning = file.tokens, self._names.meaning(file, index)
        kinds = (Class, Alias, TemplateParameter, MacroDefinition, MacroParameter)
        own = [self.of(each) for each in meaning.candidates if isinstance(each, kinds)]
        parts = name_ending_at(tokens, index).parts
        if own and not meaning.is_open:
            return any_of(own)
        # One under `#if` may only stand in for a library's type. Any other shows that no library has the name.
        is_conditional = any(each.file.branches(each.token) for each in meaning.candidates)
        if own and not (is_conditional or self._is_in_class(file, parts)):
            return any_of(own)
        return any_of([*own, self._of_library(file, parts)])

    def _of_library(self, file: SourceFile, parts: tuple[int, ...]) -> Answer[Type]:
        """The type that a name with its scopes stands for, if it is not the program's."""
        tokens, index = file.tokens, parts[-1]
        # `T::type` is unknown, and so is `Library<T>::type`. `std::vector<T>` is a library's.
        if self._is_in_class(file, parts) or is_pasted(tokens, index):
            return UNKNOWN
        name, has_arguments = "::".join(tokens.text[part] for part in parts), tokens.at(index + 1) == "<"
        if (has_arguments and name.endswith("_t")) or name.endswith(_MEMBER_TYPES):
            return UNKNOWN
        return _one(Type(INTEGER_ALIASES.get(name.removeprefix("std::"), name), has_arguments=has_arguments))

    def _is_in_class(self, file: SourceFile, parts: tuple[int, ...]) -> bool:
        """Whether the scopes of a qualified name are more than namespaces."""
        scopes = parts[:-1]
        return any(file.tokens.at(part + 1) == "<" for part in scopes) or self._names.may_be_own_class(file, scopes)

    def written(self, file: SourceFile, span: Span) -> Answer[Type]:
        """The type that some tokens spell, such as `const Tile *`."""
        found = parse_declaration(file.tokens, span, self._files.outline(file).roles, "parameter")
        if found is None or found.stop < span[1] or found.declarators[0].name != UNNAMED:
            return UNKNOWN
        return self._declared(file, found, found.declarators[0])

    def as_scope(self, file: SourceFile, index: int) -> Answer[Class | NamespacePath]:
        """The classes and namespaces that a name before `::` stands for."""
        found: list[Class | NamespacePath] = []
        meaning = self._names.meaning(file, index)
        is_open = not meaning.candidates
        is_open |= meaning.is_open and self._is_in_class(file, name_ending_at(file.tokens, index).parts)
        for entity in meaning.candidates:
            inner: Answer[Class | NamespacePath] = Answer()
            if isinstance(entity, Namespace):
                inner = Answer((entity.path,))
            elif isinstance(entity, NamespaceAlias) and (entity.file, entity.target) != (file, index):
                inner = self._scope_through(entity, entity.target)
            elif isinstance(entity, MacroDefinition) and entity.macro.body and entity.macro.parameters is None:
                inner = self._scope_through(entity, last_part(entity.file.tokens, entity.macro.body_first))
            else:
                types = self.of(entity)
                classes = classes_of(types)
                inner = Answer(tuple(classes), types.is_open or len(classes) < len(types.candidates))
            found += inner.candidates
            is_open |= inner.is_open
        return Answer(tuple(dict.fromkeys(found)), is_open)

    def _scope_through(self, entity: Entity, target: int) -> Answer[Class | NamespacePath]:
        return self._scopes.get(Place(entity.file, target), lambda place: self.as_scope(*place))

    def bases(self, cls: Class, *, dependent: bool = True) -> Answer[Class]:
        """The direct ones. Without `dependent`, not those that depend on a template's parameter."""
        if not cls.tag.bases or cls.keyword == "enum":
            return Answer()
        return self._bases.get((cls, dependent), self._direct_bases)

    def _direct_bases(self, key: tuple[Class, bool]) -> Answer[Class]:
        cls, dependent = key
        tokens, found, is_open = cls.file.tokens, list[Class](), False
        around = cls.members.outward() if cls.members else ()
        parameters = {name for scope in around if scope.kind == "template" for name in scope.names}
        for first, stop in cls.tag.bases:
            while tokens.at(first) in ("public", "private", "protected", "virtual"):
                first += 1
            if dependent or parameters.isdisjoint(tokens.text[first:stop]):
                types = self.written(cls.file, (first, stop))
                found += [each for each in classes_of(types) if each is not cls]
                is_open |= types.is_open or not classes_of(types)
        return Answer(tuple(found), is_open)

    def ancestors(self, cls: Class) -> Answer[Class]:
        """A class and all its bases."""
        found, is_open = [cls], False
        for each in found:
            bases = self.bases(each)
            found += [base for base in bases.candidates if base not in found]
            is_open |= bases.is_open
        return Answer(tuple(found), is_open)

    def result(self, function: Function) -> Answer[Type]:
        """What a function returns."""
        return self._results.get(function, self._result)

    def _result(self, function: Function) -> Answer[Type]:
        file, trailing = function.file, function.signature.result
        if trailing:
            return self.written(file, trailing)
        if function.is_constructor:
            return self.this_in(function, pointers=0)
        if function.declaration and function.declarator and "auto" not in function.words:
            return self._declared(file, function.declaration, function.declarator)
        body = self._files.outline(file).body(function)
        returned = (each for each in body.statements() if file.tokens.text[each.first] == "return")
        values = [self.of_node(file, node) for each in returned for node in body.expressions(each)]
        return any_of(values) if values or not function.is_defined else _one(Type("void"))

    def this_in(self, function: Function, *, pointers: int = 1) -> Answer[Type]:
        """The type of `this` in a function, or in a lambda inside one."""
        for scope in function.inner.outward():
            home = self._names.home(scope.owner) if isinstance(scope.owner, Function) else None
            if isinstance(home, Class):
                return _one(Type(home.name, home, pointers))
        return UNKNOWN

    def member_at(self, file: SourceFile, index: int) -> Answer[Entity]:
        """What the name in `object.name` means. If the object's type is unknown, every such member is a candidate."""
        node = self._files.outline(file).member_node(index)
        return self.members(self._objects(file, node) if node else UNKNOWN, spelling(file, index), Place(file, index))

    def _objects(self, file: SourceFile, member: Expression) -> Answer[Type]:
        """What is before the `.`, or what the `->` points to."""
        found = self.of_node(file, member.children[0])
        if arrow := self._program.calls.arrow(file, member):
            results = (self.result(each) for each in arrow.callees.candidates if isinstance(each, Function))
            found = any_of([*results, found] if arrow.callees.is_open else results)
        return with_pointers(found, -1) if file.tokens.at(member.children[0].span[1]) == "->" else found

    def members(self, objects: Answer[Type], name: str, place: Place) -> Answer[Entity]:
        """The members of a name that objects of these types have."""
        found = any_of(self._names.member(cls, name, place) for cls in classes_of(objects))
        is_open = found.is_open or objects.is_open or len(classes_of(objects)) < len(objects.candidates)
        # A library's template may derive from a class of the program's, or point to one.
        if not objects.is_open and (found.candidates or is_plain(objects)):
            return Answer(found.candidates, is_open)
        return any_of([found, Answer(self._names.of_any_class(name), is_open=True)])

    def of_span(self, file: SourceFile, span: Span) -> Answer[Type]:
        """The type of the expression that some tokens spell."""
        return self.of_node(file, self._files.outline(file).expression(span)) if span[0] < span[1] else UNKNOWN

    def of_node(self, file: SourceFile, node: Expression) -> Answer[Type]:
        # From the left, so that a long sum makes no long chain of questions.
        spine, inner = list[Expression](), node
        while inner.kind == "binary" and (file, inner.children[0]) not in self._nodes:
            inner = inner.children[0]
            spine.append(inner)
        for inner in reversed(spine):
            self._nodes.get((file, inner), self._of_node)
        return self._nodes.get((file, node), self._of_node)

    def _of_node(self, key: tuple[SourceFile, Expression]) -> Answer[Type]:
        file, node = key
        kind, symbol = node.kind, file.tokens.at(node.token)
        if kind in ("name", "member"):
            return self._of_name(file, node)
        if kind == "literal":
            return _one(_literal(symbol))
        if kind == "lambda":
            declared = self._files.outline(file).declared_at(node.token)
            return self.of(declared) if declared else UNKNOWN
        if kind in ("cast", "new") and node.type:
            return with_pointers(self.written(file, node.type), int(kind == "new"))
        if kind == "group" or (kind == "binary" and symbol == ","):
            return self.of_node(file, node.children[-1])
        if kind == "conditional":
            either = any_of(self.of_node(file, child) for child in node.children[1:])
            if len(either.candidates) > 1 and is_plain(either):
                return _one(NUMBER if is_number(either) else PLAIN)
            return either
        if kind == "unevaluated":
            return UNKNOWN if symbol in TYPE_OF else _one(NUMBER)
        if kind == "call":
            return self._of_call(file, node)
        if kind in ("index", "prefix", "postfix", "binary", "assign"):
            call = self._program.calls.at(file, node)
            own = [self.result(each) for each in call.callees.candidates if isinstance(each, Function)] if call else []
            if call is None or call.callees.is_open:
                own.append(self._built_in(file, node))
            return any_of(own)
        return UNKNOWN

    def _of_name(self, file: SourceFile, node: Expression) -> Answer[Type]:
        if file.tokens.text[node.token] == "this":
            routine = self._files.outline(file).scope_at(node.token).routine
            return self.this_in(routine) if isinstance(routine, Function) else UNKNOWN
        meaning = self._names.meaning(file, node.token)
        found = [self._of_value(each) for each in meaning.candidates]
        if meaning.is_open:
            found.append(self._of_library_name(file, node))
        return any_of(found)

    def _of_library_name(self, file: SourceFile, node: Expression) -> Answer[Type]:
        """The type of a name or a member, if it is not the program's."""
        name = file.tokens.text[node.token]
        if node.kind == "name":
            if node.span != (node.token, node.token + 1):
                return UNKNOWN
            return _one(Type(BUILT_IN_VARIABLES[name]) if name in BUILT_IN_VARIABLES else PLAIN)
        objects = self._objects(file, node)
        elements = [VECTOR_ELEMENTS.get("uint3" if each.name == "dim3" else each.name) for each in objects.candidates]
        if is_plain(objects) and all(elements):
            return Answer(tuple(dict.fromkeys(map(Type, filter(None, elements)))))
        return _one(PLAIN) if is_plain(self.of_node(file, node.children[0])) else UNKNOWN

    def _of_value(self, entity: Entity) -> Answer[Type]:
        if isinstance(entity, MacroDefinition | MacroParameter):
            return self._values.get(entity, self._of_expansion)
        return self.of(entity)

    def _of_expansion(self, entity: MacroDefinition | MacroParameter) -> Answer[Type]:
        if isinstance(entity, MacroDefinition):
            return self.of_span(entity.file, entity.macro.body_span)
        return any_of(self.of_span(*each) if each else UNKNOWN for each in self._program.macros.arguments(entity))

    def _of_call(self, file: SourceFile, node: Expression) -> Answer[Type]:
        callee, call = node.children[0], self._program.calls.at(file, node)
        if call is None or call.kind == "pointer":
            return UNKNOWN
        if call.kind == "construct":
            return self.named(file, callee.token)
        found = [
            self.result(each) if isinstance(each, Function) else self._of_value(each)
            for each in call.callees.candidates
        ]
        if call.callees.is_open:
            found.append(self._of_library_call(call, callee))
        return any_of(found)

    def _of_library_call(self, call: Call, callee: Expression) -> Answer[Type]:
        file, name = call.file, call.file.tokens.at(callee.token)
        if call.receiver is None and callee.kind == "name":
            if name.startswith("make_") and name.removeprefix("make_") in VECTOR_ELEMENTS:
                return _one(Type(name.removeprefix("make_")))
            if name in NUMBER_FUNCTIONS and all(is_number(self.of_node(file, each)) for each in call.arguments):
                return _one(NUMBER)
        operands = [*call.arguments, *filter(None, [call.receiver])]
        return _one(PLAIN) if file.tokens.at(callee.token + 1) != "<" and self._are_plain(file, operands) else UNKNOWN

    def _are_plain(self, file: SourceFile, nodes: Iterable[Expression]) -> bool:
        return all(is_plain(self.of_node(file, node)) for node in nodes)

    def _built_in(self, file: SourceFile, node: Expression) -> Answer[Type]:
        """The result of an operator that is not the program's."""
        symbol, first = file.tokens.at(node.token), self.of_node(file, node.children[0])
        if node.kind == "index" or (node.kind == "prefix" and symbol == "*"):
            inner = with_pointers(first, -1)
            return _one(PLAIN) if inner.is_open and is_plain(first) else inner
        if node.kind == "prefix" and symbol == "&":
            return with_pointers(first, 1)
        if node.kind == "assign" or symbol in ("++", "--"):
            return first
        if symbol in _BOOLEAN:
            return _one(Type("bool") if self._are_plain(file, node.children) else PLAIN)
        left, right = first.resolved, self.of_node(file, node.children[-1]).resolved
        if left and right and left.is_number and right.is_number and {left.name, right.name} <= set(_PROMOTED):
            return _one(left if symbol in ("<<", ">>") else max(left, right, key=lambda t: _PROMOTED.index(t.name)))
        if left and left.pointers and right and not right.pointers and (symbol == "+" or right.is_number):
            return first
        operands = any_of(self.of_node(file, child) for child in node.children)
        if is_number(operands):
            return _one(NUMBER)
        holds_class = any(each.has_arguments or (each.entity and each.pointers) for each in operands.candidates)
        return UNKNOWN if operands.is_open or holds_class else _one(PLAIN)


def _fundamental(words: list[str]) -> str:
    """The one spelling of a built-in type."""
    base = next((word for word in words if word in FUNDAMENTAL - {"signed", "unsigned", "long", "short", "int"}), "")
    sign = [word for word in words if word == "unsigned" or (word == "signed" and base == "char")]
    size = [word for word in words if word in ("long", "short")]
    return " ".join([*sign, *size, *([base] if base else [] if size else ["int"])])


@functools.lru_cache(maxsize=1 << 10)
def _literal(text: str) -> Type:
    if text in ("true", "false"):
        return Type("bool")
    if text[0] == '"':
        return Type("char", pointers=1)
    if re.fullmatch(r"[1-9]\d{0,8}[uU]?", text):
        return Type("int" if text.isdigit() else "unsigned int")
    if re.fullmatch(r"(\d*\.\d*([eE][-+]?\d+)?|\d+[eE][-+]?\d+)[fF]?", text):
        return Type("float" if text[-1] in "fF" else "double")
    return PLAIN if text == "nullptr" or text[-1] == '"' or "_" in text else NUMBER
