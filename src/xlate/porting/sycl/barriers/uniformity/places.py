"""Which of a thread's own variables an expression may be, or lead to. An object counts as one, with all its members."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from xlate.cpp.model.calling.calls import Call
from xlate.cpp.model.reading.entities import (
    Alias,
    Class,
    Entity,
    Function,
    MacroDefinition,
    MacroParameter,
    Routine,
    Typed,
    Variable,
)
from xlate.cpp.model.types import classes_of
from xlate.cpp.syntax.expressions import Expression
from xlate.cpp.syntax.names import FUNDAMENTAL, KEYWORDS, last_part
from xlate.porting.sycl.barriers.code import Code

DEEPEST = 3
"""This depth stands for all greater ones too."""
_FOR_ALL_THREADS = frozenset({"__shared__", "static", "extern", "constexpr"})


class Place(NamedTuple):
    """What is `depth` pointers away from a variable. A reference is a pointer.

    -1 is the variable's address. An array of two dimensions is at both -1 and -2, since a cast may flatten it.
    """

    holder: Entity
    """A variable, a macro's parameter, or a member function for its `this`."""
    depth: int


def shifted(places: Iterable[Place], by: int) -> list[Place]:
    """The address of an array is also that of its first element."""
    found = []
    for holder, depth in places:
        if by < 0 and depth < 0:
            found.append(Place(holder, depth))
        found.append(Place(holder, min(depth + by, DEEPEST)))
    return list(dict.fromkeys(found))


def is_private(entity: Entity) -> bool:
    """Whether each thread has its own."""
    if isinstance(entity, Variable):
        return entity.kind in ("local", "parameter") and _FOR_ALL_THREADS.isdisjoint(entity.words)
    return isinstance(entity, MacroParameter)


def is_reference(entity: Entity) -> bool:
    return not isinstance(entity, Variable) or entity.declarator.is_reference


def leads_further(place: Place) -> bool:
    """Whether it may hold an address. A number does not."""
    holder = place.holder
    if not isinstance(holder, Variable) or holder.declaration.type is None:
        return True
    declarator = holder.declarator
    levels = declarator.pointers + int(
        declarator.is_reference or (holder.kind != "local" and declarator.dimensions > 0)
    )
    return place.depth < levels or holder.file.tokens.text[holder.declaration.type[0]] not in FUNDAMENTAL


def may_change(parameter: Variable) -> bool:
    """Whether a function can assign to the argument for this parameter."""
    return parameter.declarator.is_reference and ("const" not in parameter.words or parameter.declarator.pointers > 0)


def objects_of(code: Code) -> list[Function]:
    """The member functions whose `this` a routine can use: itself, the one around a lambda, or a macro's users."""
    program, routine = code.program, code.routine
    found: list[Function] = []
    around: list[Routine | None] = [routine]
    for each in around:
        if isinstance(each, MacroDefinition):
            users = [program.routine_at(*site) for site in program.macros.sites(each)]
            around += [user for user in dict.fromkeys(users) if user not in around]
        elif each and isinstance(program.names.home(each), Class) and not each.is_lambda:
            found.append(each)
        elif each and each.is_lambda and each.scope.routine not in around:
            around.append(each.scope.routine)
    return found


def operands(call: Call, callee: Routine) -> tuple[Expression | None, Sequence[Expression]]:
    """The object and the arguments that a call gives one of its callees."""
    if call.kind == "operator" and isinstance(callee, Function):
        takes_dummy = call.node is not None and call.node.kind == "postfix"
        if len(callee.parameters) - int(takes_dummy) < len(call.arguments):
            return call.arguments[0], call.arguments[1:]
    return call.receiver, call.arguments


def paired(callee: Routine, arguments: Sequence[Expression]) -> Iterator[tuple[Entity, Expression]]:
    """Each argument with its parameter. A pack takes all that are left."""
    parameters: Sequence[Entity]
    if isinstance(callee, Function):
        parameters = callee.parameters
    else:
        parameters = [each for each in callee.scope.entities() if isinstance(each, MacroParameter)]
    for position, argument in enumerate(arguments if parameters else ()):
        spreads = argument.kind == "postfix" and position == len(arguments) - 1
        start = min(position, len(parameters) - 1)
        yield from ((each, argument) for each in (parameters[start:] if spreads else parameters[start : start + 1]))


class Places:
    def __init__(self, code: Code) -> None:
        self._code, self._program, self._file = code, code.program, code.file
        self._objects: list[Function] | None = None
        self._known: dict[Expression, list[Place]] = {}

    def this(self) -> list[Place]:
        """The object of the member function."""
        if self._objects is None:
            self._objects = objects_of(self._code)
        return [Place(each, 1) for each in self._objects]

    def of(self, node: Expression) -> list[Place]:
        if node not in self._known:
            self._known[node] = []  # the constructor that converts an argument has that same node for its own
            self._known[node] = list(dict.fromkeys(self._of(node)))
        return self._known[node]

    def _of(self, node: Expression) -> list[Place]:
        kind, symbol, children = node.kind, self._code.tokens.at(node.token), node.children
        calls = [call for call in self._code.calls_of(node) if call.kind in ("function", "operator", "construct")]
        found = [place for call in calls for place in self.of_result(call)]
        if kind == "name":
            return self._of_name(node)
        if kind == "member":
            return self._of_member(node, self.of_object(node))
        if kind == "index" or (kind == "prefix" and symbol == "*"):
            return found + self._pointed_to(children[0])
        if kind == "prefix" and symbol == "&":
            return shifted(self.of(children[0]), -1)
        if kind == "call" and not found:  # a macro, or a library's function such as `std::get`
            return [place for child in children[1:] for place in self.of(child)] + self._of_macros(node)
        if kind == "binary":
            while node.kind == "binary" and self._code.tokens.at(node.token) in ("+", "-", ","):
                found += self.of(node.children[1])
                node = node.children[0]
            return found if node.kind == "binary" else found + self.of(node)
        if kind == "assign":
            children = children[:1]
        elif kind == "conditional":
            children = children[1:]
        elif kind in ("call", "lambda"):
            children = ()
        return found + [place for child in children for place in self.of(child)]

    def of_object(self, node: Expression) -> list[Place]:
        """For `object.name` and `pointer->name`."""
        inner = node.children[0]
        return self._pointed_to(inner) if self._code.tokens.at(inner.span[1]) == "->" else self.of(inner)

    def of_receiver(self, call: Call, receiver: Expression | None) -> list[Place]:
        """The object of a call of a member function."""
        if receiver is None:
            return self.this()
        callee = call.node.children[0] if call.node and call.node.kind == "call" else None
        return self.of_object(callee) if callee and callee is not receiver and callee.children else self.of(receiver)

    def _pointed_to(self, node: Expression) -> list[Place]:
        """An array stands for its address here. Something of an unknown type may be an array or a pointer."""
        places = self.of(node)
        types = self._program.types.of_node(self._file, node) if places else None
        if types and not types.is_open and all(each.pointers for each in types.candidates):
            return shifted(places, 1)
        return shifted(places, 1) + [place for place in places if place.depth >= 0]

    def _of_name(self, node: Expression) -> list[Place]:
        if self._code.tokens.text[node.token] == "this":
            return shifted(self.this(), -1)
        found = self._of_macros(node)
        for each in self._program.names.meaning(self._file, node.token).candidates:
            if is_private(each):
                found += (Place(each, depth) for depth in (self._depths(each) if isinstance(each, Variable) else [1]))
            elif isinstance(each, Variable) and each.kind == "member" and "static" not in each.words:
                found += self._of_member(node, self.this())
        return found

    def _of_macros(self, node: Expression) -> list[Place]:
        """What a macro's own expression is, as with `#define AT(i) cells[i]`."""
        found: list[Place] = []
        for call in self._code.calls_of(node):
            for macro in call.callees.candidates if call.kind == "macro" else ():
                found.append(Place(macro, 1))
        return found

    def _of_member(self, node: Expression, objects: list[Place]) -> list[Place]:
        members = self._program.names.meaning(self._file, node.token).candidates if objects else ()
        shifts = {depth for each in members if isinstance(each, Variable) for depth in self._depths(each)} or {0}
        return [place for shift in sorted(shifts) for place in shifted(objects, shift)]

    def _depths(self, variable: Variable) -> list[int]:
        """Where a variable's name leads, from the variable."""
        declarator, dimensions = variable.declarator, self._dimensions(variable)
        if not dimensions:
            return [int(declarator.is_reference)]
        if variable.kind == "parameter" or declarator.is_reference:
            return [0]
        return [*range(-dimensions, 0), *([0] if declarator.pointers else [])]  # `(*p)[2]` is no array

    def _dimensions(self, typed: Typed) -> int:
        """Its own, and those of an alias that is its type."""
        count, seen = typed.declarator.dimensions, {typed}
        while typed.declaration.type and not typed.declarator.pointers:
            tokens, first = typed.file.tokens, typed.declaration.type[0]
            if tokens.text[first] in KEYWORDS:
                break
            named = self._program.names.meaning(typed.file, last_part(tokens, first)).candidates
            alias = next((each for each in named if isinstance(each, Alias) and each not in seen), None)
            if alias is None:
                break
            typed = alias
            seen.add(alias)
            count += alias.declarator.dimensions
        return count

    def of_result(self, call: Call) -> list[Place]:
        """A result may hold whatever the function could reach."""
        found: list[Place] = []
        for callee in self._code.device.callees(call):
            if not isinstance(callee, Function):
                continue
            receiver, arguments = operands(call, callee)
            held = [place for argument in arguments for place in self.of(argument)]
            for parameter, argument in zip(callee.parameters, arguments, strict=False):
                held += shifted(self.of(argument), -1) if may_change(parameter) else ()
            if isinstance(self._program.names.home(callee), Class) and not callee.is_constructor:
                objects = self.of_receiver(call, receiver)
                held += objects if "const" in callee.signature.words else objects + shifted(objects, -1)
            gives_reference = callee.declarator is not None and callee.declarator.is_reference
            found += shifted(held, int(gives_reference))
        if call.kind == "construct" and call.node and not call.callees.candidates:
            found += self.of_items(classes_of(self._program.types.of_node(self._file, call.node)), call.arguments)
        return list(dict.fromkeys(found))

    def of_items(self, classes: Sequence[Class], items: Sequence[Expression]) -> list[Place]:
        """What an aggregate holds. An item for a member that is a reference is held by its address."""
        found = [place for item in items for place in self.of(item)]
        for cls in classes:
            for member, item in zip(self._program.lifetimes.data_members(cls), items, strict=False):
                found += shifted(self.of(item), -1) if may_change(member) else ()
        return found
